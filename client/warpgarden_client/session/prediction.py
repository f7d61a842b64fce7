"""Moving one's own body at once, and agreeing with the server afterwards."""

import math
from collections import deque
from dataclasses import replace
from typing import NamedTuple

from pyglm import glm

from warpgarden_shared.geometry import FORWARD, ZERO, Vec, wrapped
from warpgarden_shared.movement import TICK, TICK_RATE, Body, Command, Speeds, step
from warpgarden_shared.protocol import Own, Step
from warpgarden_shared.zone import Zone

AGREEMENT = 1e-4  # two machines' sines may differ in the last digit
FADE_SECONDS = 0.08  # for a correction or a stair to shrink to 1/e
MAX_UNCONFIRMED = 5 * TICK_RATE


class Glide(NamedTuple):
    """The latest step, for drawing between its ends. One value, so that another thread can read it whole."""

    start: Body
    end: Body
    time: float
    error: Vec  # where the body was drawn, less where it is

    def error_at(self, now: float) -> Vec:
        return self.error * math.exp(min(self.time - now, 0) / FADE_SECONDS)

    def at(self, now: float) -> Body:
        start, end = self.start, self.end
        share = min(max((now - self.time) / TICK, 0), 1)
        return replace(
            end,
            position=glm.mix(start.position, end.position, share) + self.error_at(now),
            frame=glm.slerp(start.frame, end.frame, share),
            facing=start.facing + wrapped(end.facing - start.facing) * share,
        )


class Prediction:
    def __init__(self, own: Own, speeds: Speeds) -> None:
        self.corrections = 0
        self.glide = Glide(own.body, own.body, 0.0, ZERO)
        self._speeds = speeds
        self._teleports = own.teleports
        self._number = own.number
        self._last_command = Command()
        self._confirmed = own.body
        self._unconfirmed: deque[tuple[Step, Body]] = deque()  # each with the body that it led to

    @property
    def body(self) -> Body:
        return self.glide.end

    def advance(self, command: Command, zone: Zone, now: float) -> Step | None:
        """Take one step. Returns what to send, unless the server need not hear of it."""
        before, last = self.body, self._last_command
        unchanged = before.at_rest and not command.moves and (command.yaw, command.pitch) == (last.yaw, last.pitch)
        if unchanged or len(self._unconfirmed) >= MAX_UNCONFIRMED:
            return None
        after = step(before, command, zone, self._speeds)
        self._number += 1
        self._last_command = command
        numbered = Step(self._number, command)
        self._unconfirmed.append((numbered, after))

        # A stair is taken in one step; the picture follows softly.
        stair = ZERO
        if after.grounded:
            rise = zone.shell.height(after.position) - zone.shell.height(before.position)
            stair = after.up * (rise if before.grounded else max(rise, 0))
        start = replace(before, position=before.position + stair)
        self.glide = Glide(start, after, now, self.glide.error_at(now) - stair)
        return numbered

    def reconcile(self, own: Own, zone: Zone, now: float) -> None:
        """Take the server's word. Only if it disagrees, replay the commands that it has yet to run."""
        while self._unconfirmed and self._unconfirmed[0][0].number <= own.number:
            _, self._confirmed = self._unconfirmed.popleft()
        teleported = own.teleports != self._teleports
        if not teleported and _agree(self._confirmed, own.body):
            return
        self._teleports = own.teleports
        self._confirmed = body = own.body
        replayed: deque[tuple[Step, Body]] = deque()
        for numbered, _ in self._unconfirmed:
            body = step(body, numbered.command, zone, self._speeds)
            replayed.append((numbered, body))
        self._unconfirmed = replayed
        self.corrections += not teleported
        self.glide = Glide(body, body, now, ZERO if teleported else self.glide.at(now).position - body.position)


def _agree(ours: Body, theirs: Body) -> bool:
    return (
        ours.grounded == theirs.grounded
        and glm.distance(ours.position, theirs.position) < AGREEMENT
        and glm.distance(ours.velocity, theirs.velocity) < AGREEMENT
        and glm.distance(ours.frame * FORWARD, theirs.frame * FORWARD) < AGREEMENT
    )
