"""What owners decide about their planet, home and rooms: whom they trust, and whether visitors may come."""

import asyncio
from collections.abc import Iterable

from warpgarden_shared.errors import Refused
from warpgarden_shared.zones.player_zones import owner_of

from ..keeper_channel.channel import KeeperChannel
from ..keeper_channel.keeper_requests import CloseShots, SetBuilders
from ..messaging.nodes import Nodes
from ..messaging.rereads import Rereads
from ..places.privacy import Privacy
from ..players.decisions import Decisions
from ..portals.graph import PortalGraph
from ..store.decisions import Decision
from ..store.players import PlayerStore
from ..store.rooms import RoomStore
from ..zones.live_zone import LiveZone
from ..zones.registry import Zones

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
        decisions: Decisions,
        nodes: Nodes,
        rereads: Rereads,
    ) -> None:
        self._zones, self._privacy, self._graph, self._channel, self._store = zones, privacy, graph, channel, store
        self._rooms, self._decisions, self._rereads, self._node = rooms, decisions, rereads, nodes.id
        self._lock = asyncio.Lock()  # each change reads whom the owner trusts, and then acts on that
        self._reading = asyncio.Lock()  # or a keeper could be told an older list of builders after a newer one
        decisions.listeners.append(self._follow)
        rereads.add("trust", self._reread_trust)
        rereads.add("visitors' portals", self._close_forbidden_portals)
        nodes.on_gone.append(self._doubt_trust)

    async def set_trust(self, owner: str, friend: str, trusted: bool) -> None:
        async with self._lock:
            friends = await self._friends(owner)
            friends = friends | {friend} if trusted else friends - {friend}
            if len(friends) > MAX_TRUSTED:
                raise Refused("limit", f"You can trust at most {MAX_TRUSTED} players.", "/untrust someone first.")
            await asyncio.to_thread(self._store.set_trust, owner, friend, trusted)
            await self._rereads.now("trust", owner)
            await self._close_visitors_portals(owner)

    async def set_closed(self, owner: str, closed: bool) -> None:
        async with self._lock:
            await self._decisions.make(Decision("closed", owner, closed))
            await self._close_visitors_portals(owner)

    async def forbid_portals(self, owner: str, forbidden: bool) -> None:
        async with self._lock:
            await self._decisions.make(Decision("no_portals", owner, forbidden))
            await self._close_visitors_portals(owner)

    async def clear_portals(self, owner: str, but: Iterable[str] = ()) -> int:
        """Close the portals that others have fired anywhere in an owner's place."""
        zones = await self._zones_of(owner)
        return sum([await self._channel.ask(zone, CloseShots((owner, *but)), int) for zone in zones])

    def _follow(self, decision: Decision) -> None:
        """The other end of a portal may be loaded though the owner's is not."""

        def touches(live: LiveZone) -> bool:
            ends = (live.name, *(it.zone for it in live.links), *(it.leads_to for it in live.shots))
            return any(it and owner_of(it) == decision.who for it in ends)

        if decision.subject == "closed":
            self._graph.update([live.name for live in self._zones.all() if touches(live)])

    async def _reread_trust(self, owner: str) -> None:
        """Each node tells its own keepers. One that starts later reads the store by itself."""
        async with self._reading:
            zones, friends = await self._zones_of(owner), await self._friends(owner)
            for zone in filter(self._channel.keeps, zones):
                self._channel.tell(zone, SetBuilders((owner, *sorted(friends))))

    def _doubt_trust(self, gone: int) -> None:
        """That node may have stored a change, and told nobody."""
        for owner in filter(None, map(owner_of, filter(self._channel.keeps, self._zones))):
            self._rereads.soon("trust", owner)

    async def _close_visitors_portals(self, owner: str) -> None:
        """It follows a change that has been stored, so it never refuses: a keeper that is away is asked again."""
        await self._rereads.now("visitors' portals", owner, [self._node])

    async def _close_forbidden_portals(self, owner: str) -> None:
        if owner in self._privacy.closed or owner in self._privacy.without_portals:
            await self.clear_portals(owner, but=await self._friends(owner))

    async def _zones_of(self, owner: str) -> list[str]:
        return await asyncio.to_thread(self._rooms.all_places_of, owner)

    async def _friends(self, owner: str) -> set[str]:
        return set(await asyncio.to_thread(self._store.trusted_by, owner))
