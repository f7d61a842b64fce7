"""Telling keepers of changes to their gates' links. A link spans two zones, so it is stored first and read back."""

import asyncio
from collections.abc import Iterable

from warpgarden_shared.building.gates import GateLink
from warpgarden_shared.errors import Refused

from ..keeper_channel.channel import KeeperChannel
from ..keeper_channel.keeper_requests import SetLinks
from .reader import ZoneReader
from .registry import Zones


class LinkUpdates:
    def __init__(self, zones: Zones, reader: ZoneReader, channel: KeeperChannel) -> None:
        self._zones, self._reader, self._channel = zones, reader, channel
        self._lock = asyncio.Lock()  # so that an older reading never follows a newer one
        self._stale: set[str] = set()

    def doubt_all(self) -> None:
        """For when a node has gone, which may have stored a link and told no keeper. The next refresh reads them."""
        self._stale.update(filter(self._channel.keeps, self._zones))

    async def refresh(self, names: Iterable[str]) -> None:
        """Read the links of some zones again, and of those that they led or now lead to.

        It follows a change that has been stored, so it never refuses: what cannot be read now is tried again later.
        """
        self._stale.update(names)
        async with self._lock:
            touched, self._stale = self._stale, set()
            touched |= {link.zone for live in map(self._zones.find, touched) if live for link in live.links}
            try:
                read = await asyncio.to_thread(self._read, touched) if touched else {}
            except Refused:  # the store has logged why
                self._stale |= touched
                return
            for name, links in read.items():
                self._channel.tell(name, SetLinks(links))

    def _read(self, names: set[str]) -> dict[str, tuple[GateLink, ...]]:
        links = {name: self._reader.links(name) for name in names}
        far = {link.zone for some in links.values() for link in some} - names
        return links | {name: self._reader.links(name) for name in far}
