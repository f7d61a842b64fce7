"""Noting who comes to the place of someone who is away, and when each place was last visited."""

import asyncio
import time
from contextlib import suppress

from warpgarden_shared.errors import Refused
from warpgarden_shared.zones.player_zones import owner_of

from ..players.registry import Players
from ..players.roster import Roster
from ..store.mail import MailStore
from ..store.places import PlaceStore

LOOK_SECONDS = 1.0


class Visits:
    """It looks where this node's players are, so every way of arriving counts, and the tick does nothing for it."""

    def __init__(self, store: MailStore, places: PlaceStore, players: Players, roster: Roster) -> None:
        self._store, self._places, self._players, self._roster = store, places, players, roster
        self._present: set[tuple[str, str]] = set()  # owners and those in their places, at the latest look

    async def keep_looking(self) -> None:
        while True:
            await asyncio.sleep(LOOK_SECONDS)
            await self.look()

    async def look(self) -> None:
        before, playing = self._present, self._players.playing.values()
        self._present = {(owner, it.name) for it in playing if (owner := owner_of(it.zone))}
        arrivals = self._present - before
        with suppress(Refused):  # the store has logged why
            if missed := [it for it in arrivals if self._roster.find(it[0]) is None]:
                await asyncio.to_thread(self._store.add_visits, missed)
            if owners := {owner for owner, _ in arrivals}:
                await asyncio.to_thread(self._places.note_visits, owners, time.time_ns() // 1_000_000)
