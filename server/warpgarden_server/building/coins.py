"""Keeping the balances of connected players up to date with the edits that charge or repay them."""

import asyncio

from ..keeper_channel.changes import CoinsChanged
from ..keeper_channel.channel import KeeperChannel, Published
from ..messaging.nodes import Nodes
from ..messaging.rereads import Rereads
from ..players.player import Player
from ..players.registry import Players
from ..store.players import PlayerStore


class Balances:
    def __init__(
        self, channel: KeeperChannel, players: Players, store: PlayerStore, nodes: Nodes, rereads: Rereads
    ) -> None:
        self._players, self._store = players, store
        self._entries: dict[Player, int] = {}  # the journal's entry that each player's balance is from
        channel.subscribers.append(self._follow)
        players.on_leave.append(lambda player: self._entries.pop(player, None))
        rereads.add("balances", lambda key: self._reread())
        nodes.on_gone.append(lambda node: rereads.soon("balances"))  # it may have stored an edit, and told nobody

    def _follow(self, published: Published) -> None:
        if isinstance(change := published.change, CoinsChanged):
            for player in self._players.connected:
                if player.name in change.balances and change.entry > self._entries.get(player, 0):
                    player.coins, self._entries[player] = change.balances[player.name], change.entry

    async def _reread(self) -> None:
        """A balance that changes during the read is read again, since either could be the later one."""
        due = [it for it in self._players.connected if it.pays]
        while due:
            before = {it: self._entries.get(it) for it in due}
            balances = await asyncio.to_thread(self._store.balances, {it.name for it in due})
            due = []
            for player, entry in before.items():
                if self._entries.get(player) == entry:
                    player.coins = balances[player.name]
                elif player.present:
                    due.append(player)
