"""Bringing every node's catalogue up to the models in the store.

A node is told only which name has changed, and reads the rest. So changes that race end the same on all nodes.
"""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from types import NoneType
from typing import NamedTuple

from warpgarden_shared.errors import Refused
from warpgarden_shared.zones.catalogue import Catalogue, KindChanges

from ..messaging.nodes import Nodes
from ..store.models import ModelStore
from ..zones.registry import Zones

RETRY_SECONDS = 0.5


class ReadKind(NamedTuple):
    """Read it now, and refit the zones that this node keeps."""

    name: str


class KindStored(NamedTuple):
    """It follows `ReadKind`. Unlike that, it waits for a silent node, which then tries until it has read the kind."""

    name: str


class KindUpdates:
    def __init__(self, zones: Zones, store: ModelStore, nodes: Nodes) -> None:
        self._zones, self._store, self._nodes = zones, store, nodes
        self._lock = asyncio.Lock()  # so that an older reading never follows a newer one
        self._stale: set[str | None] = set()  # None stands for all
        self._due = asyncio.Event()
        nodes.serve(ReadKind, lambda request, sender: self._read([request.name]))
        nodes.on(KindStored, lambda stored, sender: self._mark(stored.name))
        # A node may have stored a model as it started, or just before it died.
        nodes.on_join.append(lambda node: self._mark(None))
        nodes.on_gone.append(lambda node: self._mark(None))
        if nodes.is_in_cluster:  # its catalogue was read before the others knew of it
            self._mark(None)

    async def announce(self, name: str) -> None:
        """It follows a change that has been stored, so it never refuses."""

        async def ask(node: int) -> None:
            with suppress(Refused):
                await self._nodes.call(node, ReadKind(name), NoneType)

        await asyncio.gather(*map(ask, [self._nodes.id, *self._nodes.peers]))
        self._nodes.broadcast(KindStored(name))
        with suppress(Refused):
            await self._zones.refit_late_copies()

    async def keep_following(self) -> None:
        while await self._due.wait():
            self._due.clear()
            stale, self._stale = self._stale, set()
            try:
                await self._read(None if None in stale else list(filter(None, stale)))
                await self._zones.refit_late_copies()
            except Refused:  # the store or the bus has logged why
                self._mark(None)
                await asyncio.sleep(RETRY_SECONDS)

    def _mark(self, name: str | None) -> None:
        self._stale.add(name)
        self._due.set()

    async def _read(self, names: Sequence[str] | None) -> None:
        async with self._lock:
            if any(changes := await asyncio.to_thread(self._differences, self._zones.catalogue, names)):
                await self._zones.change_kinds(changes)

    def _differences(self, catalogue: Catalogue, names: Sequence[str] | None) -> KindChanges:
        stored = {it.kind.name: it for it in self._store.kinds(names)}
        models = (kind.name for kind in catalogue if kind.mesh and (names is None or kind.name in names))
        added = (kind for kind, source in stored.values() if not source and kind != catalogue[kind.name])
        return KindChanges(tuple(name for name in models if name not in stored), tuple(added))
