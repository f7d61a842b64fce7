"""Choosing where to play: a world of one's own, or someone else's."""

from collections.abc import Callable
from functools import partial

from warpgarden_shared.errors import Refused
from warpgarden_shared.text import plain

from ..session.address import Address
from ..session.join import OwnWorld
from ..session.saves import file_name, saves_folder
from ..ui.canvas import Area
from ..ui.gui import Gui
from ..ui.text_input import TextInput
from ..ui.theme import ALARM, CARD, GOLD, INK, MUTED, PAPER, ROW_HEIGHT
from .menu import Menu, Menus


class PlayMenu(Menu):
    def __init__(self, menus: Menus, play: Callable[[OwnWorld], None]) -> None:
        super().__init__(menus)
        self._play, self._worlds_folder = play, saves_folder() / "worlds"
        played = sorted(self._worlds_folder.glob("*/world.db"), key=lambda path: -path.stat().st_mtime)
        self._worlds = list(
            dict.fromkeys(it.parent.name for it in (*played, *self._worlds_folder.glob("*/world.toml")))
        )
        self._chosen = next(iter(self._worlds), "default")
        self._new = self.text_input = TextInput(40)
        self._new.open()
        self._is_open, self._error = False, ""

    def declare(self, gui: Gui) -> None:
        inside = self.dialog.frame(gui, "Play", 480, 400, self.back)
        row, new = inside._replace(height=ROW_HEIGHT), self._new.text.strip()
        listing = Area(inside.x, inside.y + 3 * ROW_HEIGHT + 44, inside.width, inside.height - 3 * ROW_HEIGHT - 44)
        for name, world_row in self.dialog.rows(gui, self._worlds, listing, ROW_HEIGHT + 4):
            chosen = name == (new or self._chosen)
            gui.card(world_row, GOLD if chosen else CARD, partial(self._choose, name))
            gui.line("• " * chosen + plain(name), world_row, ink=INK if chosen else PAPER)
        if not self._worlds:
            words = "You have no world yet. Start makes one, with a commons to meet on and a planet for everyone."
            gui.text(words, listing.x, listing.top, anchor_y=1, width=listing.width, ink=MUTED)
        gui.field(self._new, row._replace(y=row.y + 2 * ROW_HEIGHT + 36), "Name a new world…")
        gui.stepper(
            "Open to friends", "Yes" if self._is_open else "No", row._replace(y=row.y + ROW_HEIGHT + 30), self._toggle
        )
        note = "Friends on your network can join. You get the address next." if self._is_open else "Only you can join."
        gui.line(note, Area(row.x, row.y + ROW_HEIGHT + 6, row.width, 22), size=9, ink=MUTED)
        is_new = (new or self._chosen) not in self._worlds
        gui.button(f"{'Make and start' if is_new else 'Start'} “{plain(new or self._chosen)}”", row, self.confirm)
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


class JoinMenu(Menu):
    def __init__(self, menus: Menus, join: Callable[[str], None]) -> None:
        super().__init__(menus)
        self._join, self._error = join, ""
        self._address = self.text_input = TextInput(200)
        self._address.open()

    def declare(self, gui: Gui) -> None:
        inside = self.dialog.frame(gui, "Join", 480, 340, self.back)
        recent = self.menus.preferences.settings.recent_servers
        row = Area(inside.x, inside.top - ROW_HEIGHT, inside.width - 88, ROW_HEIGHT)
        gui.field(self._address, row, "The address that your friend gave you")
        gui.button("Join", Area(row.right + 8, row.y, 80, ROW_HEIGHT), self.confirm)
        gui.line(
            "Recent" if recent else "Such as 192.168.1.20. Ctrl-V pastes.",
            row._replace(y=row.y - 34),
            size=10,
            ink=MUTED,
        )
        for address, world_row in self.dialog.rows(
            gui, recent, inside._replace(height=inside.height - 66), ROW_HEIGHT + 4
        ):
            gui.card(world_row, CARD, partial(self._join, address))
            gui.line(plain(address), world_row)
        gui.raise_layer()
        gui.text(self._error, row.x, row.y - 4, anchor_y=1, size=10, width=inside.width, background=ALARM)

    def confirm(self) -> None:
        address = self._address.text.strip() or next(iter(self.menus.preferences.settings.recent_servers), "")
        try:
            Address.parse(address)
        except Refused as refusal:
            self._error = refusal.message if address else "Type the address that your friend gave you."
        else:
            self._error = ""
            self._join(address)
