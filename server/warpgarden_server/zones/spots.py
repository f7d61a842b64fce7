"""Finding room for a body. In a crowded place that takes long, so it is done in slices that let the tick in."""

import asyncio
import time
from collections.abc import Iterable, Iterator

from warpgarden_shared.geometry import Vec
from warpgarden_shared.movement.body import Body, standing
from warpgarden_shared.movement.collision import spot_search

from .headings import facing_the_open
from .live_zone import LiveZone

SLICE_SECONDS = 0.002


def advance(search: Iterator[Vec | None]) -> Vec | None:
    """Go on with a search for one slice. Gives None if it is not finished."""
    deadline = time.perf_counter() + SLICE_SECONDS
    return next(spot for spot in search if spot is not None or time.perf_counter() > deadline)


async def find_spot(live: LiveZone, feet: Vec, avoid: Iterable[Vec] = (), *, firm: bool = False) -> Vec:
    search = spot_search(live.zone, feet, avoid, firm=firm)
    with live.kept_loaded():
        while (spot := advance(search)) is None:
            await asyncio.sleep(0)
    return spot


async def arrival(live: LiveZone, *, faces_the_open: bool = True) -> Body:
    """A body at the spawn point, or beside whoever stands on it or the portal that is there."""
    spawn = await find_spot(live, live.zone.shape.home)
    feet = await find_spot(live, spawn, live.feet().values(), firm=True)
    body = standing(live.zone, feet)
    return facing_the_open(live.zone, body) if faces_the_open else body
