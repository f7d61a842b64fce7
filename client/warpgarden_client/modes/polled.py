"""Keeping what a panel shows fresh, by asking the server again and again."""

import math
from collections.abc import Callable, Coroutine
from typing import Any, Generic, TypeVar

from ..session.session import clock
from .mode import Submit

T = TypeVar("T")

REFRESH_SECONDS = 2.0


class Polled(Generic[T]):
    """The latest answer to a question that is asked again and again, but never twice at once."""

    def __init__(
        self, submit: Submit, ask: Callable[[], Coroutine[Any, Any, T]], seconds: float = REFRESH_SECONDS
    ) -> None:
        self._submit, self._ask, self._seconds = submit, ask, seconds
        self._answer: T | None = None
        self._due, self._is_waiting = -math.inf, False

    def get(self) -> T | None:
        if not self._is_waiting and clock() > self._due:
            self._due, self._is_waiting = clock() + self._seconds, True
            self._submit(self._ask(), lambda why: self._receive(self._answer), self._receive)
        return self._answer

    @property
    def is_fresh(self) -> bool:
        return not self._is_waiting and clock() <= self._due

    def expire(self) -> None:
        self._due = -math.inf

    def _receive(self, answer: T | None) -> None:
        self._answer, self._is_waiting = answer, False
