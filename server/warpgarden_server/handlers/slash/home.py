"""The slash commands about one's own place: /trust, /close and /portals."""

from warpgarden_shared.errors import Refused
from warpgarden_shared.text import counted
from warpgarden_shared.zones.player_zones import planet_of

from ...gameplay.access import Access
from ...gameplay.evictions import Evictions
from ...players.accounts import Accounts
from ...players.chat import ChatRoom
from ...players.player import Player
from .arguments import owner


class HomeCommands:
    def __init__(self, chat: ChatRoom, accounts: Accounts, access: Access, evictions: Evictions) -> None:
        self._chat, self._accounts = chat, accounts
        self._access, self._evictions = access, evictions

    async def trust(self, player: Player, name: str, *, trusted: bool) -> str:
        me, friend = owner(player), (await self._accounts.other_than(player, name)).name
        async with self._evictions.after_changing(me):
            await self._access.set_trust(me, friend, trusted)
        if trusted:
            self._chat.mention(player, f"{me} trusts you to build on their planet. /visit {planet_of(me)}", friend)
        return f"{friend} may {'now' if trusted else 'no longer'} build on your planet and in your home."

    async def close(self, player: Player, *, closed: bool) -> str:
        async with self._evictions.after_changing(owner(player)):
            await self._access.set_closed(player.name, closed)
        state = "closed to all but those whom you trust" if closed else "open to visitors"
        return f"Your planet, home and rooms are {state}."

    async def portals(self, player: Player, what: str) -> str:
        match what.lower():
            case "clear":
                return f"Closed {counted(await self._access.clear_portals(owner(player)), 'portal')} of others."
            case "forbid":
                await self._access.forbid_portals(owner(player), True)
                return "Only you and those whom you trust may fire portals on your planet and in your home and rooms."
            case "allow":
                await self._access.forbid_portals(owner(player), False)
                return "Visitors may fire portals on your planet and in your home and rooms."
        raise Refused("invalid", "Usage: /portals clear|forbid|allow")
