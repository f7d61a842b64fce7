"""A side connection: a further WebSocket of a session, for one purpose, so that the game never queues behind it."""

from collections.abc import Awaitable, Callable
from typing import Protocol

from ..players.player import Player


class Side(Protocol):
    """What a service may do with its side connection."""

    async def receive(self) -> bytes: ...

    def write(self, message: bytes) -> None:
        """It never waits."""

    def on_arrival(self, callback: Callable[[], None]) -> None:
        """Call back once the client has read all that has been written so far."""

    def abort(self) -> None: ...


# Serves one purpose on one connection. It is cancelled when that closes, and closes it by returning or refusing.
Service = Callable[[Player, Side], Awaitable[None]]
