"""The modal box that a panel or a menu is drawn in, with a paged list."""

from collections.abc import Sequence
from functools import partial
from typing import TypeVar

from .canvas import Area
from .gui import Callback, Gui
from .theme import BACKDROP, GOLD, MARGIN

T = TypeVar("T")

GAP = 4  # between rows


class Dialog:
    def __init__(self) -> None:
        self._page = 0

    def turn_page(self, pages: int) -> None:
        self._page += pages

    def turn_to_first_page(self) -> None:
        self._page = 0

    def turn_page_by_key(self, key: str) -> None:
        self.turn_page((key == "PAGEDOWN") - (key == "PAGEUP"))

    def frame(self, gui: Gui, title: str, width: int, height: int, close: Callback | None, *, icon: str = "") -> Area:
        """Declare the box and its title over everything else, and return the area inside it."""
        gui.begin_modal()
        width, height = min(width, gui.size[0] - MARGIN), min(height, gui.size[1] - MARGIN)
        area = Area((gui.size[0] - width) // 2, (gui.size[1] - height) // 2, width, height)
        gui.card(area, BACKDROP, under=True)
        gui.raise_layer()  # shapes at one depth are drawn in any order
        indent = 34 if icon else 0
        if icon:
            gui.icon(icon, area.x + 28, area.top - 24, 30)
        gui.line(title, Area(area.x + 4 + indent, area.top - 42, width - 90 - indent, 36), size=15, ink=GOLD)
        if close:
            gui.chip("Close", area.right - MARGIN, area.top - 36, close, anchor_x=1, last=True)
        return Area(area.x + MARGIN, area.y + MARGIN, width - 2 * MARGIN, height - 2 * MARGIN - 36)

    def rows(self, gui: Gui, things: Sequence[T], area: Area, pitch: int, columns: int = 1) -> list[tuple[T, Area]]:
        """Return the current page's things, each with its area, and declare the buttons that turn the pages."""
        down = max(int((area.height + GAP) // pitch), 1)
        if len(things) > down * columns:
            down = max(int((area.height - 26) // pitch), 1)
        pages = max(-(-len(things) // (down * columns)), 1)
        self._page = min(max(self._page, 0), pages - 1)
        if pages > 1:
            gui.chip("‹", area.x, area.y, partial(self.turn_page, -1), last=True)
            gui.text(f"{self._page + 1} of {pages}", area.middle[0], area.y, anchor_x=0.5, size=10)
            gui.chip("›", area.right, area.y, partial(self.turn_page, 1), anchor_x=1, last=True)
        shown, stride = things[self._page * down * columns :][: down * columns], (area.width + 2 * GAP) / columns
        down = min(down, -(-len(things) // columns))
        first = Area(area.x, area.top - pitch + GAP, stride - 2 * GAP, pitch - GAP)
        return [
            (it, first._replace(x=first.x + at // down * stride, y=first.y - at % down * pitch))
            for at, it in enumerate(shown)
        ]
