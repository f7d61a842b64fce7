"""The actions that have a key but no button on a gamepad, as a list."""

from collections.abc import Callable
from functools import partial

from ..settings.bindings import ACTIONS
from ..settings.pad_bindings import MORE_ACTIONS
from ..ui.gui import Gui
from ..ui.theme import ROW_HEIGHT
from .menu import Menu, Menus

WIDTH, PITCH = 320, ROW_HEIGHT + 4
ICONS = {"build": "cube", "map": "map", "camera": "eye", "people": "friends", "ground": "sprout", "help": "keys"}
ICONS |= {"clear_portals": "link", "screenshot": "camera", "figures": "clock", "full_screen": "picture"}
ICONS |= {"hide_hints": "sign"}


class MoreMenu(Menu):
    def __init__(self, menus: Menus, act: Callable[[str], object]) -> None:
        super().__init__(menus)
        self._act = act

    def declare(self, gui: Gui) -> None:
        inside = self.dialog.frame(gui, "More", WIDTH, 60 + PITCH * len(MORE_ACTIONS), self.back, icon="plus")
        for action, row in self.dialog.rows(gui, MORE_ACTIONS, inside, PITCH):
            gui.button(ACTIONS[action].label, row, partial(self._choose, action), icon=ICONS.get(action, ""))

    def _choose(self, action: str) -> None:
        self.menus.show()
        self._act(action)
