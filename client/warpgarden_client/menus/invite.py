"""Inviting friends in mid-game: the link, who has come by it, and renewing or closing it."""

import math
from collections.abc import Callable
from functools import partial

from warpgarden_shared.protocol.results import InvitationStatus
from warpgarden_shared.text import counted

from ..game.game import Game
from ..modes.wording import reworded
from ..session.net.address import LinkAddress, read_address
from ..session.net.route import is_nearby
from ..session.session import clock
from ..ui.canvas import Area
from ..ui.gui import Callback, Gui
from ..ui.theme import ALARM, CARD, GOLD, INK, LILAC, MARGIN, MUTED, PAPER, ROW_HEIGHT
from .menu import Menu, Menus
from .message_box import QuestionBox

TITLE, WIDTH, HEIGHT = "Invite friends", 560, 420
REFRESH_SECONDS = 1.0
COPIED, NOT_COPIED = "Copied! Paste it into any chat.", "Copy this, and paste it into any chat."
RENEWED = "The new link is copied. Paste it into any chat."  # the two links start alike
HOW_TO_JOIN = "Your friend starts Warpgarden, chooses Join and pastes it."


class InviteMenu(Menu):
    """For an admin. It opens the invitation, and copies the link as soon as there is one."""

    def __init__(self, menus: Menus, game: Game, copy: Callable[[str], None]) -> None:
        super().__init__(menus)
        self._game, self._copy_text = game, copy
        self._status = InvitationStatus(None, (), ())
        self._asked_at = math.inf  # while an answer is awaited
        self._doing, self._error, self._copied = "", "", ""
        self._is_renewed = False
        self._open()

    def declare(self, gui: Gui) -> None:
        if clock() > self._asked_at + REFRESH_SECONDS:
            self._ask("look")
        inside = self.dialog.frame(gui, TITLE, WIDTH, HEIGHT, self.back, icon="invite")
        link, warnings, guests = self._status
        if self._doing or link is None:
            words = f"{self._doing}{'.' * (1 + int(3 * clock()) % 3)}" if self._doing else "The invitation is closed."
            y = gui.text(words, inside.x - 8, inside.top, anchor_y=1, width=inside.width).y
            gui.text(self._error, inside.x, y - 6, anchor_y=1, size=10, width=inside.width, background=ALARM)
            if not self._doing:
                gui.button("Open it", inside._replace(height=ROW_HEIGHT), self._open)
            return
        words = NOT_COPIED if self._copied != link else RENEWED if self._is_renewed else COPIED
        y = _declare_link(gui, inside, link, words, self._copy)
        if not guests:  # in a small window, their list needs this room
            y = _declare_note(gui, inside, y, HOW_TO_JOIN)
        for warning in (*(reworded(self._game.session, it) for it in warnings), self._error):
            y = gui.text(warning, inside.x - 8, y, anchor_y=1, size=10, width=inside.width + 16, ink=LILAC).y
        heading = f"Here by invitation: {len(guests)}" if guests else "Friends who come by it are listed here."
        gui.line(heading, Area(inside.x - 8, y := y - 30, inside.width, 26), size=10, ink=MUTED)
        listing = Area(inside.x, floor := inside.y + ROW_HEIGHT + MARGIN, inside.width, y - floor)
        for (name, is_direct), row in self.dialog.rows(gui, guests, listing, ROW_HEIGHT, columns=2):
            gui.card(row, CARD)
            gui.line(name, row._replace(width=row.width - 70))
            gui.line("directly" if is_direct else "by relay", row, anchor_x=1, size=10, ink=MUTED)
        half = Area(inside.x, inside.y, (inside.width - MARGIN) / 2, ROW_HEIGHT)
        gui.button("Renew the link", half, self._confirm_renewing, icon="undo")
        gui.button("Close the invitation", half._replace(x=half.right + MARGIN), self._confirm_closing, icon="lock")

    def confirm(self) -> None:
        self.back()

    def _open(self) -> None:
        self._ask("open", "Making your link")

    def _copy(self) -> None:
        self._copy_text(link := self._status.link or "")
        self._copied = link

    def _confirm_renewing(self) -> None:
        words = "Every link that has been given out stops working, except for those who have joined already."
        choices: dict[str, Callback] = {
            "Renew": partial(self._ask, "renew", "Making a new link"),
            "Keep it": lambda: None,
        }
        self.menus.push(QuestionBox(self.menus, "Renew the link?", words, choices))

    def _confirm_closing(self) -> None:
        cut_off = f", and {counted(len(self._status.guests), 'guest')} will be cut off" * bool(self._status.guests)
        words = f"The link stops working until you invite again{cut_off}."
        choices: dict[str, Callback] = {
            "Close it": partial(self._ask, "close", "Closing"),
            "Leave it open": lambda: None,
        }
        self.menus.push(QuestionBox(self.menus, "Close the invitation?", words, choices))

    def _ask(self, action: str, doing: str = "") -> None:
        """`doing` is shown until the answer comes. The periodic refresh has none."""

        def show(status: InvitationStatus, error: str = "") -> None:
            self._status, self._asked_at = status, clock()
            if doing:
                self._doing, self._error, self._is_renewed = "", error, action == "renew" and not error
                if status.link and not error:
                    self._copy()

        self._doing, self._asked_at = doing or self._doing, math.inf
        self._game.calls.submit(
            self._game.session.call("invitation", action), lambda why: show(self._status, why), show
        )


class PassOnMenu(Menu):
    """For a player who is no admin: it copies the link or the address that they joined by."""

    def __init__(self, menus: Menus, address: str, copy: Callable[[str], None]) -> None:
        super().__init__(menus)
        self._address, self._copy = address, partial(copy, address)
        self._copy()
        where = read_address(address)
        if isinstance(where, LinkAddress):
            self._note = "It is the link that you came by. If it is withdrawn, ask an admin for the new one."
        elif is_nearby(where.host):
            reach = "on this machine" if where.is_loopback else "on this network"
            self._note = f"This address works only {reach}. An admin can make a link that works from anywhere."
        else:
            self._note = "It is the address that you came by."

    def declare(self, gui: Gui) -> None:
        inside = self.dialog.frame(gui, TITLE, WIDTH, 220, self.back, icon="invite")
        y = _declare_link(gui, inside, self._address, COPIED, self._copy)
        _declare_note(gui, inside, _declare_note(gui, inside, y, HOW_TO_JOIN), self._note)

    def confirm(self) -> None:
        self.back()


def _declare_link(gui: Gui, inside: Area, link: str, heading: str, copy: Callable[[], None]) -> float:
    """At the top of `inside`. Returns the height at which the next thing starts."""
    gui.line(heading, Area(inside.x - 8, inside.top - 26, inside.width, 26), size=13, ink=GOLD)
    row = Area(inside.x, inside.top - 32 - ROW_HEIGHT, inside.width - 88, ROW_HEIGHT)
    gui.rect(row, PAPER)
    gui.line(link, row._replace(width=row.width - 8), size=10, ink=INK)
    gui.button("Copy", Area(row.right + 8, row.y, 80, ROW_HEIGHT), copy, icon="copy")
    return row.y - 4


def _declare_note(gui: Gui, inside: Area, top: float, words: str) -> float:
    return gui.text(words, inside.x - 8, top, anchor_y=1, size=10, width=inside.width, ink=MUTED).y
