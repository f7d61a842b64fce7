"""The shapes of buttons, panels and the focus ring.

Each is a few rounded outlines, one inside the other, with the colour blending from each to the next. That gives rims,
shadows and smooth edges in one mesh, which is drawn in the same call as the plain rectangles.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from pyglet.graphics import Batch, Group
from pyglet.shapes import ShapeBase

from .theme import PAPER, SHADE, Colour, faded, mixed

CORNER_STEPS = 4
LIP_SHADOW: Colour = (140, 84, 30, 255)
WHITE: Colour = (255, 255, 255, 255)


class Outline(NamedTuple):
    inset: float  # in pixels, from the plate's edge
    colour: Colour
    lift: float = 0  # how many pixels more its lower edge is inset


Style = Callable[[Colour, float], list[Outline]]  # takes the colour, and the pixels in one of the interface's units


def raised(colour: Colour, unit: float) -> list[Outline]:
    """Like a key cap: it stands on a darker lip."""
    is_pale = sum(colour[:3]) > 450
    lip = mixed(colour, LIP_SHADOW if is_pale else SHADE, 0.38 if is_pale else 0.6)
    return [
        Outline(-0.5, faded(lip, 0)),
        Outline(0.5, lip),
        Outline(0.5, lip, 2 * unit),
        Outline(1.5, colour, 2 * unit),
    ]


def sunken(colour: Colour, unit: float) -> list[Outline]:
    """Like a slot, for what is typed into."""
    wall = mixed(colour, LIP_SHADOW, 0.25)
    return [
        Outline(-0.5, faded(wall, 0)),
        Outline(0.5, wall),
        Outline(3 * unit, mixed(colour, WHITE, 0.6), -1.5 * unit),
    ]


def framed(colour: Colour, unit: float) -> list[Outline]:
    """It has a pale rim, and casts a shadow."""
    shadow = [Outline(-9 * unit, faded(SHADE, 0), -4 * unit), Outline(-2 * unit - 1, faded(SHADE, 0.4))]
    return [*shadow, Outline(-2 * unit, PAPER), Outline(0, PAPER), Outline(1, colour)]


def ring(colour: Colour, unit: float) -> list[Outline]:
    """It goes round the area, between dark lines that set it off from any background."""
    outer, inner = -4 * unit, -1.5 * unit
    dark, clear = SHADE, faded(SHADE, 0)
    insets = (outer - 2, outer - 1, outer, inner, inner + 1, inner + 2)
    return [Outline(*it) for it in zip(insets, (clear, dark, colour, colour, dark, clear), strict=True)]


class Plate(ShapeBase):
    """Only its position can change."""

    _vertex_list: Any

    def __init__(
        self, size: tuple[int, int], radius: float, outlines: list[Outline], batch: Batch, group: Group
    ) -> None:
        self._points, self._colours = _mesh(size, radius, tuple(outlines))
        super().__init__(len(self._points) // 2, batch=batch, group=group)

    def _create_vertex_list(self) -> None:
        assert self._batch and self._group
        self._vertex_list = self._program.vertex_list(
            self._num_verts,
            self._draw_mode,
            self._batch,
            self._group,
            position=("f", self._points),
            colors=("Bn", self._colours),
            translation=("f", (0, 0) * self._num_verts),
        )

    def _update_vertices(self) -> None:
        """They never change."""


@lru_cache(maxsize=256)
def _mesh(size: tuple[int, int], radius: float, outlines: tuple[Outline, ...]) -> tuple[list[float], list[int]]:
    """The positions and the colours of the triangles' corners."""
    loops = [[(point, it.colour) for point in _loop(size, radius, it)] for it in outlines]
    corners = []
    for outer, inner in pairwise(loops):
        for at in range(len(outer)):
            corners += [outer[at - 1], outer[at], inner[at], outer[at - 1], inner[at], inner[at - 1]]
    if outlines[-1].colour[3]:
        first, *others = loops[-1]
        corners += [it for pair in pairwise(others) for it in (first, *pair)]
    return [it for point, _ in corners for it in point], [it for _, colour in corners for it in colour]


def _loop(size: tuple[int, int], radius: float, outline: Outline) -> list[tuple[float, float]]:
    bend = max(min(radius, min(size) / 2 - outline.lift) - outline.inset, 0)
    edge = outline.inset + bend
    left, right, bottom, top = edge, size[0] - edge, edge + outline.lift, size[1] - edge
    return [
        (x + bend * math.cos(angle), y + bend * math.sin(angle))
        for quarter, (x, y) in enumerate(((right, top), (left, top), (left, bottom), (right, bottom)))
        for angle in ((quarter + step / CORNER_STEPS) * math.pi / 2 for step in range(CORNER_STEPS + 1))
    ]
