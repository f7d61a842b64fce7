"""Making, listing, resizing, renaming and deleting rooms."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from types import NoneType
from weakref import WeakValueDictionary

from warpgarden_shared.protocol.results import RoomSummary
from warpgarden_shared.zones.player_zones import owner_of
from warpgarden_shared.zones.shape import Room

from ..keeper_channel.channel import KeeperChannel
from ..keeper_channel.keeper_requests import DeleteRoom, RenameRoom, ResizeRoom
from ..messaging.nodes import Nodes
from ..players.player import Player
from ..players.roster import Roster
from ..store.rooms import RoomStore
from ..workers import Workers
from .vacating import AwaitVacated, RoomEnding


class Rooms:
    """Each room is given by its zone's exact name."""

    def __init__(
        self, channel: KeeperChannel, roster: Roster, nodes: Nodes, store: RoomStore, workers: Workers
    ) -> None:
        self._channel, self._roster, self._nodes, self._store, self._workers = channel, roster, nodes, store, workers
        self._locks = WeakValueDictionary[str | None, asyncio.Lock]()

    async def summaries(self, owner: str) -> tuple[RoomSummary, ...]:
        rooms = await self._workers.run(self._store.summaries, owner)
        players = Counter(it.zone for it in self._roster.all())
        return tuple(RoomSummary(zone, shape.size, items, players[zone]) for zone, shape, items in rooms)

    async def find(self, owner: str, name: str) -> str | None:
        return await asyncio.to_thread(self._store.find, owner, name)

    async def make(self, room: str, shape: Room) -> None:
        async with self._lock_of(room):
            await asyncio.to_thread(self._store.create, room, shape)

    async def resize(self, room: str, shape: Room) -> None:
        await self._channel.ask(room, ResizeRoom(shape), NoneType)

    async def rename(self, by: Player, room: str, new: str) -> None:
        async with self._ending(room):
            await self._channel.ask(room, RenameRoom(new, by.name), NoneType)

    async def delete(self, by: Player, room: str, *, confirmed: bool) -> int:
        """Returns how many coins were paid back."""
        async with self._ending(room):
            return await self._channel.ask(room, DeleteRoom(confirmed, by.name), int)

    def _lock_of(self, room: str) -> asyncio.Lock:
        """One for each owner, so that a name is not taken again before the room that had it is unloaded."""
        return self._locks.setdefault(owner_of(room), asyncio.Lock())

    @asynccontextmanager
    async def _ending(self, room: str) -> AsyncIterator[None]:
        """At its end, every node has moved its players out."""
        nodes = self._nodes
        async with self._lock_of(room):
            try:
                async with nodes.settling():
                    nodes.broadcast(RoomEnding(room, True))
                yield
                await nodes.call_each(nodes.all, AwaitVacated(room), NoneType)
            finally:
                nodes.broadcast(RoomEnding(room, False))
