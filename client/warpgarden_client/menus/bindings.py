"""The list of every key, where each can be changed."""

from functools import partial

from ..session.session import clock
from ..settings.bindings import ACTIONS, PRESETS, Bindings
from ..ui.board import Board
from ..ui.canvas import Area
from ..ui.theme import CARD, GOLD, INK, MUTED, PAPER
from .menu import Menu, Menus

COLUMN = 270  # its width, at least
DOUBLE_CLICK_SECONDS = 0.5
HOW = "Click one to change its key. The wheel zooms, and a right-drag looks around."


class KeysMenu(Menu):
    def __init__(self, menus: Menus) -> None:
        super().__init__(menus)
        self._asked: str | None = None  # the action whose new key is awaited
        self._asked_at, self._asked_row, self._note = 0.0, Area(0, 0, 0, 0), HOW

    @property
    def wants_every_key(self) -> bool:
        return self._asked is not None

    def declare(self, board: Board) -> None:
        preferences, inside = self.menus.preferences, self.sheet.frame(board, "Keys", 1180, 520, self.back)
        listing = Area(inside.x, inside.y + 32, inside.width, inside.height - 32)
        rows, context = list[str](), None
        for name, action in ACTIONS.items():
            rows += [name] if action.context == context else [(context := action.context).capitalize(), name]
        for name, row in self.sheet.rows(board, rows, listing, 30, max(int(listing.width // COLUMN), 1)):
            if name not in ACTIONS:
                board.line(name, row, ink=MUTED)
                continue
            asked, key = name == self._asked, preferences.keys.label(name)
            board.card(row, GOLD if asked else CARD, partial(self._ask, name, row))
            board.line(ACTIONS[name].label, row, size=10, ink=INK if asked else PAPER)
            board.line("Press a key…" if asked else key, row, across=1, size=10, ink=INK if asked else GOLD)
        x = inside.x
        for name, preset in PRESETS.items():
            choose = partial(preferences.change, keys=preset)
            x = board.chip(name, x, inside.y, choose, chosen=preferences.settings.keys == preset).right + 6
        board.line(self._note, Area(x, inside.y, inside.right - x, 24), size=10, ink=MUTED)

    def press(self, key: str) -> None:
        preferences, action = self.menus.preferences, self._asked
        if action is None:
            self.back() if preferences.keys.action(key, "always") == "help" else super().press(key)
            return
        pointer = self.menus.board.pointer
        if key == "MOUSE_LEFT" and clock() < self._asked_at + DOUBLE_CLICK_SECONDS:
            return
        self._asked, self._note = None, HOW
        if key == "MOUSE_LEFT" and pointer and not self._asked_row.holds(*pointer):
            self.menus.board.click(*pointer)
        elif key != "ESCAPE" or action == "menu":
            before = preferences.keys
            preferences.change(keys=before.rebound(action, key))
            self._note = _changes(before, preferences.keys)

    def _ask(self, action: str, row: Area) -> None:
        self._asked, self._asked_at, self._asked_row = action, clock(), row
        self._note = "Press a key, or a mouse button over it. A click elsewhere keeps the old one."


def _changes(before: Bindings, after: Bindings) -> str:
    changed = (name for name in ACTIONS if before.label(name) != after.label(name))
    return " ".join(f"{ACTIONS[name].label} is now {after.label(name)}." for name in changed)
