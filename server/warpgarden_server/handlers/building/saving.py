"""Whether strangers may save an owner's planet, home and rooms as layouts."""

import asyncio

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.courses import original_of
from warpgarden_shared.protocol import requests
from warpgarden_shared.zones.player_zones import owner_of

from ...places.privacy import Privacy
from ...players.decisions import Decisions
from ...players.player import Player
from ...store.decisions import Decision
from ...store.players import PlayerStore
from ..dispatch import handles
from ..slash.arguments import owner


class SavingHandlers:
    """A visitor's client is sent every item in order to draw it, so this binds only clients that ask first."""

    def __init__(self, store: PlayerStore, privacy: Privacy, decisions: Decisions) -> None:
        self._store, self._privacy, self._decisions = store, privacy, decisions

    @handles(requests.Saving)
    async def saving(self, player: Player, request: requests.Saving) -> bool:
        name = owner(player)
        if request.allowed is not None:
            await self._decisions.make(Decision("no_saving", name, not request.allowed))
        return name not in self._privacy.without_saving

    async def slash(self, player: Player, what: str) -> str:
        if what.lower() not in ("forbid", "allow"):
            raise Refused("invalid", "Usage: /saving forbid|allow")
        is_allowed = await self.saving(player, requests.Saving(what.lower() == "allow"))
        who = "Visitors" if is_allowed else "Only you, those whom you trust, and admins"
        return f"{who} may save your planet, home and rooms as layouts."

    async def check_may_save(self, player: Player, zone: str) -> None:
        whose = owner_of(original_of(zone))
        if whose is None or whose not in self._privacy.without_saving or whose == player.name or player.admin:
            return
        if player.name not in await asyncio.to_thread(self._store.trusted_by, whose):
            raise Refused("forbidden", f"{whose} lets only those whom they trust save their place.", "Ask them.")
