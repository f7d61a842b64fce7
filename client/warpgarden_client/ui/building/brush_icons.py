"""The brushes' icons: a slice of ground for those that shape it, and a daub for those that paint it."""

import math
from collections.abc import Callable
from functools import lru_cache

from PIL import Image, ImageDraw

from warpgarden_shared.zones.player_zones import Theme

from ...render.meshes.planet.surfaces import PAINTS
from ..theme import INK

SIDE = 200  # drawn this large, and scaled down for smooth edges
EARTH, TURF = "#b98d68", "#58a84c"


def _bell(x: float) -> float:
    return (1 - min(abs(x) / 0.85, 1) ** 2) ** 2


# How far down the icon the ground is, for x from -1 to 1.
_PROFILES: dict[str, Callable[[float], float]] = {
    "raise": lambda x: 165 - 75 * _bell(x),
    "lower": lambda x: 100 + 65 * _bell(x),
    "flatten": lambda x: max(175 - 150 * _bell(0.62 * x), 110),
    "smooth": lambda x: 130 - 18 * math.sin(2.6 * x),
}
_MARKS = {
    "raise": [[(100, 68), (100, 14)], [(76, 38), (100, 12), (124, 38)]],
    "lower": [[(100, 44), (100, 118)], [(76, 94), (100, 120), (124, 94)]],
    "flatten": [[(44, 78), (156, 78)], [(100, 34), (100, 78)]],
    "smooth": [[(40, 74), (64, 44), (88, 74), (112, 44), (136, 74), (160, 44)]],
}


@lru_cache(maxsize=64)
def brush_icon(tool: str, theme: Theme, size: tuple[int, int]) -> Image.Image:
    pen = ImageDraw.Draw(image := Image.new("RGBA", (SIDE, SIDE)))
    if profile := _PROFILES.get(tool):
        line = [(100 + 92 * x, profile(x)) for x in (step / 20 for step in range(-20, 21))]
        pen.polygon([*line, (192, 192), (8, 192)], EARTH)
        pen.line(line, TURF, 16, "curve")
        for mark in _MARKS[tool]:
            pen.line(mark, INK, 11, "curve")
    else:
        colours = PAINTS[tool][:1] if tool in PAINTS else theme.ground
        for number, colour in enumerate(colours):
            pen.pieslice((22, 26, 178, 182), 360 * number / len(colours), 360, colour)
        pen.ellipse((22, 26, 178, 182), outline=(*INK[:3], 150), width=6)
    return image.resize(size, Image.Resampling.BOX)
