"""A mode that is a panel over the scene, with a title and a list in pages."""

from collections.abc import Sequence
from functools import partial
from typing import TypeVar

from pyglet.window import key, mouse

from ..render.scene import Scene
from ..session.viewpoint import Viewpoint
from ..ui.board import Area, Board
from ..ui.widgets import GOLD, MARGIN, Colour
from .mode import Mode, Pointer

T = TypeVar("T")

BACKDROP: Colour = (44, 50, 72, 242)
CARD: Colour = (66, 75, 104, 255)


class Panel(Mode):
    def __init__(self, back: Mode) -> None:
        self.board = Board()
        self._back = back
        self._pointer = Pointer()
        self._page = 0

    @property
    def keys(self) -> str:
        return "Wheel pages · Esc back"

    def press(self, symbol: int) -> bool:
        if symbol == key.ESCAPE:
            self.leave()
        return symbol == key.ESCAPE

    def click(self, button: int) -> None:
        if button == mouse.LEFT:
            self.board.click(self._pointer.x, self._pointer.y)

    def scroll(self, notches: float) -> None:
        self._page -= round(notches)

    def dress(self, scene: Scene, me: Viewpoint, pointer: Pointer) -> Scene:
        self._pointer = pointer
        return scene

    def leave(self) -> None:
        self.successor = self._back

    def frame(self, size: tuple[int, int], title: str, width: int, height: int) -> Area:
        """Declare the panel itself, and return the room inside it."""
        width, height = min(width, size[0] - MARGIN), min(height, size[1] - 4 * MARGIN)
        area = Area((size[0] - width) // 2, (size[1] - height) // 2 - MARGIN, width, height)
        self.board.plate(area, BACKDROP, under=True)
        self.board.text(title, area.x + 4, area.top - 6, above=1, size=14, ink=GOLD)
        self.board.button("Close", area.right - MARGIN, area.top - 34, self.leave, across=1)
        return Area(area.x + MARGIN, area.y + MARGIN, width - 2 * MARGIN, height - 2 * MARGIN - 32)

    def rows(self, things: Sequence[T], area: Area, pitch: int) -> list[tuple[T, Area]]:
        """Those of the current page, each with its place. Declares the buttons that turn the pages."""
        fitting = max(int(area.height // pitch), 1)
        if len(things) > fitting:
            fitting = max(int((area.height - 28) // pitch), 1)
        pages = max(-(-len(things) // fitting), 1)
        self._page = min(max(self._page, 0), pages - 1)
        if pages > 1:
            self.board.button("<", area.x, area.y, partial(self.scroll, 1))
            self.board.text(f"{self._page + 1} of {pages}", area.x + area.width / 2, area.y, across=0.5)
            self.board.button(">", area.right, area.y, partial(self.scroll, -1), across=1)
        shown = things[self._page * fitting :][:fitting]
        return [
            (it, Area(area.x, area.top - (number + 1) * pitch + 4, area.width, pitch - 4))
            for number, it in enumerate(shown)
        ]
