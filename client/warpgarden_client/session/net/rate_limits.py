"""Slowing a script down to the world's rates, so that it is never refused for its speed."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from typing import TypeVar

from warpgarden_shared.errors import TooFast
from warpgarden_shared.protocol.rate_limits import Budget
from warpgarden_shared.protocol.requests import MAX_WAITING_REQUESTS, METHODS
from warpgarden_shared.protocol.results import Welcome
from warpgarden_shared.text import split_slash

PACED: tuple[Budget, ...] = ("edits", "commands", "unstuck")  # a late shot or line of chat is worse than none
MAX_RETRIES, RETRY_SPREAD_SECONDS = 100, 0.5

T = TypeVar("T")


class RateLimiter:
    """A permit comes back a second after its answer, so the server never sees too many, however they bunch up."""

    def __init__(self, welcome: Welcome) -> None:
        rates = welcome.rates
        self._pause_seconds = 1.0
        self._slash_budgets = {split_slash(it.usage)[0]: it.budget for it in welcome.commands}
        self._waiting = asyncio.Semaphore(MAX_WAITING_REQUESTS // 2)
        self._all = asyncio.Semaphore(rates.messages_per_second // 2) if rates else None  # the rest is for steps
        self._budgets: dict[str | None, asyncio.Semaphore] = {
            budget: asyncio.Semaphore(rates.of(budget)) for budget in PACED if rates
        }

    def lift(self) -> None:
        """Let the calls that wait for their turn through, to learn that the session has ended."""
        self._pause_seconds = 0.0

    async def send(self, method: str, params: tuple[object, ...], call: Callable[[], Awaitable[T]]) -> T:
        """Make a call in its turn. The player's other sessions share the rates, so it may have to be tried again."""
        budget: str | None = METHODS[method].budget if method in METHODS else None
        if method == "slash" and params and isinstance(line := params[0], str):
            budget = self._slash_budgets.get(split_slash(line)[0], budget)
        own = self._budgets.get(budget)
        async with AsyncExitStack() as stack:
            for permits in filter(None, (own, self._all)):
                await permits.acquire()
                stack.callback(asyncio.get_running_loop().call_later, self._pause_seconds, permits.release)
            async with self._waiting:
                for _ in range(MAX_RETRIES if own else 0):
                    try:
                        return await call()
                    except TooFast as refusal:
                        await asyncio.sleep(refusal.seconds + random.uniform(0, RETRY_SPREAD_SECONDS))
                return await call()
