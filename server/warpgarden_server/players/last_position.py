"""Where each player last stood, and their latest address: noted in memory, and stored every few seconds."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress
from time import monotonic
from typing import NamedTuple

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.courses import is_copy
from warpgarden_shared.geometry import xyz, xyzw

from ..messaging.nodes import Nodes, Unreachable
from ..store.players import Account, LastPosition, PlayerStore
from .avatar import Avatar
from .player import Player
from .registry import Players
from .roster import Playing, Roster

SAVE_SECONDS = 2.0
# In a cluster, where a player has come to rest is stored this soon. If their node dies, another reads it at once.
STOP_SECONDS = 0.5
ANSWER_SECONDS = 1.0  # for which a login waits for a node that may have died


class GetUnsaved(NamedTuple):
    """Ask a node what it knows of a player, and has yet to store."""

    name: str


class Unsaved(NamedTuple):
    position: LastPosition | None = None
    address: str | None = None


class LastPositions:
    def __init__(self, store: PlayerStore, players: Players, roster: Roster, nodes: Nodes) -> None:
        self._store, self._players, self._roster, self._nodes = store, players, roster, nodes
        self._noted: dict[Player, LastPosition] = {}  # so that someone who stands still is not stored again
        self._unsaved: dict[str, LastPosition] = {}
        self._unsaved_addresses: dict[str, str] = {}
        self.held_back: set[str] = set()  # rooms that are ending: their positions stay in memory, for `relocate`
        self._due = asyncio.Event()
        players.on_leave.append(self._note_leaving)
        roster.on_change.append(self._drop_outdated)
        nodes.serve(GetUnsaved, self._answer)

    async def position_of(
        self, account: Account, seen: Callable[[Playing, LastPosition | None], LastPosition | None]
    ) -> LastPosition | None:
        """If their node has only just stopped answering, `seen` corrects the stored one by what it last showed."""
        playing = self._roster.find(account.name)
        was_heard = playing and self._nodes.reaches(playing.node)
        if (unsaved := await self._ask(account.name)) and unsaved.position:
            return unsaved.position
        stored = (await asyncio.to_thread(self._store.account, account.name) or account).position  # it may be new
        return seen(playing, stored) if playing and was_heard and unsaved is None else stored

    async def address_of(self, account: Account) -> str | None:
        return (await self._ask(account.name) or Unsaved()).address or account.address

    def note_address(self, account: Account, address: str) -> None:
        if address != self._unsaved_addresses.get(account.name, account.address):
            self._unsaved_addresses[account.name] = address

    def relocate(self, room: str, moved: Callable[[LastPosition], LastPosition]) -> None:
        self._unsaved = {name: moved(it) if it.zone == room else it for name, it in self._unsaved.items()}

    async def keep_saving(self) -> None:
        is_alone, noted_all_at = not self._nodes.is_in_cluster, monotonic()
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(SAVE_SECONDS if is_alone else STOP_SECONDS):
                    await self._due.wait()
            if self._due.is_set() or is_alone or monotonic() >= noted_all_at + SAVE_SECONDS:
                self._due.clear()
                noted_all_at = monotonic()
                await self.save()
            elif arrived := list(filter(self._has_arrived, self._players.playing.values())):
                await self.save(arrived)

    async def save(self, players: Iterable[Player] | None = None) -> None:
        for player in self._players.playing.values() if players is None else players:
            if player.avatar and (position := _position(player.avatar)) != self._noted.get(player):
                self._unsaved[player.name] = self._noted[player] = position
        positions = {name: it for name, it in self._unsaved.items() if it.zone not in self.held_back}
        addresses = dict(self._unsaved_addresses)
        if positions or addresses:
            with suppress(Refused):  # the store has logged why, and they are kept for the next try
                await asyncio.to_thread(self._store.set_last_positions, positions, addresses)
                self._unsaved = {
                    name: it
                    for name, it in self._unsaved.items()
                    if it is not positions.get(name) or it.zone in self.held_back
                }
                self._unsaved_addresses = {
                    name: it for name, it in self._unsaved_addresses.items() if it is not addresses.get(name)
                }

    def _has_arrived(self, player: Player) -> bool:
        """Whether they have come to rest somewhere new, or are in another zone."""
        avatar, noted = player.require_avatar(), self._noted.get(player)
        if noted and noted.zone == player.zone and not avatar.mover.body.is_at_rest():
            return False
        return noted is None or _position(avatar)[:2] != noted[:2]

    async def _ask(self, name: str) -> Unsaved | None:
        """Ask the node that they are on, or were on last. Gives None if it does not answer."""
        node = latest.node if (latest := self._roster.latest(name)) else self._nodes.id
        with suppress(Unreachable, TimeoutError):
            async with asyncio.timeout(ANSWER_SECONDS):
                return await self._nodes.call(node, GetUnsaved(name), Unsaved)
        return None

    async def _answer(self, request: GetUnsaved, sender: int) -> Unsaved:
        player = self._players.find(name := request.name)
        position = _position(player.require_avatar()) if player else self._unsaved.get(name)
        return Unsaved(position, self._unsaved_addresses.get(name))

    def _drop_outdated(self, key: str) -> None:
        """Once they play on another node, what this one has left to store would overwrite something newer."""
        if (playing := self._roster.find(key)) and playing.node != self._nodes.id:
            self._unsaved.pop(playing.name, None)

    def _note_leaving(self, player: Player) -> None:
        self._noted.pop(player, None)
        if player.avatar and not self._roster.is_replaced(player):
            self._unsaved[player.name] = _position(player.avatar)
            self._due.set()


def _position(avatar: Avatar) -> LastPosition:
    body = avatar.came_from if avatar.came_from and is_copy(avatar.body.zone) else avatar.body
    return LastPosition(body.zone, xyz(body.position), xyzw(body.frame), avatar.aim[0])
