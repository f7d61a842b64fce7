"""Which zones there are, and which one a player means by what they type."""

import asyncio

from warpgarden_shared.errors import Refused
from warpgarden_shared.text import name_key
from warpgarden_shared.zones.player_zones import HOME, PLANET, owner_of

from ..config import WorldConfig
from ..store.players import PlayerStore


class ZoneNames:
    def __init__(self, config: WorldConfig, players: PlayerStore) -> None:
        self.configured = tuple(config.zones)  # those of world.toml
        self.dark = tuple(name for name, zone in config.zones.items() if zone.sight == "cone")
        self._by_key = {name_key(name): name for name in self.configured}
        self.spawn = self._by_key[name_key(config.spawn_zone)]
        self._players = players

    def exists(self, name: str) -> bool:
        """False for a stored zone that has since been taken out of world.toml."""
        return self._by_key.get(name_key(name)) == name or owner_of(name) is not None

    async def resolve(self, typed: str) -> str:
        """The zone's exact name. A player's name means their planet, unless a zone has it."""
        if name := self._by_key.get(name_key(typed)):
            return name
        place, _, owner = name_key(typed).rpartition(":")
        if place in ("", PLANET, HOME) and (account := await asyncio.to_thread(self._players.account, owner)):
            return f"{place or PLANET}:{account.name}"
        known = f"The zones are {', '.join(self.configured)}, and each player's planet:NAME and home:NAME."
        raise Refused("not_found", f"There is no zone {typed!r}.", known)
