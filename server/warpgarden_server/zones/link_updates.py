"""Telling keepers of changes to their gates' links. A link spans two zones, so it is stored first and read back."""

import asyncio
from collections.abc import Iterable

from warpgarden_shared.building.gates import GateLink
from warpgarden_shared.errors import Refused

from ..keeper_channel.channel import KeeperChannel
from ..keeper_channel.keeper_requests import SetLinks
from ..messaging.nodes import Nodes
from ..messaging.rereads import Rereads
from .reader import ZoneReader
from .registry import Zones


class LinkUpdates:
    def __init__(
        self, zones: Zones, reader: ZoneReader, channel: KeeperChannel, nodes: Nodes, rereads: Rereads
    ) -> None:
        self._zones, self._reader, self._channel, self._nodes, self._rereads = zones, reader, channel, nodes, rereads
        self._lock = asyncio.Lock()  # so that an older reading never follows a newer one
        self._stale: set[str] = set()
        rereads.add("links", self._correct)
        nodes.on_gone.append(self._doubt_all)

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

    def doubt(self, name: str) -> None:
        """For a keeper that has been told its links: one node's older reading may arrive after another's newer one."""
        if self._nodes.is_in_cluster:
            self._rereads.soon("links", name)

    def _doubt_all(self, gone: int) -> None:
        """That node may have stored a change, and told nobody."""
        for live in self._zones.all():
            if live.zone.gates and self._channel.keeps(live.name):
                self.doubt(live.name)

    async def _correct(self, name: str) -> None:
        if self._zones.is_followed(name):
            live = await self._zones.open_current(name)
            async with self._lock:
                if (links := await asyncio.to_thread(self._reader.links, name)) != live.links:
                    self._channel.tell(name, SetLinks(links))

    def _read(self, names: set[str]) -> dict[str, tuple[GateLink, ...]]:
        links = {name: self._reader.links(name) for name in names}
        far = {link.zone for some in links.values() for link in some} - names
        return links | {name: self._reader.links(name) for name in far}
