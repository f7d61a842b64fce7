"""Keeping a session connected: after a cut, it dials again until it is back or is refused."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.appearance import Appearance
from warpgarden_shared.protocol import codec
from warpgarden_shared.protocol.notifications import Notification
from warpgarden_shared.protocol.requests import Resume
from warpgarden_shared.protocol.results import Welcome

from ..world.replica import Replica
from .connection import Connection, Disconnected, fault
from .rate_limits import RateLimiter

FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 0.25, 3.0
PATIENCE_SECONDS = 10.0  # for which a call waits for the connection to come back

Redial = Callable[[Resume, Appearance], Awaitable[tuple[Connection, Welcome]]]


class Reconnector:
    def __init__(self, connection: Connection, welcome: Welcome, redial: Redial | None, *, zones: bool = True) -> None:
        self.welcome = welcome
        self._interrupted: str | None = "Joining."
        self._ended: str | None = None
        self._connection, self._redial = connection, redial
        self._rate_limiter = RateLimiter(welcome)
        self._has_joined, self._wants_zones = False, zones
        self._retry_seconds = FIRST_RETRY_SECONDS  # it grows until a connection gets as far as the first zone
        self._settled = asyncio.Event()  # set while it is connected, and once it has ended

    @property
    def ended(self) -> str | None:
        """Why, once it has. It is known by the time that any call fails for that reason."""
        connection = self._connection
        is_last = connection.for_good or self._redial is None or not self._has_joined
        return self._ended or (connection.ended if is_last else None)

    @property
    def interrupted(self) -> str | None:
        """Why there is no connection, while it is trying to get one."""
        return None if self.ended else self._interrupted

    @property
    def latency(self) -> float:
        return self._connection.latency

    async def run(self, replica: Replica) -> None:
        try:
            while True:
                await self._listen(replica)
                if self.ended or self._redial is None:
                    return
                self._settled.clear()
                self._interrupted = self._connection.ended
                await self._come_back(self._redial, Resume(self.welcome.session, replica.heard), replica.appearance)
                replica.start_over(self.welcome)
        except (Refused, Disconnected) as error:
            self.end(str(error))
        except Exception as error:
            self.fail(error)
        finally:
            self.end(self._connection.ended)

    def end(self, reason: str | None = None) -> None:
        """For good. The first reason stays."""
        self._ended = self.ended or reason or "The session has ended."
        self._settled.set()
        self._rate_limiter.lift()

    def fail(self, error: Exception) -> None:
        """End after a fault in the client itself."""
        self.end(reason := fault(error))
        self._connection.give_up(reason)

    async def ready(self, patience: float | None = PATIENCE_SECONDS) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(patience):
                await self._settled.wait()
        if why := self.ended or self.interrupted:
            raise Disconnected(why)

    async def call(self, method: str, params: tuple[Any, ...]) -> Any:
        """One that is cut off is never sent again, since the server may have done it."""
        await self.ready()
        return await self._rate_limiter.send(method, params, lambda: self._connection.call(method, params))

    async def request(self, message: tuple[Any, ...]) -> Any:
        return await self.call(codec.name_of(type(message)), message)

    async def notify(self, message: tuple[Any, ...]) -> None:
        with suppress(Disconnected):
            await self._connection.notify(message)

    async def _listen(self, replica: Replica) -> None:
        connection, placed = self._connection, asyncio.Event()

        def apply(notification: Notification) -> None:
            replica.apply(notification)
            if replica.is_placed:
                placed.set()

        async def catch_up() -> None:
            try:
                await connection.call("ping", ())  # answered after the first zone
            except Disconnected:
                return
            except Refused as refusal:
                connection.give_up(refusal.message)
                return
            if self._wants_zones:
                await placed.wait()  # which can come later, if the zone is being edited
            self._interrupted, self._has_joined, connection.is_joining = None, True, False
            self._retry_seconds = FIRST_RETRY_SECONDS
            self._settled.set()

        catching_up = asyncio.create_task(catch_up())
        try:
            await connection.listen(apply)
        finally:
            catching_up.cancel()
            await connection.close()

    async def _come_back(self, redial: Redial, resume: Resume, appearance: Appearance) -> None:
        while True:
            await asyncio.sleep(self._retry_seconds * random.uniform(0.5, 1))  # so that not everyone comes back at once
            self._retry_seconds = min(self._retry_seconds * 1.5, LAST_RETRY_SECONDS)
            try:
                self._connection, self.welcome = await redial(resume, appearance)
            except Disconnected as error:
                if error.for_good:
                    raise
            except Refused as refusal:
                if refusal.code not in ("limit", "storage"):
                    raise
                self._interrupted = refusal.message
            else:
                self._rate_limiter = RateLimiter(self.welcome)
                return
