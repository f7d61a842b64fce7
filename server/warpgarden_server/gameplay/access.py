"""What owners decide about their planet and home: whom they trust, and whether visitors may come."""

import asyncio
from collections.abc import Collection

from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.errors import Refused
from warpgarden_shared.zones.player_zones import home_of, owner_of, planet_of

from ..players.player import Player
from ..portals.graph import PortalGraph
from ..portals.guns import Guns
from ..store.players import PlayerStore
from ..zones.live_zone import LiveZone
from ..zones.registry import Zones

MAX_TRUSTED = 100


class Estates:
    def __init__(
        self,
        zones: Zones,
        network: PortalGraph,
        guns: Guns,
        roster: PlayerStore,
        closed: set[str],
        without_portals: set[str],
    ) -> None:
        self._zones, self._network, self._guns, self._roster = zones, network, guns, roster
        self._closed, self._without_portals = closed, without_portals

    def admits(self, live: LiveZone, builder: Builder) -> bool:
        """The owner, those whom they trust, and admins are never visitors."""
        return owner_of(live.name) not in self._closed or builder.may_build(live.zone)

    def is_closed(self, owner: str) -> bool:
        return owner in self._closed

    def check_admits(self, live: LiveZone, player: Player) -> None:
        if not self.admits(live, player.builder):
            raise Refused("forbidden", f"{owner_of(live.name)} has closed their planet and home to visitors.")

    def unwelcome(self, owner: str) -> list[Player]:
        return [
            player for live in self._loaded(owner) for player in live.players if not self.admits(live, player.builder)
        ]

    async def set_trust(self, owner: str, friend: str, trusted: bool) -> None:
        async with self._zones.reading:
            friends = set(await asyncio.to_thread(self._roster.trusted_by, owner))
            friends = friends | {friend} if trusted else friends - {friend}
            if len(friends) > MAX_TRUSTED:
                raise Refused("limit", f"You can trust at most {MAX_TRUSTED} players.", "/untrust someone first.")
            await asyncio.to_thread(self._roster.set_trust, owner, friend, trusted)
            for live in self._loaded(owner):
                live.set_builders((owner, *sorted(friends)))
        self._close_visitors_portals(owner, friends)

    async def set_closed(self, owner: str, closed: bool) -> None:
        await asyncio.to_thread(self._roster.set_flag, owner, "closed", closed)
        friends = set(await asyncio.to_thread(self._roster.trusted_by, owner))
        (self._closed.add if closed else self._closed.discard)(owner)
        self._close_visitors_portals(owner, friends)
        # The other end of a portal may be loaded though this one is not, so every zone is looked at.
        self._network.update(self._zones.loaded)

    async def forbid_portals(self, owner: str, forbidden: bool) -> None:
        await asyncio.to_thread(self._roster.set_flag, owner, "no_portals", forbidden)
        friends = set(await asyncio.to_thread(self._roster.trusted_by, owner))
        (self._without_portals.add if forbidden else self._without_portals.discard)(owner)
        self._close_visitors_portals(owner, friends)

    def clear_portals(self, owner: str, but: Collection[str] = ()) -> int:
        """Close the portals that others have in an owner's place."""
        shots = (it for zone in (planet_of(owner), home_of(owner)) for it in self._network.shots_in(zone))
        self._guns.close(others := [it for it in shots if it.owner != owner and it.owner not in but])
        return len(others)

    def _close_visitors_portals(self, owner: str, friends: set[str]) -> None:
        if owner in self._closed or owner in self._without_portals:
            self.clear_portals(owner, but=friends)

    def _loaded(self, owner: str) -> list[LiveZone]:
        return list(filter(None, map(self._zones.loaded.get, (planet_of(owner), home_of(owner)))))
