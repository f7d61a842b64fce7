"""How fast a client may ask for things."""

from collections.abc import Hashable
from typing import Annotated, Literal

from pydantic import Field

from ..config_model import ConfigModel

BURST_SECONDS = 2  # of a rate, that may come at once

Rate = Annotated[int, Field(strict=True, ge=1, le=100_000)]
Budget = Literal["edits", "commands", "shots", "chat", "unstuck"]

UNSTUCK_PER_SECOND = 2  # a budget of its own, so that no other limit can leave a player stuck


class Rates(ConfigModel):
    """What one player may send."""

    messages_per_second: Annotated[int, Field(strict=True, ge=100, le=100_000)] = 200
    edits_per_second: Rate = 50
    commands_per_second: Rate = 20
    shots_per_second: Rate = 10
    chat_per_second: Rate = 3

    def of(self, budget: Budget) -> int:
        return UNSTUCK_PER_SECOND if budget == "unstuck" else int(getattr(self, f"{budget}_per_second"))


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


class TokenBuckets:
    """One for each key. A full one is as good as new, so it is not kept."""

    def __init__(self, rate: float, capacity: float) -> None:
        self._rate, self._capacity = rate, capacity
        self._kept: dict[Hashable, TokenBucket] = {}

    def take(self, key: Hashable, now: float) -> bool:
        self._kept = {other: bucket for other, bucket in self._kept.items() if not bucket.is_full(now)}
        return self._kept.setdefault(key, TokenBucket(self._rate, self._capacity, now)).take(now)
