"""What a client has left of its rates: of messages on its connection, and of requests over all of a player's."""

from time import monotonic
from typing import get_args

from warpgarden_shared.core.token_bucket import TokenBucket
from warpgarden_shared.errors import Refused, TooFast
from warpgarden_shared.protocol.rate_limits import BURST_SECONDS, Budget, Rates

from ..usage import Usage

BYTES_PER_MESSAGE = 32 * 1024  # a larger one counts as several
SMALL_MESSAGE_BYTES = 1024  # larger ones are slow to decode, so all of a player's connections share their rate
_WHAT = {"chat": "lines of chat", "commands": "commands", "edits": "edits", "shots": "shots", "unstuck": "/unstuck"}


class Flood(Refused):
    """A client goes on sending too fast, though it has been refused."""


class MessageLimit:
    """For one connection, so that a player's script cannot use up the steps of their window."""

    def __init__(self, rates: Rates) -> None:
        self._rate = rate = rates.messages_per_second
        self.messages = _bucket(rate)
        self._patience = TokenBucket(rate / 10, rate, monotonic())

    @property
    def too_fast(self) -> Refused:
        return Refused("limit", *_too_many(self._rate, "messages"))

    def takes(self, size: int) -> bool:
        now, weight = monotonic(), 1 + size // BYTES_PER_MESSAGE
        if self.messages.take(now, weight):
            return True
        if self._patience.take(now, weight):
            return False
        raise Flood("limit", *_too_many(self._rate, "messages"))

    def is_fresh(self, now: float) -> bool:
        return self.messages.is_full(now) and self._patience.is_full(now)


class PlayerLimits:
    """Shared by all of a player's connections, and kept across them, so that opening more gains nothing."""

    def __init__(self, rates: Rates) -> None:
        self.usage = Usage()
        self.large_messages = MessageLimit(rates)
        self.connections = 0
        self._rates = rates
        self._budgets = {budget: _bucket(rates.of(budget)) for budget in get_args(Budget)}

    def spend(self, budget: Budget) -> None:
        bucket, now = self._budgets[budget], monotonic()
        if not bucket.take(now):
            raise TooFast(*_too_many(self._rates.of(budget), _WHAT[budget]), bucket.seconds_until(now))

    def is_fresh(self, now: float) -> bool:
        return (
            self.usage.is_fresh(now)
            and self.large_messages.is_fresh(now)
            and all(bucket.is_full(now) for bucket in self._budgets.values())
        )


class AllPlayerLimits:
    def __init__(self, rates: Rates) -> None:
        self._rates = rates
        self._limits: dict[str, PlayerLimits] = {}
        self._left: dict[str, PlayerLimits] = {}  # of players with no connection, until they are as good as new

    def take(self, name: str) -> PlayerLimits:
        limits = self._limits[name] = self._limits.get(name) or self._left.pop(name, None) or PlayerLimits(self._rates)
        limits.connections += 1
        return limits

    def give_back(self, name: str) -> None:
        self._limits[name].connections -= 1
        if not self._limits[name].connections:
            now, self._left[name] = monotonic(), self._limits.pop(name)
            self._left = {name: limits for name, limits in self._left.items() if not limits.is_fresh(now)}


def _bucket(rate: int) -> TokenBucket:
    return TokenBucket(rate, rate * BURST_SECONDS, monotonic())


def _too_many(rate: int, what: str) -> tuple[str, str]:
    return f"Too many {what}: this world takes {rate} a second.", "Slow down."
