"""Reading a zone from the store. A player's planet and home are made when they are first read."""

from warpgarden_shared.building import layout_file
from warpgarden_shared.building.gates import GateLink
from warpgarden_shared.building.rooms import no_room
from warpgarden_shared.errors import Refused
from warpgarden_shared.zones.climate import Schedule
from warpgarden_shared.zones.player_zones import owner_of, room_name

from ..config import ZoneConfig
from ..keeper_channel.keeper_requests import ZoneState
from ..starting_zones import generation
from ..store.players import PlayerStore
from ..store.zones import ZoneStore
from .names import ZoneNames
from .registry import Zones


class ZoneReader:
    """Its methods block, so they are not for the tick's thread."""

    def __init__(self, zones: ZoneStore, players: PlayerStore, names: ZoneNames, atlas: Zones) -> None:
        self._zones, self._players, self._names, self._atlas = zones, players, names, atlas

    def check_exists(self, name: str) -> None:
        if not self._names.exists(name):
            raise Refused("not_found", f"{name} has been taken out of world.toml.")

    def state(self, name: str, config: ZoneConfig, number: int, schedule: Schedule) -> ZoneState:
        """What is stored of a zone, which leaves out its fired portals and its props."""
        builders: tuple[str, ...]
        if owner := owner_of(name):
            while (stored := self._zones.shape(name)) is None:
                if room_name(name):
                    raise no_room(name)
                self._zones.create_linked_pair(generation.planet_and_home(owner))
            shape, builders = stored, (owner, *self._players.trusted_by(owner))
        elif (stored := self._zones.shape(name)) is None:
            raise Refused("not_found", f"There is no zone {name!r}.")
        else:
            shape, builders = stored, ()
        items = tuple(layout_file.recognised(item, self._atlas.catalogue) for item in self._zones.items(name))
        rules = config.build == "everyone", builders, config.cone if config.sight == "cone" else None
        return ZoneState(number, shape, *rules, items, self.links(name), schedule, (), ())

    def links(self, name: str) -> tuple[GateLink, ...]:
        return tuple(link for link in self._zones.links(name) if self._names.exists(link.zone))
