"""Which node keeps each zone, as far as this one has had to know. The first to ask for a free zone gets it."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple, Protocol

from warpgarden_shared.errors import Refused

from ..faults import shared_task


class LeaseStore(Protocol):
    def lease(self, zone: str) -> tuple[int, int]: ...

    def release(self, zone: str, epoch: int) -> None: ...


class Lease(NamedTuple):
    node: int
    epoch: int


class Leases:
    """A keeper holds on to a zone while any node watches it. So what is known of a watched zone stays true."""

    def __init__(self, own: int, store: LeaseStore) -> None:
        self.known: dict[str, Lease] = {}
        self._own, self._store = own, store
        self._jobs: dict[str, asyncio.Task[None]] = {}  # one at a time for a zone, so that they keep their order

    def is_own(self, zone: str) -> bool:
        return (lease := self.known.get(zone)) is not None and lease.node == self._own

    async def keeper_of(self, zone: str) -> int:
        while zone not in self.known:
            if zone not in self._jobs:
                self._start(zone, self._look_up)
            await asyncio.shield(self._jobs[zone])
        return self.known[zone].node

    def forget(self, zone: str) -> None:
        """Stop remembering who keeps a zone. If that is this node, its lease is given back."""
        lease = self.known.pop(zone)

        async def release(zone: str) -> None:
            with suppress(Refused):  # it then stays this node's, which finds that out when it is next asked
                await asyncio.to_thread(self._store.release, zone, lease.epoch)

        if lease.node == self._own:
            self._start(zone, release)

    async def _look_up(self, zone: str) -> None:
        self.known[zone] = Lease(*await asyncio.to_thread(self._store.lease, zone))

    def _start(self, zone: str, job: Callable[[str], Awaitable[None]]) -> None:
        async def run() -> None:
            try:
                await job(zone)
            finally:
                del self._jobs[zone]

        self._jobs[zone] = shared_task(run())
