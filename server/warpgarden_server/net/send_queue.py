"""Sending to one client without ever waiting for it."""

from collections import deque

from .websocket import WebSocket

BYTES_PER_TICK = 64 * 1024  # of queued messages, so that snapshots fit between a zone's chunks
CONGESTED_BYTES = 128 * 1024
MAX_QUEUED_BYTES = 16 * 1024 * 1024


class SendQueue:
    """An `Outbox` on a WebSocket."""

    def __init__(self, wire: WebSocket) -> None:
        self._wire = wire
        self._queue: deque[bytes] = deque()
        self._queued_bytes = 0
        self._allowance = BYTES_PER_TICK

    @property
    def congested(self) -> bool:
        return self._wire.transport.get_write_buffer_size() > CONGESTED_BYTES

    @property
    def drained(self) -> bool:
        return not self._queue

    @property
    def latency(self) -> float:
        return self._wire.latency

    def send(self, message: bytes) -> None:
        self._queue.append(message)
        self._queued_bytes += len(message)
        self._drain()
        if self._queued_bytes > MAX_QUEUED_BYTES:
            self._queue.clear()
            self._wire.transport.abort()

    def send_ahead(self, message: bytes) -> None:
        self._wire.write(message)

    def tick(self) -> None:
        self._allowance = BYTES_PER_TICK
        if self._queue:
            self._drain()

    def close(self, reason: str) -> None:
        self._wire.end(reason)

    def _drain(self) -> None:
        while self._queue and self._allowance > 0 and not self.congested:
            message = self._queue.popleft()
            self._queued_bytes -= len(message)
            self._allowance -= len(message)
            self.send_ahead(message)
