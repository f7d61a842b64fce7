"""Keeping the balances of connected players up to date with the edits that charge or repay them."""

from ..players.player import Player
from ..players.registry import Players
from ..zones.changes import CoinsChanged
from ..zones.channel import KeeperChannel, Published


def follow_balances(channel: KeeperChannel, players: Players) -> None:
    entries: dict[Player, int] = {}  # the journal's entry that each player's balance is from

    def follow(published: Published) -> None:
        if isinstance(change := published.change, CoinsChanged):
            for player in players.connected:
                if player.name in change.balances and change.entry > entries.get(player, 0):
                    player.coins, entries[player] = change.balances[player.name], change.entry

    channel.subscribers.append(follow)
    players.on_leave.append(lambda player: entries.pop(player, None))
