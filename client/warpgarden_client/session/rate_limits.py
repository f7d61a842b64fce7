"""Slowing a script down to the world's rates, so that it is never refused for its speed."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from warpgarden_shared.protocol.rate_limits import Budget, Rates
from warpgarden_shared.protocol.requests import MAX_WAITING_REQUESTS, METHODS

PACED: tuple[Budget, ...] = ("edits", "commands")  # a late shot or line of chat would be worse than a refused one


class RateLimiter:
    """A permit comes back a second after its answer, so the server never sees too many, however they bunch up."""

    def __init__(self, rates: Rates | None) -> None:
        self._waiting = asyncio.Semaphore(MAX_WAITING_REQUESTS // 2)
        self._all = asyncio.Semaphore(rates.messages_per_second // 2) if rates else None  # the rest is for steps
        self._budgets: dict[Budget | None, asyncio.Semaphore] = {
            budget: asyncio.Semaphore(rates.of(budget)) for budget in PACED if rates
        }

    @asynccontextmanager
    async def turn(self, method: str) -> AsyncIterator[None]:
        own = self._budgets.get(METHODS[method].budget) if method in METHODS else None
        async with AsyncExitStack() as stack:
            for permits in filter(None, (own, self._all)):
                await permits.acquire()
                stack.callback(asyncio.get_running_loop().call_later, 1.0, permits.release)
            async with self._waiting:
                yield
