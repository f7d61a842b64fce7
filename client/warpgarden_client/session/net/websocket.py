"""A WebSocket that notices bytes as they arrive, since on a slow line one message can take longer than any deadline."""

import asyncio
from collections.abc import AsyncIterator

from websockets.asyncio.client import ClientConnection
from websockets.protocol import Event

CHECK_SECONDS = 1.0


class WebSocket(ClientConnection):
    reads = 0  # how often bytes have arrived
    partial_reads = 0  # how often they were the middle of a long message
    _frames = 0

    async def each_second(self) -> AsyncIterator[None]:
        """Until it closes. Deadlines count these, so that a pause of our own is never held against the server."""
        while not self.transport.is_closing():
            await asyncio.sleep(CHECK_SECONDS)
            yield

    def data_received(self, data: bytes) -> None:
        frames = self._frames
        super().data_received(data)
        self.reads += 1
        self.partial_reads += frames == self._frames

    def process_event(self, event: Event) -> None:
        self._frames += 1
        super().process_event(event)
