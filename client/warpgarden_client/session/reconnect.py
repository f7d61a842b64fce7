"""Keeping a session connected: after a cut, it dials again until it is back or is refused."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.appearance import Look
from warpgarden_shared.protocol import codec
from warpgarden_shared.protocol.requests import Resume
from warpgarden_shared.protocol.results import Welcome

from .connection import Connection, Disconnected
from .rate_limits import RateLimiter
from .replica import Replica

FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 0.25, 3.0
PATIENCE_SECONDS = 10.0  # for which a call waits for the connection to come back

Redial = Callable[[Resume, Look], Awaitable[tuple[Connection, Welcome]]]


class Reconnector:
    def __init__(self, connection: Connection, welcome: Welcome, redial: Redial | None) -> None:
        self.welcome = welcome
        self.interrupted: str | None = "Joining."  # why there is no connection, while it is trying to get one
        self.ended: str | None = None
        self._connection, self._redial = connection, redial
        self._rate_limiter = RateLimiter(welcome)
        self._has_joined = False
        self._settled = asyncio.Event()  # set while it is connected, and once it has ended

    @property
    def latency(self) -> float:
        return self._connection.latency

    async def run(self, replica: Replica) -> None:
        try:
            while True:
                await self._listen(replica)
                self._settled.clear()
                self.interrupted = self._connection.ended
                if self._connection.for_good or self._redial is None or not self._has_joined:
                    return
                await self._come_back(
                    self._redial, Resume(self.welcome.session, replica.heard), replica.appearance.look
                )
                replica.start_over(self.welcome)
        except Refused as refusal:
            self.ended = refusal.message
        finally:
            self.ended, self.interrupted = self.ended or self._connection.ended or "The session has ended.", None
            self._settled.set()

    async def ready(self, patience: float | None = PATIENCE_SECONDS) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(patience):
                await self._settled.wait()
        if why := self.ended or self.interrupted:
            raise Disconnected(why)

    async def call(self, method: str, params: tuple[Any, ...]) -> Any:
        """One that is cut off is never sent again, since the server may have done it."""
        await self.ready()
        async with self._rate_limiter.turn(method, params):
            return await self._connection.call(method, params)

    async def request(self, message: tuple[Any, ...]) -> Any:
        return await self.call(codec.name_of(type(message)), message)

    async def notify(self, message: tuple[Any, ...]) -> None:
        with suppress(Disconnected):
            await self._connection.notify(message)

    async def _listen(self, replica: Replica) -> None:
        async def catch_up() -> None:
            with suppress(Disconnected):
                await self._connection.call("ping", ())  # answered after the first zone
                self.interrupted, self._has_joined = None, True
                self._settled.set()

        catching_up = asyncio.create_task(catch_up())
        try:
            await self._connection.listen(replica.apply)
        finally:
            catching_up.cancel()
            await self._connection.close()

    async def _come_back(self, redial: Redial, resume: Resume, look: Look) -> None:
        delay = FIRST_RETRY_SECONDS
        while True:
            await asyncio.sleep(delay * random.uniform(0.5, 1))  # so that not everyone comes back at once
            delay = min(delay * 1.5, LAST_RETRY_SECONDS)
            try:
                self._connection, self.welcome = await redial(resume, look)
            except Disconnected:
                continue
            except Refused as refusal:
                if refusal.code not in ("limit", "storage"):
                    raise
                self.interrupted = refusal.message
            else:
                self._rate_limiter = RateLimiter(self.welcome)
                return
