"""Who may add models to a world, and how many."""

import asyncio

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.results import ModelAllowance
from warpgarden_shared.text import counted, name_key
from warpgarden_shared.zones.catalogue import MAX_KINDS

from ..config import ModelsConfig
from ..players.chat import ChatRoom
from ..players.player import Player
from ..store.models import ModelStore
from ..store.players import PlayerStore


class ModelRights:
    def __init__(self, config: ModelsConfig, store: ModelStore, players: PlayerStore, chat: ChatRoom) -> None:
        self._config, self._store, self._players, self._chat = config, store, players, chat

    async def check_upload(self, player: Player) -> None:
        """It is asked before any of a file is sent, and again before the file is read."""
        if player.admin:
            return
        self._chat.check_may_speak(player)  # a model can say as much as a line of chat
        if self._config.add == "admins":
            raise Refused("forbidden", "Only admins may add models to this world.", "Send your file to one of them.")
        if self._config.add == "trusted" and not await self.is_trusted(player.name):
            raise Refused(
                "forbidden", "Only trusted players may add models to this world.", "Ask an admin to trust you."
            )

    def check_quota(self, player: Player, sizes: dict[str, int]) -> None:
        """For the bytes of each model that they would have."""
        if player.admin:
            return
        if len(sizes) > (most := self._config.per_player):
            raise Refused("limit", f"A player may add {counted(most, 'model')} here.", "Remove one of yours.")
        if (megabytes := sum(sizes.values()) / 10**6) > (allowed := self._config.megabytes_per_player):
            cause = f"Your models would take {megabytes:.3g} MB, and a player's may take {allowed:g} MB here."
            raise Refused("limit", cause, "Remove one of yours.")

    async def allowance(self, player: Player, kinds: int) -> ModelAllowance:
        """In a world that has that many kinds."""
        try:
            await self.check_upload(player)
        except Refused as refusal:
            return ModelAllowance(refusal.message, 0, 0)
        if player.admin:
            return ModelAllowance("", MAX_KINDS - kinds, None)
        sizes = await asyncio.to_thread(self._store.sizes_added_by, player.name)
        count = min(self._config.per_player - len(sizes), MAX_KINDS - kinds)
        room = round(self._config.megabytes_per_player * 10**6) - sum(sizes.values())
        return ModelAllowance("", max(count, 0), max(room, 0))

    async def is_trusted(self, name: str) -> bool:
        is_listed = name_key(name) in map(name_key, self._config.trusted)
        return is_listed or await asyncio.to_thread(self._players.is_trusted_by_an_admin, name)
