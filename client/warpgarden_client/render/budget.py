"""The time that one frame may spend on work that can wait, such as lettering a sign."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

SHARE_OF_FRAME = 0.1
MIN_SECONDS, MAX_SECONDS = 0.001, 0.006


class Budget:
    def __init__(self) -> None:
        self._seconds = math.inf

    @property
    def has_time(self) -> bool:
        return self._seconds > 0

    @property
    def is_unlimited(self) -> bool:
        return self._seconds == math.inf

    def begin_frame(self, seconds: float) -> None:
        """`seconds` is the length of the last frame. It is 0 for a still picture, which has no limit."""
        self._seconds = min(max(SHARE_OF_FRAME * seconds, MIN_SECONDS), MAX_SECONDS) if seconds else math.inf

    @contextmanager
    def spending(self) -> Iterator[None]:
        start = perf_counter()
        yield
        self._seconds -= perf_counter() - start
