"""What the panel knows of places and people, which it keeps asking for while it is open."""

import asyncio

from warpgarden_shared.gameplay.places import Bookmark, Person, PlaceInfo, PlacePage
from warpgarden_shared.text import name_key

from ...session.session import Session
from ..mode import Submit
from ..polled import Polled


class Listing:
    """The planets keep the order in which they came, so that none moves away under the cursor."""

    def __init__(self, session: Session, submit: Submit) -> None:
        self._session, self._submit = session, submit
        self._search = ""
        self.people: Polled[tuple[Person, ...]] = Polled(submit, lambda: session.call("people", self._search))
        self.fixed = Polled(submit, self._own_and_worlds)
        self.planets: list[PlaceInfo] = []
        self.has_more = True
        self._next: Bookmark | None = None
        self._is_loading = False

    def search_for(self, text: str) -> None:
        if text.strip() != self._search:
            self._search, self.planets, self._next, self.has_more = text.strip(), [], None, True
            self.people.expire()

    def own_and_worlds(self) -> tuple[list[PlaceInfo], list[PlaceInfo]]:
        key, (own, worlds) = name_key(self._search), self.fixed.get() or ((), ())
        return [it for it in own if key in name_key(it.title)], [it for it in worlds if key in name_key(it.title)]

    def load_more(self) -> None:
        search, after = self._search, self._next

        def receive(page: PlacePage) -> None:
            self._is_loading = False
            if (search, after) == (self._search, self._next):
                self.planets += page.places
                self._next, self.has_more = page.next, page.next is not None

        if self.has_more and not self._is_loading:
            self._is_loading = True
            self._submit(
                self._session.call("planets", search, after), lambda why: receive(PlacePage((), None)), receive
            )

    async def _own_and_worlds(self) -> tuple[tuple[PlaceInfo, ...], tuple[PlaceInfo, ...]]:
        call = self._session.call
        own, worlds = await asyncio.gather(call("places_of", self._session.name), call("places_of"))
        return own, worlds
