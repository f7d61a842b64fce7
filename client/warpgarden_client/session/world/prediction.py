"""Moving one's own body at once, and agreeing with the server afterwards."""

import math
from collections import deque
from dataclasses import replace
from typing import NamedTuple

from pyglm import glm

from warpgarden_shared.geometry import FORWARD, NO_WARP, UP, ZERO, Vec, flattened, wrapped
from warpgarden_shared.movement.body import Body, Passage, checked_footing
from warpgarden_shared.movement.collision import HEIGHT
from warpgarden_shared.movement.step import TICK, TICK_RATE, MoveCommand, Speeds, step
from warpgarden_shared.protocol.notifications import Own
from warpgarden_shared.protocol.requests import Step
from warpgarden_shared.zones.zone import Atlas

AGREEMENT = 1e-4  # two machines' sines may differ in the last digit
CARRIED_WITHIN = 0.05  # metres; a body that reshaped ground has moved sideways by less was only lifted or lowered
FADE_SECONDS = 0.08  # for a correction or a stair to shrink to 1/e
MAX_UNCONFIRMED = 5 * TICK_RATE


class Smoothing(NamedTuple):
    """The latest step, for drawing between its ends. One value, so that another thread can read it whole."""

    start: Body
    end: Body
    time: float
    error: Vec  # where the body was drawn, less where it is

    def error_at(self, now: float) -> Vec:
        share = math.exp(min(self.time - now, 0) / FADE_SECONDS)
        return self.error * share if share > 1e-6 else ZERO  # it ends, so that a body at rest is drawn the very same

    def at(self, now: float) -> Body:
        start, end = self.start, self.end
        share = min(max((now - self.time) / TICK, 0), 1)
        return replace(
            end,
            position=glm.mix(start.position, end.position, share) + self.error_at(now),
            frame=glm.slerp(start.frame, end.frame, share),
            lean=glm.slerp(start.lean, end.lean, share),
            facing=start.facing + wrapped(end.facing - start.facing) * share,
        )


class Prediction:
    def __init__(self, own: Own, speeds: Speeds) -> None:
        self.corrections = 0
        self.number = own.number  # of the latest command
        self.smoothing = Smoothing(own.body, own.body, 0.0, ZERO)
        self._speeds = speeds
        self._teleports = own.teleports
        self._last_command = MoveCommand()
        self._confirmed = own.body
        self._unconfirmed: deque[tuple[Step, Body]] = deque()  # each with the body that it led to

    @property
    def body(self) -> Body:
        return self.smoothing.end

    def has_sent(self, yaw: float, pitch: float) -> bool:
        return (yaw, pitch) == (self._last_command.yaw, self._last_command.pitch)

    def advance(self, command: MoveCommand, atlas: Atlas, now: float) -> Step | None:
        """Take one step. Returns what to send, unless the server need not hear of it."""
        before = self.body
        unchanged = not command.stirs(before) and self.has_sent(command.yaw, command.pitch)
        if unchanged or len(self._unconfirmed) >= MAX_UNCONFIRMED:
            return None
        after = step(before, command, atlas, self._speeds)
        self.number += 1
        self._last_command = command
        numbered = Step(self.number, command)
        self._unconfirmed.append((numbered, after))

        error = self.smoothing.error_at(now)
        if passage := after.passage:
            self.smoothing = Smoothing(_seen_through(passage, before), after, now, passage.warp.rotation * error)
            return numbered
        # A stair is taken in one step; the picture follows softly.
        stair, shape = ZERO, atlas[after.zone].shape
        if after.grounded:
            # On a hill only the altitude changes, and on a floor over one only the height.
            rise = min((of(after.position) - of(before.position) for of in (shape.height, shape.altitude)), key=abs)
            stair = after.up * (rise if before.grounded else max(rise, 0))
        self.smoothing = Smoothing(replace(before, position=before.position + stair), after, now, error - stair)
        return numbered

    def check_footing(self, atlas: Atlas) -> None:
        """A body at rest takes no step that would find its floor gone, or its launch pad on."""
        if (body := self.body).at_rest:
            self.smoothing = self.smoothing._replace(end=checked_footing(body, atlas[body.zone]))

    def reconcile(
        self, own: Own, atlas: Atlas, now: float, *, changed: bool = False, reshaped: bool = False
    ) -> Passage | None:
        """Take the server's word. If it disagrees or the world has `changed`, replay the commands it has yet to run.

        Returns what the aim must go through, if the server knows of a warp that we did not foresee.
        """
        while self._unconfirmed and self._unconfirmed[0][0].number <= own.number:
            _, self._confirmed = self._unconfirmed.popleft()
        teleported = own.teleports != self._teleports
        if not (teleported or changed) and _agree(self._confirmed, own.body):
            return None
        self._teleports = own.teleports
        self._confirmed = body = own.body
        replayed: deque[tuple[Step, Body]] = deque()
        for numbered, _ in self._unconfirmed:
            body = step(body, numbered.command, atlas, self._speeds)
            replayed.append((numbered, body))
        self._unconfirmed = replayed

        shown = self.body
        # Losing the floor is news, not a mistake.
        if not teleported and _agree(replace(shown, grounded=body.grounded), body):
            self.smoothing = self.smoothing._replace(end=body)
            return None
        # So is being lifted or lowered by someone's brush.
        is_carried = reshaped and glm.length(flattened(body.position - shown.position, body.up)) < CARRIED_WITHIN
        self.corrections += not (teleported or is_carried)
        same_side = not teleported and (body.zone, body.warps) == (shown.zone, shown.warps)
        self.smoothing = Smoothing(
            body, body, now, self.smoothing.at(now).position - body.position if same_side else ZERO
        )
        return None if same_side or teleported else Passage(NO_WARP, body.lean * glm.conjugate(shown.lean))


def _seen_through(passage: Passage, body: Body) -> Body:
    """A body from before a warp, in the exit's space: behind the exit, with its eye exactly where it was."""
    frame = passage.warp.rotation * body.frame * glm.conjugate(passage.turn)
    feet = passage.warp.point(body.centre) - frame * UP * (HEIGHT / 2)
    return replace(body, position=feet, frame=frame, lean=passage.turn * body.lean)


def _agree(ours: Body, theirs: Body) -> bool:
    return (
        (ours.zone, ours.warps, ours.grounded) == (theirs.zone, theirs.warps, theirs.grounded)
        and glm.distance(ours.position, theirs.position) < AGREEMENT
        and glm.distance(ours.velocity, theirs.velocity) < AGREEMENT
        and glm.distance(ours.frame * FORWARD, theirs.frame * FORWARD) < AGREEMENT
    )
