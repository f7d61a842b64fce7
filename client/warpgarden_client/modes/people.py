"""The panel of who is where."""

import math
from functools import partial

from ..session.session import Session, clock
from ..ui.board import Board
from ..ui.canvas import Area
from ..ui.theme import CARD, MUTED
from .mode import Mode, Submit
from .panel import Panel

REFRESH_SECONDS = 1.5


class PeoplePanel(Panel):
    def __init__(self, session: Session, submit: Submit, back: Mode) -> None:
        super().__init__(back)
        self._session, self._submit = session, submit
        self._people: list[tuple[str, str, int]] = []
        self._asked_at = -math.inf

    @property
    def keys(self) -> str:
        return "Click someone to go to them · {people} back"

    def act(self, action: str) -> bool:
        return super().act("menu" if action == "people" else action)

    def declare(self, board: Board) -> None:
        if clock() > self._asked_at + REFRESH_SECONDS:
            self._asked_at = math.inf
            self._submit(self._session.call("who"), lambda why: self._take(self._people), self._take)
        height = 60 + 34 * min(max(len(self._people), 3), 13)
        inside = self.sheet.frame(board, f"Playing now: {len(self._people) or '…'}", 560, height, self.leave)
        for (name, zone, ping), row in self.sheet.rows(board, self._people, inside, 34):
            is_me, share = name == self._session.name, (row.width - 80) / 2
            board.card(row, CARD, None if is_me else partial(self._meet, name))
            board.line(f"{name} (you)" if is_me else name, row._replace(width=share))
            board.line(zone, Area(row.x + share, row.y, share, row.height), ink=MUTED)
            board.line(f"{ping} ms", Area(row.right - 80, row.y, 80, row.height), across=1, size=10, ink=MUTED)

    def _take(self, people: list[tuple[str, str, int]]) -> None:
        self._people, self._asked_at = people, clock()

    def _meet(self, name: str) -> None:
        self._submit(self._session.command(f"/meet {name}"))
        self.leave()
