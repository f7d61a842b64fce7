"""Showing another player or a prop a little in the past, so that they glide however unevenly their rows arrive.

Rows are spaced by the player's own count of steps, not by when they came. So jitter on their connection
is smoothed away just like jitter on ours.
"""

import math
from bisect import bisect_right
from operator import attrgetter
from typing import NamedTuple

from pyglm import glm

from warpgarden_shared.core.portal_crossing import righted
from warpgarden_shared.geometry import NO_TURN, ZERO, Pose, Quat, Vec, quat_from_core, quat_to_core
from warpgarden_shared.movement.step import SPEED_CAP, TICK
from warpgarden_shared.protocol.snapshot import Row
from warpgarden_shared.zones.portals import Opening
from warpgarden_shared.zones.zone import Atlas

DELAY = 0.1  # seconds in the past, on a steady connection
MAX_DELAY = 0.3
SAFETY = 0.06  # seconds kept in hand beyond the worst lateness seen
EASING = 0.0001  # seconds by which a raised delay comes back down with each row
STEERING = 0.025  # the share of the gap to the wanted delay that each row closes
MAX_SAMPLES = 600  # with more than this waiting to be shown, a track jumps to the latest


class Motion(NamedTuple):
    """What there is to draw of a player or a prop."""

    zone: str
    pose: Pose  # by the centre
    velocity: Vec
    grounded: bool


class _Sample(NamedTuple):
    time: float  # when it is shown
    zone: str
    row: Row
    pose: Pose  # the row's, with the lean
    lean: Quat = NO_TURN
    via: Opening | None = None  # the portal that it came through since the sample before


_TIME = attrgetter("time")


class Track:
    def __init__(self, zone: str, row: Row, now: float, *, upright: bool = True) -> None:
        """Rows that are always `upright` get the lean that a portal leaves from here, so that it need not be sent."""
        self._upright = upright
        self._delay = DELAY  # how long before it is shown a row should arrive
        self._lead = DELAY  # how long before they have been arriving, on average
        self._samples: tuple[_Sample, ...] = ()  # replaced whole: another thread draws from it
        self._jump(zone, row, now)

    @property
    def carrying(self) -> bool:
        return self._samples[-1].row.carrying

    def add(self, zone: str, row: Row, now: float, atlas: Atlas) -> None:
        last = self._samples[-1]
        steps = max((row.step_count - last.row.step_count) % 256, 1)
        way = self._way(last, zone, row, steps, atlas)
        if way is None or len(self._samples) > MAX_SAMPLES:
            self._jump(zone, row, now)
            return
        span = steps * TICK
        samples = self._samples[max(bisect_right(self._samples, now, key=_TIME) - 2, 0) :]
        if last.row.moving:  # keep enough in hand for the latest that a row has come lately
            lateness = self._lead - (last.time - now)
            self._delay = min(max(self._delay - EASING, lateness + SAFETY, DELAY), MAX_DELAY)
        if last.time < now or not last.row.moving:
            # Stand still until there is enough in hand to walk without a halt.
            last = last._replace(time=max(last.time, now, now + self._delay - span), via=None)
            samples = (*samples, last)
            self._lead = self._delay
        lead = last.time + span - now
        self._lead += (lead - self._lead) * 0.1
        span *= min(max(1 - (lead - self._delay) * STEERING / TICK, 0.5), 1.2)
        lean, via = way
        pose = row.pose if lean is NO_TURN else Pose(row.pose.position, row.pose.rotation * lean)
        self._samples = (*samples, _Sample(last.time + span, zone, row, pose, lean, via))

    def at(self, now: float) -> Motion:
        samples = self._samples
        index = bisect_right(samples, now, key=_TIME)
        if index in (0, len(samples)):
            sample = samples[-1 if index else 0]
            return Motion(sample.zone, sample.pose, ZERO, sample.row.grounded)
        (began, zone, _, (start, turn), _, _), (ends, next_zone, row, goal, _, via) = samples[index - 1 : index + 1]
        end, end_turn = via.warp.inverse().pose(goal) if via else goal
        share, velocity = (now - began) / (ends - began), (end - start) / (ends - began)
        pose = Pose(glm.mix(start, end, share), glm.slerp(turn, end_turn, share))
        if via and via.local(pose.position).z < 0:
            return Motion(next_zone, via.warp.pose(pose), via.warp.rotation * velocity, row.grounded)
        return Motion(zone, pose, velocity, row.grounded)

    def _jump(self, zone: str, row: Row, now: float) -> None:
        self._samples = (_Sample(now, zone, row, row.pose),)

    def _way(self, last: _Sample, zone: str, row: Row, steps: int, atlas: Atlas) -> tuple[Quat, Opening | None] | None:
        """The lean of a new row and the portal that it came through, or None if there is no way to show."""
        if row.teleports != last.row.teleports:
            return None
        via, lean = None, last.lean
        if zone != last.zone or row.warps != last.row.warps:
            start, end = last.row.pose.position, row.pose.position
            portals = atlas[last.zone].open_portals if last.zone in atlas else ()
            ways: list[tuple[float, Opening | None]] = [
                (glm.distance(it.warp.point(start), end), it) for it in portals if it.exit.zone == zone
            ]
            if not self._upright and zone == last.zone:  # a carried prop may only have caught up
                ways.append((glm.distance(start, end), None))
            distance, via = min(ways, key=lambda way: way[0], default=(math.inf, None))
            if distance > SPEED_CAP * TICK * steps + 1:
                return None
            if via and self._upright:
                lean = glm.conjugate(row.pose.rotation) * via.warp.rotation * last.pose.rotation
        if lean == NO_TURN or not row.moving:
            return NO_TURN, via
        for _ in range(steps):
            lean = quat_from_core(righted(quat_to_core(lean)))
        return lean, via
