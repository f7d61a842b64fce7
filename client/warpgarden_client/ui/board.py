"""Widgets that are declared anew each frame, so that a screen is one function of its state."""

from collections.abc import Callable, Hashable
from typing import NamedTuple, TypeVar, cast

from PIL import Image
from pyglet.image import ImageData
from pyglet.shapes import RoundedRectangle
from pyglet.sprite import Sprite

from .widgets import GOLD, INK, PAPER, Colour, Layer, Note

Action = Callable[[], object]
Widget = TypeVar("Widget", Note, RoundedRectangle, Sprite)

CLEAR: Colour = (0, 0, 0, 0)


class Area(NamedTuple):
    """In pixels, from the bottom left."""

    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def top(self) -> float:
        return self.y + self.height

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x <= self.right and self.y <= y <= self.top


class Board:
    """It keeps a widget for as long as the same is asked for, since making one is slow."""

    def __init__(self) -> None:
        self._layer = Layer()
        self._kept: dict[Hashable, list[Note | RoundedRectangle | Sprite]] = {}
        self._used: dict[Hashable, list[Note | RoundedRectangle | Sprite]] = {}
        self._areas: list[tuple[Area, Action | None]] = []
        self._drawn_areas: list[tuple[Area, Action | None]] = []

    def covers(self, x: float, y: float) -> bool:
        return any(area.holds(x, y) for area, _ in self._drawn_areas)

    def click(self, x: float, y: float) -> bool:
        """Do what the topmost widget there does. Says whether there is one."""
        if action := next((it for area, it in reversed(self._drawn_areas) if it and area.holds(x, y)), None):
            action()
        return self.covers(x, y)

    def plate(self, area: Area, colour: Colour, action: Action | None = None, *, under: bool = False) -> None:
        layer, radius = self._layer, min(10, area.height / 2 - 1)
        group = layer.base if under else layer.back
        self._widget(
            (area, colour, under), lambda: RoundedRectangle(*area, radius, color=colour, batch=layer.batch, group=group)
        )
        self._areas.append((area, action))

    def picture(self, image: Image.Image, x: float, y: float) -> None:
        def make() -> Sprite:
            pixels = image.transpose(Image.Transpose.FLIP_TOP_BOTTOM).tobytes()
            return Sprite(ImageData(*image.size, "RGBA", pixels), batch=self._layer.batch, group=self._layer.front)

        self._widget(_Same(image), make).position = (round(x), round(y), 0)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        *,
        across: float = 0.0,
        above: float = 0.0,
        size: int = 10,
        width: float = 2000,
        ink: Colour = PAPER,
        plate: Colour = CLEAR,
    ) -> Area:
        note = self._widget((text, size, ink, plate), lambda: Note(self._layer, size, ink, plate))
        note.write(text, round(width))
        note.put(x, y, across, above)
        return Area(x - note.width * across, y - note.height * above, note.width, note.height)

    def button(
        self, text: str, x: float, y: float, action: Action, *, across: float = 0.0, chosen: bool = False
    ) -> Area:
        area = self.text(text, x, y, across=across, ink=INK, plate=GOLD if chosen else PAPER)
        self._areas.append((area, action))
        return area

    def draw(self) -> None:
        """Draw what has been declared since the last time."""
        for widgets in self._kept.values():
            for widget in widgets:
                widget.delete()
        self._kept, self._used = self._used, {}
        self._drawn_areas, self._areas = self._areas, []
        self._layer.draw()

    def _widget(self, key: Hashable, make: Callable[[], Widget]) -> Widget:
        widget = spare.pop(0) if (spare := self._kept.get(key)) else make()
        self._used.setdefault(key, []).append(widget)
        return cast(Widget, widget)


class _Same:
    """A key that is equal only for the very same picture, and keeps it alive meanwhile."""

    def __init__(self, image: Image.Image) -> None:
        self._image = image

    def __hash__(self) -> int:
        return id(self._image)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other._image is self._image
