"""Storing an admin's decisions, which take effect at once, whether or not the disk takes them."""

import asyncio
from collections.abc import Callable, Hashable

from warpgarden_shared.errors import Refused


class UnsavedWrites:
    def __init__(self) -> None:
        self._writes: dict[Hashable, Callable[[], None]] = {}
        self._lock = asyncio.Lock()  # so that they reach the store in the order in which they were decided

    async def write(self, about: Hashable, write: Callable[[], None]) -> str:
        """It replaces an earlier write about the same thing. Returns a warning for the admin, if it must wait."""
        self._writes[about] = write
        await self.retry()
        warning = " That holds now, but the database cannot store it yet: a restart before then would undo it."
        return warning if about in self._writes else ""

    async def retry(self) -> None:
        async with self._lock:
            for about, write in list(self._writes.items()):
                try:
                    await asyncio.to_thread(write)
                except Refused:  # the store has logged why
                    return
                if self._writes.get(about) is write:
                    del self._writes[about]
