"""The crosshair. Each half is thick while that portal is placed."""

from functools import cache, partial

from PIL import Image, ImageDraw

from ..canvas import Area
from ..gui import Gui
from ..theme import INK, PAPER, SHADE, rgba

HALF_SIDE = 20
RADIUS = 15
PLACED_THICKNESS, UNPLACED_THICKNESS = 6, 2  # so that colour is not the only cue
SUPERSAMPLING = 4


def declare_crosshair(gui: Gui, x: float, y: float, colours: tuple[str, str], placed: frozenset[int]) -> None:
    gui.picture(partial(_crosshair, colours, placed), Area(x - HALF_SIDE, y - HALF_SIDE, 2 * HALF_SIDE, 2 * HALF_SIDE))


def declare_dot(gui: Gui, x: float, y: float) -> None:
    """In place of the cursor, for a gamepad."""
    gui.rect(dot := Area(x - 3, y - 3, 6, 6), PAPER, over=True)
    gui.rect(dot.grown(2), INK)


@cache
def _crosshair(colours: tuple[str, str], placed: frozenset[int], size: tuple[int, int]) -> Image.Image:
    side = size[0] * SUPERSAMPLING
    unit, pen = side / (2 * HALF_SIDE), ImageDraw.Draw(image := Image.new("RGBA", (side, side)))

    def around(radius: float) -> tuple[float, float, float, float]:
        return (
            (HALF_SIDE - radius) * unit,
            (HALF_SIDE - radius) * unit,
            (HALF_SIDE + radius) * unit,
            (HALF_SIDE + radius) * unit,
        )

    for slot, start in enumerate((110, -70)):  # the left half for the left button
        thickness = PLACED_THICKNESS if slot in placed else UNPLACED_THICKNESS
        for width, colour in ((thickness + 2, SHADE), (thickness, rgba(colours[slot]))):
            pen.arc(around(RADIUS + width / 2), start, start + 140, colour, round(width * unit))
    pen.ellipse(around(3), INK)
    pen.ellipse(around(2), PAPER)
    return image.resize(size, Image.Resampling.BOX)
