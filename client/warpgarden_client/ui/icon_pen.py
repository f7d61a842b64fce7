"""The shapes that icons are made of. Each is on a square of 100 units, with y downwards, and gets an outline in ink."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw

from .theme import INK

OUTLINE = 5
OVERSAMPLING = 4  # Pillow does not smooth edges, so an icon is drawn this much larger

Point = tuple[float, float]


class Shape(NamedTuple):
    colour: str
    points: Sequence[Point]
    width: float = 0  # of a stroke; 0 for an area
    is_outlined: bool = True


def polygon(colour: str, *xys: float) -> Shape:
    return Shape(colour, list(zip(xys[::2], xys[1::2], strict=True)))


def stroke(colour: str, width: float, *xys: float) -> Shape:
    return polygon(colour, *xys)._replace(width=width)


def arc(colour: str, width: float, x: float, y: float, radius: float, start: int, end: int, flat: float = 1) -> Shape:
    """The angles are in degrees, clockwise from the right. Its height is `flat` times its width."""
    angles = (math.radians(start + (end - start) * step / 24) for step in range(25))
    return Shape(colour, [(x + radius * math.cos(it), y + flat * radius * math.sin(it)) for it in angles], width)


def disc(colour: str, x: float, y: float, radius: float) -> Shape:
    return arc(colour, 0, x, y, radius, 0, 360)


def box(colour: str, left: float, top: float, right: float, bottom: float) -> Shape:
    return polygon(colour, left, top, right, top, right, bottom, left, bottom)


def star(colour: str, x: float, y: float, radii: Sequence[float], repeats: int) -> Shape:
    """Its corners are at those distances in turn, that many times round."""
    step = math.tau / repeats / len(radii)
    around = enumerate([*radii] * repeats)
    return Shape(colour, [(x + it * math.sin(at * step), y - it * math.cos(at * step)) for at, it in around])


def bare(shape: Shape) -> Shape:
    """The same with no outline, for a detail."""
    return shape._replace(is_outlined=False)


def paint(shapes: Sequence[Shape], side: int) -> Image.Image:
    """Later shapes cover earlier ones."""
    pen = ImageDraw.Draw(image := Image.new("RGBA", (side * OVERSAMPLING,) * 2))
    unit = side * OVERSAMPLING / 100

    def trace(points: list[Point], colour: str | tuple[int, ...], width: float) -> None:
        pen.line(points, colour, round(width * unit))
        for point in points:
            pen.circle(point, max(width * unit / 2 - 0.5, 0), colour)

    for colour, corners, width, is_outlined in shapes:
        points = [(x * unit, y * unit) for x, y in corners]
        if is_outlined:
            trace(points if width else [*points, points[0]], INK, width + 2 * OUTLINE)
        if width:
            trace(points, colour, width)
        else:
            pen.polygon(points, colour)
    return image.reduce(OVERSAMPLING)
