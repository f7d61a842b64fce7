"""The crosshair, which shows the ends of one's pair that are placed."""

from functools import cache, partial

from PIL import Image, ImageDraw

from .board import Board
from .canvas import Area
from .theme import INK, PAPER, SHADE, rgba

HALF = 20
RADIUS = 15
PLACED, UNPLACED = 6, 2  # its thickness, so that the state is not told by colour alone
SMOOTHING = 4


def declare_crosshair(board: Board, x: float, y: float, colours: tuple[str, str], placed: frozenset[int]) -> None:
    board.picture(partial(_crosshair, colours, placed), Area(x - HALF, y - HALF, 2 * HALF, 2 * HALF))


@cache
def _crosshair(colours: tuple[str, str], placed: frozenset[int], size: tuple[int, int]) -> Image.Image:
    side = size[0] * SMOOTHING
    unit, pen = side / (2 * HALF), ImageDraw.Draw(image := Image.new("RGBA", (side, side)))

    def around(radius: float) -> tuple[float, float, float, float]:
        return ((HALF - radius) * unit, (HALF - radius) * unit, (HALF + radius) * unit, (HALF + radius) * unit)

    for slot, start in enumerate((110, -70)):  # the left half for the left button
        thickness = PLACED if slot in placed else UNPLACED
        for width, colour in ((thickness + 2, SHADE), (thickness, rgba(colours[slot]))):
            pen.arc(around(RADIUS + width / 2), start, start + 140, colour, round(width * unit))
    pen.ellipse(around(3), INK)
    pen.ellipse(around(2), PAPER)
    return image.resize(size, Image.Resampling.BOX)
