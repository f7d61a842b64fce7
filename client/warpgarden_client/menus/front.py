"""The first menu, and the pause menu."""

from collections.abc import Callable, Sequence
from functools import partial

from ..ui.board import Action, Board
from ..ui.canvas import Area
from ..ui.theme import ALARM, BACKDROP, CARD, GOLD, MARGIN, MUTED, ROW
from .menu import Menu, Menus

WIDTH = 260


class FrontMenu(Menu):
    def __init__(self, menus: Menus, choices: dict[str, Action], profile: Action, trouble: str) -> None:
        super().__init__(menus)
        self._choices, self._profile, self._trouble = choices, profile, trouble

    def declare(self, board: Board) -> None:
        width, height = board.size
        tall = 48 * len(self._choices) + 142
        panel = Area(max(width * 0.09, MARGIN), (height - tall) / 2, WIDTH + 40, tall)
        board.card(panel, BACKDROP, under=True)
        board.line("Warpgarden", Area(panel.x, panel.top - 62, panel.width, 50), across=0.5, size=28, ink=GOLD)
        tagline = Area(panel.x, panel.top - 82, panel.width, 20)
        board.line("Tiny planets, and portals between them", tagline, across=0.5, size=10, ink=MUTED)
        for number, (label, action) in enumerate(self._choices.items()):
            board.button(label, Area(panel.x + 20, panel.top - 136 - 48 * number, WIDTH, 40), action, size=14)
        board.card(you := Area(panel.x + 20, panel.y + 14, WIDTH, 28), CARD, self._profile)
        board.line(f"You are {self.menus.preferences.settings.name}. Change…", you, across=0.5, size=10)
        board.raise_layer()
        board.text(self._trouble, width / 2, height - MARGIN, across=0.5, above=1, width=min(width, 900), plate=ALARM)

    def back(self) -> None:
        self._trouble = ""

    def confirm(self) -> None:
        next(iter(self._choices.values()))()


class PauseMenu(Menu):
    def __init__(
        self,
        menus: Menus,
        title: str,
        choices: dict[str, Action],
        addresses: Sequence[str],
        copy: Callable[[str], None],
    ) -> None:
        super().__init__(menus)
        self._title, self._choices, self._addresses, self._copy = title, choices, addresses[:3], copy

    def declare(self, board: Board) -> None:
        more = 28 * (len(self._addresses) + bool(self._addresses))
        inside = self.sheet.frame(board, self._title, 380, 58 + (ROW + 6) * len(self._choices) + more, None)
        y = inside.top
        for label, action in self._choices.items():
            y = board.button(label, Area(inside.x, y - ROW, inside.width, ROW), action).y - 6
        if self._addresses:
            board.line("Give your friends this address:", Area(inside.x, y := y - 26, inside.width, 24), ink=MUTED)
        for address in self._addresses:
            copy = board.chip("Copy", inside.right, y := y - 28, partial(self._copy, address), across=1)
            board.line(address, Area(inside.x, y, copy.x - inside.x, 24), ink=GOLD)

    def confirm(self) -> None:
        self.back()
