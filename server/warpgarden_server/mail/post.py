"""Delivering letters, and keeping their recipients' flags right."""

import asyncio
import time
from collections.abc import Collection, Iterable
from contextlib import suppress

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.mail import SECONDS_BETWEEN, WRITTEN_AT_ONCE, Letter, checked_text
from warpgarden_shared.protocol.notifications import Unread
from warpgarden_shared.protocol.rate_limits import TokenBuckets

from ..messaging.rereads import Rereads
from ..players.accounts import Accounts
from ..players.chat import ChatRoom
from ..players.player import Player
from ..players.registry import Players
from ..players.roster import Roster
from ..store.mail import MailStore


class Post:
    def __init__(
        self, store: MailStore, players: Players, roster: Roster, chat: ChatRoom, accounts: Accounts, rereads: Rereads
    ) -> None:
        self._store, self._players, self._chat, self._accounts = store, players, chat, accounts
        self._roster, self._rereads = roster, rereads
        self._written = TokenBuckets(1 / SECONDS_BETWEEN, WRITTEN_AT_ONCE)
        self._counting = asyncio.Lock()  # or an older count could be told after a newer one
        rereads.add("unread", self._recount_here)

    def accept(self, player: Player, text: str) -> str:
        """The text of a letter or a note as it is kept, if the player may write one now."""
        self._chat.check_may_speak(player)
        text = checked_text(text)
        if not player.is_console and not self._written.take(player.name, time.monotonic()):
            cause = f"You may write {WRITTEN_AT_ONCE} letters or notes at once, and then one in {SECONDS_BETWEEN} s."
            raise Refused("limit", cause, "Wait a little.")
        return text

    async def send(self, player: Player, name: str, text: str) -> str:
        """Returns the recipient's name as the world writes it."""
        to = (await self._accounts.named(name)).name
        await asyncio.to_thread(self._store.add_letter, player.name, to, self.accept(player, text), time.time())
        self._chat.mention(player, f"{player.name} has left you a letter.", to)
        await self.recount(to)
        return to

    async def leave_notice(self, player: Player, to: str, text: str) -> None:
        """A letter about what a player has done, which neither blocking nor muting stops."""
        with suppress(Refused):  # the deed is done all the same, and the store has logged why
            await asyncio.to_thread(self._store.add_notice, player.name, to, text, time.time())
            await self.recount(to)

    async def leave_report(self, player: Player, admins: Collection[str], text: str) -> None:
        await asyncio.to_thread(self._store.add_report, player.name, admins, text, time.time())
        for name in admins:
            self._chat.tell_named(name, f"{player.name} has made a report. It is among your letters.")
            await self.recount(name)

    async def letters(self, player: Player) -> list[Letter]:
        return await asyncio.to_thread(self._store.letters, player.name)

    async def mark_read(self, player: Player, ids: Iterable[int]) -> None:
        if not await asyncio.to_thread(self._store.mark_read, player.name, ids):
            raise _no_such_letter()
        await self.recount(player.name)

    async def delete(self, player: Player, id: int) -> None:
        if not await asyncio.to_thread(self._store.delete_letter, player.name, id):
            raise _no_such_letter()
        await self.recount(player.name)

    async def recount(self, name: str) -> None:
        if playing := self._roster.find(name):
            await self._rereads.now("unread", name, [playing.node])

    async def _recount_here(self, name: str) -> None:
        async with self._counting:
            count = await asyncio.to_thread(self._store.unread, name)
            if player := self._players.find(name):
                self._chat.members[player].inbox.append(Unread(count))


def _no_such_letter() -> Refused:
    return Refused("not_found", "There is no such letter in your mailbox.")
