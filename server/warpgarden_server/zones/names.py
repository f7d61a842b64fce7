"""Which zones there are, and which one a player means by what they type."""

import asyncio

from warpgarden_shared.building.rooms import checked_name
from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.courses import is_built_in
from warpgarden_shared.text import name_key
from warpgarden_shared.zones.player_zones import HOME, PLANET, ROOM, owner_of

from ..config import WorldConfig
from ..store.players import PlayerStore
from ..store.zones import ZoneStore


class ZoneNames:
    def __init__(self, config: WorldConfig, players: PlayerStore, zones: ZoneStore) -> None:
        self.configured = tuple(config.zones)  # those of world.toml
        self.dark = tuple(name for name, zone in config.zones.items() if zone.sight == "cone")
        self._by_key = {name_key(name): name for name in self.configured}
        self.spawn = config.spawn_zone
        self._players, self._zones = players, zones

    def exists(self, name: str) -> bool:
        """False for a stored zone that has since been taken out of world.toml."""
        return self._by_key.get(name_key(name)) == name or owner_of(name) is not None or is_built_in(name)

    async def resolve(self, typed: str) -> str:
        """The zone's exact name. A player's name means their planet, unless a zone has it."""
        if name := self._by_key.get(key := name_key(typed)):
            return name
        if is_built_in(key) and (await asyncio.to_thread(self._zones.shape, key)) is not None:
            return key
        if room := await self.parse_room(typed):
            if zone := await asyncio.to_thread(self._zones.rooms.find, *room):
                return zone
            raise Refused("not_found", "{} has no room called {}.".format(*room))
        place, _, owner = key.rpartition(":")
        if place in ("", PLANET, HOME) and (account := await asyncio.to_thread(self._players.account, owner)):
            return f"{place or PLANET}:{account.name}"
        own = "planet:NAME, home:NAME and room:NAME/ROOM"
        known = f"The zones are {', '.join(self.configured)}, and each player's {own}."
        raise Refused("not_found", f"There is no zone {typed!r}.", known)

    async def parse_room(self, typed: str) -> tuple[str, str] | None:
        """The owner and the name in `room:OWNER/NAME`, whether or not there is such a room."""
        place, _, rest = typed.partition(":")
        owner, slash, name = rest.partition("/")
        if name_key(place) == ROOM and slash and (account := await asyncio.to_thread(self._players.account, owner)):
            return account.name, checked_name(name)
        return None
