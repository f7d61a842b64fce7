"""The theme, and the few widgets that everything on screen is made of."""

import re

from pyglet.graphics import Batch, Group
from pyglet.shapes import RoundedRectangle
from pyglet.text import Label

from warpgarden_shared.text import plain

Colour = tuple[int, int, int, int]

FONTS = ["Segoe UI", "Helvetica Neue", "Noto Sans", "DejaVu Sans"]
PAPER: Colour = (255, 248, 234, 255)
INK: Colour = (51, 48, 61, 255)
SHADE: Colour = (35, 40, 58, 185)
GOLD: Colour = (255, 214, 110, 255)
ALARM: Colour = (190, 48, 48, 235)
MARGIN = 12  # pixels between widgets, and to the window's edge

_LONG_RUN = re.compile(r"\S{25}")  # a label wraps only at spaces, so these get one with no width


def rgba(colour: str) -> Colour:
    red, green, blue = bytes.fromhex(colour[1:])
    return (red, green, blue, 255)


class Entry:
    """A line of text that is being typed, while it is open."""

    def __init__(self, max_length: int) -> None:
        self.text = ""
        self.is_open = False
        self._max_length = max_length

    @property
    def in_use(self) -> bool:
        return self.is_open or bool(self.text)

    def shown(self, hint: str) -> str:
        return f"{self.text}|" if self.is_open else self.text or hint

    def open(self) -> None:
        self.is_open = True

    def close(self, *, clear: bool = False) -> None:
        self.is_open, self.text = False, "" if clear else self.text

    def type(self, text: str) -> None:
        self.text = (self.text + plain(text.strip("\r\n")))[: self._max_length]

    def erase(self) -> None:
        self.text = self.text[:-1]


class Layer:
    """Widgets that are drawn together."""

    def __init__(self) -> None:
        self.batch = Batch()
        self.base, self.back, self.front = (Group(order=order) for order in range(3))

    def draw(self) -> None:
        self.batch.draw()


class Note:
    """Plain text on a rounded plate, hidden while it has none. Laying text out is slow, so it is done on change."""

    PADDING = (10, 4)

    def __init__(self, layer: Layer, size: int = 11, ink: Colour = PAPER, plate: Colour = SHADE) -> None:
        self._plate = RoundedRectangle(0, 0, 20, 20, radius=8, color=plate, batch=layer.batch, group=layer.back)
        self._label = Label(
            font_name=FONTS,
            font_size=size,
            color=ink,
            anchor_y="bottom",
            width=100,
            multiline=True,
            batch=layer.batch,
            group=layer.front,
        )
        self._plate.visible = False
        self._content = ("", 0)
        self._corner = (0, 0)
        self.width = self.height = 0

    def write(self, text: str, max_width: int = 2000) -> None:
        if (text, max_width) == self._content:
            return
        self._content = (text, max_width)
        label = self._label
        label.begin_update()
        label.width, label.text = max(max_width - 2 * self.PADDING[0], 40), _LONG_RUN.sub("\\g<0>\u200b", text)
        label.end_update()
        self._plate.visible = bool(text)
        self.width = label.content_width + 2 * self.PADDING[0] if text else 0
        self.height = label.content_height + 2 * self.PADDING[1] if text else 0
        if text:
            self._plate.width, self._plate.height = self.width, self.height

    def put(self, x: float, y: float, across: float = 0.0, above: float = 0.0) -> None:
        """Move it so that (x, y) is that share of the way across it and up it."""
        corner = (round(x - self.width * across), round(y - self.height * above))
        if corner != self._corner:
            self._corner = self._plate.position = corner
            self._label.position = (corner[0] + self.PADDING[0], corner[1] + self.PADDING[1], 0)

    def show(self, visible: bool) -> None:
        if visible != self._label.visible:
            self._label.visible = visible
        self._plate.visible = visible and bool(self._content[0])

    def colour_plate(self, colour: Colour) -> None:
        if self._plate.color != colour:
            self._plate.color = colour

    def delete(self) -> None:
        self._plate.delete()
        self._label.delete()
