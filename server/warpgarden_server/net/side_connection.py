"""One side connection: it runs its purpose's service, and bounds what the client sends to that."""

import asyncio
from time import monotonic

from warpgarden_shared.core.token_bucket import TokenBucket
from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.requests import MAX_SIDE_MESSAGE_BYTES

from ..server import Server
from .websocket import WebSocket

FRAMES_PER_SECOND = 300  # pings among them
MAX_UNREAD_MESSAGES = 8  # past which the socket is left unread until the service has caught up


class SideConnection:
    def __init__(self, websocket: WebSocket, server: Server, ticket: str) -> None:
        self.write, self.on_arrival = websocket.write, websocket.on_arrival
        self._websocket, self._server, self._ticket = websocket, server, ticket
        self._frames = TokenBucket(FRAMES_PER_SECOND, 2 * FRAMES_PER_SECOND, monotonic())
        self._unread: asyncio.Queue[bytes] = asyncio.Queue()

    async def run(self) -> None:
        websocket = self._websocket
        websocket.allow(MAX_SIDE_MESSAGE_BYTES)
        tasks = [asyncio.create_task(self._serve()), asyncio.create_task(websocket.watch())]
        try:
            websocket.deliver_to(self._take)
            await websocket.wait_closed()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def receive(self) -> bytes:
        if self._unread.empty():
            self._websocket.transport.resume_reading()
        return await self._unread.get()

    def abort(self) -> None:
        self._websocket.transport.abort()

    async def _serve(self) -> None:
        try:
            await self._server.sides.serve(self._ticket, self)
        except Refused as refusal:
            self._refuse(refusal)
        else:
            self._websocket.end("")

    def _take(self, message: bytes | str | None) -> None:
        if not self._frames.take(monotonic()):
            self._refuse(Refused("limit", f"A side connection takes {FRAMES_PER_SECOND} frames a second."), deaf=True)
        elif isinstance(message, str):
            self._refuse(Refused("invalid", "A side connection takes only binary messages."))
        elif message is not None:
            self._unread.put_nowait(message)
            if self._unread.qsize() > MAX_UNREAD_MESSAGES:
                self._websocket.transport.pause_reading()

    def _refuse(self, refusal: Refused, *, deaf: bool = False) -> None:
        self._server.metrics.refusals.labels(refusal.code).inc()
        self._websocket.end(refusal.message, deaf=deaf)
