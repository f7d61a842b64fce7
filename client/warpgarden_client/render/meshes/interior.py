"""A room's six faces. Nothing stands out from them, since portals lie flat on them. No GL here.

A face that has a picture is flagged by its tint share, which is one more than that picture's layer. Its colour is the
picture's mean, for the map.
"""

import math
from typing import NamedTuple

import numpy as np

from warpgarden_shared.geometry import XYZ
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones.finishes import PATTERNS, Face
from warpgarden_shared.zones.player_zones import shifted
from warpgarden_shared.zones.shape import Room

from .mesh import face_normals, linear, quads, vertices
from .patterns import CREAM, mixed, pattern_image

WOODS = ("#96705a", "#8c6753", "#9c7760", "#916b56", "#886350")
WOOD_SHADES = (0, 0.07, -0.04, 0.035, 0.1)  # of the boards of a floor that has been given a colour
PANEL_METRES = 2.0  # lamps light a face by its corners


class _Paint(NamedTuple):
    colours: tuple[str, ...]  # which its panels take in turn
    layer: int = 0


def has_pictures(room: Room) -> bool:
    return any(room.finish(face).pattern != patterns[0] for face, patterns in PATTERNS.items())


def interior(room: Room, accent: str) -> Floats:
    """`accent` is the colour of panelling that has been given none."""
    width, height, depth = room.size
    x, z = width / 2, depth / 2
    floor, ceiling = _pictured(room, "floor"), _pictured(room, "ceiling")
    columns, rows = (_cuts(width, PANEL_METRES if floor else 0.6), _cuts(depth, 2.5))
    faces = [_panels((-x, 0, z), (1, 0, 0), columns, (0, 0, -1), rows, floor or _boards(room.floor_colour))]
    plaster = ceiling or _plaster(room.ceiling_colour)
    faces.append(_panels((-x, height, -z), (1, 0, 0), _cuts(width, 1), (0, 0, 1), _cuts(depth, 4), plaster))
    walls = (
        (-x, -z, (1, 0, 0), width),
        (x, -z, (0, 0, 1), depth),
        (x, z, (-1, 0, 0), width),
        (-x, z, (0, 0, -1), depth),
    )
    bands = _bands(room, accent)
    for start_x, start_z, along, length in walls:
        for bottom, top, paint in bands:
            columns, rows = _cuts(length, 0.7 if paint.colours[1:] else PANEL_METRES), _cuts(top - bottom, 3)
            faces.append(_panels((start_x, bottom, start_z), along, columns, (0, 1, 0), rows, paint))
    return np.concatenate(faces)


def _bands(room: Room, accent: str) -> list[tuple[float, float, _Paint]]:
    """A wall's horizontal bands, each with its bottom and its top."""
    trim, cornice, panelling = _Paint((CREAM,)), room.size[1] - 0.2, room.wallpaper_colour or accent
    if paper := _pictured(room, "wallpaper"):
        return [(0, 0.16, trim), (0.16, cornice, paper), (cornice, room.size[1], trim)]
    return [
        (0, 0.16, trim),
        (0.16, 1.0, _Paint((panelling, shifted(panelling, 0.02)))),
        (1.0, 1.08, trim),
        (1.08, cornice, _Paint(("#f8edd9", "#efdfc3"))),
        (cornice, room.size[1], _Paint(("#b97f4a",))),
    ]


def _boards(colour: str | None) -> _Paint:
    if colour is None:
        return _Paint(WOODS)
    return _Paint(tuple(mixed(colour, "#000000" if it > 0 else "#ffffff", abs(it)) for it in WOOD_SHADES))


def _plaster(colour: str | None) -> _Paint:
    return _Paint((colour, mixed(colour, "#000000", 0.05)) if colour else ("#fffaf0", "#f5ecdc"))


def _pictured(room: Room, face: Face) -> _Paint | None:
    if (finish := room.finish(face)).pattern == PATTERNS[face][0]:
        return None
    mean = pattern_image(face, finish, 32).reduce(32).tobytes()
    return _Paint((f"#{mean.hex()}",), list(PATTERNS).index(face) + 1)


def _cuts(length: float, most: float) -> Floats:
    return np.linspace(0, length, math.ceil(length / most) + 1)


def _panels(corner: XYZ, right: XYZ, columns: Floats, up: XYZ, rows: Floats, paint: _Paint) -> Floats:
    """A rectangle cut into panels."""
    triangles = quads(np.array(corner) + columns[:, None, None] * right + rows[None, :, None] * up)
    turns = np.add.outer(np.arange(len(columns) - 1), 2 * np.arange(len(rows) - 1)).repeat(2) % len(paint.colours)
    colours = np.array([linear(it) for it in paint.colours])[turns][:, None]
    return vertices(triangles, face_normals(triangles), colours, (paint.layer, 0))
