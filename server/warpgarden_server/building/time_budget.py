"""Giving up on an edit that takes too long to check."""

import time
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import Box, Hit, Vec
from warpgarden_shared.zones.zone import Edit, Item, Zone

from ..workers import Workers

EDIT_SECONDS = 10.0  # of the processor; loading a full zone takes about two
CALLS_PER_CHECK = 16


class TimeBudget:
    """Make it on the thread whose time it measures."""

    def __init__(self, workers: Workers, give_way: Callable[[], None]) -> None:
        self._workers, self._give_way = workers, give_way
        self._deadline = time.thread_time() + EDIT_SECONDS
        self._calls = 0

    def watch(self, zone: Zone) -> Zone:
        """The same zone, but one whose queries raise `Refused` once the time is up."""
        values: dict[str, Any] = {field.name: getattr(zone, field.name) for field in fields(Zone)}
        return _WatchedZone(**values, check=self._check)

    def _check(self) -> None:
        self._calls += 1
        if self._calls % CALLS_PER_CHECK:
            return
        self._give_way()
        if self._workers.stopping:
            raise Refused("storage", "Nothing was changed: the server is stopping.")
        if time.thread_time() > self._deadline:
            cause = f"That edit takes over {EDIT_SECONDS:g} s to check, so nothing was changed."
            raise Refused("limit", cause, "Take fewer items at a time.")


@dataclass(frozen=True, eq=False, kw_only=True)
class _WatchedZone(Zone):
    """The rules have no clock. But each of their long loops asks the zone something, so that is where they stop."""

    check: Callable[[], None]

    @cached_property
    def _latest(self) -> list[tuple[Edit, Zone]]:
        return []

    def edited(self, edit: Edit) -> Zone:
        """A rule that looks at the outcome of an edit, as a brush's does, has built what the commit needs next."""
        if not self._latest or self._latest[0][0] != edit:
            self._latest[:] = [(edit, super().edited(edit))]
        return self._latest[0][1]

    def boxes(self, item: Item) -> list[Box]:
        self.check()
        return super().boxes(item)

    def near(self, point: Vec) -> tuple[Box, ...]:
        self.check()
        return super().near(point)

    def around(self, box: Box) -> list[Box]:
        self.check()
        return super().around(box)

    def ray(
        self, origin: Vec, direction: Vec, reach: float, *, margin: float = 0.0, ignore: int | None = None
    ) -> Hit | None:
        self.check()
        return super().ray(origin, direction, reach, margin=margin, ignore=ignore)
