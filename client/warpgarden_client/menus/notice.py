"""A menu that tells something and offers a few ways on: progress, a failure or a question."""

from collections.abc import Callable

from ..ui.board import Action, Board
from ..ui.canvas import Area
from ..ui.theme import MARGIN, ROW
from .menu import Menu, Menus


class Notice(Menu):
    """Esc takes the last choice, and so does Enter. A choice's first letter takes it too."""

    def __init__(self, menus: Menus, title: str, text: Callable[[], str], choices: dict[str, Action]) -> None:
        super().__init__(menus)
        self._title, self._text, self._choices = title, text, choices
        self._height = ROW * 1.0  # of the text, when it was last drawn

    def declare(self, board: Board) -> None:
        inside = self.sheet.frame(board, self._title, 560, round(self._height) + ROW + 72, None)
        self._height = board.text(self._text(), inside.x - 8, inside.top, above=1, width=inside.width + 8).height
        stride = (inside.width + MARGIN) / len(self._choices)
        for number, (label, action) in enumerate(self._choices.items()):
            board.button(label, Area(inside.x + number * stride, inside.y, stride - MARGIN, ROW), action)

    def press(self, key: str) -> None:
        if action := next((action for label, action in self._choices.items() if label[0] == key), None):
            action()
        else:
            super().press(key)

    def back(self) -> None:
        list(self._choices.values())[-1]()

    def confirm(self) -> None:
        self.back()


class Progress(Notice):
    def confirm(self) -> None:
        """The Enter that began it may come twice."""
