"""The requests and the slash command about the world's gallery of layouts."""

import asyncio

from warpgarden_shared.building.gallery import checked_count, checked_title
from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol import requests
from warpgarden_shared.protocol.results import GalleryEntry

from ...audit import AuditLog
from ...players.chat import ChatRoom
from ...players.player import Player
from ...store.gallery import GalleryStore
from ...workers import Workers
from ..dispatch import handles


class GalleryHandlers:
    def __init__(self, store: GalleryStore, chat: ChatRoom, audit: AuditLog, workers: Workers) -> None:
        self._store, self._chat, self._audit, self._workers = store, chat, audit, workers

    @handles(requests.Gallery)
    async def page(self, player: Player, request: requests.Gallery) -> list[GalleryEntry]:
        # An admin must see what they may have to take down.
        return await asyncio.to_thread(self._store.page, request.before, None if player.admin else player.name)

    @handles(requests.GalleryLayout)
    async def layout(self, player: Player, request: requests.GalleryLayout) -> bytes:
        if (layout := await asyncio.to_thread(self._store.layout, request.entry)) is None:
            raise _gone()
        return layout

    @handles(requests.Share)
    async def share(self, player: Player, request: requests.Share) -> GalleryEntry:
        player.check_present()
        if self._chat.members[player].muted:
            raise Refused("forbidden", "An admin has muted you, so you cannot share layouts.")
        title = checked_title(request.name)
        count = await self._workers.run(checked_count, request.layout)
        entry = await asyncio.to_thread(self._store.put, player.name, title, count, request.layout)
        self._chat.mention(player, f"{player.name} has put “{title}” in the gallery.")
        return entry

    @handles(requests.Unshare)
    async def unshare(self, player: Player, request: requests.Unshare) -> None:
        if (entry := await asyncio.to_thread(self._store.entry, request.entry)) is None:
            raise _gone()
        await self._take_down(player, entry)

    async def slash(self, player: Player, typed: str) -> str:
        author, _, title = typed.rpartition("/")
        author, title = author.strip() or player.name, checked_title(title)
        if entry := await asyncio.to_thread(self._store.find, author, title):
            await self._take_down(player, entry)
            return f"“{entry.name}” is no longer in the gallery."
        raise Refused("not_found", f"{author} has no “{title}” in the gallery.", "Name another's as AUTHOR/NAME.")

    async def _take_down(self, player: Player, entry: GalleryEntry) -> None:
        if entry.author != player.name and not player.admin:
            raise Refused("forbidden", f"Only {entry.author} and admins may take “{entry.name}” down.")
        await asyncio.to_thread(self._store.remove, entry.id)
        if entry.author != player.name:
            self._audit.write(f"{player.name} took {entry.author}/{entry.name} out of the gallery")


def _gone() -> Refused:
    return Refused("not_found", "That layout is no longer in the gallery.")
