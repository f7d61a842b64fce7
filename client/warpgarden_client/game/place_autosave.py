"""Keeps the copy of the player's places up to date, and offers those from another world to a player who is new here."""

import asyncio
import math
from collections.abc import Callable
from contextlib import suppress

from warpgarden_shared.errors import Refused
from warpgarden_shared.text import name_key

from ..modes.layouts.moving import MovingPanel
from ..modes.mode import Mode, Submit
from ..render.thumbnails import Thumbnails
from ..session import saved_places
from ..session.net.connection import Disconnected
from ..session.saved_places import SavedPlaces
from ..session.session import Session, clock
from ..session.thread import SessionThread

INTERVAL_SECONDS = 60.0
LEAVING_SECONDS = 3.0  # how long leaving waits for the last save


class PlaceAutosave:
    def __init__(
        self, thread: SessionThread, submit: Submit, thumbnails: Thumbnails, walk: Mode, switch: Callable[[Mode], None]
    ) -> None:
        self._thread, self._submit, self._thumbnails = thread, submit, thumbnails
        self._session: Session = thread.opened.result()
        self._walk, self._switch = walk, switch
        self._due = -math.inf
        self._saving = asyncio.Lock()
        self._offer: SavedPlaces | None = None

    def update(self, now: float, *, is_busy: bool) -> None:
        if now >= self._due:
            self._due = math.inf
            self._submit(self._save(), lambda why: self._on_saved(None), self._on_saved)
        if self._offer and not is_busy:
            self._switch(MovingPanel(self._session, self._submit, self._thumbnails, self._offer, self._walk))
            self._offer = None

    def save_before_leaving(self) -> None:
        if not (self._session.ended or self._session.interrupted):
            with suppress(Refused, Disconnected, TimeoutError):
                self._thread.submit(self._save()).result(LEAVING_SECONDS)

    async def _save(self) -> SavedPlaces | None:
        """Returns what to offer, if anything."""
        async with self._saving:
            is_new = await saved_places.save(self._session)
        saves = await asyncio.to_thread(saved_places.from_other_worlds, self._session) if is_new else []
        return next((it for it in saves if name_key(it.manifest.name) == name_key(self._session.name)), None)

    def _on_saved(self, offer: SavedPlaces | None) -> None:
        self._due, self._offer = clock() + INTERVAL_SECONDS, offer or self._offer
