"""The Admin panel: the world's players, its bans, and what concerns the whole world."""

import math
from collections.abc import Callable
from functools import partial

from warpgarden_shared.protocol.results import Member, Members
from warpgarden_shared.text import MAX_NAME_LENGTH

from ...session.session import clock
from ...ui.canvas import Area
from ...ui.gui import Gui
from ...ui.text_input import TextInput
from ...ui.theme import CARD, MUTED
from ..mode import Mode
from ..party.panel import MAX_ANNOUNCEMENT
from .arguments import MINUTES
from .slash_panel import CommandServices, SlashPanel, columns_of, rows_of

WIDTH, HEIGHT, PITCH = 600, 440, 34
REFRESH_SECONDS, SEARCH_SECONDS = 3.0, 0.5  # between asking for the list, and the least while a search is typed
MAX_REASON = 100


class AdminPanel(SlashPanel):
    def __init__(self, services: CommandServices, back: Mode) -> None:
        super().__init__(services, back)
        self._tabs: dict[str, Callable[[Gui, Area], None]] = {
            "Players": self._declare_players,
            "Bans": self._declare_bans,
            "World": self._declare_world,
        }
        self._tab, self._members = "Players", Members((), ())
        self._search, self._guest = TextInput(MAX_NAME_LENGTH), TextInput(MAX_NAME_LENGTH)
        self._announcement = TextInput(MAX_ANNOUNCEMENT)
        self._asked_for, self._asked_at = "", -math.inf  # infinity while an answer is awaited

    def refresh(self) -> None:
        self._asked_at = -math.inf

    def end_text_input(self, *, confirmed: bool) -> None:
        super().end_text_input(confirmed=confirmed)
        if confirmed and self._box is self._announcement and self._announcement.text.strip():
            self._run_with("/announce", self._announcement)

    def declare(self, gui: Gui) -> None:
        self._keep_fresh()
        inside = self._frame(gui, "Admin", WIDTH, HEIGHT, "shield")
        x, y = inside.x, inside.top - 26
        for tab in self._tabs:
            x = gui.chip(tab, x, y, partial(self._show, tab), chosen=tab == self._tab).right + 6
        if self._tab != "World":
            self._field(gui, self._search, Area(inside.right - 170, y, 170, 24), "Find a name…")
        self._tabs[self._tab](gui, inside._replace(height=inside.height - PITCH))

    def _declare_players(self, gui: Gui, area: Area) -> None:
        for member, row in self.dialog.rows(gui, self._members.players, area, PITCH):
            gui.card(row, CARD, partial(self._open, member))
            name, marks = columns_of(row, 2)
            gui.line(member.name, name)
            gui.line(_marks(member), marks, anchor_x=1, size=10, ink=MUTED)

    def _declare_bans(self, gui: Gui, area: Area) -> None:
        if not self._members.bans:
            gui.line("No ban matches." if self._asked_for else "Nobody is banned.", area, anchor_x=0.5, ink=MUTED)
        for (who, reason), row in self.dialog.rows(gui, self._members.bans, area, PITCH):
            gui.rect(row, CARD, under=True)
            lift = gui.chip("Lift the ban", row.right - 4, row.y + 3, partial(self._run, f"/unban {who}"), anchor_x=1)
            gui.line(f"{who}: {reason}" if reason else who, row._replace(width=lift.x - row.x))

    def _declare_world(self, gui: Gui, area: Area) -> None:
        announcing, inviting, props, courses = rows_of(area, 4)
        for row, box, hint, commands in (
            (announcing, self._announcement, "Tell everyone…", {"Announce": "/announce"}),
            (inviting, self._guest, "A name to let in…", {"Invite": "/invite", "Uninvite": "/uninvite"}),
        ):
            self._field(gui, box, row._replace(width=row.width - 206), hint)
            buttons = columns_of(row._replace(x=row.right - 200, width=200), len(commands))
            for label, button in zip(commands, buttons, strict=True):
                gui.button(label, button, partial(self._run_with, commands[label], box))
        gui.button("Reset the cubes and balls here", props, partial(self._run, f"/resetprops {self._session.zone}"))
        gui.button("Add the built-in courses", courses, partial(self._run, "/addcourses"))

    def _run_with(self, command: str, box: TextInput) -> None:
        if box.text.strip():
            self._run(f"{command} {box.text}")
            box.set_text("")
        else:
            self._write_in(box)

    def _show(self, tab: str) -> None:
        self.end_text_input(confirmed=False)
        self._tab, self._note = tab, ""

    def _open(self, member: Member) -> None:
        self.end_text_input(confirmed=False)
        self.next_mode = MemberPanel(self._services, member, self)
        self.refresh()

    def _keep_fresh(self) -> None:
        def receive(members: Members) -> None:
            self._members, self._asked_at = members, clock()

        def refused(why: str) -> None:
            self._refuse(why)
            receive(self._members)

        start = self._search.text.strip()
        if clock() > self._asked_at + (REFRESH_SECONDS if start == self._asked_for else SEARCH_SECONDS):
            self._asked_for, self._asked_at = start, math.inf
            self._services.submit(self._session.call("members", start), refused, receive)


class MemberPanel(SlashPanel):
    """All that an admin can do about one player."""

    def __init__(self, services: CommandServices, member: Member, back: Mode) -> None:
        super().__init__(services, back)
        self._member, self._reason, self._span = member, TextInput(MAX_REASON), 1

    def refresh(self) -> None:
        def receive(members: Members) -> None:
            self._member = next((it for it in members.players if it.name == self._member.name), self._member)

        self._services.submit(self._session.call("members", self._member.name), self._refuse, receive)

    def declare(self, gui: Gui) -> None:
        member, reason, span = self._member, self._reason.text, list(MINUTES)[self._span]
        name = member.name
        inside = self._frame(gui, f"{name} · {_marks(member)}", WIDTH, 300, "person")
        first, second, why, third, undoing = rows_of(inside, 5)
        muting = ("Unmute", f"/unmute {name}") if member.muted else ("Mute", f"/mute {name}")
        role = ("No longer admin", f"/deop {name}") if member.admin else ("Make admin", f"/op {name}")
        banning = ("Lift the ban", f"/unban {name}") if member.banned else ("Ban", f"/ban {name} {reason}")
        self._declare_buttons(gui, first, ("Look up their address", f"/whois {name}"), muting, role)
        self._declare_buttons(gui, second, ("Invite", f"/invite {name}"), ("Uninvite", f"/uninvite {name}"))
        self._field(gui, self._reason, why, "A reason for a kick or a ban, which they are shown…")
        self._declare_buttons(gui, third, *[("Kick", f"/kick {name} {reason}")] * member.online, banning)
        how_far, button = columns_of(undoing, 2)
        gui.stepper("Last", span, how_far, self._step_span, wide=True)
        gui.button("Roll back their edits", button, partial(self._run, f"/rollback {name} {MINUTES[span]}"))

    def _declare_buttons(self, gui: Gui, row: Area, *buttons: tuple[str, str]) -> None:
        for (label, line), area in zip(buttons, columns_of(row, len(buttons)), strict=True):
            gui.button(label, area, partial(self._run, line), size=10)

    def _step_span(self, by: int) -> None:
        self._span = (self._span + by) % len(MINUTES)


def _marks(member: Member) -> str:
    marks = {"admin": member.admin, "muted": member.muted, "banned": member.banned}
    return ", ".join(["playing" if member.online else "away", *(it for it in marks if marks[it])])
