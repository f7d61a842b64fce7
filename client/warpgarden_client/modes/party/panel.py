"""The Party panel: games, toys and the sky on the left, and the guests on the right."""

import math
import textwrap
from collections.abc import Callable, Iterator
from functools import partial
from typing import get_args

from warpgarden_shared.gameplay.party import MAX_GATHERED
from warpgarden_shared.protocol.results import Presence
from warpgarden_shared.text import MAX_LINE_LENGTH
from warpgarden_shared.zones.climate import DAWN, DUSK, NOON, Weather
from warpgarden_shared.zones.player_zones import owner_of

from ...session.session import Session, clock
from ...ui.canvas import Area
from ...ui.dialog import GAP
from ...ui.gui import Gui
from ...ui.stepping import next_choice
from ...ui.text_input import TextInput
from ...ui.theme import ALARM, CARD, GOLD, MARGIN, MUTED, ROW_HEIGHT
from ..mode import Mode, Submit
from ..panel import Panel
from ..polled import Polled
from ..wording import reworded

WIDTH, HEIGHT, NOTE_HEIGHT = 640, 390, 36
ROWS = 8
NOTE_SECONDS = 6.0
MAX_ANNOUNCEMENT = 200
HOURS = {"Night": 0.0, "Dawn": DAWN, "Morning": 0.35, "Noon": NOON, "Afternoon": 0.65, "Dusk": DUSK}
PARTY_NOTES = {
    True: "It works with each friend who chooses it too, once you have starred each other in Places and friends. "
    "A loudspeaker then shows by their name.",
    False: "You hear only those who are near, and only they hear you.",
}
WEATHERS: tuple[Weather, ...] = get_args(Weather)


