"""Telling a grower who has tended their crops, and what has ripened while they were away."""

import asyncio
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.gardening import grower_of
from warpgarden_shared.gameplay.news import MAX_LINES
from warpgarden_shared.protocol.rate_limits import TokenBuckets
from warpgarden_shared.zones.climate import Pace
from warpgarden_shared.zones.zone import Item

from ..clock import Clock
from ..players.chat import ChatRoom
from ..players.player import Player
from ..players.roster import Roster
from ..store.gardens import Favour
from ..store.zones import ZoneStore
from ..zones.names import ZoneNames
from ..zones.registry import Zones
from .zone_garden import caught_up

QUIET_SECONDS = 120.0  # after a line about a friend, who will most likely go on along the row


class GardenReport(NamedTuple):
    favours: tuple[Favour, ...] = ()
    ripe: tuple[tuple[str, int], ...] = ()  # how many crops, in each zone


class GardenNews:
    def __init__(
        self,
        store: ZoneStore,
        roster: Roster,
        chat: ChatRoom,
        names: ZoneNames,
        zones: Zones,
        clock: Clock,
        pace: Pace,
    ) -> None:
        self._store, self._roster, self._chat, self._names = store, roster, chat, names
        self._zones, self._clock, self._pace = zones, clock, pace
        self._lines = TokenBuckets(1 / QUIET_SECONDS, 1)

    async def report(self, friend: Player, item: Item, *, harvested: bool) -> None:
        """Tell a crop's grower that someone else has tended it: at once, or when they next join."""
        if (grower := grower_of(item)) is None or grower == friend.name:
            return
        if self._roster.find(grower) is None:
            with suppress(Refused):  # the crop has been tended all the same
                favour = Favour(friend.name, int(not harvested), int(harvested))
                await asyncio.to_thread(self._store.gardens.add_favour, grower, favour)
        elif self._lines.take((grower, friend.name, harvested), self._clock.now()):
            deed = f"harvested your {item.label} for you" if harvested else f"watered your {item.label}"
            self._chat.mention(friend, f"{friend.name} {deed} in {item.zone}.", grower)

    def take(self, grower: str, *, with_crops: bool) -> GardenReport:
        """What to tell a player who is joining. Each favour is told of only once. Not for the tick's thread."""
        if favours := self._store.gardens.favours(grower):
            with suppress(Refused):  # then they are told again
                self._store.gardens.forget_favours(grower)
        stored = self._store.gardens.of_grower(grower) if with_crops else []
        stored = [it for it in stored if self._zones.catalogue[it.kind].is_crop and self._names.exists(it.zone)]
        crops = caught_up(stored, self._store, self._zones.catalogue, self._clock.now(), self._pace)
        return GardenReport(
            tuple(favours), tuple(Counter(it.zone for it in crops if it.crop.is_ripe).most_common(MAX_LINES))
        )
