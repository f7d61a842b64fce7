"""Choosing someone else's world: by a link or an address, on this network, or from those that were joined before."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.invitation_link import SCHEME, link_in
from warpgarden_shared.text import counted, plain

from ...session.net.address import read_address
from ...session.net.nearby import NearbyWorlds
from ...settings.recent_worlds import recent_worlds
from ...ui.canvas import Area
from ...ui.gui import Gui
from ...ui.text_input import TextInput
from ...ui.theme import ALARM, CARD, GOLD, INK, MUTED, PAPER, ROW_HEIGHT
from ...window import url_scheme
from ..menu import Menu, Menus

MAX_TYPED = 1000  # characters: a link, and what a chat has put round it


class _Choice(NamedTuple):
    address: str
    name: str
    note: str
    is_offered: bool = False


class _AddressInput(TextInput):
    def type(self, text: str) -> None:
        """A pasted link takes the place of what was there, which would be slow to erase."""
        if _names_a_link(text):
            self.set_text("")
        super().type(text)


class JoinMenu(Menu):
    def __init__(
        self, menus: Menus, join: Callable[[str], None], read_clipboard: Callable[[], str], text: str = ""
    ) -> None:
        super().__init__(menus)
        self._join, self._read_clipboard = join, read_clipboard
        self._address = self.text_input = _AddressInput(MAX_TYPED)
        self._address.open()
        self._address.type(text)
        self._clicked = self._address.text  # the link with which the system has opened the game
        self._error = ("", "")  # what is wrong, and the text that it is wrong with
        self._copied, self._copied_fault = "", ""  # the clipboard's link, or what is wrong with it
        self._nearby = NearbyWorlds()
        self._opens_links = url_scheme.is_registered() if url_scheme.is_available() else None
        self.on_activate()

    def on_activate(self) -> None:
        """The player may have gone to their chat to copy the link."""
        earlier, text, self._copied, self._copied_fault = self._copied, "", "", ""
        try:
            self._copied = str(link_in(text := self._read_clipboard()) or "")
        except Refused as refusal:
            if _names_a_link(text):  # they did not ask for it, so whatever else is there is none of our business
                self._copied_fault = f"You have copied a link. {refusal}"
        if self._copied not in ("", earlier) and self._fault:
            self._address.set_text("")
            self._error = ("", "")

    def on_close(self) -> None:
        self._nearby.close()

    def declare(self, gui: Gui) -> None:
        inside = self.dialog.frame(gui, "Join", 520, 400, self.back, icon="friends")
        row = Area(inside.x, inside.top - ROW_HEIGHT, inside.width - 88, ROW_HEIGHT)
        gui.field(self._address, row, "Paste your friend's invitation, or type an address")
        gui.button("Join", Area(row.right + 8, row.y, 80, ROW_HEIGHT), self.confirm)
        fault = gui.text(self._fault, row.x, row.y - 6, anchor_y=1, size=10, width=inside.width, background=ALARM)
        listing = Area(inside.x, floor := inside.y + ROW_HEIGHT + 8, inside.width, fault.y - 6 - floor)
        for choice, area in self.dialog.rows(gui, choices := self._choices(), listing, ROW_HEIGHT + 4):
            gui.card(area, GOLD if choice.is_offered else CARD, partial(self._join, choice.address))
            wide = min(gui.width_of(choice.note, 10), area.width / 2)
            gui.line(
                plain(choice.name), area._replace(width=area.width - wide), ink=INK if choice.is_offered else PAPER
            )
            note = Area(area.right - wide, area.y, wide, area.height)
            gui.line(plain(choice.note), note, anchor_x=1, size=10, ink=INK if choice.is_offered else MUTED)
        if not choices:
            words = (
                "Your friend gets a link with Esc, then Invite friends. Copy it, and it appears here.\n"
                "So do the worlds that are open on your network."
            )
            gui.text(words, listing.x, listing.top, anchor_y=1, size=10, width=listing.width, ink=MUTED)
        if self._opens_links is not None:
            value = "Yes" if self._opens_links else "No"
            gui.stepper(
                "Let a clicked link open the game", value, inside._replace(height=ROW_HEIGHT), self._toggle_links
            )

    def confirm(self) -> None:
        typed = self._address.text.strip()
        if self._copied_fault and not typed:
            return
        # A world that has merely turned up on the network is never joined by Enter alone.
        address = typed or self._copied or next(iter(self.menus.preferences.settings.recent_servers), "")
        try:
            read_address(address)
        except Refused as refusal:
            self._error = (refusal.message if address else "Paste what your friend gave you.", self._address.text)
        else:
            self._error = ("", "")
            self._join(address)

    @property
    def _fault(self) -> str:
        """What is wrong with the text in the box or, if there is none, with the link on the clipboard."""
        words, text = self._error
        if words and text == self._address.text:
            return words
        return "" if self._address.text.strip() else self._copied_fault

    def _toggle_links(self, step: int) -> None:
        try:
            url_scheme.unregister() if self._opens_links else url_scheme.register()
        except Refused as refusal:
            self._error = (refusal.message, self._address.text)
        self._opens_links = url_scheme.is_registered()

    def _choices(self) -> list[_Choice]:
        typed, offered = self._address.text, []
        if typed and typed == self._clicked and not self._fault:
            offered = [_Choice(typed, "Join by the invitation that you clicked", "Enter", True)]
        elif self._copied:
            key = "" if typed.strip() else "Enter"
            offered = [_Choice(self._copied, "Join by the invitation that you copied", key, True)]
        nearby = [
            _Choice(it.address, it.name, f"On this network · {counted(it.players, 'player')}")
            for it in self._nearby.worlds()
        ]
        shown = {it.address for it in nearby}
        recent = (
            _Choice(it.address, it.name or it.origin, it.origin if it.name else "")
            for it in recent_worlds(self.menus.preferences.settings)
            if it.address not in shown
        )
        return [*offered, *nearby, *recent]


def _names_a_link(text: str) -> bool:
    return f"{SCHEME}//" in text.lower()
