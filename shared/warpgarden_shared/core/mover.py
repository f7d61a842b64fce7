"""A player's body on the server: it runs their commands, and remembers where the latest ones led."""

from collections.abc import Callable
from typing import Final, final

from .collision import has_floor
from .entity import Entity
from .overtime import Overtime
from .rows import PLAYER, pack_player
from .space import Space
from .state import BodyState, Command, Crossing
from .step import TICK, StepWorld, step
from .step_validation import BURST_STEPS, UNSENT, StepQueue
from .surfaces import Surface
from .vectors import Vec3, levelled

# A step takes microseconds, and in a heap of items a hundred times that. A body that keeps taking more than this much a
# tick sits some ticks out, so that it slows nobody else.
STEP_SECONDS: Final = 0.0015


@final
class Mover:
    def __init__(self, id: int, name: str, body: BodyState) -> None:
        self.id = id
        self.body = body
        self.entity = Entity(name, body.centre(), bytes(PLAYER.size))
        self.is_carrying = False
        self.is_seated = False  # until it walks, jumps or falls
        self.yaw = body.facing  # with `pitch`, the aim of the latest command
        self.pitch = 0.0
        self.crossings: tuple[Crossing, ...] = ()  # since that command, which its aim has yet to go through
        # Where its client has not yet seen a door open, its commands up to some number meet the zone as it was.
        self.earlier_spaces: list[tuple[int, Space]] | None = None
        self.teleports = 0
        self.steps = StepQueue()
        self.steps_run = 0
        self._overtime = Overtime(STEP_SECONDS)
        self._steps_moved = 0  # those that changed the body: the clock that other clients play its rows back by
        self._numbers: list[int] = []  # of the commands of the last half second
        self._bodies: list[BodyState] = []  # after each of those

    def show(self, surface: Surface) -> None:
        """Bring its entity up to date."""
        row = pack_player(self.id, self.body, self._steps_moved, self.teleports, self.is_carrying, surface)
        self.entity.update_player(self.body.centre(), row)

    def body_after(self, number: int) -> BodyState:
        """The body as that command left it, if that was within half a second; or else as it is now."""
        if number < self.steps.done and number in self._numbers:
            return self._bodies[self._numbers.index(number)]
        return self.body

    def latest_bodies(self, count: int) -> list[BodyState]:
        """After each of its latest steps, as far as it remembers them. The last is the body as it is now."""
        return [*self._bodies[-count:-1], self.body]

    def check_footing(self, space: Space) -> None:
        """Let it fall, or fly, if it can no longer rest where it stands."""
        body = self.body
        if body.grounded and not has_floor(space, body.position, body.up()):
            self.body = body.moved(body.position, body.velocity, body.frame, False)
            self.steps_run += 1  # so that its client is told
            self.show(space.surface)

    def shift(self, feet: Vec3, surface: Surface) -> None:
        """Go with ground that has moved. To those who watch, it is one more step."""
        body = self.body
        self.body = body.moved(feet, body.velocity, levelled(body.frame, surface.up(feet)), body.grounded)
        self.steps_run += 1
        self._steps_moved += 1

    def teleport(self, body: BodyState) -> None:
        self.body = body
        self.teleports += 1
        self.steps.clear()  # they were meant for the old place
        self._numbers.clear()
        self._bodies.clear()

    def tick(self, space: Space, world: StepWorld, held: bool, clock: Callable[[], float]) -> bool:
        """Run this tick's steps from `space`, on the spot if it is `held`. Returns whether it left its zone or seat."""
        start, was_seated = self.body, self.is_seated
        if self.steps.is_idle() and not self._numbers and start.is_at_rest():
            return False
        if self._overtime.sits_out():
            return False
        began = clock()
        end = self._run(space, world, held)
        if self.body is not start:
            self.show(end.surface)
        self._overtime.charge(min(clock() - began, TICK))  # a pause counts little
        return end is not space or self.is_seated != was_seated

    def _run(self, space: Space, world: StepWorld, held: bool) -> Space:
        """Returns where the steps end."""
        commands = self.steps.take(self.body.is_at_rest())
        if self._numbers and (not commands or commands[0] is UNSENT):
            self._forget_oldest()  # by the clock, so that nobody can act from where they were long ago
        for command in commands:
            before = self.body
            met = space if self.earlier_spaces is None else _space_for(command, self.earlier_spaces, space)
            body = self.body = step(before, command.held_still() if held else command, met, world)
            self.steps_run += 1
            if not body.equals(before):
                self._steps_moved += 1
            if command.forward != 0 or command.right != 0 or not body.grounded:
                self.is_seated = False
            if command is not UNSENT:
                self._remember(command.number)
                self.yaw, self.pitch, self.crossings = command.yaw, command.pitch, ()
            if body.crossing is not None:
                space = world.space_of(body.zone)
                self.crossings = (*self.crossings[-BURST_STEPS:], body.crossing)  # a silent player can fall for ever
        return space

    def _remember(self, number: int) -> None:
        self._numbers.append(number)
        self._bodies.append(self.body)
        if len(self._numbers) > BURST_STEPS:
            self._forget_oldest()

    def _forget_oldest(self) -> None:
        self._numbers.pop(0)
        self._bodies.pop(0)


def _space_for(command: Command, earlier_spaces: list[tuple[int, Space]], space: Space) -> Space:
    for last, earlier in earlier_spaces:
        if command.number <= last and earlier.name == space.name:
            return earlier
    return space
