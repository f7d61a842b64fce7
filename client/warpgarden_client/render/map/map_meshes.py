"""The flat shapes that the map is drawn with. No GL here."""

import math
from collections.abc import Sequence

import numpy as np

from warpgarden_shared.geometry import XYZ, Box, Vec, xyz
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.visibility.view_cone import HAIR, Fan
from warpgarden_shared.zones.catalogue import Part
from warpgarden_shared.zones.portals import HALF_HEIGHT, HALF_WIDTH

from ..meshes.mesh import linear, mesh_of, quads, vertices
from ..meshes.pieces import Piece
from ..meshes.prop_meshes import BLUE, CREAM, RED
from .convex_hull import convex_hull

OUTLINE_METRES = 0.035  # the width of the darker line around a shape
MIN_PART_SQUARE_METRES = 0.004  # smaller parts of an item are left out
NIGHT, GLOW, INK, PAPER = (np.array(linear(it)) for it in ("#171b30", "#ffe9a0", "#33303d", "#fff8ea"))
FADE_RADII = np.array((0, 0.55, 0.7, 0.85, 1))  # the rings of `shade_mesh`, as shares of the view cone's range
_CORNERS = np.array(((1, 1), (-1, 1), (-1, -1), (1, -1)))
_QUARTER_TURN = np.array(((0.0, -1, 0), (1, 0, 0), (0, 0, 0)))
_FADE_OPACITIES = np.array((0, 0, 0.2, 0.65, 1))


def piece_map_mesh(piece: Piece) -> Floats:
    """Each part's outline from above, highest first. The normal attribute holds its bottom, top and area."""
    shapes = []
    for mesh in sorted(piece.meshes, key=lambda mesh: -mesh[:, 1].max()):
        corners, area = convex_hull(mesh[:, (0, 2)])
        if area > MIN_PART_SQUARE_METRES:
            heights = np.array((mesh[:, 1].min(), mesh[:, 1].max(), area))
            for shade, outline in ((1, corners), (0.45, _grown(corners)))[: 1 + (area > 12 * MIN_PART_SQUARE_METRES)]:
                triangles = np.insert(_filled(outline), 1, np.clip(heights[0], 0, 1), axis=2)
                lower = (0, 0.002 * (shade < 1), 0)
                shapes.append(vertices(triangles, heights - lower, mesh[0, 6:9] * shade, (mesh[0, 9] * shade, 0)))
    return np.concatenate(shapes) if shapes else vertices(np.zeros((0, 3, 3)), np.zeros(3), np.zeros(3))


def walls_map_mesh(room: Box) -> Floats:
    """A rectangle that lies under a room's floor, and shows round it."""
    corners = _CORNERS * (room.half.x + 0.4, room.half.z + 0.4)
    return vertices(np.insert(_filled(corners), 1, 0, axis=2), np.array((0, -200, 0)), np.array(linear("#efdfc3")))


def portal_map_mesh() -> Floats:
    """A thick opening: from above, a bar on a wall and a slab on the floor."""
    size = (2 * HALF_WIDTH, 2 * HALF_HEIGHT, 0.36)
    rim, core = (mesh_of([Part(at=(0, 0, 0), size=xyz(Vec(size) - it), colour="#ffffff")]) for it in (0, 0.22))
    core[:, 9] = 3  # paler
    return np.concatenate((rim, core))


def marker_meshes() -> dict[str, Floats]:
    """The marker for each kind of actor. A player's points along X."""
    nose = np.array(((0.78, 0), (0.2, 0.38), (0.2, -0.38)))
    square = _CORNERS * 0.3
    layers: dict[str, list[tuple[Floats, Floats | XYZ | None]]] = {
        "player": [(_grown(nose), INK), (disc(0.52), INK), (nose, PAPER), (disc(0.47), PAPER), (disc(0.38), None)],
        "cube": [
            (_grown(square), INK),
            (square, linear(BLUE)),
            (square * 0.7, linear(CREAM)),
            (disc(0.12), linear(RED)),
        ],
        "ball": [(disc(0.335), INK), (disc(0.3), linear(RED)), (disc(0.15), linear(CREAM))],
    }
    return {
        name: np.concatenate(
            [flat_shape(outline, None if colour is None else np.array(colour)) for outline, colour in shapes]
        )
        for name, shapes in layers.items()
    }


def disc(radius: float, sides: int = 24) -> Floats:
    return _directions(np.arange(sides) * math.tau / sides)[:, :2] * radius


def flat_shape(outline: Floats, colour: Floats | None, opacity: float = 1.0) -> Floats:
    """Fill a convex outline. With no colour, it takes its instance's tint."""
    triangles = np.insert(_filled(outline), 2, 0, axis=2)
    return vertices(triangles, np.zeros(3), NIGHT if colour is None else colour, (colour is None, 1 - opacity))


def fan_mesh(fan: Fan) -> Floats:
    """What a fan covers, in the colour of the night."""
    return vertices(
        quads(_directions(fan.angles)[:, None] * np.column_stack((fan.far, fan.near))[..., None]), np.zeros(3), NIGHT
    )


def shade_mesh(dimness: float) -> Floats:
    """The view cone's falloff: a unit disc that is warm in the middle, and at its rim as dim as the rest of the map."""
    rings = _directions(np.linspace(0, math.tau, 49))[:, None] * FADE_RADII[:, None] * 1.01
    faded = quads(np.broadcast_to(_FADE_OPACITIES[:, None], rings.shape))
    mesh = vertices(quads(rings), np.zeros(3), np.where(faded > 0, NIGHT, GLOW))
    mesh[:, -1] = (
        1 - np.where(faded > 0, dimness * faded, 0.12 * (quads(rings) == 0).all(axis=2, keepdims=True))[..., 0].ravel()
    )
    return mesh


def edges_mesh(fans: Sequence[Fan], width: float) -> Floats:
    """A line along each wall that a fan touches."""
    angles, far, walled = (
        np.concatenate(it) for it in zip(*((it.angles, it.far, it.walled) for it in fans), strict=True)
    )
    chosen = walled[:-1] & walled[1:] & (angles[1:] - angles[:-1] > 3 * HAIR)
    chosen[np.cumsum([len(it.angles) for it in fans[:-1]], dtype=int) - 1] = False  # no line joins one fan to the next
    points = _directions(angles) * far[:, None]
    starts, ends = points[:-1][chosen], points[1:][chosen]
    aside = (ends - starts) @ _QUARTER_TURN
    aside *= width / 2 / np.maximum(np.hypot(aside[:, :1], aside[:, 1:2]), 1e-9)
    corners = (starts - aside, starts + aside, ends + aside, starts - aside, ends + aside, ends - aside)
    return vertices(np.concatenate(corners, axis=1).reshape(-1, 3, 3), np.zeros(3), GLOW)


def _directions(angles: Floats) -> Floats:
    return np.column_stack((np.cos(angles), np.sin(angles), 0 * angles))


def _filled(outline: Floats) -> Floats:
    return np.stack(np.broadcast_arrays(outline[0], outline[1:-1], outline[2:]), axis=1)


def _grown(outline: Floats) -> Floats:
    """A convex outline, with each side moved out by `OUTLINE_METRES`."""
    toward = [np.roll(outline, step, axis=0) - outline for step in (1, -1)]
    before, after = (
        direction / np.maximum(np.linalg.norm(direction, axis=1, keepdims=True), 1e-9) for direction in toward
    )
    sines = np.maximum(abs(before[:, :1] * after[:, 1:] - before[:, 1:] * after[:, :1]), 0.3)
    grown: Floats = outline - (before + after) * OUTLINE_METRES / sines
    return grown
