"""Pacing a zone's items to what a client's line carries, so that other messages never wait long behind them.

A socket's buffers, and those of any proxy, take seconds' worth on a slow line without a sign. So each burst of items is
followed by a WebSocket ping, whose answer says that the burst has arrived, and only a window's worth is ever under way.
"""

import asyncio
import math
from time import perf_counter  # `monotonic` moves in steps of 16 ms on Windows

from .websocket import WebSocket

MIN_WINDOW, MAX_WINDOW = 8 * 1024, 1024 * 1024  # bytes
FIRST_WINDOW = 32 * 1024
QUEUE_SECONDS = 0.25  # that a burst may take beyond the line's own round trip
BYTES_PER_TURN = 64 * 1024  # so that encoding for one client takes little of a tick


class FlowControl:
    def __init__(self, websocket: WebSocket) -> None:
        self._websocket = websocket
        self._window = FIRST_WINDOW
        self._under_way = 0  # bytes that are not known to have arrived
        self._burst = 0  # those of them that were sent in this turn of the event loop
        self._round_trip = math.inf  # the shortest so far

    @property
    def has_room(self) -> bool:
        return self._under_way < self._window and self._burst < BYTES_PER_TURN

    def count(self, size: int) -> None:
        if not self._burst:
            asyncio.get_running_loop().call_soon(self._end_burst)
        self._burst += size
        self._under_way += size

    def _end_burst(self) -> None:
        size, self._burst, sent_at = self._burst, 0, perf_counter()
        self._websocket.on_arrival(lambda: self._arrived(size, perf_counter() - sent_at))

    def _arrived(self, size: int, seconds: float) -> None:
        self._under_way -= size
        self._round_trip = min(self._round_trip, seconds, self._websocket.latency or math.inf)
        if seconds < self._round_trip + QUEUE_SECONDS:
            self._window = min(self._window + size, MAX_WINDOW)
        else:
            self._window = max(self._window - size, MIN_WINDOW)
