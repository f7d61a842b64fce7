"""The arithmetic of every rate limit."""

from typing import final


@final
class TokenBucket:
    """Tokens that accrue at a steady rate, up to a capacity."""

    __slots__ = ("_capacity", "_rate", "_then", "_tokens")

    def __init__(self, rate: float, capacity: float, now: float) -> None:
        self._rate, self._capacity, self._tokens, self._then = rate, capacity, capacity, now

    def take(self, now: float, count: float = 1.0) -> bool:
        tokens = self._tokens + (now - self._then) * self._rate
        if tokens > self._capacity:
            tokens = self._capacity
        enough = tokens >= count
        self._tokens, self._then = tokens - count if enough else tokens, now
        return enough

    def borrow(self, now: float, count: float) -> None:
        """Take tokens whether or not there are any, for what has been used already."""
        self.take(now, 0)
        self._tokens -= count

    def seconds_until(self, now: float, count: float = 1.0) -> float:
        """How long until that many can be taken."""
        return max((count - self._tokens) / self._rate - (now - self._then), 0.0)

    def is_full(self, now: float) -> bool:
        return self._tokens + (now - self._then) * self._rate >= self._capacity
