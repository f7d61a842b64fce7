"""What owners decide about their planet and home: whom they trust, and whether visitors may come."""

import asyncio

from warpgarden_shared.estates import home_of, owner_of, planet_of
from warpgarden_shared.refusal import Refused

from ..store.database import Database
from .guns import Guns
from .live_zone import LiveZone
from .network import Network
from .player import Player
from .zones import Zones

MAX_TRUSTED = 100


class Estates:
    def __init__(self, zones: Zones, network: Network, guns: Guns, database: Database, closed: set[str]) -> None:
        self._zones, self._network, self._guns, self._database, self._closed = zones, network, guns, database, closed

    def admits(self, live: LiveZone, player: Player) -> bool:
        """The owner, those whom they trust, and admins are never visitors."""
        return owner_of(live.name) not in self._closed or player.builder.may_build(live.zone)

    def is_closed(self, owner: str) -> bool:
        return owner in self._closed

    def check_admits(self, live: LiveZone, player: Player) -> None:
        if not self.admits(live, player):
            raise Refused("forbidden", f"{owner_of(live.name)} has closed their planet and home to visitors.")

    def unwelcome(self, owner: str) -> list[Player]:
        return [player for live in self._loaded(owner) for player in live.players if not self.admits(live, player)]

    async def set_trust(self, owner: str, friend: str, trusted: bool) -> None:
        async with self._zones.reading:
            friends = set(await asyncio.to_thread(self._database.trusted_by, owner))
            friends = friends | {friend} if trusted else friends - {friend}
            if len(friends) > MAX_TRUSTED:
                raise Refused("limit", f"You can trust at most {MAX_TRUSTED} players. /untrust someone first.")
            await asyncio.to_thread(self._database.set_trust, owner, friend, trusted)
            for live in self._loaded(owner):
                live.set_builders((owner, *sorted(friends)))
        self._close_visitors_portals(owner, friends)

    async def set_closed(self, owner: str, closed: bool) -> None:
        await asyncio.to_thread(self._database.set_closed, owner, closed)
        friends = set(await asyncio.to_thread(self._database.trusted_by, owner))
        (self._closed.add if closed else self._closed.discard)(owner)
        self._close_visitors_portals(owner, friends)
        # The other end of a portal may be loaded though this one is not, so every zone is looked at.
        self._network.update(self._zones.loaded)

    def _close_visitors_portals(self, owner: str, friends: set[str]) -> None:
        for zone in (planet_of(owner), home_of(owner)) if owner in self._closed else ():
            self._guns.close([it for it in self._network.shots_in(zone) if it.owner not in {owner, *friends}])

    def _loaded(self, owner: str) -> list[LiveZone]:
        return list(filter(None, map(self._zones.loaded.get, (planet_of(owner), home_of(owner)))))
