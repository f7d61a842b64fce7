"""The server's time, in seconds and in ticks."""

import asyncio
import time


class Clock:
    def __init__(self) -> None:
        self.ticks = 0
        self._started = time.time() - time.perf_counter()
        self._ticked = asyncio.Event()

    def now(self) -> float:
        """Calendar time, so that it runs on across restarts, but steady if the system's clock is set meanwhile."""
        return self._started + time.perf_counter()

    def shift(self, seconds: float) -> None:
        """For a node, since all of a cluster go by the database's clock."""
        self._started += seconds

    def end_tick(self) -> None:
        self.ticks += 1
        self._ticked.set()
        self._ticked.clear()

    async def next_tick(self) -> None:
        """Wait until the next tick has ended."""
        await self._ticked.wait()
