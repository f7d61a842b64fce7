"""A further WebSocket to the server, for one purpose. It is opened when it is first used, and again after a cut."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from websockets.exceptions import ConnectionClosed

from warpgarden_shared.protocol import codec
from warpgarden_shared.protocol.requests import Purpose, SideTicket
from warpgarden_shared.protocol.server_text import clean_line

from .connection import LOST, SILENCE_SECONDS, Disconnected, nonsense
from .reconnect import Reconnector
from .websocket import WebSocket

Dial = Callable[[str], Awaitable[WebSocket]]  # from a ticket to a WebSocket, by the way that the game's has taken


class SideConnection:
    def __init__(self, server: Reconnector, dial: Dial, purpose: Purpose) -> None:
        self._server, self._dial, self._purpose = server, dial, purpose
        self._websocket: WebSocket | None = None
        self._watching: asyncio.Task[None] | None = None
        self._turn = asyncio.Lock()

    @asynccontextmanager
    async def using(self) -> AsyncIterator[WebSocket]:
        """One user at a time. A block that fails or is cancelled hangs up, so the next never finds half an exchange."""
        async with self._turn:
            if self._websocket is None or self._websocket.transport.is_closing():
                self.close()
                self._websocket = await self._dial(await self._server.request(SideTicket(self._purpose)))
                self._watching = asyncio.create_task(self._watch(self._websocket))
            try:
                yield self._websocket
            except BaseException as error:
                self.close()
                if isinstance(error, ConnectionClosed):
                    raise Disconnected(clean_line(error.rcvd.reason if error.rcvd else "").strip() or LOST) from None
                if isinstance(error, codec.Malformed):
                    raise Disconnected(nonsense(error), for_good=True) from None
                raise

    def close(self) -> None:
        if self._websocket and self._watching:
            self._websocket.transport.abort()
            self._watching.cancel()
        self._websocket = self._watching = None

    async def _watch(self, websocket: WebSocket) -> None:
        """Hang up if the server's pings stop, or if the game's connection that it belongs to has gone."""
        welcome, reads, silent = self._server.welcome, websocket.reads, 0
        async for _ in websocket.each_second():
            silent, reads = silent + 1 if websocket.reads == reads else 0, websocket.reads
            if silent >= SILENCE_SECONDS or self._server.ended or self._server.welcome is not welcome:
                websocket.transport.abort()
