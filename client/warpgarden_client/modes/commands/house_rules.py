"""The House rules panel: what strangers may do in a player's place, and the sky of their planet."""

from functools import partial

from warpgarden_shared.protocol.results import PlaceRules
from warpgarden_shared.zones.player_zones import planet_of

from ...ui.canvas import Area
from ...ui.gui import Gui
from ...ui.theme import CARD, MUTED
from ..mode import Mode
from ..party.panel import HOURS, WEATHERS
from .slash_panel import CommandServices, SlashPanel, columns_of, rows_of

SCOPE = "These hold in all your places, for all but those whom you trust."

# In the order of PlaceRules: the question, then the label and the command of its yes and its no.
RULES = (
    ("Visitors", ("Welcome", "/open"), ("Keep out", "/close")),
    ("Their portals", ("Allow portals", "/portals allow"), ("Forbid portals", "/portals forbid")),
    ("Saving it as a layout", ("Allow saving", "/saving allow"), ("Forbid saving", "/saving forbid")),
)


class HouseRulesPanel(SlashPanel):
    def __init__(self, services: CommandServices, back: Mode) -> None:
        super().__init__(services, back)
        self._rules: PlaceRules | None = None
        self.refresh()

    def refresh(self) -> None:
        self._services.submit(self._session.call("place_rules"), self._refuse, self._receive)

    def declare(self, gui: Gui) -> None:
        inside = self._frame(gui, "House rules", 600, 440, "lock")
        top = gui.text(SCOPE, inside.x, inside.top, anchor_y=1, size=10, width=inside.width, ink=MUTED).y - 4
        *rules, clear, heading, hours, weathers, day = rows_of(inside._replace(height=top - inside.y), 8)
        for number, ((label, *answers), row) in enumerate(zip(RULES, rules, strict=True)):
            gui.rect(question := row._replace(width=row.width * 0.38 - 6), CARD)
            gui.line(label, question)
            for is_yes, (answer, line), area in zip((True, False), answers, columns_of(_rest(row), 2), strict=True):
                chosen = self._rules is not None and self._rules[number] == is_yes
                gui.button(answer, area, partial(self._run, line), chosen=chosen)
        gui.button("Close others' portals now", _rest(clear), partial(self._run, "/portals clear"))
        gui.line("The sky of your planet", heading, ink=MUTED)
        planet = planet_of(self._session.name)
        for row, says, lines in (
            (hours, "It is {} on your planet.", {name: f"/time {planet} {hour}" for name, hour in HOURS.items()}),
            (
                weathers,
                "It slowly turns to {}.",
                {it.capitalize(): f"/weather {planet} {it}" for it in WEATHERS},
            ),
            (day, "", {"Hold the hour": f"/time {planet} hold", "Let the day run": f"/time {planet} run"}),
        ):
            for label, area in zip(lines, columns_of(row, len(lines)), strict=True):
                gui.button(label, area, partial(self._run, lines[label], says.format(label.lower())), size=10)

    def _receive(self, rules: PlaceRules) -> None:
        self._rules = rules


def _rest(row: Area) -> Area:
    """What is left of a row beside its label."""
    return row._replace(x=row.x + row.width * 0.38, width=row.width * 0.62)
