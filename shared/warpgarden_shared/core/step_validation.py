"""Which of a client's movement commands are run, and when: in order, once each, and no faster than real time."""

from typing import Final, final

from .state import Command
from .step import TICK_RATE

BURST_STEPS: Final = TICK_RATE // 2  # how many late commands may be made up at once
BACKLOG_TICKS: Final = TICK_RATE  # for which commands may be left waiting without a break

UNSENT: Final = Command(0, 0.0, 0.0, 0.0, 0.0, False, False, False)  # a step that the server takes by itself


@final
class StepQueue:
    """Each tick earns one step, and half a second's worth can be saved up for commands that come late."""

    def __init__(self) -> None:
        self.received = 0  # the number of the latest command
        self.done = 0  # the number of the latest that has been run
        self._waiting: list[Command] = []
        self._credit = BURST_STEPS
        self._silent_ticks = 0
        self._backlog_ticks = 0  # for which some have been left waiting without a break
        self._least_backlog = 0  # the fewest that were left in that time

    def is_idle(self) -> bool:
        return not (self._waiting or self._silent_ticks) and self._credit == BURST_STEPS

    def receive(self, command: Command) -> None:
        if command.number > self.received:
            self.received = command.number
            self._waiting.append(command)
            if len(self._waiting) > 2 * BURST_STEPS:  # a flood pushes out its own oldest
                del self._waiting[0]

    def clear(self) -> None:
        self.done, self._silent_ticks = self.received, 0
        self._waiting.clear()
        self._backlog_ticks = 0

    def take(self, at_rest: bool) -> list[Command]:
        """The commands to run in this tick. Call it once a tick."""
        if self._credit < BURST_STEPS:
            self._credit += 1
        if not (waiting := self._waiting):
            self._silent_ticks = 0 if at_rest else self._silent_ticks + 1
            if self._silent_ticks <= BURST_STEPS:
                return []
            self._credit -= 1
            return [UNSENT]  # so that a client that sends nothing does not hang in the air
        self._silent_ticks = 0
        count = min(len(waiting), self._credit)
        steps, self._waiting = (waiting, []) if count == len(waiting) else (waiting[:count], waiting[count:])
        self._credit -= count
        if steps:
            self.done = steps[-1].number
        if self._waiting:
            self._drop_backlog()
        else:
            self._backlog_ticks = 0
        return steps

    def _drop_backlog(self) -> None:
        """Drop the commands that never drain, since running them would be a way to gain speed.

        After a long stall more come than there is credit for, and a client that keeps moving would stay behind.
        """
        left = len(self._waiting)
        self._least_backlog = min(self._least_backlog, left) if self._backlog_ticks else left
        self._backlog_ticks += 1
        if self._backlog_ticks == BACKLOG_TICKS:
            for _ in range(self._least_backlog):
                self.done = self._waiting.pop(0).number
            self._backlog_ticks = 0
