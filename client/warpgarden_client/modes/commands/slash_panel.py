"""The base class of panels whose buttons run slash commands. The server keeps the one copy of every rule."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from warpgarden_shared.text import split_slash

from ...session.session import Session
from ...ui.canvas import Area
from ...ui.gui import Gui
from ...ui.text_input import TextInput
from ...ui.theme import ALARM, GOLD
from ..courses.course_list import CourseList
from ..mode import Ask, Mode, Submit
from ..panel import Panel

NOTE_HEIGHT, COLUMN_GAP = 44, 6

# What is asked before a command that harms, and the answer that goes on. {} is the command's first word.
QUESTIONS = {
    "kick": ("{} is put out of the world, and may join again.", "Kick"),
    "ban": ("{} is put out of the world, and kept out until an admin lifts the ban.", "Ban"),
    "mute": ("{} cannot chat or write until an admin unmutes them.", "Mute"),
    "op": ("{} can then do all that you can, and can ban you.", "Make admin"),
    "deop": ("{} will no longer be an admin.", "Take it back"),
    "uninvite": ("If this world is by invitation, {} is put out of it.", "Uninvite"),
    "rollback": ("What {} has built and removed in that time is taken back.", "Roll back"),
    "resetprops": ("Every cube and ball in {} goes back to where it began.", "Reset"),
    "deleteroom": ("{} is deleted, with all that is in it.", "Delete"),
}


class CommandServices(NamedTuple):
    """What these panels need of the game."""

    session: Session
    submit: Submit
    ask: Ask
    courses: CourseList
    reword: Callable[[str], str]  # puts titles for the zones' ids in a text
    tell: Callable[[str], None]  # shows a reply in the chat
    run_typed: Callable[[str], None]
    walk: Mode


class SlashPanel(Panel):
    def __init__(self, services: CommandServices, back: Mode) -> None:
        super().__init__(back)
        self._services, self._session = services, services.session
        self._note, self._is_refusal = "", False
        self._box: TextInput | None = None

    @property
    def key_hints(self) -> str:
        return "Type · Enter done" if self.text_input else "Arrows choose · {menu} back"

    @property
    def text_input(self) -> TextInput | None:
        return self._box if self._box and self._box.is_open else None

    def end_text_input(self, *, confirmed: bool) -> None:
        if self._box:
            self._box.close()

    def refresh(self) -> None:
        """Ask the server for what the panel shows. Called again after each command."""

    def _frame(self, gui: Gui, title: str, width: int, height: int, icon: str) -> Area:
        """Declare the box, with the latest reply at its foot, and return the area over that."""
        inside = self.dialog.frame(gui, title, width, height, self.leave, icon=icon)
        gui.navigate_by_position()
        x, y = inside.x, inside.y
        if self._is_refusal:  # which comes reworded, and a second time would alter the titles in it
            top = gui.text(self._note, x, y, size=10, width=inside.width, background=ALARM).top
        else:
            top = gui.text(self._services.reword(self._note), x, y, size=10, width=inside.width, ink=GOLD).top
        bottom = max(top + 2, y + NOTE_HEIGHT)
        return Area(x, bottom, inside.width, inside.top - bottom)

    def _field(self, gui: Gui, box: TextInput, area: Area, hint: str) -> None:
        gui.field(box, area, hint, partial(self._write_in, box))

    def _write_in(self, box: TextInput) -> None:
        self.end_text_input(confirmed=False)
        self._box = box
        box.open()

    def _run(self, line: str, says: str = "") -> None:
        """`says` is shown in place of the reply."""

        def send() -> None:
            self._services.submit(self._session.command(line), self._refuse, lambda reply: self._succeed(says or reply))

        self.end_text_input(confirmed=False)
        name, rest = split_slash(line)
        if name in QUESTIONS:
            question, answer = QUESTIONS[name]
            whom = rest.split()[0]
            words = question.format(self._session.titles.label(whom) if name == "resetprops" else whom)
            self._services.ask("Are you sure?", words, {answer: send, "Cancel": lambda: None})
        else:
            send()

    def _succeed(self, reply: str) -> None:
        self._note, self._is_refusal = reply, False
        self.refresh()

    def _refuse(self, why: str) -> None:
        self._note, self._is_refusal = why, True


def rows_of(area: Area, count: int, most: float = 38) -> list[Area]:
    """From the top down. They are lower in a small window."""
    pitch = min(area.height / max(count, 1), most)
    return [Area(area.x, area.top - (it + 1) * pitch + 4, area.width, pitch - 4) for it in range(count)]


def columns_of(area: Area, count: int) -> list[Area]:
    return area.columns(count, COLUMN_GAP)
