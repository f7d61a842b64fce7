"""Where each player last stood, and their latest address: noted in memory, and stored every few seconds."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.courses import is_copy
from warpgarden_shared.geometry import xyz, xyzw

from ..store.players import Account, LastPosition, PlayerStore
from .avatar import Avatar
from .player import Player
from .registry import Players

SAVE_SECONDS = 2.0


class LastPositions:
    def __init__(self, store: PlayerStore, players: Players) -> None:
        self._store, self._players = store, players
        self._noted: dict[Player, LastPosition] = {}  # so that someone who stands still is not stored again
        self._unsaved: dict[str, LastPosition] = {}
        self._unsaved_addresses: dict[str, str] = {}
        self.held_back: set[str] = set()  # rooms that are ending: their positions stay in memory, for `relocate`
        self._due = asyncio.Event()
        players.on_leave.append(self._note_leaving)

    def position_of(self, account: Account) -> LastPosition | None:
        if (player := self._players.find(account.name)) and player.avatar:
            return _position(player.avatar)
        return self._unsaved.get(account.name, account.position)

    def address_of(self, account: Account) -> str | None:
        return self._unsaved_addresses.get(account.name, account.address)

    def note_address(self, account: Account, address: str) -> None:
        if address != self.address_of(account):
            self._unsaved_addresses[account.name] = address

    def relocate(self, room: str, moved: Callable[[LastPosition], LastPosition]) -> None:
        self._unsaved = {name: moved(it) if it.zone == room else it for name, it in self._unsaved.items()}

    async def keep_saving(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(SAVE_SECONDS):
                    await self._due.wait()
            self._due.clear()
            await self.save()

    async def save(self) -> None:
        for player in self._players.playing.values():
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

    def _note_leaving(self, player: Player) -> None:
        self._noted.pop(player, None)
        if player.avatar:
            self._unsaved[player.name] = _position(player.avatar)
            self._due.set()


def _position(avatar: Avatar) -> LastPosition:
    body = avatar.came_from if avatar.came_from and is_copy(avatar.body.zone) else avatar.body
    return LastPosition(body.zone, xyz(body.position), xyzw(body.frame), avatar.aim[0])
