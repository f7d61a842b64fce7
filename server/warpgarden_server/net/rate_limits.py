"""What one connection has left of each of its rates."""

from typing import get_args

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.rate_limits import BURST_SECONDS, Budget, Rates, TokenBucket

BYTES_PER_MESSAGE = 32 * 1024  # a larger one counts as several
_WHAT = {"chat": "lines of chat", "commands": "commands", "edits": "edits", "shots": "shots"}


class Flood(Refused):
    """A client goes on sending too fast, though it has been refused."""


class RateLimits:
    def __init__(self, rates: Rates, now: float) -> None:
        self._rates = rates

        def bucket(rate: int) -> TokenBucket:
            return TokenBucket(rate, rate * BURST_SECONDS, now)

        self._messages = bucket(rates.messages_per_second)
        self._patience = TokenBucket(rates.messages_per_second / 10, rates.messages_per_second, now)
        self._budgets = {budget: bucket(rates.of(budget)) for budget in get_args(Budget)}

    @property
    def too_fast(self) -> Refused:
        return _too_many(self._rates.messages_per_second, "messages")

    def takes_message(self, now: float, size: int) -> bool:
        weight = 1 + size // BYTES_PER_MESSAGE
        if self._messages.take(now, weight):
            return True
        if self._patience.take(now, weight):
            return False
        raise Flood("limit", self.too_fast.cause, self.too_fast.remedy)

    def spend(self, budget: Budget, now: float) -> None:
        if not self._budgets[budget].take(now):
            raise _too_many(self._rates.of(budget), _WHAT[budget])


def _too_many(rate: int, what: str) -> Refused:
    return Refused("limit", f"Too many {what}: this world takes {rate} a second.", "Slow down.")
