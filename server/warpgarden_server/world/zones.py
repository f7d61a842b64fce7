"""The world's zones, each loaded only while someone can see it or a portal is in it."""

import asyncio
from collections.abc import Iterator, Mapping

from warpgarden_shared.catalogue import Catalogue
from warpgarden_shared.refusal import Refused
from warpgarden_shared.text import name_key
from warpgarden_shared.zone import Edit, Zone

from ..config import ZoneConfig
from ..store.database import Database
from .live_zone import LiveZone


class Zones(Mapping[str, Zone]):
    """As a mapping, it is the atlas of those that are loaded."""

    def __init__(self, configs: Mapping[str, ZoneConfig], database: Database, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.loaded: dict[str, LiveZone] = {}
        self._configs = configs
        self._names = {name_key(name): name for name in configs}
        self._database = database
        self._loading = asyncio.Lock()

    def __getitem__(self, name: str) -> Zone:
        return self.loaded[name].zone

    def __iter__(self) -> Iterator[str]:
        return iter(self.loaded)

    def __len__(self) -> int:
        return len(self.loaded)

    @property
    def names(self) -> list[str]:
        return list(self._configs)

    def name_of(self, typed_name: str) -> str:
        name = self._names.get(name_key(typed_name))
        if name is None:
            raise Refused("not_found", f"There is no zone {typed_name!r}. The zones are {', '.join(self.names)}.")
        return name

    async def open(self, typed_name: str) -> LiveZone:
        """The zone of that name. Put someone in it before the next await, or it may be unloaded."""
        name = self.name_of(typed_name)
        if name not in self.loaded:
            async with self._loading:
                if name not in self.loaded:
                    zone = await asyncio.to_thread(self._read, name)
                    self.loaded[name] = LiveZone(zone, self._database)
        return self.loaded[name]

    def unload_idle(self) -> None:
        self.loaded = {name: live for name, live in self.loaded.items() if not live.idle}

    def _read(self, name: str) -> Zone:
        config = self._configs[name]
        zone = Zone(name, config.shell, self.catalogue, open_to_all=config.build == "everyone")
        return zone.edited(Edit(added=self._database.items(name)))
