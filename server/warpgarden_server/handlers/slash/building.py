"""The slash commands about edits: /undo, /redo and /rollback."""

import math

from warpgarden_shared.errors import Refused
from warpgarden_shared.text import number_of

from ...building.history import History
from ...players.accounts import Accounts
from ...players.player import Player


class BuildingCommands:
    def __init__(self, history: History, accounts: Accounts) -> None:
        self._history, self._accounts = history, accounts

    async def undo(self, player: Player) -> str:
        return await self._history.take_back(player.builder, "undo")

    async def redo(self, player: Player) -> str:
        return await self._history.take_back(player.builder, "redo")

    async def roll_back(self, player: Player, name: str, minutes: str) -> str:
        if not 0 < (span := number_of(minutes)) < math.inf:
            raise Refused("invalid", f"{minutes!r} is no number of minutes.", "Give one such as 30.")
        return await self._history.roll_back(player.builder, (await self._accounts.named(name)).name, span)

    async def on_client(self, player: Player, name: str) -> str:
        raise Refused("invalid", "Layout files are on the client's machine, so the client runs this command.")
