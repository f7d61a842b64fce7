"""Works out a preview on another thread, so that a large zone's never holds up a frame."""

import asyncio
import math
from collections.abc import Callable
from typing import Generic, TypeVar

from ..session.session import clock
from .mode import Submit

Q = TypeVar("Q")
A = TypeVar("A")


class Background(Generic[Q, A]):
    """It works on one input at a time, and skips those that come meanwhile."""

    def __init__(self, submit: Submit, work: Callable[[Q], A], interval: float = 0.0) -> None:
        """`interval` is the least number of seconds from one answer to the next question."""
        self._submit, self._work, self._interval = submit, work, interval
        self._answered: Q | None = None
        self._answer: A | None = None
        self._free_at = -math.inf

    def latest(self, question: Q) -> A | None:
        """The latest answer, which may still be to an earlier question."""

        def receive(answer: A) -> None:
            self._answered, self._answer, self._free_at = question, answer, clock() + self._interval

        if question != self._answered and clock() >= self._free_at:
            self._free_at = math.inf
            self._submit(asyncio.to_thread(self._work, question), on_result=receive)
        return self._answer
