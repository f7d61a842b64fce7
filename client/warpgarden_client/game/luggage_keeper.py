"""Keeps the copy of the player's places up to date, and offers those from another world to a player who is new here."""

import asyncio
import math
from collections.abc import Callable
from contextlib import suppress

from warpgarden_shared.errors import Refused
from warpgarden_shared.text import name_key

from ..modes.mode import Mode, Submit
from ..modes.sharing.own_place import MovingPanel
from ..render.thumbnails import Thumbnails
from ..session import luggage
from ..session.luggage import Suitcase
from ..session.net.connection import Disconnected
from ..session.session import Session, clock
from ..session.thread import SessionThread

PACKING_INTERVAL_SECONDS = 60.0
LEAVING_SECONDS = 3.0  # for which leaving waits for the last changes


class LuggageKeeper:
    def __init__(
        self, thread: SessionThread, submit: Submit, thumbnails: Thumbnails, walk: Mode, switch: Callable[[Mode], None]
    ) -> None:
        self._thread, self._submit, self._thumbnails = thread, submit, thumbnails
        self._session: Session = thread.opened.result()
        self._walk, self._switch = walk, switch
        self._due = -math.inf
        self._packing = asyncio.Lock()
        self._offer: Suitcase | None = None

    def update(self, now: float, *, is_busy: bool) -> None:
        if now >= self._due:
            self._due = math.inf
            self._submit(self._pack(), lambda why: self._packed(None), self._packed)
        if self._offer and not is_busy:
            self._switch(MovingPanel(self._session, self._submit, self._thumbnails, self._offer, self._walk))
            self._offer = None

    def pack_to_leave(self) -> None:
        if not (self._session.ended or self._session.interrupted):
            with suppress(Refused, Disconnected, TimeoutError):
                self._thread.submit(self._pack()).result(LEAVING_SECONDS)

    async def _pack(self) -> Suitcase | None:
        """Returns what to offer, if anything."""
        async with self._packing:
            is_new = await luggage.pack(self._session)
        suitcases = await asyncio.to_thread(luggage.others, self._session) if is_new else []
        return next((it for it in suitcases if name_key(it.label.name) == name_key(self._session.name)), None)

    def _packed(self, offer: Suitcase | None) -> None:
        self._due, self._offer = clock() + PACKING_INTERVAL_SECONDS, offer or self._offer
