"""Showing another player a little in the past, so that they glide however unevenly their rows arrive.

Rows are spaced by the player's own count of strides, not by when they came. So jitter on their connection
is smoothed away just like jitter on ours.
"""

from bisect import bisect_right
from typing import NamedTuple

from pyglm import glm

from warpgarden_shared.geometry import ZERO, Pose, Vec
from warpgarden_shared.movement import TICK
from warpgarden_shared.snapshot import Row

DELAY = 0.1  # seconds in the past, on a steady connection
MAX_DELAY = 0.3
SAFETY = 0.04  # seconds kept in hand beyond the worst lateness seen
EASING = 0.0003  # seconds by which a raised delay comes back down with each row
STEERING = 0.025  # the share of the gap to the wanted delay that each row closes


class Motion(NamedTuple):
    """What there is to draw of a player."""

    pose: Pose
    velocity: Vec
    grounded: bool


class _Sample(NamedTuple):
    time: float  # when it is shown
    row: Row


class Track:
    def __init__(self, row: Row, now: float) -> None:
        self._delay = DELAY  # how long before it is shown a row should arrive
        self._lead = DELAY  # how long before they have been arriving, on average
        self._samples: tuple[_Sample, ...] = (_Sample(now, row),)  # replaced whole: another thread draws from it

    def add(self, row: Row, now: float) -> None:
        last = self._samples[-1]
        if row.teleports != last.row.teleports:
            self._samples = (_Sample(now, row),)
            return
        span = max((row.strides - last.row.strides) % 256, 1) * TICK
        samples = self._samples[max(_shown_by(self._samples, now) - 2, 0) :]
        if last.row.moving:  # keep enough in hand for the latest that a row has come lately
            lateness = self._lead - (last.time - now)
            self._delay = min(max(self._delay - EASING, lateness + SAFETY, DELAY), MAX_DELAY)
        if last.time < now or not last.row.moving:
            # Stand still until there is enough in hand to walk without a halt.
            last = _Sample(max(last.time, now, now + self._delay - span), last.row)
            samples = (*samples, last)
            self._lead = self._delay
        lead = last.time + span - now
        self._lead += (lead - self._lead) * 0.1
        span *= min(max(1 - (lead - self._delay) * STEERING / TICK, 0.5), 1.2)
        self._samples = (*samples, _Sample(last.time + span, row))

    def at(self, now: float) -> Motion:
        samples = self._samples
        index = _shown_by(samples, now)
        if index in (0, len(samples)):
            row = samples[-1 if index else 0].row
            return Motion(row.pose, ZERO, row.grounded)
        (start, first), (end, second) = samples[index - 1], samples[index]
        share = (now - start) / (end - start)
        pose = Pose(
            glm.mix(first.pose.position, second.pose.position, share),
            glm.slerp(first.pose.rotation, second.pose.rotation, share),
        )
        return Motion(pose, (second.pose.position - first.pose.position) / (end - start), second.grounded)


def _shown_by(samples: tuple[_Sample, ...], now: float) -> int:
    return bisect_right(samples, now, key=lambda sample: sample.time)
