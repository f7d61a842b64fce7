"""Build mode's palette: one row of kinds, by category or by search, under a line of tools and paints."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

from PIL import Image

from warpgarden_shared.text import counted
from warpgarden_shared.zones.catalogue import Kind

from ...settings.bindings import Bindings
from ..canvas import Area
from ..colour_picker import PAINTS
from ..gui import SWATCH_SIDE, Callback, Gui
from ..stepping import next_choice
from ..text_input import TextInput
from ..theme import BACKDROP, GOLD, INK, MARGIN, PAPER, SHADE
from . import kind_search

THUMBNAIL_SIDE, COIN_SIDE = 46, 18
TILE_WIDTH, TILE_HEIGHT, GAP, ARROW_WIDTH = 78, 66, 4, 22
BOTTOM, LINE_HEIGHT, FINDER_WIDTH, MAX_WIDTH = 6, 24, 116, 1400
CATEGORY_WIDTH, CATEGORY_HEIGHT, CATEGORY_COLUMNS = 146, 40, 4
ALL = "all kinds"
MIN_WIDTH_FOR_OWN = 600  # a narrower palette has no room for the tile that adds a model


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
        mix_paint: Callback,
        add_model: Callback,
    ) -> None:
        self.search = TextInput(30)
        self.top = 0
        self.tools: Sequence[ToolButton] = ()  # as they were last declared
        self._kind_image, self._choose = cache(lambda kind, size: kind_image(kind, size[0])), choose
        self._paint, self._mix_paint, self._add_model = paint, mix_paint, add_model
        self._category, self._shows_categories = ALL, False
        self._page, self._columns = 0, 9
        self._sought: Kind | None = None  # whose page is turned to, once it is known how many fit on one
        self.offer(kinds)

    def offer(self, kinds: Iterable[Kind]) -> None:
        """Show these from now on."""
        self._kinds = [kind for kind in kinds if not kind.fixture]
        self._found = lru_cache(1)(partial(kind_search.search, self._kinds))
        by_category: dict[str, list[Kind]] = {ALL: []}
        for kind in self._kinds:
            by_category.setdefault(kind.category, []).append(kind)
        self._categories = by_category | {ALL: self._kinds}
        self._category = self._category if self._category in self._categories else ALL

    @property
    def listed(self) -> list[Kind]:
        """The kinds that match the search, or else the category."""
        return self._found(self.search.text) if self.search.text.strip() else self._categories[self._category]

    @property
    def shown(self) -> list[Kind]:
        """The listed kinds that are on the current page."""
        self._page = min(self._page, self._pages - 1)
        return self.listed[self._page * self._columns :][: self._columns]

    def start_search(self) -> None:
        """Start a new search."""
        self._page, self._shows_categories = 0, False
        self.search.close(clear=True)
        self.search.open()

    def turn_page(self, pages: int) -> None:
        self._page = (self._page + pages) % self._pages

    def choose_after(self, kind: Kind | None, step: int = 1) -> None:
        if listed := self.listed:
            place = (listed.index(kind) + step) % len(listed) if kind in listed else 0
            self._page = place // self._columns
            self._choose(listed[place])

    def turn_to(self, kind: Kind) -> None:
        self._show(kind.category)
        self._sought = kind

    def show_next_category(self) -> None:
        self._show(next_choice(list(self._categories), self._category, 1))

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
        width, self.tools = min(gui.size[0], MAX_WIDTH) - 2 * MARGIN, tools
        bar = Area((gui.size[0] - width) // 2, BOTTOM, width, TILE_HEIGHT)
        gui.card(bar.grown(GAP), SHADE, under=True)  # or pale buttons would be lost on snow
        gui.raise_layer()
        button = Area(bar.x, bar.middle[1] + GAP / 2, FINDER_WIDTH, (TILE_HEIGHT - GAP) / 2)
        label = "Categories" if self.search.text else self._category.capitalize()
        gui.button(f"{label} ▴", button, self._toggle_categories, size=10)
        gui.field(self.search, button._replace(y=bar.y), keys.format_keys("{search} search"), self.start_search)
        row = bar._replace(x=button.right + GAP, width=width - FINDER_WIDTH - GAP)
        if width >= MIN_WIDTH_FOR_OWN:
            row = row._replace(width=row.width - TILE_WIDTH - GAP)
            gui.tile("Your own", "plus", row._replace(x=row.right + GAP, width=TILE_WIDTH), self._add_model)
        pointed = self._declare_kinds(gui, keys, row, chosen, coins is not None)
        line = Area(bar.x, bar.top + 2 * GAP, width, LINE_HEIGHT)
        self.top = round(self._declare_tools_and_paints(gui, line, tint, coins))
        if self._shows_categories:
            self._declare_categories(gui, button)
        elif pointed and gui.pointer:  # a long name is cut short on its tile
            gui.raise_layer()
            gui.caption(pointed.name.replace("_", " "), gui.pointer[0], self.top + GAP, anchor_x=0.5, size=10)

    @property
    def _pages(self) -> int:
        return max(-(-len(self.listed) // self._columns), 1)

    def _declare_kinds(self, gui: Gui, keys: Bindings, row: Area, chosen: Kind | None, priced: bool) -> Kind | None:
        """Returns the one under the cursor."""
        room, pointed = row.width - 2 * ARROW_WIDTH - GAP, None
        self._columns = max(int(room // (TILE_WIDTH + GAP)), 1)
        pitch, sought, self._sought = room / self._columns, self._sought, None
        if sought and sought in self.listed:
            self._page = self.listed.index(sought) // self._columns
        for number, kind in enumerate(self.shown):
            tile = row._replace(x=row.x + ARROW_WIDTH + GAP + number * pitch, width=pitch - GAP)
            key = keys.label(f"kind_{number + 1}") if number < 9 and not keys.on_pad else ""
            self._declare_tile(gui, tile, kind, key, kind is chosen, priced)
            pointed = kind if gui.pointer and tile.contains(*gui.pointer) else pointed
        if not self.listed:
            gui.caption("No kind has that in its name.", *row.middle, anchor_x=0.5, anchor_y=0.5)
        for sign, pages, x in (("‹", -1, row.x), ("›", 1, row.right - ARROW_WIDTH)) if self._pages > 1 else ():
            gui.button(sign, row._replace(x=x, width=ARROW_WIDTH), partial(self.turn_page, pages))
        return pointed

    def _declare_tile(self, gui: Gui, tile: Area, kind: Kind, key: str, chosen: bool, priced: bool) -> None:
        if chosen:  # raised, so that colour is not the only cue
            tile = tile._replace(y=tile.y + 3)
        gui.card(tile, GOLD if chosen else PAPER, partial(self._choose, kind), under=True)
        gui.picture(
            partial(self._kind_image, kind),
            Area(tile.middle[0] - THUMBNAIL_SIDE / 2, tile.y + 18, THUMBNAIL_SIDE, THUMBNAIL_SIDE),
            lasting=True,
        )
        name = Area(tile.x - 3, tile.y + 2, tile.width + 6, 18)
        gui.line("• " * chosen + kind.name.replace("_", " "), name, anchor_x=0.5, size=8, ink=INK)
        gui.text(key, tile.x - 5, tile.top + 2, anchor_y=1, size=8, ink=(*INK[:3], 140))
        if priced:
            gui.text(
                f"{kind.price:,}¢", tile.right + 6, tile.top + 2, anchor_x=1, anchor_y=1, size=8, ink=(140, 90, 10, 255)
            )

    def _declare_tools_and_paints(self, gui: Gui, line: Area, tint: str | None, coins: int | None) -> float:
        """Returns their top. If the line is short, the swatches give way first, and then the tools take another."""
        purse = "" if coins is None else counted(coins, "coin")
        widths = [gui.width_of(f"• {tool.label}", 10) + GAP for tool in self.tools]
        paints = (None, *PAINTS, *([] if tint is None or tint in PAINTS else [tint]))
        spare = line.width - sum(widths) - gui.width_of("Colour…", 10) - gui.width_of(purse, 10) - 3 * GAP
        spare -= COIN_SIDE * bool(purse)
        if spare < (len(PAINTS) + 2) * (SWATCH_SIDE + 4):
            paints = (None, tint) if tint else ()
        right = _rimmed(gui, gui.chip("Colour…", line.right, line.y, self._mix_paint, anchor_x=1)).x
        right -= len(paints) * (SWATCH_SIDE + 4) + 2
        gui.swatches(paints, right, line.y, tint, self._paint)
        x, y = line.x, line.y
        if purse:
            said = gui.text(purse, x + COIN_SIDE, line.middle[1], anchor_y=0.5, size=10, ink=GOLD)
            gui.rect(line._replace(width=said.right - x), SHADE, radius=LINE_HEIGHT / 2)
            gui.icon("coin", x + 13, line.middle[1], COIN_SIDE)
            x = said.right + GAP
        for (label, on_click, is_chosen), width in zip(self.tools, widths, strict=True):
            if x + width > right:
                x, y, right = line.x, y + LINE_HEIGHT + GAP, line.right
            x = _rimmed(gui, gui.chip(label, x, y, on_click, chosen=is_chosen)).right + GAP
        return y + LINE_HEIGHT

    def _declare_categories(self, gui: Gui, button: Area) -> None:
        """A drawer over its button, which shuts as the cursor leaves. A world may have more than fit with pictures."""
        count, (width, height) = len(self._categories), gui.size
        most_columns = max(int((width - 2 * button.x - GAP) // (CATEGORY_WIDTH + GAP)), 1)
        room = height - button.top - 2 * MARGIN
        is_roomy = count <= min(CATEGORY_COLUMNS, most_columns) * (room // (CATEGORY_HEIGHT + GAP))
        columns = min(CATEGORY_COLUMNS, most_columns) if is_roomy else most_columns
        pitch = (CATEGORY_HEIGHT if is_roomy else LINE_HEIGHT) + GAP
        rows = min(-(-count // columns), int(room // pitch))
        drawer = Area(button.x, button.top + GAP, columns * (CATEGORY_WIDTH + GAP) + GAP, rows * pitch + GAP)
        gui.raise_layer()
        gui.card(drawer, BACKDROP, under=True)
        for number, (name, kinds) in enumerate(list(self._categories.items())[: rows * columns]):
            row, column = divmod(number, columns)
            x, y = drawer.x + GAP + column * (CATEGORY_WIDTH + GAP), drawer.top - (row + 1) * pitch
            area, is_chosen = Area(x, y, CATEGORY_WIDTH, pitch - GAP), name == self._category
            gui.card(area, GOLD if is_chosen else PAPER, partial(self._show, name))
            if is_roomy:
                side = area.height - GAP
                if name != ALL:
                    gui.picture(
                        partial(self._kind_image, kinds[0]), Area(x + GAP, y + GAP / 2, side, side), lasting=True
                    )
                area = area._replace(x=x + side, width=area.width - side)
            gui.line("• " * is_chosen + name.capitalize(), area, size=10, ink=INK)
        if gui.pointer and not any(it.grown(3 * MARGIN).contains(*gui.pointer) for it in (drawer, button)):
            self._shows_categories = False

    def _toggle_categories(self) -> None:
        self._shows_categories = not self._shows_categories

    def _show(self, category: str) -> None:
        self._category, self._page, self._shows_categories = category, 0, False
        self.search.close(clear=True)


def _rimmed(gui: Gui, area: Area) -> Area:
    gui.rect(area.grown(2), SHADE, under=True)
    return area
