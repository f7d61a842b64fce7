"""The friends who wait for the player to join them in a course."""

import math
from collections.abc import Iterable

from warpgarden_shared.protocol.notifications import Chat
from warpgarden_shared.protocol.results import Party

from ...session.session import Session, clock
from ..mode import Submit

REFRESH_SECONDS = 2.0
NOTICE_SECONDS = 45.0  # after which an invitation is only in the panel of courses


class CourseInvitations:
    def __init__(self, session: Session, submit: Submit) -> None:
        self.parties: tuple[Party, ...] = ()
        self._session, self._submit = session, submit
        self._asked_at, self._heard_at = -math.inf, -math.inf

    @property
    def notice(self) -> Party | None:
        return self.parties[-1] if self.parties and clock() < self._heard_at + NOTICE_SECONDS else None

    def update(self, said: Iterable[Chat]) -> None:
        """The server announces an invitation in the chat, so there is no need to ask while none is known."""
        if any(line.name is None and "/play " in line.text for line in said):
            self._heard_at = clock()
            self._ask()
        elif self.notice:
            self.keep_fresh()

    def keep_fresh(self) -> None:
        if clock() > self._asked_at + REFRESH_SECONDS:
            self._ask()

    def forget(self, party: Party) -> None:
        self.parties = tuple(it for it in self.parties if it != party)

    def _ask(self) -> None:
        def receive(parties: tuple[Party, ...]) -> None:
            self.parties, self._asked_at = parties, clock()

        self._asked_at = math.inf
        self._submit(self._session.call("parties"), lambda why: receive(()), receive)
