"""The menu that lists the key bindings and changes them."""

from functools import partial

from ...session.session import clock
from ...settings.bindings import ACTIONS, PRESETS, Bindings
from ...ui.canvas import Area
from ...ui.gui import Gui
from ...ui.theme import CARD, GOLD, INK, MUTED, PAPER
from ..menu import Menu, Menus

MIN_COLUMN_WIDTH = 270
DOUBLE_CLICK_SECONDS = 0.5
INSTRUCTIONS = "Click one to change its key. The wheel zooms, and a right-drag looks around."


class KeysMenu(Menu):
    def __init__(self, menus: Menus) -> None:
        super().__init__(menus)
        self._rebinding: str | None = None  # the action that the next key will be bound to
        self._rebinding_since, self._rebinding_row, self._note = 0.0, Area(0, 0, 0, 0), INSTRUCTIONS

    @property
    def is_rebinding(self) -> bool:
        return self._rebinding is not None

    def declare(self, gui: Gui) -> None:
        preferences, inside = self.menus.preferences, self.dialog.frame(gui, "Keys", 1180, 560, self.back, icon="keys")
        listing = Area(inside.x, inside.y + 32, inside.width, inside.height - 32)
        keys: list[tuple[str, Area]] = []
        rows, context = list[str](), None
        for name, action in ACTIONS.items():
            rows += [name] if action.context == context else [(context := action.context).capitalize(), name]
        for name, row in self.dialog.rows(gui, rows, listing, 30, max(int(listing.width // MIN_COLUMN_WIDTH), 1)):
            if name not in ACTIONS:
                gui.line(name, row, ink=MUTED)
                continue
            is_selected, key = name == self._rebinding, preferences.keys.label(name)
            gui.card(row, GOLD if is_selected else CARD, partial(self._start_rebinding, name, row))
            gui.line(ACTIONS[name].label, row, size=10, ink=INK if is_selected else PAPER)
            keys.append(("Press a key…" if is_selected else key, row))
        gui.raise_layer()
        for key, row in keys:
            gui.key_cap(key, row.right - 3, row.middle[1] + 1)
        x = inside.x
        for name, preset in PRESETS.items():
            choose = partial(preferences.change, keys=preset)
            x = gui.chip(name, x, inside.y, choose, chosen=preferences.settings.keys == preset).right + 6
        gui.line(self._note, Area(x, inside.y, inside.right - x, 24), size=10, ink=MUTED)

    def press(self, key: str) -> None:
        preferences, action = self.menus.preferences, self._rebinding
        if action is None:
            self.back() if preferences.keys.action(key, "always") == "help" else super().press(key)
            return
        pointer = self.menus.gui.pointer
        if key == "MOUSE_LEFT" and clock() < self._rebinding_since + DOUBLE_CLICK_SECONDS:
            return
        self._rebinding, self._note = None, INSTRUCTIONS
        if key == "MOUSE_LEFT" and pointer and not self._rebinding_row.contains(*pointer):
            self.menus.gui.click(*pointer)
        elif key != "ESCAPE" or action == "menu":
            before = preferences.keys
            preferences.change(keys=before.rebound(action, key))
            self._note = _changes(before, preferences.keys)

    def _start_rebinding(self, action: str, row: Area) -> None:
        self._rebinding, self._rebinding_since, self._rebinding_row = action, clock(), row
        self._note = "Press a key, or a mouse button over it. A click elsewhere keeps the old one."


def _changes(before: Bindings, after: Bindings) -> str:
    """Describe each binding that differs, since taking a key from another action changes that one too."""
    changed = (name for name in ACTIONS if before.label(name) != after.label(name))
    return " ".join(f"{ACTIONS[name].label} is now {after.label(name)}." for name in changed)
