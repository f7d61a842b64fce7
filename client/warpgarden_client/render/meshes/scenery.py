"""How a zone's shape looks: a planet's ground, or a room's six faces. No GL here."""

import math
from typing import NamedTuple

import numpy as np

from warpgarden_shared.geometry import NO_TURN, UP, XYZ, Box, Vec
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones.player_zones import Theme, shifted
from warpgarden_shared.zones.shape import Planet, Room, Shape

from .ground import ground_mesh, patched_ground
from .mesh import face_normals, linear, quads, vertices
from .patched_mesh import PatchedMesh, cut_by_grid

ROOM_PATCHES_ACROSS = 12


class Scenery(NamedTuple):
    mesh: PatchedMesh
    ground_colour: list[float]  # its mean
    room: Box | None  # the room's interior, or None on a planet


def scenery_of(shape: Shape, theme: Theme) -> Scenery:
    if isinstance(shape, Planet):
        return Scenery(patched_ground(shape.radius, theme), _upward_colour(ground_mesh(shape.radius, theme, 8)), None)
    assert isinstance(shape, Room)
    half, mesh = Vec(*shape.size) / 2, _interior(*shape.size, theme.accent)
    return Scenery(cut_by_grid(mesh, ROOM_PATCHES_ACROSS), _upward_colour(mesh), Box(UP * half.y, half, NO_TURN))


def _upward_colour(mesh: Floats) -> list[float]:
    return list(map(float, mesh[mesh[:, 4] > 0.5, 6:9].mean(axis=0)))


def _interior(width: float, height: float, depth: float, panelling: str) -> Floats:
    """The six faces, painted in strips and panels. Nothing stands out from them, since portals lie flat on them."""
    x, z = width / 2, depth / 2
    woods = ("#96705a", "#8c6753", "#9c7760", "#916b56", "#886350")
    faces = [_panels((-x, 0, z), (1, 0, 0), _cuts(width, 0.6), (0, 0, -1), _cuts(depth, 2.5), woods)]
    faces.append(
        _panels((-x, height, -z), (1, 0, 0), _cuts(width, 1), (0, 0, 1), _cuts(depth, 4), ("#fffaf0", "#f5ecdc"))
    )
    bands = (  # bottom, top and colours
        (0, 0.16, ("#fff8ea",)),
        (0.16, 1.0, (panelling, shifted(panelling, 0.02))),
        (1.0, 1.08, ("#fff8ea",)),
        (1.08, height - 0.2, ("#f8edd9", "#efdfc3")),
        (height - 0.2, height, ("#b97f4a",)),
    )
    walls = (
        (-x, -z, (1, 0, 0), width),
        (x, -z, (0, 0, 1), depth),
        (x, z, (-1, 0, 0), width),
        (-x, z, (0, 0, -1), depth),
    )
    for start_x, start_z, along, length in walls:
        for bottom, top, colours in bands:
            corner, rows = (start_x, bottom, start_z), _cuts(top - bottom, 3)
            faces.append(_panels(corner, along, _cuts(length, 0.7 if colours[1:] else 2), (0, 1, 0), rows, colours))
    return np.concatenate(faces)


def _cuts(length: float, most: float) -> Floats:
    return np.linspace(0, length, math.ceil(length / most) + 1)


def _panels(corner: XYZ, right: XYZ, columns: Floats, up: XYZ, rows: Floats, colours: tuple[str, ...]) -> Floats:
    """A rectangle cut into panels, which take the colours in turn."""
    triangles = quads(np.array(corner) + columns[:, None, None] * right + rows[None, :, None] * up)
    turns = np.add.outer(np.arange(len(columns) - 1), 2 * np.arange(len(rows) - 1)).repeat(2) % len(colours)
    return vertices(triangles, face_normals(triangles), np.array([linear(it) for it in colours])[turns][:, None])
