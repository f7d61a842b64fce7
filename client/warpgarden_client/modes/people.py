"""The panel that lists the players, with their zones and pings."""

import math
from functools import partial

from ..session.session import Session, clock
from ..ui.canvas import Area
from ..ui.gui import Gui
from ..ui.theme import CARD, MUTED
from .course_list import CourseList
from .mail.desk import Desk
from .mode import Mode, Submit
from .panel import Panel

REFRESH_SECONDS = 1.5


class PeoplePanel(Panel):
    def __init__(self, session: Session, submit: Submit, courses: CourseList, desk: Desk, back: Mode) -> None:
        super().__init__(back)
        self._session, self._submit, self._courses = session, submit, courses
        self._desk = desk
        self._people: list[tuple[str, str, int]] = []
        self._asked_at = -math.inf

    @property
    def key_hints(self) -> str:
        return "Click someone to go to them · {people} back"

    def act(self, action: str) -> bool:
        return super().act("menu" if action == "people" else action)

    def declare(self, gui: Gui) -> None:
        if clock() > self._asked_at + REFRESH_SECONDS:
            self._asked_at = math.inf
            self._submit(self._session.call("who"), lambda why: self._receive(self._people), self._receive)
        height = 60 + 34 * min(max(len(self._people), 3), 13)
        inside = self.dialog.frame(
            gui, f"Playing now: {len(self._people) or '…'}", 560, height, self.leave, icon="friends"
        )
        for (name, zone, ping), row in self.dialog.rows(gui, self._people, inside, 34):
            write, row = row._replace(x=row.right - 64, width=64), row._replace(width=row.width - 68)
            is_me, share = name == self._session.name, (row.width - 80) / 2
            gui.card(row, CARD, None if is_me else partial(self._meet, name))
            gui.line(f"{name} (you)" if is_me else name, row._replace(width=share))
            gui.line(self._session.titles.label(zone), Area(row.x + share, row.y, share, row.height), ink=MUTED)
            gui.line(f"{ping} ms", Area(row.right - 80, row.y, 80, row.height), anchor_x=1, size=10, ink=MUTED)
            if not is_me:
                gui.button("Write", write, partial(self._write, name), size=10, icon="letter")

    def _write(self, name: str) -> None:
        self.next_mode = self._desk.letter_to(name, self._back)

    def _receive(self, people: list[tuple[str, str, int]]) -> None:
        self._people, self._asked_at = people, clock()

    def _meet(self, name: str) -> None:
        self._submit(self._session.command(f"/meet {name}"))
        self.leave()
