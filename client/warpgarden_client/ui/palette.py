"""The kinds to build with: by category or by search, with their prices, and the paints."""

from collections.abc import Callable, Iterable
from functools import cache, partial

from PIL import Image

from warpgarden_shared.catalogue import Kind
from warpgarden_shared.text import counted

from .board import Area, Board
from .widgets import GOLD, INK, MARGIN, PAPER, SHADE, Entry, rgba

PORTRAIT = 56  # pixels
TILE_WIDTH, TILE_HEIGHT, GAP, SWATCH, ARROW = 88, 90, 6, 22, 34
MAX_WIDTH = 1200
TINTS = ("#fff3dc", "#ef6f61", "#f2994a", "#f2c94c", "#6cbf55", "#3fbfb0", "#56aee8", "#9b7ede", "#ee86ae", "#6b5a52")
ALL = "all"


class Palette:
    def __init__(
        self,
        kinds: Iterable[Kind],
        portrait: Callable[[Kind, int], Image.Image],
        choose: Callable[[Kind], None],
        paint: Callable[[str | None], None],
    ) -> None:
        self.search = Entry(30)
        self.top = 0
        self._kinds = [kind for kind in kinds if not kind.fixture]
        self._portrait, self._choose, self._paint = cache(lambda kind: portrait(kind, PORTRAIT)), choose, paint
        self._category = ALL
        self._page, self._columns = 0, 9

    @property
    def listed(self) -> list[Kind]:
        if words := self.search.text.casefold().split():
            return [it for it in self._kinds if all(word in f"{it.name} {it.category}" for word in words)]
        return [kind for kind in self._kinds if self._category in (ALL, kind.category)]

    @property
    def shown(self) -> list[Kind]:
        self._page = min(self._page, max(len(self.listed) - 1, 0) // self._columns)
        return self.listed[self._page * self._columns :][: self._columns]

    def seek(self) -> None:
        """Start a new search."""
        self.search.close(clear=True)
        self.search.open()

    def turn_page(self, pages: int) -> None:
        self._page = (self._page + pages) % max(-(-len(self.listed) // self._columns), 1)

    def choose_after(self, kind: Kind | None) -> None:
        if listed := self.listed:
            place = (listed.index(kind) + 1) % len(listed) if kind in listed else 0
            self._page = place // self._columns
            self._choose(listed[place])

    def declare(self, board: Board, width: int, chosen: Kind | None, tint: str | None, coins: int | None) -> None:
        """`coins` is the balance, unless this world has none."""
        self._columns = max((min(width, MAX_WIDTH) - 2 * (ARROW + GAP)) // (TILE_WIDTH + GAP), 1)
        row = self._columns * (TILE_WIDTH + GAP) - GAP
        left, right = (width - row) // 2, (width + row) // 2
        for number, kind in enumerate(self.shown):
            tile = Area(left + number * (TILE_WIDTH + GAP), MARGIN, TILE_WIDTH, TILE_HEIGHT)
            self._declare_tile(board, tile, kind, number, kind is chosen, coins is not None)
        if not self.listed:
            board.text("No kind has that in its name.", width / 2, MARGIN + 30, across=0.5, plate=SHADE)
        if len(self.listed) > self._columns:
            board.button("<", left - GAP, MARGIN + 32, partial(self.turn_page, -1), across=1)
            board.button(">", right + GAP, MARGIN + 32, partial(self.turn_page, 1))

        x, y = float(left), MARGIN + TILE_HEIGHT + GAP
        for category in (ALL, *dict.fromkeys(kind.category for kind in self._kinds)):
            x, y = (x, y) if x < right - 70 else (left, y + 30)
            on = category == self._category and not self.search.text
            x = board.button(category, x, y, partial(self._show, category), chosen=on).right + GAP
        x, y = (x, y) if x < right - 110 else (left, y + 30)
        x = board.button(self.search.shown("F search"), x, y, self.seek, chosen=self.search.in_use).right + GAP
        paints = (len(TINTS) + 1) * (SWATCH + 4)
        y += 30 * (right - x < paints + 110)
        if coins is not None:
            board.text(counted(coins, "coin"), right - paints - GAP, y, across=1, ink=GOLD, plate=SHADE)
        for number, colour in enumerate((None, *TINTS)):
            swatch = Area(right - paints + 4 + number * (SWATCH + 4), y + 1, SWATCH, SWATCH)
            ring = Area(swatch.x - 2, swatch.y - 2, SWATCH + 4, SWATCH + 4)
            board.plate(ring, GOLD if colour == tint else SHADE, under=True)
            board.plate(swatch, rgba(colour) if colour else PAPER, partial(self._paint, colour))
            if colour is None or colour == tint:
                board.text(
                    "•" if colour else "×", swatch.x + SWATCH / 2, swatch.y + SWATCH / 2, across=0.5, above=0.5, ink=INK
                )
        self.top = round(y) + 26

    def _declare_tile(self, board: Board, tile: Area, kind: Kind, number: int, chosen: bool, priced: bool) -> None:
        board.plate(tile, GOLD if chosen else PAPER, partial(self._choose, kind), under=True)
        board.picture(self._portrait(kind), tile.x + (TILE_WIDTH - PORTRAIT) / 2, tile.y + 20)
        name = kind.name.replace("_", " ")
        board.text(
            name if len(name) <= 13 else f"{name[:12]}…", tile.x + TILE_WIDTH / 2, tile.y, across=0.5, size=8, ink=INK
        )
        if number < 9:
            board.text(str(number + 1), tile.x - 4, tile.top + 1, above=1, size=8, ink=(*INK[:3], 140))
        if priced:
            board.text(
                f"{kind.price:,}¢", tile.right + 4, tile.top + 1, across=1, above=1, size=8, ink=(140, 90, 10, 255)
            )

    def _show(self, category: str) -> None:
        self._category, self._page = category, 0
        self.search.close(clear=True)
