"""A message with a few buttons: progress, a failure or a question."""

from collections.abc import Callable
from functools import partial

from ..ui.gui import Callback, Gui
from ..ui.theme import ROW_HEIGHT
from .menu import Menu, Menus


class MessageBox(Menu):
    """Esc and Enter pick the last choice. A choice's first letter picks that choice."""

    def __init__(self, menus: Menus, title: str, text: Callable[[], str], choices: dict[str, Callback]) -> None:
        super().__init__(menus)
        self._title, self._text, self._choices = title, text, choices
        self._height = ROW_HEIGHT * 1.0  # of the text, when it was last drawn

    def declare(self, gui: Gui) -> None:
        inside = self.dialog.frame(gui, self._title, 560, round(self._height) + ROW_HEIGHT + 72, None)
        self._height = gui.text(self._text(), inside.x - 8, inside.top, anchor_y=1, width=inside.width + 8).height
        gui.button_row(self._choices, inside)

    def press(self, key: str) -> None:
        if callback := next((callback for label, callback in self._choices.items() if label[0] == key), None):
            callback()
        else:
            super().press(key)

    def back(self) -> None:
        list(self._choices.values())[-1]()

    def confirm(self) -> None:
        self.back()


class QuestionBox(MessageBox):
    """Any choice closes it."""

    def __init__(self, menus: Menus, title: str, question: str, choices: dict[str, Callback]) -> None:
        super().__init__(menus, title, lambda: question, {it: partial(self._choose, choices[it]) for it in choices})

    def _choose(self, callback: Callback) -> None:
        self.menus.pop()
        callback()


class ProgressBox(MessageBox):
    def confirm(self) -> None:
        """Ignore Enter, so that a double press on the previous menu does not cancel."""
