"""Making, listing, resizing, renaming and deleting rooms, and what becomes of the players who are inside."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from types import NoneType
from weakref import WeakValueDictionary

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.results import RoomSummary
from warpgarden_shared.zones.player_zones import owner_of, room_name
from warpgarden_shared.zones.shape import Room

from ..gameplay.teleports import Teleports
from ..players.chat import ChatRoom
from ..players.last_position import LastPositions
from ..players.player import Player
from ..players.registry import Players
from ..store.rooms import RoomStore
from ..workers import Workers
from ..zones.channel import KeeperChannel
from ..zones.keeper_requests import CloseShots, DeleteRoom, RehomeProps, RenameRoom, ResizeRoom
from ..zones.links import LinkUpdates
from ..zones.live_zone import LiveZone
from ..zones.registry import Zones
from ..zones.spots import arrival
from .keeping import refuge_from


class Rooms:
    """Each room is given by its zone's exact name."""

    def __init__(
        self,
        zones: Zones,
        channel: KeeperChannel,
        links: LinkUpdates,
        players: Players,
        positions: LastPositions,
        teleports: Teleports,
        chat: ChatRoom,
        store: RoomStore,
        workers: Workers,
    ) -> None:
        self._zones, self._channel, self._links, self._store, self._workers = zones, channel, links, store, workers
        self._players, self._positions, self._teleports, self._chat = players, positions, teleports, chat
        self._locks = WeakValueDictionary[str | None, asyncio.Lock]()

    async def summaries(self, owner: str) -> tuple[RoomSummary, ...]:
        return tuple(
            RoomSummary(zone, shape.size, items, len(live.avatars) if (live := self._zones.find(zone)) else 0)
            for zone, shape, items in await self._workers.run(self._store.summaries, owner)
        )

    async def find(self, owner: str, name: str) -> str | None:
        return await asyncio.to_thread(self._store.find, owner, name)

    async def make(self, room: str, shape: Room) -> None:
        async with self._lock_of(room):
            await asyncio.to_thread(self._store.create, room, shape)

    async def resize(self, room: str, shape: Room) -> None:
        await self._channel.ask(room, ResizeRoom(shape), NoneType)

    async def rename(self, by: Player, room: str, new: str) -> None:
        """A zone's name is in its items, its bodies and its portals, so it is loaded anew and everyone moves over."""
        async with self._ending(room) as (old, home):
            await self._channel.ask(room, RenameRoom(new), NoneType)
            successor = None
            try:
                with suppress(Refused):  # it is renamed all the same, and its players can wait at the home
                    successor = await self._zones.open(new)
            finally:
                await self._vacate(old, home, successor, by, f"{by.name} has renamed this room {room_name(new)}.")
                self._positions.relocate(room, lambda position: position._replace(zone=new))

    async def delete(self, by: Player, room: str, *, confirmed: bool) -> int:
        """Returns how many coins were paid back."""
        async with self._ending(room) as (old, home):
            coins = await self._channel.ask(room, DeleteRoom(confirmed), int)
            await self._vacate(old, home, None, by, f"{by.name} has deleted {room}, so you are in {home.name}.")
            self._positions.relocate(room, lambda position: refuge_from(room))
        return coins

    def _lock_of(self, room: str) -> asyncio.Lock:
        """One for each owner, so that a name is not taken again before the room that had it is unloaded."""
        return self._locks.setdefault(owner_of(room), asyncio.Lock())

    @asynccontextmanager
    async def _ending(self, room: str) -> AsyncIterator[tuple[LiveZone, LiveZone]]:
        """The room and its owner's home. They are loaded first, so that a refusal has changed nothing."""
        async with self._lock_of(room):
            with (
                (old := await self._zones.open(room)).kept_loaded(),
                (home := await self._zones.open(refuge_from(room).zone)).kept_loaded(),
                self._positions.holding_back(room),
            ):
                yield old, home

    async def _vacate(self, old: LiveZone, home: LiveZone, successor: LiveZone | None, by: Player, news: str) -> None:
        """Empty and unload the copy of a room that the store no longer has under that name."""
        with (target := successor or home).kept_loaded():
            await self._links.refresh([old.name])
            await self._channel.ask(old.name, CloseShots(), int)
            while inside := self._players.in_zone(old.name):
                player = inside[0]
                if successor and player.avatar:
                    body = replace(player.avatar.body, zone=successor.name)
                else:
                    body = await arrival(target)
                if player.present and player.zone == old.name:
                    self._teleports.send(player, body, keeps_aim=successor is not None)
                    if player is not by:
                        self._chat.tell(player, news)
                await asyncio.sleep(0)  # so that a crowd holds up no tick
            self._channel.tell(None, RehomeProps(old.name, successor.name if successor else None))
            self._zones.unload(old)
