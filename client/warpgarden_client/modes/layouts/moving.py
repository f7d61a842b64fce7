"""The panel that brings the player's saved places from another world into this one."""

from functools import partial

from warpgarden_shared.building.layout_import import LoadReport, unknown_kinds
from warpgarden_shared.errors import Refused
from warpgarden_shared.text import counted, plain
from warpgarden_shared.zones.player_zones import PLANET

from ...render.thumbnails import Thumbnails
from ...session import saved_places
from ...session.saved_places import Brought, SavedPlace, SavedPlaces
from ...session.session import Session
from ...ui.canvas import Area
from ...ui.gui import Callback, Gui
from ...ui.theme import ALARM, CARD, GOLD
from ..mode import Mode, Submit
from ..panel import Panel
from ..wording import reworded
from .previews import Previews, without_path

PICTURE_SIZE = (96, 72)


class MovingPanel(Panel):
    """Shows what each place would cost here, brings those that are chosen, and offers to take that back."""

    def __init__(
        self, session: Session, submit: Submit, thumbnails: Thumbnails, saved: SavedPlaces, back: Mode
    ) -> None:
        super().__init__(back)
        self._session, self._submit, self._saved = session, submit, saved
        self._previews, self._places = Previews(session, submit, thumbnails), saved.places
        self._left_behind: set[SavedPlace] = set()
        self._prices: dict[SavedPlace, LoadReport | str] = {}  # the dry run of each, or why it cannot come
        self._resize, self._is_busy, self._error = True, False, ""
        self._brought: Brought | None = None
        self._wants_focus = False
        self._ask_for_prices()

    def act(self, action: str) -> bool:
        """It comes unasked, so Enter neither chats nor spends: it puts the focus on the first button."""
        self._wants_focus |= action == "chat"
        return action == "chat" or super().act(action)

    def declare(self, gui: Gui) -> None:
        if self._wants_focus:
            gui.focus, self._wants_focus = 0, False
        inside = self.dialog.frame(gui, "Take your planet with you", 640, 480, self.leave, icon="home")
        words = gui.text(self._words(), inside.x, inside.top, anchor_y=1, width=inside.width)
        error = gui.text(self._error, inside.x, inside.y + 40, size=10, width=inside.width, background=ALARM)
        listing = Area(inside.x, error.top + 4, inside.width, words.y - error.top - 8)
        gui.button_row(self._buttons(), inside)
        for place, area in self.dialog.rows(gui, self._places, listing, PICTURE_SIZE[1] + 12):
            self._declare_place(gui, place, area)

    @property
    def _coming(self) -> dict[SavedPlace, LoadReport]:
        prices = ((it, self._prices.get(it)) for it in self._places if it not in self._left_behind)
        return {place: price for place, price in prices if isinstance(price, LoadReport)}

    @property
    def _cost(self) -> int:
        return sum(it.cost for it in self._coming.values())

    def _words(self) -> str:
        if self._brought:
            return f"That is done, {_price(self._brought.cost)}. Undo also takes it back later, a place at a time."
        words = f"You last had this in {plain(self._saved.manifest.world)}. It would replace what you have here."
        if len(self._prices) < len(self._places):
            return f"{words} Working out the price…"
        if not self._session.builder.pays:
            return words
        is_short = self._cost > self._session.coins
        return f"{words} You have {counted(self._session.coins, 'coin')}{', so leave something behind' * is_short}."

    def _buttons(self) -> dict[str, Callback]:
        if self._is_busy:
            return {}
        if self._brought:
            return {"Go to my planet": self._visit, "Take it back": partial(self._take_back, self._brought)}
        is_priced = len(self._prices) == len(self._places)
        can_come = is_priced and self._coming and self._cost <= max(self._session.coins, 0)
        return ({f"Bring it, {_price(self._cost)}": self._bring} if can_come else {}) | {"Not now": self.leave}

    def _declare_place(self, gui: Gui, place: SavedPlace, area: Area) -> None:
        preview, price = self._previews.of(place.file), self._prices.get(place, "…")
        gui.rect(area, CARD, under=True)
        self._previews.declare_picture(gui, preview, Area(area.x + 4, area.y + 4, *PICTURE_SIZE))
        x = area.x + PICTURE_SIZE[0] + 4
        gui.text(plain(place.title), x, area.top - 4, anchor_y=1, ink=GOLD)
        if isinstance(price, LoadReport):
            count = counted(price.added + price.kept, "item")
            note = f"{count}{' and its ground' * price.reshaped}, {_price(price.cost)}. {unknown_kinds(price.unknown)}"
        else:
            note = price
        gui.text(note, x, area.top - 34, anchor_y=1, size=10, width=area.right - x)
        if self._brought or self._is_busy:
            return
        is_coming, y = place not in self._left_behind, area.top - 30
        label = "Comes along" if is_coming else "Stays behind"
        chip = gui.chip(label, area.right - 6, y, partial(self._toggle, place), anchor_x=1, chosen=is_coming)
        if place.zone.startswith(PLANET):
            gui.chip(
                "At its own size" if self._resize else "At the size here", chip.x - 6, y, self._toggle_size, anchor_x=1
            )

    def _toggle(self, place: SavedPlace) -> None:
        self._left_behind ^= {place}

    def _toggle_size(self) -> None:
        self._resize = not self._resize
        self._ask_for_prices()

    def _ask_for_prices(self) -> None:
        self._prices = {}
        prices = self._prices  # an earlier question's answers go to its own
        session, resize = self._session, self._resize

        async def ask() -> None:
            for place in self._places:
                zone = place.zone_for(session.name)
                try:
                    prices[place] = await session.bring(place.file, zone, resize=resize, dry_run=True)
                except Refused as refusal:
                    prices[place] = reworded(session, without_path(place.file, refusal.message))

        self._submit(ask(), self._fail)

    def _bring(self) -> None:
        def arrive(brought: Brought) -> None:
            self._is_busy, self._error = False, " ".join(reworded(self._session, it) for it in brought.refusals[:3])
            self._brought = brought if brought.edits or brought.new_rooms or not brought.refusals else None

        coming, self._is_busy = self._coming, True
        cheapest_first = sorted(coming, key=lambda it: coming[it].cost)  # so that a refund comes before it is needed
        self._submit(saved_places.bring(self._session, cheapest_first, resize=self._resize), self._fail, arrive)

    def _take_back(self, brought: Brought) -> None:
        self._is_busy, self._brought = True, None
        self._submit(saved_places.take_back(self._session, brought), self._fail, lambda _: self._fail(""))

    def _fail(self, why: str) -> None:
        self._is_busy, self._error = False, why

    def _visit(self) -> None:
        self._submit(self._session.command(f"/visit {PLANET}:{self._session.name}"))
        back = self._back
        while isinstance(back, Panel):
            back = back._back
        self.next_mode = back


def _price(cost: int) -> str:
    if cost < 0:
        return f"with {counted(-cost, 'coin')} back"
    return f"for {counted(cost, 'coin')}" if cost else "for free"
