"""What the panels of owners and admins show. Their buttons run slash commands, so nothing is changed here."""

import asyncio
from itertools import islice

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol import requests
from warpgarden_shared.protocol.results import Banned, Member, Members, PlaceRules
from warpgarden_shared.text import name_key

from ..places.privacy import Privacy
from ..players.accounts import Accounts
from ..players.bans import Bans
from ..players.player import Player
from ..store.players import Account, PlayerStore
from .building.saving import SavingHandlers
from .dispatch import handles
from .moderation import Moderation
from .slash.arguments import owner

MAX_LISTED = 100


class OversightHandlers:
    def __init__(
        self,
        moderation: Moderation,
        accounts: Accounts,
        bans: Bans,
        privacy: Privacy,
        saving: SavingHandlers,
        store: PlayerStore,
    ) -> None:
        self._moderation, self._accounts, self._bans = moderation, accounts, bans
        self._privacy, self._saving, self._store = privacy, saving, store

    @handles(requests.GetPlaceRules)
    async def place_rules(self, player: Player, request: requests.GetPlaceRules) -> PlaceRules:
        name, saving = owner(player), await self._saving.saving(player, requests.Saving(None))
        return PlaceRules(name not in self._privacy.closed, name not in self._privacy.without_portals, saving)

    @handles(requests.ListMembers)
    async def members(self, player: Player, request: requests.ListMembers) -> Members:
        if not player.admin:
            raise Refused("forbidden", "Only admins may list the world's players.")
        connected = (await self._moderation.connected(request.start))[:MAX_LISTED]
        accounts = map(self._accounts.current, await asyncio.to_thread(self._accounts_of, connected, request.start))
        start, bans = name_key(request.start), self._bans.all
        found = {it.name: Member(it.name, it.name in connected, it.admin, it.muted, it.name in bans) for it in accounts}
        banned = (Banned(it.who, it.reason) for it in bans.values() if name_key(it.who).startswith(start))
        return Members(tuple(found.values())[:MAX_LISTED], tuple(islice(banned, MAX_LISTED)))

    def _accounts_of(self, connected: list[str], start: str) -> list[Account]:
        return [*filter(None, map(self._store.account, connected)), *self._store.accounts_starting(start, MAX_LISTED)]
