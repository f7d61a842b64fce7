"""Telling keepers of changes to their gates' links. A link spans two zones, so it is stored first and read back."""

import asyncio
from collections.abc import Iterable

from warpgarden_shared.building.gates import GateLink

from .channel import KeeperChannel
from .keeper_requests import SetLinks
from .reader import ZoneReader
from .registry import Zones


class LinkUpdates:
    def __init__(self, zones: Zones, reader: ZoneReader, channel: KeeperChannel) -> None:
        self._zones, self._reader, self._channel = zones, reader, channel
        self._lock = asyncio.Lock()  # so that an older reading never follows a newer one

    async def refresh(self, names: Iterable[str]) -> None:
        """Read the links of some zones again, and of those that they led or now lead to."""
        async with self._lock:
            touched = set(names)
            touched |= {link.zone for live in map(self._zones.find, touched) if live for link in live.links}
            for name, links in (await asyncio.to_thread(self._read, touched)).items():
                self._channel.tell(name, SetLinks(links))

    def _read(self, names: set[str]) -> dict[str, tuple[GateLink, ...]]:
        links = {name: self._reader.links(name) for name in names}
        far = {link.zone for some in links.values() for link in some} - names
        return links | {name: self._reader.links(name) for name in far}
