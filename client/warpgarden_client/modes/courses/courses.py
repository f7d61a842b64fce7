"""The panel that lists the published courses, and the one that chooses a friend to play one with."""

from collections.abc import Iterable
from functools import partial

from warpgarden_shared.gameplay.courses import time_text
from warpgarden_shared.protocol.results import CourseInfo, Party, Presence
from warpgarden_shared.text import counted
from warpgarden_shared.zones.player_zones import owner_of

from ...session.session import Session
from ...ui.canvas import Area
from ...ui.gui import Callback, Gui
from ...ui.theme import CARD, GOLD, INK, LILAC, MUTED, PAPER
from ..mode import Ask, Mode, Submit
from ..panel import Panel
from .course_invitations import CourseInvitations
from .course_list import CourseList
from .course_pictures import CoursePictures

PITCH, PICTURE_WIDTH, BUTTON_WIDTH = 86, 108, 92
MIN_COLUMN_WIDTH = 420
MAX_INVITATIONS = 2  # that are shown at once
HOW_TO_MAKE_ONE = "To make one, build a start and a finish in a place of your own, and test it."


class CoursesPanel(Panel):
    def __init__(
        self,
        session: Session,
        submit: Submit,
        ask: Ask,
        courses: CourseList,
        invitations: CourseInvitations,
        pictures: CoursePictures,
        back: Mode,
    ) -> None:
        super().__init__(back)
        self._session, self._submit, self._ask = session, submit, ask
        self._courses, self._invitations, self._pictures = courses, invitations, pictures
        courses.refresh()

    def act(self, action: str) -> bool:
        return super().act("menu" if action == "courses" else action)

    def declare(self, gui: Gui) -> None:
        self._invitations.keep_fresh()
        listed, parties = self._courses.listed, self._invitations.parties[-MAX_INVITATIONS:]
        inside = self.dialog.frame(gui, "Courses", 960, 540 + 36 * len(parties), self.leave, icon="flag")
        for party in parties:
            inside = inside._replace(height=inside.height - 36)
            self._declare_invitation(gui, party, Area(inside.x, inside.top + 4, inside.width, 32))
        rows = self.dialog.rows(gui, listed or [], inside, PITCH, max(int(inside.width // MIN_COLUMN_WIDTH), 1))
        for course, row in rows:
            self._declare_course(gui, course, row)
        if listed == []:
            words = f"No course has been published in this world yet. {HOW_TO_MAKE_ONE}"
            gui.text(words, inside.x - 8, inside.top, anchor_y=1, width=inside.width, ink=MUTED)
        elif listed and len(rows) == len(listed) and rows[-1][1].y - inside.y > 24:
            gui.line(HOW_TO_MAKE_ONE, inside._replace(height=22), anchor_x=0.5, size=8, ink=MUTED)
        if listed and rows[-1][0] is listed[-1]:
            self._courses.load_more()

    def _declare_invitation(self, gui: Gui, party: Party, row: Area) -> None:
        gui.rect(row, LILAC, under=True)
        gui.line(f"{party.name} asks you to play {party.title}", row._replace(width=row.width - BUTTON_WIDTH), ink=INK)
        button = Area(row.right - BUTTON_WIDTH - 4, row.y + 4, BUTTON_WIDTH, 24)
        gui.button("Join", button, partial(self._join, party), size=10)

    def _declare_course(self, gui: Gui, course: CourseInfo, row: Area) -> None:
        gui.rect(row, CARD)
        gui.raise_layer()
        self._pictures.declare(gui, course.zone, Area(row.x + 4, row.y + 4, PICTURE_WIDTH, row.height - 8))
        best = f"Best {time_text(course.best.seconds)} by {course.best.name}" if course.best else "No time yet"
        own = f"✓ Your time {time_text(course.own)}" if course.own else ""
        reward = f"Earns {counted(course.reward, 'coin')}" if course.reward else ""
        maker = f"By {course.author}" if course.author else "Built in"
        line = Area(row.x + PICTURE_WIDTH + 2, row.top - 25, row.width - PICTURE_WIDTH - BUTTON_WIDTH - 10, 22)
        gui.line(course.title, line, size=12)
        for words, ink in (
            (f"{maker} · {counted(course.plays, 'play')}", MUTED),
            (best, PAPER if course.best else MUTED),
            (" · ".join(filter(None, (own, reward))), GOLD),
        ):
            gui.line(words, line := line._replace(y=line.y - 18), size=9, ink=ink)
        buttons: dict[str, Callback] = {
            "Play": partial(self._play, course.zone),
            "Play with…": partial(self._choose_friend, course),
        }
        if self._session.name in (course.author, owner_of(course.zone)):
            buttons["Unpublish"] = partial(self._confirm_unpublishing, course)
        pitch = (row.height - 5) / len(buttons)
        for number, (label, callback) in enumerate(buttons.items(), start=1):
            button = Area(row.right - BUTTON_WIDTH - 4, row.top - 1 - number * pitch, BUTTON_WIDTH, pitch - 3)
            gui.button(label, button, callback, size=10)

    def _play(self, zone: str, *friends: str) -> None:
        self._courses.play(zone, friends)
        self.leave()

    def _join(self, party: Party) -> None:
        self._invitations.forget(party)
        self._play(party.zone, party.name)

    def _choose_friend(self, course: CourseInfo) -> None:
        self.next_mode = _FriendPanel(self._session, self._submit, self._courses, course, self, self._back)

    def _confirm_unpublishing(self, course: CourseInfo) -> None:
        def unpublish() -> None:
            command = self._session.command(f"/unpublish {course.zone}")
            self._submit(command, on_result=lambda reply: self._courses.refresh())

        words = "Others can no longer play it. Its times are kept, in case you publish it again unchanged."
        self._ask(f"Unpublish “{course.title}”?", words, {"Unpublish": unpublish, "Keep it": lambda: None})


class _FriendPanel(Panel):
    def __init__(
        self, session: Session, submit: Submit, courses: CourseList, course: CourseInfo, back: Mode, done: Mode
    ) -> None:
        super().__init__(back)
        self._courses, self._course, self._done = courses, course, done
        self._names: list[str] | None = None

        def receive(people: Iterable[Presence]) -> None:
            self._names = [it.name for it in people if it.name != session.name]

        submit(session.call("who"), on_result=receive)

    def declare(self, gui: Gui) -> None:
        inside = self.dialog.frame(gui, f"Play {self._course.title} with…", 460, 320, self.leave, icon="flag")
        words = "Nobody else is online." if self._names == [] else "You start now, and anew together when they come."
        gui.line(words, Area(inside.x - 8, inside.top - 22, inside.width + 8, 22), size=10, ink=MUTED)
        listing = inside._replace(height=inside.height - 28)
        for name, row in self.dialog.rows(gui, self._names or [], listing, 36, columns=2):
            gui.card(row, CARD, partial(self._invite, name))
            gui.line(name, row)

    def _invite(self, name: str) -> None:
        self._courses.play(self._course.zone, [name])
        self.next_mode = self._done
