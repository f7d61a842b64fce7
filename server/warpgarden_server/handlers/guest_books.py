"""The requests about guest books."""

import asyncio
import time

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay import using
from warpgarden_shared.gameplay.courses import is_copy
from warpgarden_shared.gameplay.mail import Letter, addressee, may_remove
from warpgarden_shared.protocol import requests
from warpgarden_shared.zones.zone import Atlas

from ..audit import AuditLog
from ..mail.post import Post
from ..players.chat import ChatRoom
from ..players.player import Player
from ..players.roster import Roster
from ..store.mail import MailStore
from .dispatch import handles

WORLDS_OWN = ""  # the owner of a guest book that is nobody's


class GuestBookHandlers:
    """Notes are kept under their owner's name, and not in the item. So no undo, copy or layout touches them."""

    def __init__(
        self, post: Post, store: MailStore, atlas: Atlas, roster: Roster, chat: ChatRoom, audit: AuditLog
    ) -> None:
        self._post, self._store, self._atlas = post, store, atlas
        self._roster, self._chat, self._audit = roster, chat, audit

    @handles(requests.GuestBook)
    async def read(self, player: Player, request: requests.GuestBook) -> list[Letter]:
        return await asyncio.to_thread(self._store.notes, self._owner(player, request.item), player.name)

    @handles(requests.SignBook)
    async def sign(self, player: Player, request: requests.SignBook) -> None:
        owner = self._owner(player, request.item)
        text, host = self._post.accept(player, request.text), self._roster.find(owner)
        if not await asyncio.to_thread(self._store.add_note, player.name, owner, text, time.time(), is_news=not host):
            raise Refused("forbidden", f"{owner}'s guest book takes no notes from you.")
        if host and host.name != player.name:
            self._chat.mention(player, f"{player.name} wrote in your guest book.", host.name)

    @handles(requests.RemoveNote)
    async def remove(self, player: Player, request: requests.RemoveNote) -> None:
        if (names := await asyncio.to_thread(self._store.writer_and_owner, request.id)) is None:
            raise Refused("not_found", "That note has been removed.")
        writer, owner = names
        if not may_remove(player.builder, writer, owner):
            raise Refused("forbidden", "Only its writer, the book's owner and admins may remove a note.")
        await asyncio.to_thread(self._store.remove_note, request.id)
        if player.name not in names:
            self._audit.write(f"{player.name}: removed a note by {writer} from {owner or 'the world'}'s guest book")

    def _owner(self, player: Player, id: int) -> str:
        """A book must be in reach, so that a closed place keeps its own to itself."""
        zone, item = using.reached(self._atlas, player.require_avatar().body, id)
        if zone.catalogue[item.kind].behaviour != "guest_book" or is_copy(zone.name):
            raise Refused("invalid", f"There is nothing to read or write in that {item.label}.")
        return addressee(item) or WORLDS_OWN
