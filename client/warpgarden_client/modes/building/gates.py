"""The panel that asks where a gate should lead."""

from collections import Counter
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any

from warpgarden_shared.zones.player_zones import planet_of
from warpgarden_shared.zones.zone import Item

from ...session.session import Session
from ...ui.gui import Gui
from ...ui.theme import CARD
from ..mode import Mode, Submit
from ..panel import Panel

Choice = tuple[str, Callable[[], Coroutine[Any, Any, object]]]


class GatePanel(Panel):
    def __init__(self, session: Session, submit: Submit, gate: Item, back: Mode) -> None:
        super().__init__(back)
        self._session, self._submit, self._gate = session, submit, gate
        self._choices: list[Choice] | None = None
        submit(self._find_choices(), on_result=self._offer)

    def declare(self, gui: Gui) -> None:
        inside = self.dialog.frame(gui, "Where should this gate lead?", 520, 380, self.leave, icon="link")
        for (label, work), row in self.dialog.rows(gui, self._choices or [], inside, 36):
            gui.card(row, CARD, partial(self._choose, work))
            gui.line(label, row)
        if self._choices == []:
            hint = "Place a second gate, anywhere, and choose this one then. On your planet, it can lead to a friend's."
            gui.text(hint, inside.x, inside.top, anchor_y=1, width=inside.width)

    async def _find_choices(self) -> list[Choice]:
        session, gate = self._session, self._gate
        gates, choices = await session.call("gates"), list[Choice]()
        zones = list({name: None for _, *names in gates for name in names if name})
        titles = await session.titles.fetch_labels(zones)
        if leads_to := next((leads_to for id, _, leads_to in gates if id == gate.id), None):
            choices.append((f"Nowhere (now {titles[leads_to]})", partial(session.unlink, gate.id)))
        elif gate.zone == planet_of(session.name):
            friends = [name for name, *_ in await session.call("who") if name != session.name]
            choices += [(f"{name}'s planet", partial(session.command, f"/link {name}")) for name in friends]
        others, listed = [it for it in gates if it.gate != gate.id], Counter[str]()
        in_zone = Counter(it.zone for it in others)
        for id, zone, leads_to in others:
            listed[zone] += 1
            which = f"gate {listed[zone]} of {in_zone[zone]}" if in_zone[zone] > 1 else "its gate"
            label = f"{titles[zone]}: {which}" + (f", now to {titles[leads_to]}" if leads_to else "")
            choices.append((label, partial(session.link, gate.id, id)))
        return choices

    def _offer(self, choices: list[Choice]) -> None:
        self._choices = choices

    def _choose(self, work: Callable[[], Coroutine[Any, Any, object]]) -> None:
        self._submit(work())
        self.leave()
