"""What owners decide about their planet, home and rooms: whom they trust, and whether visitors may come."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager

from warpgarden_shared.errors import Refused
from warpgarden_shared.zones.player_zones import home_of, owner_of, planet_of

from ..players.chat import ChatRoom
from ..players.player import Player
from ..players.registry import Players
from ..portals.graph import PortalGraph
from ..store.players import PlayerStore
from ..store.rooms import RoomStore
from ..zones.channel import KeeperChannel
from ..zones.keeper_requests import CloseShots, SetBuilders
from ..zones.privacy import Privacy
from ..zones.registry import Zones
from ..zones.spots import arrival
from .teleports import Teleports

MAX_TRUSTED = 100


class Access:
    def __init__(
        self,
        zones: Zones,
        privacy: Privacy,
        graph: PortalGraph,
        channel: KeeperChannel,
        store: PlayerStore,
        rooms: RoomStore,
    ) -> None:
        self._zones, self._privacy, self._graph, self._channel, self._store = zones, privacy, graph, channel, store
        self._rooms = rooms
        self._lock = asyncio.Lock()  # each change reads whom the owner trusts, and then acts on that

    async def set_trust(self, owner: str, friend: str, trusted: bool) -> None:
        async with self._lock:
            friends = await self._friends(owner)
            friends = friends | {friend} if trusted else friends - {friend}
            if len(friends) > MAX_TRUSTED:
                raise Refused("limit", f"You can trust at most {MAX_TRUSTED} players.", "/untrust someone first.")
            await asyncio.to_thread(self._store.set_trust, owner, friend, trusted)
            for zone in await self._zones_of(owner):
                self._channel.tell(zone, SetBuilders((owner, *sorted(friends))))
            await self._close_visitors_portals(owner, friends)

    async def set_closed(self, owner: str, closed: bool) -> None:
        async with self._lock:
            friends = await self._friends(owner)
            await asyncio.to_thread(self._store.set_flag, owner, "closed", closed)
            (self._privacy.closed.add if closed else self._privacy.closed.discard)(owner)
            await self._close_visitors_portals(owner, friends)
            # The other end of a portal may be loaded though the owner's is not.
            own = await self._zones_of(owner)
            leading_in = (
                live.name
                for live in self._zones.all()
                if any(it.zone in own for it in live.links) or any(it.leads_to in own for it in live.shots)
            )
            self._graph.update([*own, *leading_in])

    async def forbid_portals(self, owner: str, forbidden: bool) -> None:
        async with self._lock:
            friends = await self._friends(owner)
            await asyncio.to_thread(self._store.set_flag, owner, "no_portals", forbidden)
            (self._privacy.without_portals.add if forbidden else self._privacy.without_portals.discard)(owner)
            await self._close_visitors_portals(owner, friends)

    async def clear_portals(self, owner: str, but: Iterable[str] = ()) -> int:
        """Close the portals that others have fired anywhere in an owner's place."""
        zones = await self._zones_of(owner)
        return sum([await self._channel.ask(zone, CloseShots((owner, *but)), int) for zone in zones])

    async def _close_visitors_portals(self, owner: str, friends: set[str]) -> None:
        if owner in self._privacy.closed or owner in self._privacy.without_portals:
            await self.clear_portals(owner, but=friends)

    async def _zones_of(self, owner: str) -> tuple[str, ...]:
        return planet_of(owner), home_of(owner), *await asyncio.to_thread(self._rooms.of, owner)

    async def _friends(self, owner: str) -> set[str]:
        return set(await asyncio.to_thread(self._store.trusted_by, owner))


class Evictions:
    """Takes visitors who are no longer welcome to where players arrive."""

    def __init__(
        self, zones: Zones, privacy: Privacy, players: Players, teleports: Teleports, chat: ChatRoom, spawn: str
    ) -> None:
        self._zones, self._privacy, self._players = zones, privacy, players
        self._teleports, self._chat, self._spawn = teleports, chat, spawn

    @asynccontextmanager
    async def after_changing(self, owner: str) -> AsyncIterator[None]:
        """Around a change of who is welcome. What could fail comes first, so that a refusal has changed nothing."""
        with (spawn := await self._zones.open(self._spawn)).kept_loaded():
            yield
            for player in [player for player in self._players.connected if owner_of(player.zone) == owner]:
                if self._is_unwelcome(player):
                    body = await arrival(spawn)
                    if self._is_unwelcome(player):
                        self._chat.tell(player, self._privacy.closed_message(self._zones[player.zone]))
                        self._teleports.send(player, body)

    def _is_unwelcome(self, player: Player) -> bool:
        live = self._zones.find(player.zone)
        return player.present and live is not None and not self._privacy.admits(live.zone, player.builder)
