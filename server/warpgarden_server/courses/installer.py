"""Giving the built-in courses to a world that is running."""

import asyncio

from warpgarden_shared.building.permissions import THE_WORLD
from warpgarden_shared.errors import Refused
from warpgarden_shared.text import counted

from ..building.gate_links import GateLinks
from ..keeper_channel.channel import KeeperChannel
from ..keeper_channel.edit_requests import EditResult, PlaceGate, StampLayout
from ..players.player import Player
from ..store.zones import ZoneStore
from ..workers import Workers
from ..zones.registry import Zones
from .built_in import HALL, entrance_targets, is_entrance, read_layout, store_courses


class CourseInstaller:
    """Each step is one transaction, and is skipped if it has been done. So a second run ends what a crash cut short."""

    def __init__(
        self, zones: Zones, channel: KeeperChannel, links: GateLinks, store: ZoneStore, spawn: str, workers: Workers
    ) -> None:
        self._zones, self._channel, self._links = zones, channel, links
        self._store, self._spawn, self._workers = store, spawn, workers
        self._lock = asyncio.Lock()

    async def add_courses(self, player: Player) -> str:
        async with self._lock:
            added = await self._workers.run(store_courses, self._store, self._zones.catalogue)
            done = f"Added {counted(added, 'course')}." if added else "The courses are here already."
            return f"{done} {await self._join_hall()}"

    async def _join_hall(self) -> str:
        hall = await self._zones.open(HALL)
        if any(link.zone == self._spawn for link in hall.links):
            return f"A gate in {self._spawn} leads to their hall."
        spare = min(hall.gate_openings.keys() - {link.gate for link in hall.links}, default=None)
        if (near := await self._unlinked_entrance() or await self._new_entrance()) is None:
            return (
                f"There is no room for a gate near where players arrive in {self._spawn}. "
                f"Make some and /addcourses again, or /visit {HALL}."
            )
        far = spare or (await self._channel.ask(HALL, PlaceGate(THE_WORLD), EditResult)).edit.added[0].id
        await self._links.link(THE_WORLD, near, far)
        x, y, z = (round(it) for it in (await self._zones.open(self._spawn)).zone.items[near].position)
        return f"The gate to their hall is in {self._spawn}, at ({x}, {y}, {z})."

    async def _unlinked_entrance(self) -> int | None:
        live = await self._zones.open(self._spawn)
        unlinked = live.gate_openings.keys() - {link.gate for link in live.links}
        return max((id for id in unlinked if is_entrance(live.zone.items[id], self._zones.catalogue)), default=None)

    async def _new_entrance(self) -> int | None:
        """The gate and its sign are one edit, by the rules of any other, so nothing is moved or covered."""
        layout = await self._workers.run(read_layout, "entrance")
        live = await self._zones.open(self._spawn)
        live.round.check_allows_changes(live.name)
        for target in entrance_targets(live.zone):
            try:
                result = await self._channel.ask(self._spawn, StampLayout(THE_WORLD, layout, target), EditResult)
            except Refused as refusal:
                if refusal.code != "blocked":
                    raise
            else:
                return next(item.id for item in result.edit.added if is_entrance(item, self._zones.catalogue))
        return None
