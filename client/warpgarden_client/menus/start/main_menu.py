"""The menu that the game starts with."""

from ...ui.canvas import Area
from ...ui.gui import Callback, Gui
from ...ui.theme import ALARM, BACKDROP, CARD, GOLD, MARGIN, MUTED
from ..menu import Menu, Menus

WIDTH = 260
ICONS = {"Play": "play", "Join": "friends", "Settings": "gear", "Quit": "power"}


class MainMenu(Menu):
    def __init__(self, menus: Menus, choices: dict[str, Callback], profile: Callback, error: str) -> None:
        super().__init__(menus)
        self._choices, self._profile, self._error = choices, profile, error

    def declare(self, gui: Gui) -> None:
        width, height = gui.size
        tall = 48 * len(self._choices) + 142
        panel = Area(max(width * 0.09, MARGIN), (height - tall) / 2, WIDTH + 40, tall)
        gui.card(panel, BACKDROP, under=True)
        gui.icon("planet", panel.x + 38, panel.top - 35, 46)
        gui.line(
            "Warpgarden", Area(panel.x + 52, panel.top - 62, panel.width - 56, 50), anchor_x=0.5, size=25, ink=GOLD
        )
        tagline = Area(panel.x, panel.top - 82, panel.width, 20)
        gui.line("Tiny planets, and portals between them", tagline, anchor_x=0.5, size=10, ink=MUTED)
        for number, (label, callback) in enumerate(self._choices.items()):
            gui.button(
                label,
                Area(panel.x + 20, panel.top - 136 - 48 * number, WIDTH, 40),
                callback,
                size=14,
                icon=ICONS.get(label, ""),
            )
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