class PartyPanel(Panel):
    """Each button runs a slash command, so the server has the one copy of every rule."""

    def __init__(self, session: Session, submit: Submit, photo_mode: Callable[[], Mode], back: Mode) -> None:
        super().__init__(back)
        self._session, self._submit, self._photo_mode = session, submit, photo_mode
        self._playing: Polled[tuple[Presence, ...]] = Polled(submit, partial(session.call, "who"))
        self._note, self._is_refusal, self._noted_at = "", False, -math.inf
        self._ordered: Weather | None = None  # it shows at once, though the sky takes a while to follow
        self._announcement = TextInput(MAX_ANNOUNCEMENT)

    @property
    def key_hints(self) -> str:
        return "Type · Enter announce" if self.text_input else "Arrows choose and change · {menu} back"

    @property
    def text_input(self) -> TextInput | None:
        return self._announcement if self._announcement.is_open else None

    def end_text_input(self, *, confirmed: bool) -> None:
        if confirmed and self._announcement.text.strip():
            self._run(f"/announce {self._announcement.text}")
        self._announcement.close(clear=confirmed)

    def declare(self, gui: Gui) -> None:
        if clock() > self._noted_at + NOTE_SECONDS:  # guests come and go, so it would soon be untrue
            self._note = ""
        inside = self.dialog.frame(gui, "Party", WIDTH, HEIGHT, self.leave, icon="party")
        left = Area(inside.x, inside.y + NOTE_HEIGHT, (inside.width - MARGIN) / 2, inside.height - NOTE_HEIGHT)
        rows = _rows(left)
        self._declare_games(gui, rows)
        self._declare_sky(gui, rows)
        if self._session.builder.admin:
            gui.field(self._announcement, next(rows), "Announce to everyone…")
        self._declare_guests(gui, left._replace(x=left.right + MARGIN))
        gui.raise_layer()
        if self._is_refusal:
            gui.text(self._note, inside.x, inside.y, size=10, width=inside.width, background=ALARM)
        else:
            gui.text(self._note, inside.x, inside.y, size=10, width=inside.width, ink=GOLD)

    def _declare_games(self, gui: Gui, rows: Iterator[Area]) -> None:
        round, run = self._session.replica.round, self._run_and_leave
        if round.seeker:
            gui.button("Stop the round", next(rows), partial(run, "/seek stop"), icon="cross")
        else:
            label = f"Next round: {round.next_seeker} seeks" if round.next_seeker else "Play hide-and-seek"
            gui.button(label, next(rows), partial(run, "/seek next"), icon="eye")
        gui.button("Put out a ball", next(rows), partial(run, "/ball"), icon="ball")
        gui.button("Light fireworks", next(rows), partial(run, "/fireworks"), icon="star")
        gui.button("Photo mode", next(rows), self._take_photos, icon="camera")

    def _declare_sky(self, gui: Gui, rows: Iterator[Area]) -> None:
        session = self._session
        zone, owner = session.replica.zone, owner_of(session.zone)
        if not (zone.shape.curvature and (owner == session.name or session.builder.admin)):
            note = "On your planet, you can also set the hour and the weather here."
            first, _, _ = next(rows), next(rows), next(rows)
            gui.text(note, first.x, first.top, anchor_y=1, size=10, width=first.width, ink=MUTED)
            return
        schedule, hour, names = session.replica.skies.schedule(zone.name), session.sky.hour, list(HOURS)
        at = names.index(min(names, key=lambda it: abs((HOURS[it] - hour + 0.5) % 1 - 0.5)))
        coming = self._ordered or session.sky.weather

        def step_hour(by: int) -> None:
            self._run(f"/time {HOURS[names[(at + by) % len(names)]]}", says="")

        def step_weather(by: int) -> None:
            self._ordered = weather = next_choice(WEATHERS, coming, by)
            self._run(f"/weather {weather}", says=f"The weather slowly turns to {weather}.")

        gui.stepper("Hour", names[at], next(rows), step_hour)
        gui.stepper("Weather", coming.capitalize(), next(rows), step_weather)
        if owner and schedule:
            toggle = partial(self._run, "/time hold" if schedule.runs else "/time run")
            gui.button("Hold the hour", next(rows), toggle, chosen=not schedule.runs, icon="clock")

    def _declare_guests(self, gui: Gui, area: Area) -> None:
        session, rows = self._session, _rows(area)
        others = [it for it in self._playing.get() or () if it.name != session.name]
        others.sort(key=lambda it: it.zone != session.zone)
        away = [it.name for it in others if it.zone != session.zone]
        if not others:
            note = "Nobody else is playing. Invite friends, in the menu, brings them to this world."
            gui.text(note, area.x, area.top, anchor_y=1, width=area.width, ink=MUTED)
            return
        if not session.voice.problem:
            gui.button(
                "Hear friends anywhere", next(rows), self._switch_party, chosen=session.voice.party, icon="sound"
            )
        if 0 < len(away) <= MAX_GATHERED:
            gui.button("Gather everyone here", next(rows), partial(self._gather, away), icon="friends")
        if len(away) < len(others):
            gui.button("Ask those here to follow me", next(rows), partial(self._run, "/gather"), icon="friends")
        listing = area._replace(height=next(rows).top - area.y)
        for (name, zone, _), row in self.dialog.rows(gui, others, listing, ROW_HEIGHT + GAP):
            gui.rect(row, CARD, under=True)
            x = row.right - GAP
            if zone != session.zone:
                x = gui.chip("Invite", x, row.y + GAP, partial(self._run, f"/gather {name}"), anchor_x=1).x - GAP
            if owner_of(zone) == session.name:
                x = gui.chip("Send home", x, row.y + GAP, partial(self._run, f"/sendhome {name}"), anchor_x=1).x
            if (status := session.voice.status) and name in status.party:
                gui.icon("sound", x - GAP - 10, row.middle[1])
                x -= GAP + 20
            gui.line(name + " · here" * (zone == session.zone), row._replace(width=x - row.x))

    def _switch_party(self) -> None:
        self._session.voice.party ^= True
        self._tell(PARTY_NOTES[self._session.voice.party])

    def _take_photos(self) -> None:
        self.next_mode = self._photo_mode()

    def _gather(self, names: list[str]) -> None:
        """Long names may not fit in one command."""
        lines = textwrap.wrap(" ".join(names), MAX_LINE_LENGTH - len("/gather "), break_on_hyphens=False)
        self._run(*(f"/gather {it}" for it in lines))

    def _run(self, *lines: str, says: str | None = None) -> None:
        async def replies() -> str:
            return " ".join([await self._session.command(it) for it in lines])

        def done(reply: str) -> None:
            self._tell(reworded(self._session, reply) if says is None else says)
            self._playing.expire()

        self._submit(replies(), self._refuse, done)

    def _run_and_leave(self, line: str) -> None:
        """For what is to be watched in the world."""
        self._submit(self._session.command(line), self._refuse, lambda reply: self.leave())

    def _tell(self, note: str) -> None:
        self._note, self._is_refusal, self._noted_at = note, False, clock()

    def _refuse(self, why: str) -> None:
        self._note, self._is_refusal, self._noted_at = why, True, clock()


def _rows(area: Area) -> Iterator[Area]:
    pitch = area.height / ROWS
    return (Area(area.x, area.top - (it + 1) * pitch + GAP, area.width, pitch - GAP) for it in range(ROWS))
