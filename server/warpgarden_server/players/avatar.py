"""A player's body on the server."""

from collections import deque
from dataclasses import replace

from warpgarden_shared.gameplay.appearance import GESTURE_SECONDS, Appearance, Gesture, Look, Seat, seats_of
from warpgarden_shared.gameplay.hide_and_seek import held_still
from warpgarden_shared.movement.body import Body, checked_footing
from warpgarden_shared.movement.collision import is_free
from warpgarden_shared.movement.step import BURST_STEPS, TICK_RATE, Speeds, step
from warpgarden_shared.protocol.snapshot import pack_player
from warpgarden_shared.zones.shape import Shape
from warpgarden_shared.zones.zone import Atlas, Zone

from .step_validation import UNSENT, StepQueue


class Avatar:
    def __init__(self, id: int, name: str, body: Body, look: Look) -> None:
        self.id, self.name = id, name
        self.body = body
        self.appearance = Appearance(look)
        self.aim = (body.facing, 0.0)  # the latest yaw and pitch
        self.carried: int | None = None  # a prop's id
        self.teleports = 0
        self.steps = StepQueue()
        self.steps_run = 0
        self.overtime = 0.0  # seconds by which its steps have taken longer than its share of the ticks
        self._steps_moved = 0  # those that changed the body: the clock that other clients play its rows back by
        self._history: deque[tuple[int, Body]] = deque(maxlen=BURST_STEPS)
        self._gesture_ticks = 0  # until the gesture ends

    @property
    def is_idle(self) -> bool:
        """Whether a tick would change nothing."""
        return self.steps.is_idle and not (self._history or self._gesture_ticks) and self.body.at_rest

    def row(self, shape: Shape) -> bytes:
        return pack_player(self.id, self.body, self._steps_moved, self.teleports, self.carried is not None, shape)

    def body_after(self, number: int, atlas: Atlas) -> Body:
        """The body as that movement command left it, if that was within half a second; or else as it is now."""
        earlier = (body for done, body in self._history if done == number < self.steps.done and body.zone in atlas)
        return next(earlier, self.body)

    def emote(self, gesture: Gesture) -> None:
        self.appearance = self.appearance._replace(gesture=gesture)
        self._gesture_ticks = round(GESTURE_SECONDS[gesture] * TICK_RATE)

    def sit(self, seat: Seat | None) -> None:
        self.appearance = self.appearance._replace(seat=seat)

    def teleport(self, body: Body) -> None:
        self.body = replace(body, warps=self.body.warps)
        self.teleports += 1
        self.sit(None)
        self.steps.clear()  # they were meant for the old place
        self._history.clear()

    def follow_change(self, zone: Zone, was: Zone) -> bool:
        """Let a body fall whose floor a change to its zone took. Returns whether the change has buried it."""
        body, centre = self.body, self.body.centre
        if (seat := self.appearance.seat) and seat not in seats_of(zone, seat.item):
            self.sit(None)
        if zone.near(centre) is was.near(centre) and zone.portals_near(centre) is was.portals_near(centre):
            return False
        if not is_free(zone, body.position):
            return True
        self.body = checked_footing(body, zone)
        return False

    def tick(self, atlas: Atlas, speeds: Speeds, held: bool) -> bool:
        """Run this tick's steps, standing still if it is `held`. Returns whether others would see a difference."""
        body, appearance = self.body, self.appearance
        if self._gesture_ticks:
            self._gesture_ticks -= 1
            if not self._gesture_ticks:
                self.appearance = appearance._replace(gesture=None)
        steps = self.steps.take(body.at_rest)
        if self._history and (not steps or steps[0] is UNSENT):
            self._history.popleft()  # it ages by the clock, so that nobody can act from where they were long ago
        for sent in steps:
            number, command = sent
            before, self.body = self.body, step(self.body, held_still(command) if held else command, atlas, speeds)
            self.steps_run += 1
            self._steps_moved += self.body.position != before.position or self.body != before
            if sent is not UNSENT:
                self.aim = (command.yaw, command.pitch)
                self._history.append((number, self.body))
            if self.appearance.seat and (command.forward or command.right or not self.body.grounded):
                self.sit(None)
            if passage := self.body.passage:  # as the client does, whose next command will say so
                self.aim = passage.aim(*self.aim)[:2]
        return self.body is not body or self.appearance is not appearance
