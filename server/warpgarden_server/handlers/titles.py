"""Giving a place a title, and telling those who show it."""

import asyncio
from collections import deque

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.courses import is_copy
from warpgarden_shared.gameplay.titles import TITLES_AT_ONCE, checked_title
from warpgarden_shared.protocol import requests
from warpgarden_shared.protocol.notifications import Retitled
from warpgarden_shared.zones.player_zones import owner_of

from ..audit import AuditLog
from ..messaging.rereads import Rereads
from ..places.titles import ZoneTitles
from ..players.chat import ChatRoom
from ..players.player import Player
from ..players.registry import Players
from ..store.titles import TitleStore
from ..zones.names import ZoneNames
from .dispatch import handles

FOLLOWED = 4 * TITLES_AT_ONCE  # the zones that a client last asked about, of whose changes it is told


class TitleHandlers:
    def __init__(
        self,
        titles: ZoneTitles,
        store: TitleStore,
        names: ZoneNames,
        players: Players,
        chat: ChatRoom,
        rereads: Rereads,
        audit: AuditLog,
    ) -> None:
        self._titles, self._store, self._names, self._chat, self._audit = titles, store, names, chat, audit
        self._followed: dict[Player, deque[str]] = {}
        self._rereads, self._telling = rereads, asyncio.Lock()  # or an older title could be told after a newer one
        rereads.add("title", self._tell_followers)
        players.on_leave.append(lambda player: self._followed.pop(player, None))

    @handles(requests.Titles)
    async def titles(self, player: Player, request: requests.Titles) -> list[str]:
        player.check_present()
        self._followed.setdefault(player, deque(maxlen=FOLLOWED)).extend(request.zones)
        titles = await asyncio.to_thread(self._titles.of, request.zones)
        return [titles[zone] for zone in request.zones]

    @handles(requests.SetTitle)
    async def set_title(self, player: Player, request: requests.SetTitle) -> str:
        if is_copy(request.zone):
            raise Refused("forbidden", "A course gets its title when it is published.")
        zone, chosen = await self._names.resolve(request.zone), checked_title(request.title)
        owner = owner_of(zone)
        if owner != player.name and not player.admin:
            raise Refused("forbidden", f"Only {owner or 'admins'} may give that place a title.")
        if chosen:
            self._chat.check_may_speak(player)
        await asyncio.to_thread(self._store.set, zone, chosen)
        title = (await asyncio.to_thread(self._titles.of, [zone]))[zone]
        if owner != player.name:
            self._audit.write(f"{player.name}: titled {zone} {title!r}")
        if player.present and zone not in (followed := self._followed.setdefault(player, deque(maxlen=FOLLOWED))):
            followed.append(zone)
        await self._rereads.now("title", zone)
        return title

    async def slash(self, player: Player, title: str = "") -> str:
        title = await self.set_title(player, requests.SetTitle(player.zone, title))
        return f"This place is now called “{title}”."

    async def _tell_followers(self, zone: str) -> None:
        async with self._telling:
            if any(zone in it for it in self._followed.values()):
                title = (await asyncio.to_thread(self._titles.of, [zone]))[zone]
                for player in [player for player, zones in self._followed.items() if zone in zones]:
                    self._chat.members[player].inbox.append(Retitled(zone, title))
