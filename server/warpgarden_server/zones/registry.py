"""The world's zones, each loaded only while someone can see it."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping

from warpgarden_shared.building import layout_file
from warpgarden_shared.building.gates import GateLink
from warpgarden_shared.errors import Refused
from warpgarden_shared.movement.step import TICK_RATE
from warpgarden_shared.text import name_key
from warpgarden_shared.visibility.line_of_sight import LineOfSight
from warpgarden_shared.zones.catalogue import Catalogue
from warpgarden_shared.zones.player_zones import HOME, PLANET, owner_of
from warpgarden_shared.zones.zone import Edit, Zone

from ..config import ZoneConfig
from ..store.zones import Database
from . import generation
from .live_zone import LiveZone
from .weather import Climates

logger = logging.getLogger(__name__)

GRACE_TICKS = 2 * TICK_RATE  # that a zone stays loaded unseen, so that whoever asked for it has time to go in


class Zones(Mapping[str, Zone]):
    """As a mapping, it is the atlas of those that are loaded."""

    def __init__(
        self, configs: Mapping[str, ZoneConfig], database: Database, catalogue: Catalogue, climates: Climates
    ) -> None:
        self.climates = climates
        self.catalogue = catalogue
        self.line_of_sight = LineOfSight()
        self.loaded: dict[str, LiveZone] = {}
        self.watchers: list[Callable[[LiveZone], None]] = []  # told of each zone that is loaded or unloaded
        self.reading = asyncio.Lock()  # whoever changes what loading reads holds this, so that no zone loads stale
        self._configs = configs
        self._names = {name_key(name): name for name in configs}
        self._database = database
        self._wanted: dict[str, asyncio.Task[None]] = {}

    def __getitem__(self, name: str) -> Zone:
        return self.loaded[name].zone

    def __iter__(self) -> Iterator[str]:
        return iter(self.loaded)

    def __len__(self) -> int:
        return len(self.loaded)

    @property
    def names(self) -> list[str]:
        """Those of world.toml."""
        return list(self._configs)

    async def name_of(self, typed: str) -> str:
        """The zone that someone means. A player's name means their planet, unless a zone has it."""
        if name := self._names.get(name_key(typed)):
            return name
        place, _, owner = name_key(typed).rpartition(":")
        if place in ("", PLANET, HOME) and (account := await asyncio.to_thread(self._database.roster.account, owner)):
            return f"{place or PLANET}:{account.name}"
        known = f"The zones are {', '.join(self.names)}, and each player's planet:NAME and home:NAME."
        raise Refused("not_found", f"There is no zone {typed!r}.", known)

    async def open(self, typed: str) -> LiveZone:
        return await self.named(typed if typed in self.loaded else await self.name_of(typed))

    async def named(self, name: str) -> LiveZone:
        """Load a zone by its stored name."""
        if name not in self._configs and not owner_of(name):
            raise Refused("not_found", f"{name} has been taken out of world.toml.")
        if name not in self.loaded:
            async with self.reading:
                if name not in self.loaded:
                    zone, links = await asyncio.to_thread(self._read, name)
                    schedule = await asyncio.to_thread(self.climates.read, name)
                    self.loaded[name] = live = LiveZone(zone, links, schedule)
                    self._announce(live)
        self.loaded[name].unseen_ticks = 0
        return self.loaded[name]

    def want(self, name: str) -> None:
        """Start to load a zone."""

        async def load() -> None:
            try:
                await self.named(name)
            except Refused as refusal:
                logger.warning("Cannot load %s: %s", name, refusal)
                await asyncio.sleep(5)  # before anyone asks again
            finally:
                del self._wanted[name]

        if name not in self._wanted:
            self._wanted[name] = asyncio.create_task(load())

    async def read_links(self, names: Iterable[str]) -> None:
        """Read the links of some zones again, and of those that they led or now lead to."""

        def read(names: set[str]) -> dict[str, list[GateLink]]:
            links = {name: self._links(name) for name in names}
            return links | {
                name: self._links(name) for name in {it.zone for some in links.values() for it in some} - names
            }

        async with self.reading:
            lives = [self.loaded[name] for name in names if name in self.loaded]
            touched = {live.name for live in lives} | {link.zone for live in lives for link in live.links}
            for name, links in (await asyncio.to_thread(read, touched)).items():
                if name in self.loaded:
                    self.loaded[name].links = links

    def unload_unseen(self) -> None:
        for live in list(self.loaded.values()):
            live.unseen_ticks = 0 if live.in_use else live.unseen_ticks + 1
            if live.unseen_ticks > GRACE_TICKS:
                self._announce(self.loaded.pop(live.name))

    def _announce(self, live: LiveZone) -> None:
        for watcher in self.watchers:
            watcher(live)

    def _read(self, name: str) -> tuple[Zone, list[GateLink]]:
        database = self._database
        if (owner := owner_of(name)) is None:
            config = self._configs[name]
            cone = config.cone if config.sight == "cone" else None
            zone = Zone(name, config.shape, self.catalogue, open_to_all=config.build == "everyone", cone=cone)
        else:
            while (shape := database.shape(name)) is None:  # a place is made when it is first needed
                database.change_zones(generation.estate(owner), link_first_items=True)
            zone = Zone(name, shape, self.catalogue, builders=(owner, *database.roster.trusted_by(owner)))
        items = tuple(layout_file.recognised(item, self.catalogue) for item in database.items(name))
        return zone.edited(Edit(added=items)), self._links(name)

    def _links(self, name: str) -> list[GateLink]:
        """Without those that lead to a zone which has been taken out of world.toml."""
        return [link for link in self._database.links(name) if link.zone in self._configs or owner_of(link.zone)]
