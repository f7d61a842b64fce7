"""Immediate-mode drawing of rectangles, plates, text, icons and images.

pyglet's objects are slow to make, so each is reused for as long as every frame asks for the same thing.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar, cast

from PIL import Image
from pyglet import gl
from pyglet.graphics import Batch, Group
from pyglet.image import ImageData, TextureRegion
from pyglet.image.atlas import TextureBin
from pyglet.math import Mat4
from pyglet.shapes import RoundedRectangle
from pyglet.sprite import Sprite
from pyglet.text import Label
from pyglet.window import BaseWindow

from . import icon_pen, typeface
from .icons import ICONS
from .plates import Plate, Style
from .theme import PAPER, Colour

Drawable = TypeVar("Drawable", Label, Plate, RoundedRectangle, Sprite)
Painter = Callable[[tuple[int, int]], Image.Image]  # takes a size in pixels; must cache the image that it returns

PADDING = (10, 4)
MIN_WINDOW_SIZE = (480, 360)
MIN_SCALE = 0.5
ATLAS_PIXELS = 1024
_UNDER, _BACK, _FRONT = range(3)


class Area(NamedTuple):
    """A rectangle in the interface's units, measured from the window's bottom left."""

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

    @property
    def middle(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def contains(self, x: float, y: float) -> bool:
        return self.x <= x <= self.right and self.y <= y <= self.top

    def columns(self, count: int, gap: float) -> list["Area"]:
        """Split it into equal parts, from left to right."""
        stride = (self.width + gap) / max(count, 1)
        return [self._replace(x=self.x + it * stride, width=stride - gap) for it in range(count)]

    def grown(self, by: float) -> "Area":
        return Area(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)


class Canvas:
    """It takes the interface's units, and draws in pixels so that text is sharp at any scale."""

    def __init__(self, window: BaseWindow) -> None:
        self.pixels, self.scale = (1, 1), 1.0
        self._window = window
        self._batch, self._group = Batch(), cache(Group)
        self._layer = 0
        self._regions: dict[Hashable, TextureRegion] = {}
        self._atlas = TextureBin(ATLAS_PIXELS, ATLAS_PIXELS)
        self._previous_frame: dict[Hashable, list[Any]] = {}
        self._this_frame: dict[Hashable, list[Any]] = {}

    @property
    def window(self) -> BaseWindow:
        return self._window

    @property
    def size(self) -> tuple[int, int]:
        return round(self.pixels[0] / self.scale), round(self.pixels[1] / self.scale)

    def fit(self, pixels: tuple[int, int], density: float = 1.0, wanted: float = 1.0) -> None:
        """Choose the scale from the screen's density and the player's `wanted` factor, keeping `MIN_WINDOW_SIZE`."""
        width, height = self.pixels = pixels
        natural = max(min(width / 1440, height / 810) * 4 // 1 / 4, density, 1)
        self.scale = max(
            min(natural * wanted, width / MIN_WINDOW_SIZE[0], height / MIN_WINDOW_SIZE[1]) * 20 // 1 / 20, MIN_SCALE
        )

    def raise_layer(self) -> None:
        """What is declared from now on covers what has been."""
        self._layer += 3

    def rect(self, area: Area, colour: Colour, *, under: bool = False, over: bool = False, radius: float = 9) -> None:
        x, y, width, height = self._in_pixels(area)
        order = self._layer + (_UNDER if under else _FRONT if over else _BACK)
        corner = min(radius * self.scale, min(width, height) / 2 - 0.1)
        group, batch = self._group(order), self._batch
        background = self._reuse_or_make(
            (width, height, corner, order),
            lambda: RoundedRectangle(x, y, width, height, max(corner, 0.1), 6, colour, batch=batch, group=group),
        )
        if background.position != (x, y):
            background.position = (x, y)
        if background.color != colour:
            background.color = colour

    def plate(self, area: Area, colour: Colour, style: Style, *, under: bool = False, radius: float = 11) -> None:
        """A rectangle in one of the styles of `plates`."""
        x, y, width, height = self._in_pixels(area)
        scale, order = self.scale, self._layer + (_UNDER if under else _BACK)
        plate = self._reuse_or_make(
            (style, width, height, radius, scale, colour, order),
            lambda: Plate((width, height), radius * scale, style(colour, scale), self._batch, self._group(order)),
        )
        if plate.position != (x, y):
            plate.position = (x, y)

    def icon(self, name: str, x: float, y: float, side: float = 20) -> None:
        """One of `icons.ICONS`, with its middle at that point."""
        self.picture(partial(_icon_image, name), Area(x - side / 2, y - side / 2, side, side), lasting=True)

    def picture(self, paint: Painter, area: Area, *, lasting: bool = False) -> None:
        """Small pictures from a fixed set should be `lasting`: they stay in an atlas, and share one draw call.

        An image that was drawn before its models had come has in its `info` a function that gives a newer one.
        """
        x, y, width, height = self._in_pixels(area)
        image, order = paint((width, height)), self._layer + _FRONT
        if newer := image.info.get("newer"):
            image = newer()

        def make() -> Sprite:
            pixels = self._in_atlas(image) if lasting else _image_data(image)
            return Sprite(pixels, batch=self._batch, group=self._group(order))

        if (sprite := self._reuse_or_make((_IdentityKey(image), order), make)).position != (x, y, 0):
            sprite.position = (x, y, 0)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        *,
        anchor_x: float = 0.0,
        anchor_y: float = 0.0,
        size: int = 11,
        width: float = 2000,
        ink: Colour = PAPER,
        background: Colour | None = None,
        keep_on_screen: bool = False,
        max_top: float | None = None,
        over: Sequence[Area] = (),
    ) -> Area:
        """Declare text that wraps at `width`, and return its area.

        The anchors say where (x, y) is in it, from 0 (left, bottom) to 1 (right, top). It moves up until it is clear
        of the areas in `over`, and is hidden if it would reach past `max_top`.
        """
        if not text:
            return Area(x, y, 0, 0)
        scale, order, wrap = self.scale, self._layer + _FRONT, max(round((width - 2 * PADDING[0]) * self.scale), 40)

        def make() -> Label:
            typeface.font(size * scale)
            options: dict[str, Any] = {"multiline": True, "batch": self._batch, "group": self._group(order)}
            looks: dict[str, Any] = {"font_name": typeface.FAMILY, "font_size": size * scale, "color": ink}
            return Label(typeface.breakable(text), width=wrap, anchor_y="bottom", **looks, **options)

        label = self._reuse_or_make((text, size * scale, wrap, ink, order), make)
        box_width, box_height = (
            label.content_width / scale + 2 * PADDING[0],
            label.content_height / scale + 2 * PADDING[1],
        )
        area = Area(x - box_width * anchor_x, y - box_height * anchor_y, box_width, box_height)
        if keep_on_screen:
            area = area._replace(
                x=min(max(area.x, 0), self.size[0] - box_width), y=min(area.y, self.size[1] - box_height)
            )
        if over:
            area = _raised_over(area, over)
        shows = max_top is None or area.top <= max_top
        position = (round((area.x + PADDING[0]) * scale), round((area.y + PADDING[1]) * scale) if shows else -9999, 0)
        if label.position != position:
            label.position = position
        if background and shows:
            self.rect(area, background)
        return area

    def line(self, text: str, area: Area, *, anchor_x: float = 0.0, size: int = 11, ink: Colour = PAPER) -> None:
        """One line of text in an area, cut short if it does not fit."""
        fitting = typeface.clipped(text, size * self.scale, (area.width - PADDING[0]) * self.scale)
        self.text(
            fitting, area.x + area.width * anchor_x, area.middle[1], anchor_x=anchor_x, anchor_y=0.5, size=size, ink=ink
        )

    def width_of(self, text: str, size: int = 11) -> float:
        return typeface.offsets(text, size * self.scale)[-1] / self.scale + 2 * PADDING[0]

    def draw(self) -> None:
        """Draw what has been declared since the last time."""
        for drawables in self._previous_frame.values():
            for drawable in drawables:
                drawable.delete()
        self._previous_frame, self._this_frame, self._layer = self._this_frame, {}, 0
        gl.glViewport(0, 0, *self.pixels)
        projection = Mat4.orthogonal_projection(0, self.pixels[0], 0, self.pixels[1], -1, 1)
        if self._window.projection != projection:
            self._window.projection = projection
        self._batch.draw()

    def _in_atlas(self, image: Image.Image) -> TextureRegion:
        # By content, since each world that is joined draws the same thumbnails anew.
        if (key := (image.size, image.tobytes())) not in self._regions:
            self._regions[key] = self._atlas.add(_image_data(image), border=1)
        return self._regions[key]

    def _in_pixels(self, area: Area) -> tuple[int, int, int, int]:
        (x, y, width, height), scale = area, self.scale
        return round(x * scale), round(y * scale), round(width * scale), round(height * scale)

    def _reuse_or_make(self, key: Hashable, make: Callable[[], Drawable]) -> Drawable:
        drawable = spare.pop(0) if (spare := self._previous_frame.get(key)) else make()
        self._this_frame.setdefault(key, []).append(drawable)
        return cast(Drawable, drawable)


def _raised_over(area: Area, others: Sequence[Area]) -> Area:
    """It runs for each name tag against all those before it, so it reads no properties."""
    x, y, width, height = area
    for bottom, top in sorted([(b, b + h) for left, b, w, h in others if left < x + width and x < left + w]):
        if bottom < y + height and y < top:
            y = top + 2
    return Area(x, y, width, height)


@cache
def _icon_image(name: str, size: tuple[int, int]) -> Image.Image:
    return icon_pen.paint(ICONS[name], max(size[0], 1))


def _image_data(image: Image.Image) -> ImageData:
    return ImageData(*image.size, "RGBA", image.transpose(Image.Transpose.FLIP_TOP_BOTTOM).tobytes())


class _IdentityKey:
    """A key that compares an image by identity, and keeps it alive so that its id is not reused."""

    def __init__(self, image: Image.Image) -> None:
        self._image = image

    def __hash__(self) -> int:
        return id(self._image)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _IdentityKey) and other._image is self._image
