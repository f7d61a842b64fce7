"""The panel that lists letters or notes, and shows one of them whole."""

from collections.abc import Callable, Coroutine, Sequence
from functools import partial
from typing import Any

from warpgarden_shared.gameplay.mail import Letter

from ...ui.canvas import Area
from ...ui.gui import Callback, Gui
from ...ui.paper import age_text, declare_paper
from ...ui.theme import ALARM, CARD, GOLD, MUTED, PAPER, ROW_HEIGHT
from ..mode import Mode, Submit
from ..panel import Panel

WIDTH, HEIGHT = 560, 400


class ReadingPanel(Panel):
    """A subclass says what there is to read, and what can be done with it."""

    empty_text, icon = "", "letter"

    def __init__(
        self, title: str, fetch: Callable[[], Coroutine[Any, Any, list[Letter]]], submit: Submit, back: Mode
    ) -> None:
        super().__init__(back)
        self._title, self._fetch, self._submit = title, fetch, submit
        self._letters: list[Letter] | None = None
        self._opened: Letter | None = None
        self._error, self._has_turned = "", False  # between the list and a letter, since the last frame
        self.refresh()

    def list_buttons(self) -> dict[str, Callback]:
        raise NotImplementedError

    def letter_buttons(self, letter: Letter) -> dict[str, Callback]:
        raise NotImplementedError

    def refresh(self) -> None:
        self._submit(self._fetch(), self._show_error, self._receive)

    def show(self, letter: Letter | None) -> None:
        """With None, go back to the list."""
        self._opened, self._error, self._has_turned = letter, "", True

    def change(self, call: Callable[[], Coroutine[Any, Any, object]]) -> None:
        """Make a call that takes the opened letter off the list."""
        self.show(None)
        self._submit(call(), self._show_error, lambda _: self.refresh())

    def act(self, action: str) -> bool:
        if action == "menu" and self._opened:
            self.show(None)
            return True
        return super().act(action)

    def declare(self, gui: Gui) -> None:
        if self._has_turned and gui.focus is not None:
            gui.focus = 0
        self._has_turned = False
        inside = self.dialog.frame(gui, self._title, WIDTH, HEIGHT, self.leave, icon=self.icon)
        page = Area(inside.x, inside.y + ROW_HEIGHT + 8, inside.width, inside.height - ROW_HEIGHT - 8)
        buttons: dict[str, Callback]
        if letter := self._opened:
            declare_paper(gui, page, letter.text, f"{letter.name}, {age_text(letter.time)}")
            buttons = {"Back": partial(self.show, None), **self.letter_buttons(letter)}
        else:
            self._declare_list(gui, page)
            buttons = self.list_buttons()
        gui.button_row(buttons, inside, 6)
        gui.raise_layer()
        gui.text(self._error, page.x, page.y, size=10, width=page.width, background=ALARM)

    def _declare_list(self, gui: Gui, page: Area) -> None:
        if self._letters == []:
            gui.text(self.empty_text, *page.middle, anchor_x=0.5, anchor_y=0.5, width=page.width, ink=MUTED)
        for letter, row in self.dialog.rows(gui, self._letters or [], page, 50):
            gui.card(row, CARD, partial(self.show, letter))
            top = Area(row.x, row.y + 22, row.width, 22)
            name, ink = (letter.name, MUTED) if letter.is_read else (f"• {letter.name}", GOLD)
            gui.line(name, top._replace(width=row.width - 120), size=10, ink=ink)
            gui.line(age_text(letter.time), top, anchor_x=1, size=9, ink=MUTED)
            gui.line(letter.text, top._replace(y=row.y + 4, width=row.width - 10), ink=PAPER)

    def _receive(self, letters: Sequence[Letter]) -> None:
        self._letters = list(reversed(letters))

    def _show_error(self, why: str) -> None:
        self._error = why
