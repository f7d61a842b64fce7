"""Choosing where to play: a world of one's own, or someone else's."""

from collections.abc import Callable
from functools import partial

from warpgarden_shared.errors import Refused
from warpgarden_shared.text import plain

from ..session.address import Address
from ..session.join import OwnWorld
from ..session.saves import file_name, saves_folder
from ..ui.board import Board
from ..ui.canvas import Area
from ..ui.text_input import TextInput
from ..ui.theme import ALARM, CARD, GOLD, INK, MUTED, PAPER, ROW
from .menu import Menu, Menus


class PlayMenu(Menu):
    def __init__(self, menus: Menus, play: Callable[[OwnWorld], None]) -> None:
        super().__init__(menus)
        self._play, self._home = play, saves_folder() / "worlds"
        played = sorted(self._home.glob("*/world.db"), key=lambda path: -path.stat().st_mtime)
        self._worlds = list(dict.fromkeys(it.parent.name for it in (*played, *self._home.glob("*/world.toml"))))
        self._chosen = next(iter(self._worlds), "default")
        self._new = self.entry = TextInput(40)
        self._new.open()
        self._is_open, self._trouble = False, ""

    def declare(self, board: Board) -> None:
        inside = self.sheet.frame(board, "Play", 480, 400, self.back)
        row, new = inside._replace(height=ROW), self._new.text.strip()
        listing = Area(inside.x, inside.y + 3 * ROW + 44, inside.width, inside.height - 3 * ROW - 44)
        for name, place in self.sheet.rows(board, self._worlds, listing, ROW + 4):
            chosen = name == (new or self._chosen)
            board.card(place, GOLD if chosen else CARD, partial(self._choose, name))
            board.line("• " * chosen + plain(name), place, ink=INK if chosen else PAPER)
        if not self._worlds:
            words = "You have no world yet. Start makes one, with a commons to meet on and a planet for everyone."
            board.text(words, listing.x, listing.top, above=1, width=listing.width, ink=MUTED)
        board.field(self._new, row._replace(y=row.y + 2 * ROW + 36), "Name a new world…")
        board.stepper(
            "Open to friends", "Yes" if self._is_open else "No", row._replace(y=row.y + ROW + 30), self._toggle
        )
        note = "Friends on your network can join. You get the address next." if self._is_open else "Only you can join."
        board.line(note, Area(row.x, row.y + ROW + 6, row.width, 22), size=9, ink=MUTED)
        is_new = (new or self._chosen) not in self._worlds
        board.button(f"{'Make and start' if is_new else 'Start'} “{plain(new or self._chosen)}”", row, self.confirm)
        board.raise_layer()
        board.text(self._trouble, listing.x, listing.y, size=10, width=listing.width, plate=ALARM)

    def confirm(self) -> None:
        try:
            name = file_name(self._new.text, "world") if self._new.text.strip() else self._chosen
        except Refused as refusal:
            self._trouble = refusal.message
        else:
            self._trouble = ""
            self._play(OwnWorld(self._home / name, self._is_open, self._new.text.strip() or None))

    def _choose(self, name: str) -> None:
        self._chosen = name
        self._new.become("")

    def _toggle(self, way: int) -> None:
        self._is_open = not self._is_open


class JoinMenu(Menu):
    def __init__(self, menus: Menus, join: Callable[[str], None]) -> None:
        super().__init__(menus)
        self._join, self._trouble = join, ""
        self._address = self.entry = TextInput(200)
        self._address.open()

    def declare(self, board: Board) -> None:
        inside = self.sheet.frame(board, "Join", 480, 340, self.back)
        recent = self.menus.preferences.settings.recent_servers
        row = Area(inside.x, inside.top - ROW, inside.width - 88, ROW)
        board.field(self._address, row, "The address that your friend gave you")
        board.button("Join", Area(row.right + 8, row.y, 80, ROW), self.confirm)
        board.line(
            "Recent" if recent else "Such as 192.168.1.20. Ctrl-V pastes.",
            row._replace(y=row.y - 34),
            size=10,
            ink=MUTED,
        )
        for address, place in self.sheet.rows(board, recent, inside._replace(height=inside.height - 66), ROW + 4):
            board.card(place, CARD, partial(self._join, address))
            board.line(plain(address), place)
        board.raise_layer()
        board.text(self._trouble, row.x, row.y - 4, above=1, size=10, width=inside.width, plate=ALARM)

    def confirm(self) -> None:
        address = self._address.text.strip() or next(iter(self.menus.preferences.settings.recent_servers), "")
        try:
            Address.parse(address)
        except Refused as refusal:
            self._trouble = refusal.message if address else "Type the address that your friend gave you."
        else:
            self._trouble = ""
            self._join(address)
