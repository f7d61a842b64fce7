"""A player's body on the server: one step for each command, in order, no faster than real time."""

from collections import deque
from dataclasses import replace

from warpgarden_shared.gameplay.appearance import GESTURE_SECONDS, Appearance, Gesture, Look, Seat, seats_of
from warpgarden_shared.gameplay.hide_and_seek import held_still
from warpgarden_shared.movement.body import Body, checked_footing, standing
from warpgarden_shared.movement.collision import dug_out, is_free
from warpgarden_shared.movement.step import BURST_STEPS, TICK_RATE, MoveCommand, Speeds, step
from warpgarden_shared.protocol.notifications import Own
from warpgarden_shared.protocol.requests import Step
from warpgarden_shared.protocol.snapshot import pack_player
from warpgarden_shared.zones.shape import Shape
from warpgarden_shared.zones.zone import Atlas, Zone

REPORT_TICKS = 6  # between reports of a moving body to its own player


class Avatar:
    def __init__(self, number: int, body: Body, look: Look) -> None:
        self.number = number
        self.appearance = Appearance(look)
        self.body = body
        self.aim = (body.facing, 0.0)  # the latest yaw and pitch
        self.received = 0  # the number of the latest command
        self.done = 0  # and of the latest that has been run
        self.teleports = 0
        self.carrying = False
        self.owes_report = False  # to its own player
        self.held = False  # while a seeker counts
        self._commands: deque[Step] = deque(maxlen=2 * BURST_STEPS)  # a flood pushes out its own oldest
        self._history: deque[tuple[int, Body]] = deque(maxlen=BURST_STEPS)
        self._budget = BURST_STEPS
        self._silent_ticks = 0
        self._step_count = 0
        self._gesture_ticks = 0  # that are left
        self._is_unreported = False
        self._turn = number  # so that not everyone's report falls in one tick

    def row(self, shape: Shape) -> bytes:
        return pack_player(self.number, self.body, self._step_count, self.teleports, self.carrying, shape)

    def body_after(self, number: int) -> Body:
        """The body as that command left it, if it has moved on since; never more than half a second ago."""
        return next((body for done, body in self._history if done == number < self.done), self.body)

    def receive(self, command: Step) -> None:
        if command.number > self.received:
            self.received = command.number
            self._commands.append(command)

    def emote(self, gesture: Gesture) -> None:
        self.appearance = self.appearance._replace(gesture=gesture)
        self._gesture_ticks = round(GESTURE_SECONDS[gesture] * TICK_RATE)

    def sit(self, seat: Seat | None) -> None:
        self.appearance = self.appearance._replace(seat=seat)

    def put(self, body: Body) -> None:
        """Teleport it. The caller reports that."""
        self.body = replace(body, warps=self.body.warps)
        self.teleports += 1
        self.sit(None)
        self.done = self.received
        self._commands.clear()  # they were meant for the old place
        self._history.clear()
        self._silent_ticks = 0

    def unsettle(self, zone: Zone, was: Zone) -> None:
        """Dig out a body that a change to its zone has buried, or drop one whose floor it took."""
        body = self.body
        if (seat := self.appearance.seat) and seat not in seats_of(zone, seat.item):
            self.sit(None)
        if is_free(zone, body.position):
            self.body = checked_footing(body, zone)
        else:
            self.put(standing(zone, dug_out(zone, body.position, was), body))

    def tick(self, atlas: Atlas, speeds: Speeds) -> None:
        """Run the commands that the budget allows."""
        commands = self._commands
        if self._budget < BURST_STEPS:
            self._budget += 1
        if self._gesture_ticks:
            self._gesture_ticks -= 1
            if not self._gesture_ticks:
                self.appearance = self.appearance._replace(gesture=None)
        self._silent_ticks = 0 if commands or self.body.at_rest else self._silent_ticks + 1
        if self._silent_ticks > BURST_STEPS:
            self._step(MoveCommand(), atlas, speeds)  # so that nobody hangs in the air
        if self._history and not commands:
            self._history.popleft()  # it ages by the clock, so that nobody can act from where they were long ago
        while commands and self._budget > 0:
            self.done, command = commands.popleft()
            self.aim = (command.yaw, command.pitch)
            self._step(command, atlas, speeds)
            self._history.append((self.done, self.body))
        self._turn += 1
        self.owes_report = self._is_unreported and self._turn % REPORT_TICKS == 0

    def report(self) -> Own:
        self._is_unreported = self.owes_report = False
        return Own.of(self.done, self.teleports, self.body)

    def _step(self, command: MoveCommand, atlas: Atlas, speeds: Speeds) -> None:
        self._budget -= 1
        before, self.body = self.body, step(self.body, held_still(command) if self.held else command, atlas, speeds)
        self._step_count += self.body.position != before.position or self.body != before
        if self.appearance.seat and (command.forward or command.right or not self.body.grounded):
            self.sit(None)
        self._is_unreported = True
        if passage := self.body.passage:  # as the client does, whose next command will say so
            self.aim = passage.aim(*self.aim)[:2]
