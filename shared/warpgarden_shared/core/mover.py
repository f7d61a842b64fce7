"""A player's body on the server: it runs their commands, and remembers where the latest ones led."""

from typing import final

from .rows import pack_player
from .space import Space
from .state import BodyState, Crossing
from .step import StepWorld, step
from .step_validation import BURST_STEPS, UNSENT, StepQueue
from .surfaces import Surface


@final
class Mover:
    def __init__(self, id: int, body: BodyState) -> None:
        self.id = id
        self.body = body
        self.yaw = body.facing  # with `pitch`, the aim of the latest command
        self.pitch = 0.0
        self.crossings: list[Crossing] = []  # since that command, which its aim has yet to go through
        self.has_left = False  # whether the latest tick walked, jumped or fell
        self.teleports = 0
        self.steps = StepQueue()
        self.steps_run = 0
        self._steps_moved = 0  # those that changed the body: the clock that other clients play its rows back by
        self._numbers: list[int] = []  # of the commands of the last half second
        self._bodies: list[BodyState] = []  # after each of those

    def is_idle(self) -> bool:
        """Whether a tick would change nothing."""
        return self.steps.is_idle() and not self._numbers and self.body.is_at_rest()

    def row(self, carrying: bool, surface: Surface) -> bytes:
        return pack_player(self.id, self.body, self._steps_moved, self.teleports, carrying, surface)

    def body_after(self, number: int) -> BodyState:
        """The body as that command left it, if that was within half a second; or else as it is now."""
        if number < self.steps.done and number in self._numbers:
            return self._bodies[self._numbers.index(number)]
        return self.body

    def teleport(self, body: BodyState) -> None:
        self.body = body
        self.teleports += 1
        self.steps.clear()  # they were meant for the old place
        self._numbers.clear()
        self._bodies.clear()

    def tick(self, space: Space, world: StepWorld, held: bool) -> bool:
        """Run this tick's steps from `space`, standing still if it is `held`. Returns whether the body changed."""
        start = self.body
        commands = self.steps.take(start.is_at_rest())
        if self._numbers and (not commands or commands[0] is UNSENT):
            self._forget_oldest()  # by the clock, so that nobody can act from where they were long ago
        self.has_left = False
        for command in commands:
            before = self.body
            body = self.body = step(before, command.held_still() if held else command, space, world)
            self.steps_run += 1
            if not body.equals(before):
                self._steps_moved += 1
            if command.forward != 0 or command.right != 0 or not body.grounded:
                self.has_left = True
            if command is not UNSENT:
                self._remember(command.number)
                self.yaw, self.pitch = command.yaw, command.pitch
                if self.crossings:
                    self.crossings.clear()
            if body.crossing is not None:
                space = world.space_of(body.zone)
                self.crossings.append(body.crossing)
                del self.crossings[:-BURST_STEPS]  # a silent player can fall through portals for ever
        return self.body is not start

    def _remember(self, number: int) -> None:
        self._numbers.append(number)
        self._bodies.append(self.body)
        if len(self._numbers) > BURST_STEPS:
            self._forget_oldest()

    def _forget_oldest(self) -> None:
        self._numbers.pop(0)
        self._bodies.pop(0)
