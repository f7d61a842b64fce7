"""The main menu and the pause menu."""

from collections.abc import Callable, Sequence
from functools import partial

from ..ui.canvas import Area
from ..ui.gui import Callback, Gui
from ..ui.theme import ALARM, BACKDROP, CARD, GOLD, MARGIN, MUTED, ROW_HEIGHT
from .menu import Menu, Menus

WIDTH = 260


class MainMenu(Menu):
    def __init__(self, menus: Menus, choices: dict[str, Callback], profile: Callback, error: str) -> None:
        super().__init__(menus)
        self._choices, self._profile, self._error = choices, profile, error

    def declare(self, gui: Gui) -> None:
        width, height = gui.size
        tall = 48 * len(self._choices) + 142
        panel = Area(max(width * 0.09, MARGIN), (height - tall) / 2, WIDTH + 40, tall)
        gui.card(panel, BACKDROP, under=True)
        gui.line("Warpgarden", Area(panel.x, panel.top - 62, panel.width, 50), anchor_x=0.5, size=28, ink=GOLD)
        tagline = Area(panel.x, panel.top - 82, panel.width, 20)
        gui.line("Tiny planets, and portals between them", tagline, anchor_x=0.5, size=10, ink=MUTED)
        for number, (label, callback) in enumerate(self._choices.items()):
            gui.button(label, Area(panel.x + 20, panel.top - 136 - 48 * number, WIDTH, 40), callback, size=14)
        gui.card(you := Area(panel.x + 20, panel.y + 14, WIDTH, 28), CARD, self._profile)
        gui.line(f"You are {self.menus.preferences.settings.name}. Change…", you, anchor_x=0.5, size=10)
        gui.raise_layer()
        gui.text(
            self._error, width / 2, height - MARGIN, anchor_x=0.5, anchor_y=1, width=min(width, 900), background=ALARM
        )

    def back(self) -> None:
        self._error = ""

    def confirm(self) -> None:
        next(iter(self._choices.values()))()


class PauseMenu(Menu):
    def __init__(
        self,
        menus: Menus,
        title: str,
        choices: dict[str, Callback],
        addresses: Sequence[str],
        copy: Callable[[str], None],
        corner: tuple[str, Callback] | None = None,
    ) -> None:
        super().__init__(menus)
        self._title, self._choices, self._addresses, self._copy = title, choices, addresses[:3], copy
        self._corner = corner  # a small button beside the title

    def declare(self, gui: Gui) -> None:
        more = 28 * (len(self._addresses) + bool(self._addresses))
        # A small window has lower buttons, which leaves room for one address.
        pitch = min(ROW_HEIGHT + 6, (gui.size[1] - MARGIN - 58 - min(more, 56)) // len(self._choices))
        inside = self.dialog.frame(gui, "", 380, 58 + pitch * len(self._choices) + more, None)
        y = inside.top
        title = Area(inside.x - 8, y + 6, inside.width, 36)
        if self._corner:
            chip = gui.chip(self._corner[0], inside.right, y + 12, self._corner[1], anchor_x=1)
            title = title._replace(width=chip.x - title.x)
        gui.line(self._title, title, size=14, ink=GOLD)
        for label, callback in self._choices.items():
            y = gui.button(label, Area(inside.x, y - pitch + 6, inside.width, pitch - 6), callback).y - 6
        if self._addresses:
            gui.line("On this network, it is also at:", Area(inside.x, y := y - 26, inside.width, 24), ink=MUTED)
        for address in self._addresses[: max(int((y - inside.y + MARGIN) // 28), 1)]:  # those that a small window holds
            copy = gui.chip("Copy", inside.right, y := y - 28, partial(self._copy, address), anchor_x=1)
            gui.line(address, Area(inside.x, y, copy.x - inside.x, 24), ink=GOLD)

    def confirm(self) -> None:
        self.back()
