"""Choosing a world of one's own to play in."""

from collections.abc import Callable
from functools import partial

from warpgarden_shared.errors import Refused
from warpgarden_shared.text import plain

from ...session.join import DEFAULT_WORLD, OwnWorld, world_label
from ...session.saves import file_name, saves_folder
from ...ui.canvas import Area
from ...ui.gui import Gui
from ...ui.text_input import TextInput
from ...ui.theme import ALARM, CARD, GOLD, INK, MUTED, PAPER, ROW_HEIGHT
from ..menu import Menu, Menus


class PlayMenu(Menu):
    def __init__(self, menus: Menus, play: Callable[[OwnWorld], None]) -> None:
        super().__init__(menus)
        self._play, self._worlds_folder = play, saves_folder() / "worlds"
        played = sorted(self._worlds_folder.glob("*/world.db"), key=lambda path: -path.stat().st_mtime)
        self._worlds = list(
            dict.fromkeys(it.parent.name for it in (*played, *self._worlds_folder.glob("*/world.toml")))
        )
        self._chosen = next(iter(self._worlds), DEFAULT_WORLD)
        self._new = self.text_input = TextInput(40)
        self._new.open()
        self._is_open, self._error = False, ""

    def declare(self, gui: Gui) -> None:
        inside = self.dialog.frame(gui, "Play", 480, 400, self.back, icon="planet")
        row, new = inside._replace(height=ROW_HEIGHT), self._new.text.strip()
        listing = Area(inside.x, inside.y + 3 * ROW_HEIGHT + 44, inside.width, inside.height - 3 * ROW_HEIGHT - 44)
        for name, world_row in self.dialog.rows(gui, self._worlds, listing, ROW_HEIGHT + 4):
            chosen = name == (new or self._chosen)
            gui.card(world_row, GOLD if chosen else CARD, partial(self._choose, name))
            gui.line("• " * chosen + plain(world_label(name)), world_row, ink=INK if chosen else PAPER)
        if not self._worlds:
            words = "You have no world yet. Start makes one, with a commons to meet on and a planet for everyone."
            gui.text(words, listing.x, listing.top, anchor_y=1, width=listing.width, ink=MUTED)
        gui.field(self._new, row._replace(y=row.y + 2 * ROW_HEIGHT + 36), "Name a new world…")
        gui.stepper(
            "Open on this network",
            "Yes" if self._is_open else "No",
            row._replace(y=row.y + ROW_HEIGHT + 30),
            self._toggle,
        )
        note = "Anyone on your network finds it in Join." if self._is_open else "Only those whom you invite can join."
        gui.line(note, Area(row.x, row.y + ROW_HEIGHT + 6, row.width, 22), size=9, ink=MUTED)
        label = plain(new or world_label(self._chosen))
        is_new = (new or self._chosen) not in self._worlds
        gui.button(
            f"{'Make and start' if is_new else 'Start'} “{label}”",
            row,
            self.confirm,
            icon="play",
        )
        gui.raise_layer()
        gui.text(self._error, listing.x, listing.y, size=10, width=listing.width, background=ALARM)

    def confirm(self) -> None:
        try:
            name = file_name(self._new.text, "world") if self._new.text.strip() else self._chosen
        except Refused as refusal:
            self._error = refusal.message
        else:
            self._error = ""
            self._play(OwnWorld(self._worlds_folder / name, self._is_open, self._new.text.strip() or None))

    def _choose(self, name: str) -> None:
        self._chosen = name
        self._new.set_text("")

    def _toggle(self, step: int) -> None:
        self._is_open = not self._is_open
