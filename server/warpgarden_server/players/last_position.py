"""Where each player was, and from which address: noted in memory, and stored every few seconds."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress

from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import xyz, xyzw

from ..store.players import Account, LastPosition, PlayerStore
from .player import Player

SAVE_SECONDS = 2.0


class LastPositions:
    def __init__(self, roster: PlayerStore, playing: Mapping[str, Player]) -> None:
        self._roster, self._playing = roster, playing
        # What is yet to be stored.
        self._places: dict[str, LastPosition] = {}
        self._addresses: dict[str, str] = {}
        self._due = asyncio.Event()

    def place_of(self, account: Account) -> LastPosition | None:
        return self._places.get(account.name, account.place)

    def address_of(self, account: Account) -> str | None:
        return self._addresses.get(account.name, account.address)

    def note_address(self, account: Account, address: str) -> None:
        if address != self.address_of(account):
            self._addresses[account.name] = address

    def note(self, player: Player, *, leaving: bool = False) -> None:
        if avatar := player.avatar:
            body = avatar.body
            place = LastPosition(body.zone, xyz(body.position), xyzw(body.frame), avatar.aim[0])
            if leaving or place != player.noted:
                self._places[player.name] = player.noted = place
            if leaving:
                self._due.set()

    async def keep_saving(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(SAVE_SECONDS):
                    await self._due.wait()
            self._due.clear()
            await self.save()

    async def save(self) -> None:
        for player in self._playing.values():
            self.note(player)
        places, addresses = dict(self._places), dict(self._addresses)
        if places or addresses:
            with suppress(Refused):  # the store has logged why, and they are kept for the next try
                await asyncio.to_thread(self._roster.set_whereabouts, places, addresses)
                self._places = {name: it for name, it in self._places.items() if it is not places.get(name)}
                self._addresses = {name: it for name, it in self._addresses.items() if it is not addresses.get(name)}
