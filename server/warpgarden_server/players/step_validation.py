"""Which of a client's movement commands are run, and when: in order, once each, and no faster than real time.

The range of each field is declared on `MoveCommand`, and checked as the message is decoded.
"""

from collections import deque

from warpgarden_shared.movement.step import BURST_STEPS, TICK_RATE, MoveCommand
from warpgarden_shared.protocol.requests import Step

BACKLOG_TICKS = TICK_RATE  # for which commands may be left waiting without a break


class StepQueue:
    """Each tick earns one step, and half a second's worth can be saved up for commands that come late."""

    def __init__(self) -> None:
        self.received = 0  # the number of the latest command
        self.done = 0  # the number of the latest that has been run
        self._waiting: deque[Step] = deque(maxlen=2 * BURST_STEPS)  # a flood pushes out its own oldest
        self._credit = BURST_STEPS
        self._silent_ticks = 0
        self._left_over: list[int] = []  # how many waited after each of the latest ticks, while any did

    @property
    def is_idle(self) -> bool:
        return not (self._waiting or self._silent_ticks) and self._credit == BURST_STEPS

    def receive(self, step: Step) -> None:
        if step.number > self.received:
            self.received = step.number
            self._waiting.append(step)

    def clear(self) -> None:
        self.done, self._silent_ticks = self.received, 0
        self._waiting.clear()
        self._left_over.clear()

    def take(self, at_rest: bool) -> list[Step]:
        """The commands to run in this tick. Call it once a tick."""
        if self._credit < BURST_STEPS:
            self._credit += 1
        waiting, steps = self._waiting, list[Step]()
        if not waiting:
            self._silent_ticks = 0 if at_rest else self._silent_ticks + 1
            if self._silent_ticks > BURST_STEPS:  # so that a client that sends nothing does not hang in the air
                self._credit -= 1
                steps.append(UNSENT)
            return steps
        self._silent_ticks = 0
        while waiting and self._credit > 0:
            self._credit -= 1
            steps.append(waiting.popleft())
            self.done = steps[-1].number
        if waiting:
            self._drop_backlog()
        elif self._left_over:
            self._left_over.clear()
        return steps

    def _drop_backlog(self) -> None:
        """Drop the commands that never drain, since running them would be a way to gain speed.

        After a long stall more come than there is credit for, and a client that keeps moving would stay behind.
        """
        self._left_over.append(len(self._waiting))
        if len(self._left_over) == BACKLOG_TICKS:
            for _ in range(min(self._left_over)):
                self.done = self._waiting.popleft().number
            self._left_over.clear()


UNSENT = Step(0, MoveCommand())  # a step that the server takes by itself
