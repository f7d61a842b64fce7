"""Bringing every node's catalogue up to the models in the store.

A node is told only which name has changed, and reads the rest. So changes that race end the same on all nodes.
"""

import asyncio

from warpgarden_shared.zones.catalogue import Catalogue, KindChanges

from ..messaging.nodes import Nodes
from ..messaging.rereads import Rereads
from ..store.models import ModelStore
from ..zones.registry import Zones

KIND, COPIES = "kind", "copies under a kind"  # the topics. Their key is a kind's name, or is empty for all kinds


class KindUpdates:
    def __init__(self, zones: Zones, store: ModelStore, nodes: Nodes, rereads: Rereads) -> None:
        self._zones, self._store, self._rereads = zones, store, rereads
        self._lock = asyncio.Lock()  # so that an older reading never follows a newer one
        rereads.add(KIND, self._read)
        rereads.add(COPIES, self._read_for_copies)
        # A node may have stored a model as it started, or just before it died.
        nodes.on_join.append(self._doubt_all)
        nodes.on_gone.append(self._doubt_all)
        if nodes.is_in_cluster:  # its catalogue was read before the others knew of it
            rereads.soon(COPIES)

    async def announce(self, name: str) -> None:
        """First every keeper refits its zones, so that only a copy which has missed that is loaded again."""
        for topic in (KIND, COPIES):
            await self._rereads.now(topic, name)

    def _doubt_all(self, node: int) -> None:
        self._rereads.soon(COPIES)

    async def _read_for_copies(self, name: str) -> None:
        await self._read(name)
        await self._zones.refit_late_copies()

    async def _read(self, name: str) -> None:
        async with self._lock:
            if any(changes := await asyncio.to_thread(self._differences, self._zones.catalogue, name)):
                await self._zones.change_kinds(changes)

    def _differences(self, catalogue: Catalogue, name: str) -> KindChanges:
        stored = {it.kind.name: it for it in self._store.kinds(name)}
        models = (kind.name for kind in catalogue if kind.mesh and name in ("", kind.name))
        added = (kind for kind, source in stored.values() if not source and kind != catalogue[kind.name])
        return KindChanges(tuple(it for it in models if it not in stored), tuple(added))
