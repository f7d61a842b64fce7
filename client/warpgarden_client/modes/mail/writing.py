"""The panel in which a letter or a note is written, by keyboard, mouse or gamepad."""

from collections.abc import Callable, Coroutine, Sequence
from functools import partial
from typing import Any, NamedTuple

from ...settings.settings import Preferences
from ...ui import pad_keyboard
from ...ui.canvas import Area
from ...ui.gui import Gui
from ...ui.pad_keyboard import PadKeyboard
from ...ui.paper import declare_paper
from ...ui.text_input import TextInput
from ...ui.theme import ALARM, MUTED, ROW_HEIGHT
from ..mode import Mode, Submit
from ..panel import Panel


class Draft(NamedTuple):
    title: str
    verb: str  # on the button that sends it
    text: TextInput  # it outlasts the panel, so that closing that loses nothing
    phrases: Sequence[str]  # ready-made words, each of which one click adds
    send: Callable[[str], Coroutine[Any, Any, object]]
    on_sent: Callable[[], object]
    is_line: bool = False  # a few words, which need no sheet of paper when they are typed into the box


class WritingPanel(Panel):
    def __init__(self, draft: Draft, submit: Submit, preferences: Preferences, back: Mode) -> None:
        super().__init__(back)
        self._draft, self._submit, self._preferences = draft, submit, preferences
        self._keyboard = PadKeyboard(draft.text)
        self._error, self._is_sending = "", False
        draft.text.close() if preferences.on_pad else draft.text.open()

    @property
    def key_hints(self) -> str:
        return "Pad choose · A add · B back" if self._preferences.on_pad else "Enter send · Esc back"

    @property
    def text_input(self) -> TextInput | None:
        return self._draft.text if self._draft.text.is_open else None

    def end_text_input(self, *, confirmed: bool) -> None:
        if confirmed:
            self._send()
        elif self._preferences.on_pad:
            self._draft.text.close()
        else:
            self.leave()

    def declare(self, gui: Gui) -> None:
        draft, on_pad = self._draft, self._preferences.on_pad
        has_paper = on_pad or not draft.is_line
        height = 460 if on_pad else 360 if has_paper else 170
        inside = self.dialog.frame(gui, draft.title, 560, height, self.leave, icon="pencil")
        keys = Area(inside.x, inside.y + ROW_HEIGHT + 6, inside.width, pad_keyboard.HEIGHT * on_pad)
        phrases = Area(inside.x, keys.top, inside.width, 26)
        paper = Area(inside.x, phrases.top + 6, inside.width, inside.top - phrases.top - 6)
        count = f"{len(draft.text.text)} of {draft.text.max_length}"
        if has_paper:
            declare_paper(gui, paper, draft.text.text, count)
        else:
            gui.line(count, paper, anchor_x=1, size=10, ink=MUTED)
        width, first_key_row = (phrases.width + 4) / max(len(draft.phrases), 1), len(draft.phrases)
        for at, phrase in enumerate(draft.phrases):
            button = phrases._replace(x=phrases.x + at * width, width=width - 4)
            gui.button(phrase, button, partial(self._add, phrase), size=9)
        if on_pad:
            self._keyboard.declare(gui, keys, None if gui.focus is None else gui.focus - first_key_row)
        else:
            gui.field(draft.text, Area(inside.x, inside.y, inside.width - 106, ROW_HEIGHT), "Write here…")
        gui.button(draft.verb, Area(inside.right - 100, inside.y, 100, ROW_HEIGHT), self._send, icon="letter")
        gui.raise_layer()
        gui.text(self._error, paper.x, paper.y, size=10, width=paper.width, background=ALARM)

    def _add(self, phrase: str) -> None:
        text = self._draft.text
        text.set_text(f"{text.text.rstrip()} {phrase}".lstrip())

    def _send(self) -> None:
        if not self._is_sending:
            self._is_sending = True
            self._submit(self._draft.send(self._draft.text.text), self._refused, self._sent)

    def _refused(self, why: str) -> None:
        self._error, self._is_sending = why, False

    def _sent(self, result: object) -> None:
        self._draft.text.close(clear=True)
        self._draft.on_sent()
        self.leave()
