"""The players who have asked to link planets, for the card that offers to agree."""

import re
from collections.abc import Iterable
from functools import partial

from warpgarden_shared.gameplay.places import Person
from warpgarden_shared.protocol.notifications import Chat

from ..modes.mode import Submit
from ..modes.polled import Polled
from ..session.session import Session

CARD_SECONDS = 45.0  # how long a card shows. After that, its request is only in Places and friends
_REQUEST = re.compile(r"(\S+) would like to link planets\.")


class LinkRequests:
    """It goes by the server's line in the chat, so blocking, muting and the limit on pestering hold here too."""

    def __init__(self, session: Session, submit: Submit) -> None:
        self._session, self._submit = session, submit
        self._seconds_left: dict[str, float] = {}  # by name, the earliest first
        self._people: Polled[tuple[Person, ...]] = Polled(submit, partial(session.call, "people"))
        self.asker: str | None = None  # the player whose request should be shown now

    def update(self, said: Iterable[Chat]) -> None:
        for line in said:
            if line.name is None and (request := _REQUEST.match(line.text)):
                self._seconds_left[request[1]] = CARD_SECONDS
                self._people.expire()
        waiting = {it.name for it in self._people.get() or () if it.asks_to_link} if self._seconds_left else set()
        self.asker = next((it for it in self._seconds_left if it in waiting), None)
        if self.asker is None and self._people.is_fresh:  # they have left, or have had their answer in the panel
            self._seconds_left.clear()

    def note_shown(self, seconds: float) -> None:
        if self.asker:
            self._seconds_left[self.asker] -= seconds
            if self._seconds_left[self.asker] <= 0:
                self._drop()

    def agree(self) -> None:
        if self.asker:
            self._submit(self._session.command(f"/link {self.asker}"))
            self._drop()

    def _drop(self) -> None:
        del self._seconds_left[self.asker or ""]
        self.asker = None
