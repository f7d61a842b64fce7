"""The slash commands about whom one talks to: /who, /w and /block."""

import asyncio

from warpgarden_shared.errors import Refused

from ...mail.post import Post
from ...players.accounts import Accounts
from ...players.chat import ChatRoom
from ...players.player import Player
from ...players.roster import Roster
from ...store.players import PlayerStore
from .arguments import owner

MAX_BLOCKED = 200


class ChatCommands:
    def __init__(self, roster: Roster, chat: ChatRoom, accounts: Accounts, store: PlayerStore, post: Post) -> None:
        self._roster, self._chat, self._accounts, self._store = roster, chat, accounts, store
        self._post = post

    async def who(self, player: Player) -> str:
        lines = (f"{it.name}{' (admin)' if it.admin else ''} in {it.zone}" for it in self._roster.all())
        return "\n".join(lines) or "Nobody is playing."

    async def whisper(self, player: Player, name: str, text: str) -> str:
        if (other := self._roster.find(name)) is None:
            return f"{await self._post.send(player, name, text)} is away, so your whisper is left as a letter."
        self._chat.say(player, text, to=other.name)
        return ""

    async def block(self, player: Player, name: str, *, blocked: bool) -> str:
        me, member = owner(player), self._chat.members[player]
        name = (await self._accounts.other_than(player, name)).name
        if blocked and len(member.blocked) >= MAX_BLOCKED:
            raise Refused("limit", f"You can block at most {MAX_BLOCKED} players.", "/unblock someone first.")
        await asyncio.to_thread(self._store.set_block, me, name, blocked)
        self._chat.block(me, name, blocked)
        await self._post.recount(me)
        return f"You no longer hear {name}. /unblock {name} ends that." if blocked else f"You hear {name} again."
