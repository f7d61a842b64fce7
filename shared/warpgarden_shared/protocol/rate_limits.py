"""How fast a client may ask for things."""

from collections.abc import Hashable
from typing import Annotated, Literal

from pydantic import Field

from ..config_model import ConfigModel
from ..core.token_bucket import TokenBucket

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


class TokenBuckets:
    """One for each key. A full one is as good as new, so it is not kept."""

    def __init__(self, rate: float, capacity: float) -> None:
        self._rate, self._capacity = rate, capacity
        self._kept: dict[Hashable, TokenBucket] = {}

    def take(self, key: Hashable, now: float) -> bool:
        self._kept = {other: bucket for other, bucket in self._kept.items() if not bucket.is_full(now)}
        return self._kept.setdefault(key, TokenBucket(self._rate, self._capacity, now)).take(now)
