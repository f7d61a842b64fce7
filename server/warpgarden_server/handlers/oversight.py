"""What the panels of owners and admins show. Their buttons run slash commands, so nothing is changed here."""

import asyncio
from itertools import islice

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol import requests
from warpgarden_shared.protocol.results import Banned, Member, Members, PlaceRules
from warpgarden_shared.text import name_key

from ..players.accounts import Accounts
from ..players.bans import Bans
from ..players.chat import ChatRoom
from ..players.player import Player
from ..players.registry import Players
from ..store.players import PlayerStore
from ..zones.privacy import Privacy
from .dispatch import handles
from .saving import SavingHandlers
from .slash.arguments import owner

MAX_LISTED = 100


class OversightHandlers:
    def __init__(
        self,
        players: Players,
        chat: ChatRoom,
        accounts: Accounts,
        bans: Bans,
        privacy: Privacy,
        saving: SavingHandlers,
        store: PlayerStore,
    ) -> None:
        self._players, self._chat, self._accounts, self._bans = players, chat, accounts, bans
        self._privacy, self._saving, self._store = privacy, saving, store

    @handles(requests.GetPlaceRules)
    async def place_rules(self, player: Player, request: requests.GetPlaceRules) -> PlaceRules:
        name, saving = owner(player), await self._saving.saving(player, requests.Saving(None))
        return PlaceRules(name not in self._privacy.closed, name not in self._privacy.without_portals, saving)

    @handles(requests.ListMembers)
    async def members(self, player: Player, request: requests.ListMembers) -> Members:
        if not player.admin:
            raise Refused("forbidden", "Only admins may list the world's players.")
        stored = await asyncio.to_thread(self._store.accounts_starting, request.start, MAX_LISTED)
        start, bans = name_key(request.start), self._bans.all
        found = {
            it.name: Member(it.name, True, it.admin, self._chat.members[it].muted, False)
            for it in self._players.connected
            if not it.is_console and name_key(it.name).startswith(start)
        }
        for it in map(self._accounts.current, stored):
            found.setdefault(it.name, Member(it.name, False, it.admin, it.muted, it.name in bans))
        banned = (Banned(it.who, it.reason) for it in bans.values() if name_key(it.who).startswith(start))
        return Members(tuple(found.values())[:MAX_LISTED], tuple(islice(banned, MAX_LISTED)))
