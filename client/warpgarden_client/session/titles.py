"""The titles of the zones that are being shown."""

import math
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from warpgarden_shared.gameplay.courses import is_copy, original_of
from warpgarden_shared.gameplay.titles import TITLES_AT_ONCE, default_title, with_owner

from .world.replica import Replica

# The server tells of a new title at once. Asking again finds a course published anew, or a room made anew.
FRESH_SECONDS = 20.0


class Titles:
    """A look-up never waits: it gives a zone's default title until the server has been asked for the real one.

    All but fetching is for one thread, such as the window's.
    """

    def __init__(self, replica: Replica, call: Callable[..., Awaitable[Any]], reader: str) -> None:
        self._replica, self._call, self._reader = replica, call, reader
        self._shown: set[str] = set()
        self._asked_at: dict[str, float] = {}

    def of(self, zone: str) -> str:
        self._shown.add(zone)
        if is_copy(zone) and (attempt := self._replica.attempt) and attempt.zone == original_of(zone):
            return attempt.title
        return self._replica.titles.get(zone) or default_title(zone)

    def label(self, zone: str) -> str:
        """With whose place it is, where the title does not say so."""
        return with_owner(zone, self.of(zone), self._reader)

    def take_due(self, now: float) -> list[str]:
        """What to `fetch`: those of the zones that are held, or were just looked up, whose titles are not fresh."""
        shown, self._shown = self._shown.union(self._replica.atlas), set()
        due = [it for it in shown if now > self._asked_at.get(it, -math.inf) + FRESH_SECONDS][:TITLES_AT_ONCE]
        if due:
            fresh = {zone: then for zone, then in self._asked_at.items() if now <= then + FRESH_SECONDS}
            self._asked_at = fresh | dict.fromkeys(due, now)
        return due

    async def fetch(self, zones: Sequence[str]) -> dict[str, str]:
        titles = {zone: default_title(zone) for zone in zones}
        for start in range(0, len(zones), TITLES_AT_ONCE):
            some = zones[start : start + TITLES_AT_ONCE]
            titles.update(zip(some, await self._call("titles", some), strict=False))
        self._replica.note_titles(titles)
        return titles

    async def fetch_labels(self, zones: Sequence[str]) -> dict[str, str]:
        return {zone: with_owner(zone, title, self._reader) for zone, title in (await self.fetch(zones)).items()}
