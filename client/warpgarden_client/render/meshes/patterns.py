"""The pictures of wallpapers, floors and ceilings: squares that repeat, drawn in any colour. No GL here."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise, product
from random import Random
from typing import NamedTuple

from PIL import Image, ImageDraw

from warpgarden_shared.zones.finishes import Face, Finish

SUPERSAMPLING = 2
CREAM, GOLD, LEAF = "#fff8ea", "#ffd66e", "#6fae6a"


class Sheet:
    """A square from 0 to 1, with Y down. What runs over an edge comes back at the other."""

    def __init__(self, colour: str, side: int) -> None:
        self.colour, self.image = colour, Image.new("RGB", (side, side), colour)
        self.random = Random(4)
        self._draw = ImageDraw.Draw(self.image)
        red, green, blue = bytes.fromhex(colour[1:])
        self._is_pale = 0.3 * red + 0.6 * green + 0.1 * blue > 215

    def tone(self, by: float) -> str:
        """Its colour, that share of the way to white or, under 0, to black."""
        return mixed(self.colour, "#ffffff" if by > 0 else "#000000", abs(by))

    def ink(self, strength: float = 1.0) -> str:
        """What stands out from its colour."""
        return self.tone(-0.22 * strength) if self._is_pale else mixed(self.colour, CREAM, 0.85 * strength)

    def varied(self, most: float = 0.07) -> str:
        return self.tone(self.random.uniform(-most, most))

    def fill(self, colour: str) -> None:
        self.image.paste(colour, (0, 0, *self.image.size))

    def polygon(self, points: Sequence[tuple[float, float]], colour: str) -> None:
        side = self.image.width
        spans = (range(-math.floor(max(it)), 1 - math.floor(min(it))) for it in zip(*points, strict=True))
        for right, down in product(*spans):
            self._draw.polygon([((x + right) * side, (y + down) * side) for x, y in points], colour)

    def box(self, x: float, y: float, width: float, height: float, colour: str, joint: float = 0.0) -> None:
        left, top, right, bottom = x + joint, y + joint, x + width - joint, y + height - joint
        self.polygon([(left, top), (right, top), (right, bottom), (left, bottom)], colour)

    def disc(self, x: float, y: float, radius: float, colour: str) -> None:
        self.star(x, y, radius, colour, points=14, waist=1)

    def star(self, x: float, y: float, radius: float, colour: str, points: int = 5, waist: float = 0.45) -> None:
        rays = ((math.pi * it / points, radius * (waist if it % 2 else 1)) for it in range(2 * points))
        self.polygon([(x + reach * math.sin(turn), y - reach * math.cos(turn)) for turn, reach in rays], colour)


class Pattern(NamedTuple):
    metres: float  # after which it repeats
    colour: str  # its own
    paint: Callable[[Sheet], None]


def mixed(colour: str, other: str, share: float) -> str:
    channels = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(own + (theirs - own) * share) for own, theirs in channels).hex()


@lru_cache(48)
def pattern_image(face: Face, finish: Finish, side: int) -> Image.Image:
    pattern = LOOKS[face][finish.pattern]
    pattern.paint(sheet := Sheet(finish.colour or pattern.colour, side * SUPERSAMPLING))
    return sheet.image.reduce(SUPERSAMPLING)


def _plain(sheet: Sheet) -> None:
    sheet.fill(sheet.colour)


def _panelled(sheet: Sheet) -> None:
    sheet.fill("#f8edd9")
    sheet.box(0.25, 0, 0.25, 0.6, "#efdfc3")
    sheet.box(0.75, 0, 0.249, 0.6, "#efdfc3")
    sheet.box(0, 0.55, 1, 0.449, CREAM)
    sheet.box(0, 0.6, 1, 0.32, sheet.colour)


def _plaster(sheet: Sheet) -> None:
    sheet.box(0, 0, 0.5, 1, sheet.tone(-0.05))


def _stripes(sheet: Sheet) -> None:
    sheet.box(0, 0, 0.42, 1, sheet.ink(0.75))
    sheet.box(0.69, 0, 0.04, 1, sheet.ink(0.5))


def _dots(sheet: Sheet) -> None:
    for at in (0.25, 0.75):
        sheet.disc(at, at, 0.11, sheet.ink())


def _gingham(sheet: Sheet) -> None:
    sheet.fill(sheet.ink(0.5))
    sheet.box(0, 0, 0.5, 0.5, sheet.colour)
    sheet.box(0.5, 0.5, 0.5, 0.5, sheet.ink())


def _diamonds(sheet: Sheet) -> None:
    for x in (0.25, 0.75):
        sheet.polygon([(x, 0), (x + 0.25, 0.5), (x, 1), (x - 0.25, 0.5)], sheet.ink(0.3))
        sheet.disc(x + 0.25, 0.5, 0.035, sheet.ink())


def _flowers(sheet: Sheet) -> None:
    for at in (0.25, 0.75):
        for side in (-1, 1):
            leaf = ((0, 0.2), (0.05, 0.13), (0.14, 0.12), (0.09, 0.2))
            sheet.polygon([(at + side * x, at + y) for x, y in leaf], mixed(LEAF, sheet.colour, 0.15))
        for turn in (math.tau * it / 5 for it in range(5)):
            sheet.disc(at + 0.07 * math.sin(turn), at - 0.07 * math.cos(turn), 0.05, sheet.ink())
        sheet.disc(at, at, 0.036, GOLD)
        sheet.disc(at + 0.5, at, 0.02, sheet.ink(0.6))


def _stars(sheet: Sheet) -> None:
    for x, y, radius in ((0.2, 0.22, 0.09), (0.72, 0.62, 0.075), (0.66, 0.12, 0.04), (0.28, 0.74, 0.05)):
        sheet.star(x, y, radius, GOLD)
    for x, y in ((0.46, 0.42), (0.92, 0.34), (0.04, 0.56), (0.52, 0.9), (0.9, 0.88)):
        sheet.star(x, y, 0.025, sheet.ink(), points=4, waist=0.35)


def _waves(sheet: Sheet) -> None:
    for top, thickness, strength in ((0.1, 0.2, 0.35), (0.05, 0.05, 1), (0.6, 0.2, 0.18), (0.55, 0.05, 0.7)):
        crest = [(it / 32, top + 0.07 * math.sin(math.tau * it / 32)) for it in range(33)]
        sheet.polygon([*crest, *((x, y + thickness) for x, y in crest[::-1])], sheet.ink(strength))


def _bricks(sheet: Sheet) -> None:
    sheet.fill(sheet.ink(0.7))
    for row, column in product(range(8), range(4)):
        sheet.box((column + row % 2 / 2) / 4, row / 8, 1 / 4, 1 / 8, sheet.varied(0.1), joint=0.008)


def _tiles(sheet: Sheet) -> None:
    sheet.fill(sheet.ink(0.9))
    for row, column in product(range(4), range(4)):
        sheet.box(column / 4, row / 4, 1 / 4, 1 / 4, sheet.varied(0.08), joint=0.008)


def _logs(sheet: Sheet) -> None:
    for top in (0, 0.25, 0.5, 0.75):
        grain = sheet.random.uniform(-0.05, 0.05)
        for down, by in ((0, -0.4), (0.018, -0.04), (0.045, 0.1), (0.1, 0), (0.19, -0.15)):
            sheet.box(0, top + down, 1, 0.249 - down, sheet.tone(by + grain))


def _boards(sheet: Sheet) -> None:
    for column, half in product(range(4), range(2)):
        sheet.box(column / 4, half / 2, 1 / 4, 1 / 2, sheet.varied())


def _parquet(sheet: Sheet) -> None:
    sheet.fill(sheet.tone(-0.3))
    for row, column, plank in product(range(2), range(2), range(4)):
        if row == column:
            sheet.box(column / 2 + plank / 8, row / 2, 1 / 8, 1 / 2, sheet.varied(0.09), joint=0.004)
        else:
            sheet.box(column / 2, row / 2 + plank / 8, 1 / 2, 1 / 8, sheet.varied(0.09), joint=0.004)


def _herringbone(sheet: Sheet) -> None:
    sheet.fill(sheet.tone(-0.3))
    for step in (it / 8 for it in range(8)):
        sheet.box(step, step, 1 / 2, 1 / 8, mixed(sheet.varied(), "#ffffff", 0.06), joint=0.004)
        sheet.box(step, step + 1 / 8, 1 / 8, 1 / 2, mixed(sheet.varied(), "#000000", 0.06), joint=0.004)


def _checks(sheet: Sheet) -> None:
    sheet.star(0.5, 0.5, 0.5, sheet.ink(), points=2, waist=1)


def _flagstones(sheet: Sheet) -> None:
    sheet.fill(sheet.tone(-0.35))
    rows = ((0, 0.36, (0.1, 0.55, 0.8, 1.1)), (0.36, 0.26, (0, 0.3, 0.68, 1)), (0.62, 0.38, (0.2, 0.5, 0.9, 1.2)))
    for top, height, cuts in rows:
        for left, right in pairwise(cuts):
            sheet.box(left, top, right - left, height, sheet.varied(0.12), joint=0.008)


def _mats(sheet: Sheet) -> None:
    for step in (0, 0.25, 0.5, 0.75):
        for x, y, width, height, by in ((step, step, 0.5, 0.25, 0.06), (step, step + 0.25, 0.25, 0.5, -0.04)):
            sheet.box(x, y, width, height, sheet.tone(-0.45))
            sheet.box(x, y, width, height, sheet.tone(by), joint=0.009)


def _carpet(sheet: Sheet) -> None:
    for at in (0, 0.5):
        sheet.star(at, at, 0.3, sheet.ink(0.12), points=4, waist=0.5)
        sheet.star(at, at, 0.1, sheet.ink(0.35), points=2, waist=1)


def _beams(sheet: Sheet) -> None:
    sheet.fill(CREAM)
    sheet.box(0.36, 0, 0.28, 1, mixed(CREAM, "#000000", 0.1))
    sheet.box(0.39, 0, 0.22, 1, sheet.tone(-0.25))
    sheet.box(0.42, 0, 0.16, 1, sheet.colour)


def _coffers(sheet: Sheet) -> None:
    for joint, colour in ((0, sheet.ink()), (0.09, sheet.tone(-0.25)), (0.14, sheet.colour)):
        sheet.box(0, 0, 1, 1, colour, joint)
    sheet.star(0.5, 0.5, 0.11, sheet.ink(), points=8, waist=0.6)


def _clouds(sheet: Sheet) -> None:
    for x, y, size in ((0.25, 0.28, 1.0), (0.74, 0.76, 0.75)):
        for right, down, radius in ((-0.12, 0.02, 0.06), (-0.04, -0.03, 0.085), (0.05, 0.01, 0.08), (0.13, 0.02, 0.05)):
            sheet.disc(x + right * size, y + down * size, radius * size, sheet.ink(1.15))


# The first of each is built from plain panels, so its picture only shows it in a list.
LOOKS: Mapping[Face, Mapping[str, Pattern]] = {
    "wallpaper": {
        "panelled": Pattern(3.0, "#8fbfb0", _panelled),
        "plain": Pattern(1.0, "#f3d9b8", _plain),
        "stripes": Pattern(0.9, "#8fb8de", _stripes),
        "dots": Pattern(0.9, "#f0a9a0", _dots),
        "gingham": Pattern(0.8, "#e9c15f", _gingham),
        "diamonds": Pattern(1.4, "#6fae9c", _diamonds),
        "flowers": Pattern(1.4, "#b7cfe6", _flowers),
        "stars": Pattern(2.0, "#46528c", _stars),
        "waves": Pattern(1.2, "#63b4d1", _waves),
        "bricks": Pattern(2.0, "#bf6f56", _bricks),
        "tiles": Pattern(1.6, "#8fd0c6", _tiles),
        "logs": Pattern(1.6, "#bd8b58", _logs),
    },
    "floor": {
        "boards": Pattern(2.4, "#96705a", _boards),
        "parquet": Pattern(2.0, "#c4935c", _parquet),
        "herringbone": Pattern(2.0, "#a97a50", _herringbone),
        "checks": Pattern(1.4, "#4d5a6e", _checks),
        "tiles": Pattern(2.4, "#c97f5c", _tiles),
        "flagstones": Pattern(3.0, "#9a9a98", _flagstones),
        "mats": Pattern(4.0, "#c2c384", _mats),
        "carpet": Pattern(1.4, "#a8505c", _carpet),
    },
    "ceiling": {
        "plaster": Pattern(2.0, "#fffaf0", _plaster),
        "plain": Pattern(1.0, "#fdf6e6", _plain),
        "beams": Pattern(2.0, "#96643c", _beams),
        "coffers": Pattern(2.0, "#a9c8c0", _coffers),
        "clouds": Pattern(5.0, "#8cc6f0", _clouds),
        "stars": Pattern(3.5, "#2f3a6b", _stars),
    },
}
