"""The chores that keep a server's store in order while it runs."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from warpgarden_shared.errors import Refused

from .players.decisions import Decisions
from .store.zones import ZoneStore
from .zones.link_updates import LinkUpdates

RETRY_SECONDS = 2.0
SAVE_SECONDS = 10.0
TIDY_SECONDS = 3600.0


async def keep_retrying(decisions: Decisions, links: LinkUpdates) -> None:
    """Finish what a full disk or a failed read has left undone."""
    while True:
        await asyncio.sleep(RETRY_SECONDS)
        await decisions.save()
        await links.refresh(())


async def keep_saving(save: Callable[[], Awaitable[None]]) -> None:
    while True:
        await asyncio.sleep(SAVE_SECONDS)
        await save()


async def keep_tidying(store: ZoneStore) -> None:
    while True:
        with suppress(Refused):  # the store has logged why
            await asyncio.to_thread(store.tidy)
        await asyncio.sleep(TIDY_SECONDS)
