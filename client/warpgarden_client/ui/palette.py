"""Build mode's palette: the kinds by category or by search, with their prices, the tools and the paints."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from typing import NamedTuple

from PIL import Image

from warpgarden_shared.text import counted
from warpgarden_shared.zones.catalogue import Kind

from ..settings.bindings import Bindings
from .canvas import Area
from .gui import SWATCH_SIDE, Callback, Gui
from .text_input import TextInput
from .theme import GOLD, INK, MARGIN, PAPER

THUMBNAIL_SIDE = 56
TILE_WIDTH, TILE_HEIGHT, GAP, ARROW_WIDTH = 88, 90, 6, 34
NARROW_WIDTH, MAX_WIDTH = 760, 1200
TINTS = ("#fff3dc", "#ef6f61", "#f2994a", "#f2c94c", "#6cbf55", "#3fbfb0", "#56aee8", "#9b7ede", "#ee86ae", "#6b5a52")
ALL = "all"


class ToolButton(NamedTuple):
    label: str
    on_click: Callback
    is_chosen: bool


class Palette:
    def __init__(
        self,
        kinds: Iterable[Kind],
        kind_image: Callable[[Kind, int], Image.Image],
        choose: Callable[[Kind], None],
        paint: Callable[[str | None], None],
    ) -> None:
        self.search = TextInput(30)
        self.top = 0
        self._kinds = [kind for kind in kinds if not kind.fixture]
        self._kind_image, self._choose, self._paint = cache(lambda kind, size: kind_image(kind, size[0])), choose, paint
        self._category, self._categories = ALL, [ALL, *dict.fromkeys(kind.category for kind in self._kinds)]
        self._page, self._columns = 0, 9

    @property
    def listed(self) -> list[Kind]:
        """The kinds that match the search, or else the category."""
        if words := self.search.text.casefold().split():
            return [it for it in self._kinds if all(word in f"{it.name} {it.category}" for word in words)]
        return [kind for kind in self._kinds if self._category in (ALL, kind.category)]

    @property
    def shown(self) -> list[Kind]:
        """The listed kinds that are on the current page."""
        self._page = min(self._page, max(len(self.listed) - 1, 0) // self._columns)
        return self.listed[self._page * self._columns :][: self._columns]

    def start_search(self) -> None:
        """Start a new search."""
        self.search.close(clear=True)
        self.search.open()

    def turn_page(self, pages: int) -> None:
        self._page = (self._page + pages) % max(-(-len(self.listed) // self._columns), 1)

    def choose_after(self, kind: Kind | None, step: int = 1) -> None:
        if listed := self.listed:
            place = (listed.index(kind) + step) % len(listed) if kind in listed else 0
            self._page = place // self._columns
            self._choose(listed[place])

    def show_next_category(self) -> None:
        self._show(self._categories[(self._categories.index(self._category) + 1) % len(self._categories)])

    def declare(
        self,
        gui: Gui,
        keys: Bindings,
        chosen: Kind | None,
        tint: str | None,
        coins: int | None,
        tools: Sequence[ToolButton],
    ) -> None:
        """`coins` is the player's balance, or None in a world without coins."""
        width = gui.size[0]
        self._columns = max((min(width, MAX_WIDTH) - 2 * (ARROW_WIDTH + GAP)) // (TILE_WIDTH + GAP), 1)
        row = self._columns * (TILE_WIDTH + GAP) - GAP
        left, right = (width - row) // 2, (width + row) // 2
        for number, kind in enumerate(self.shown):
            tile = Area(left + number * (TILE_WIDTH + GAP), MARGIN, TILE_WIDTH, TILE_HEIGHT)
            key = keys.label(f"kind_{number + 1}") if number < 9 and not keys.on_pad else ""
            self._declare_tile(gui, tile, kind, key, kind is chosen, coins is not None)
        if not self.listed:
            gui.caption("No kind has that in its name.", width / 2, MARGIN + 30, anchor_x=0.5)
        if len(self.listed) > self._columns:
            gui.chip("‹", left - GAP, MARGIN + 32, partial(self.turn_page, -1), anchor_x=1)
            gui.chip("›", right + GAP, MARGIN + 32, partial(self.turn_page, 1))

        x, y = float(left), MARGIN + TILE_HEIGHT + GAP
        if width < NARROW_WIDTH:  # one button goes through them, so that some of the world is left to see
            x = gui.chip(f"{self._category} ›", x, y, self.show_next_category).right + GAP
        for category in self._categories * (width >= NARROW_WIDTH):
            x, y = (x, y) if x < right - 70 else (left, y + 30)
            on = category == self._category and not self.search.text
            x = gui.chip(category, x, y, partial(self._show, category), chosen=on).right + GAP
        x, y = (x, y) if x < right - 110 else (left, y + 30)
        gui.field(self.search, Area(x, y, 104, 24), keys.format_keys("{search} search"), self.start_search)
        # The tools go beside the paints or, in a narrow window, beside the search.
        x, tools_y, y = (left, y + 30, y + 30) if width >= NARROW_WIDTH else (x + 104 + GAP, y, y + 30)
        for label, on_click, is_chosen in tools:
            x = gui.chip(label, x, tools_y, on_click, chosen=is_chosen).right + GAP
        paints = (len(TINTS) + 1) * (SWATCH_SIDE + 4) - 4
        if coins is not None:
            gui.caption(
                counted(coins, "coin"), right - paints - GAP, y, anchor_x=1, size=10, ink=GOLD, keep_on_screen=True
            )
        gui.swatches((None, *TINTS), right - paints, y, tint, self._paint)
        self.top = round(y) + 26

    def _declare_tile(self, gui: Gui, tile: Area, kind: Kind, key: str, chosen: bool, priced: bool) -> None:
        if chosen:  # raised, so that colour is not the only cue
            tile = tile._replace(y=tile.y + 4)
        gui.card(tile, GOLD if chosen else PAPER, partial(self._choose, kind), under=True)
        gui.picture(
            partial(self._kind_image, kind),
            Area(tile.middle[0] - THUMBNAIL_SIDE / 2, tile.y + 20, THUMBNAIL_SIDE, THUMBNAIL_SIDE),
        )
        gui.line("• " * chosen + kind.name.replace("_", " "), tile._replace(height=22), anchor_x=0.5, size=8, ink=INK)
        gui.text(key, tile.x - 4, tile.top + 1, anchor_y=1, size=8, ink=(*INK[:3], 140))
        if priced:
            gui.text(
                f"{kind.price:,}¢", tile.right + 4, tile.top + 1, anchor_x=1, anchor_y=1, size=8, ink=(140, 90, 10, 255)
            )

    def _show(self, category: str) -> None:
        self._category, self._page = category, 0
        self.search.close(clear=True)
