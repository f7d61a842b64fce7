"""Sending to one client without ever waiting for it."""

import asyncio
from collections import deque

from websockets.asyncio.server import ServerConnection, broadcast
from websockets.frames import CloseCode

from warpgarden_shared.movement import TICK_RATE

BYTES_PER_TICK = 64 * 1024  # of queued messages, so that snapshots fit between a zone's chunks
CONGESTED_BYTES = 128 * 1024
MAX_QUEUED_BYTES = 16 * 1024 * 1024
MAX_CONGESTED_TICKS = 10 * TICK_RATE
CLOSE_SECONDS = 2.0


class SocketOutbox:
    """An `Outbox` on a WebSocket."""

    def __init__(self, websocket: ServerConnection) -> None:
        self._websocket = websocket
        self._queue: deque[bytes] = deque()
        self._queued_bytes = 0
        self._allowance = BYTES_PER_TICK
        self._congested_ticks = 0
        self._closing: asyncio.Task[None] | None = None

    @property
    def congested(self) -> bool:
        transport = self._websocket.transport
        return transport.is_closing() or transport.get_write_buffer_size() > CONGESTED_BYTES

    @property
    def drained(self) -> bool:
        return not self._queue

    def send(self, message: bytes) -> None:
        self._queue.append(message)
        self._queued_bytes += len(message)
        self._drain()

    def send_ahead(self, message: bytes) -> None:
        broadcast([self._websocket], message)  # the library's only send that does not wait

    def tick(self) -> None:
        self._allowance = BYTES_PER_TICK
        self._drain()
        self._congested_ticks = self._congested_ticks + 1 if self.congested else 0
        if self._congested_ticks > MAX_CONGESTED_TICKS or self._queued_bytes > MAX_QUEUED_BYTES:
            self._websocket.transport.abort()

    def close(self, reason: str) -> None:
        self._closing = self._closing or asyncio.create_task(self._close(reason))

    async def _close(self, reason: str) -> None:
        fitting = reason.encode()[:123].decode(errors="ignore")  # all that a close frame holds
        try:
            await asyncio.wait_for(self._websocket.close(CloseCode.POLICY_VIOLATION, fitting), CLOSE_SECONDS)
        except TimeoutError:
            self._websocket.transport.abort()

    def _drain(self) -> None:
        while self._queue and self._allowance > 0 and not self.congested:
            message = self._queue.popleft()
            self._queued_bytes -= len(message)
            self._allowance -= len(message)
            self.send_ahead(message)
