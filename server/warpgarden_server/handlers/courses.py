"""The requests and the slash commands for courses."""

import asyncio
from contextlib import suppress
from heapq import nlargest

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.courses import BUILT_IN_PREFIX, original_of
from warpgarden_shared.protocol import requests
from warpgarden_shared.protocol.results import MAX_PREVIEW_ITEMS, BestTime, CourseInfo, CoursePreview, Party
from warpgarden_shared.zones.player_zones import owner_of

from ..courses.attempts import Attempts
from ..courses.content import unpacked
from ..courses.publishing import Publishing
from ..places.privacy import Privacy
from ..players.player import Player
from ..players.roster import Roster
from ..store.courses import CourseStore
from ..workers import Workers
from ..zones.names import ZoneNames
from ..zones.registry import Zones
from .dispatch import handles


class CourseHandlers:
    def __init__(
        self,
        attempts: Attempts,
        publishing: Publishing,
        roster: Roster,
        zones: Zones,
        names: ZoneNames,
        privacy: Privacy,
        store: CourseStore,
        workers: Workers,
    ) -> None:
        self._attempts, self._publishing, self._roster, self._zones = attempts, publishing, roster, zones
        self._names, self._privacy = names, privacy
        self._store, self._workers = store, workers

    async def play(self, player: Player, typed: str, name: str | None = None) -> str:
        friend = self._roster.named(name).name if name else None
        if friend == player.name:
            raise Refused("invalid", "That is you.", "Name someone else.")
        return await self._attempts.play(player, await self._resolve(typed), friend)

    async def restart(self, player: Player) -> str:
        return await self._attempts.restart(player)

    async def give_up(self, player: Player) -> str:
        await self._attempts.give_up(player)
        return ""

    async def publish(self, player: Player, title: str = "") -> str:
        return await self._publishing.publish(player, title)

    async def unpublish(self, player: Player, typed: str | None = None) -> str:
        zone = await self._resolve(typed) if typed else original_of(player.zone)
        return await self._publishing.unpublish(player, zone)

    @handles(requests.Courses)
    async def courses(self, player: Player, request: requests.Courses) -> list[CourseInfo]:
        zone = None if request.zone is None else await self._resolve(request.zone)
        await self._publishing.save()
        return await asyncio.to_thread(self._store.listed, player.name, request.offset, zone, pays=player.pays)

    @handles(requests.BestTimes)
    async def best_times(self, player: Player, request: requests.BestTimes) -> list[BestTime]:
        return await asyncio.to_thread(self._store.best_times, await self._resolve(request.zone))

    @handles(requests.PreviewCourse)
    async def preview(self, player: Player, request: requests.PreviewCourse) -> CoursePreview:
        name = await self._resolve(request.zone)
        if owner_of(name) in self._privacy.closed:
            self._privacy.check_admits((await self._zones.open(name)).zone, player.builder)
        return await self._workers.run(self._preview, name)

    @handles(requests.Parties)
    async def parties(self, player: Player, request: requests.Parties) -> list[Party]:
        return self._attempts.parties(player)

    def _preview(self, name: str) -> CoursePreview:
        if (row := self._store.content(name)) is None:
            raise Refused("not_found", f"{name} is not published.")
        shape, _, items = unpacked(row[1])
        largest = nlargest(MAX_PREVIEW_ITEMS, items, key=lambda item: self._zones.catalogue[item.kind].reach)
        return CoursePreview(shape, tuple(item._replace(zone=name, chosen=(), wires=()) for item in largest))

    async def _resolve(self, typed: str) -> str:
        """A copy stands for its course, and a built-in course may be named without its prefix."""
        try:
            return await self._names.resolve(original_of(typed))
        except Refused:
            with suppress(Refused):
                return await self._names.resolve(BUILT_IN_PREFIX + typed)
            raise
