"""A zone, as movement meets it: its surface, and a grid that lists the solids and the portals near each place."""

import math
from collections.abc import Callable, Container
from typing import Final, final

from .apertures import MOUTH_DEPTH, Aperture
from .solids import RayHit, Solid
from .surfaces import Surface
from .vectors import RIGHT, UP, Quat4, Vec3

CELL_SIZE: Final = 4.0  # metres
NEAR: Final = 1.5  # a solid is listed in every cell that it comes this near to, so that one answers for a whole body
_CELLS: Final = 1 << 18  # along each axis: more than any coordinate needs

_NO_SOLIDS: Final[list[Solid]] = []
NO_APERTURES: Final[list[Aperture]] = []


def cell_key(x: int, y: int, z: int) -> int:
    """One number for a cell, since a tuple is slow to make and to hash."""
    return (x * _CELLS + y) * _CELLS + z


def cell_at(x: float, y: float, z: float) -> int:
    return cell_key(math.floor(x / CELL_SIZE), math.floor(y / CELL_SIZE), math.floor(z / CELL_SIZE))


def cells_around(centre: Vec3, half: Vec3, rotation: Quat4, padding: float) -> list[int]:
    """Those that the axis-aligned box around a box reaches into, once that is grown by `padding`."""
    x, y, z = rotation.turn(RIGHT), rotation.turn(UP), rotation.turn(Vec3(0.0, 0.0, 1.0))
    extent = Vec3(
        abs(x.x) * half.x + abs(y.x) * half.y + abs(z.x) * half.z + padding,
        abs(x.y) * half.x + abs(y.y) * half.y + abs(z.y) * half.z + padding,
        abs(x.z) * half.x + abs(y.z) * half.y + abs(z.z) * half.z + padding,
    )
    low, high = centre - extent, centre + extent
    return [
        cell_key(i, j, k)
        for i in range(math.floor(low.x / CELL_SIZE), math.floor(high.x / CELL_SIZE) + 1)
        for j in range(math.floor(low.y / CELL_SIZE), math.floor(high.y / CELL_SIZE) + 1)
        for k in range(math.floor(low.z / CELL_SIZE), math.floor(high.z / CELL_SIZE) + 1)
    ]


def middle_of(cell: int) -> Vec3:
    half = _CELLS // 2
    rest, z = divmod(cell + half, _CELLS)
    x, y = divmod(rest + half, _CELLS)
    return Vec3(x + 0.5, y - half + 0.5, z - half + 0.5) * CELL_SIZE


@final
class Space:
    """It fetches a cell's contents when a body first comes there, so making one costs nothing for each item."""

    def __init__(
        self,
        name: str,
        surface: Surface,
        solid_cells: Container[int],
        solids_in: Callable[[int], list[Solid]],
        portal_cells: Container[int],
        apertures_in: Callable[[int], list[Aperture]],
        launches: dict[int, Vec3],
        cubes: list[Solid],
    ) -> None:
        self.launches = launches  # the velocity that each launch pad gives that is on, by its item
        self.cubes = cubes  # props at rest. They are only floors: a body that walks into one pushes it
        self.name = name
        self.surface = surface
        self.has_portals = bool(portal_cells)
        self._solid_cells = solid_cells
        self._solids_in = solids_in
        self._portal_cells = portal_cells
        self._apertures_in = apertures_in
        self._solids: dict[int, list[Solid]] = {}
        self._apertures: dict[int, list[Aperture]] = {}

    def solids_near(self, point: Vec3) -> list[Solid]:
        """Every solid that a body with its centre there could touch, and some that are farther."""
        cell = cell_at(point.x, point.y, point.z)
        if (solids := self._solids.get(cell)) is None:
            if cell not in self._solid_cells:
                return _NO_SOLIDS
            solids = self._solids[cell] = self._solids_in(cell)
        return solids

    def apertures_near(self, point: Vec3) -> list[Aperture]:
        """Every portal within a few metres of a point, and some that are farther."""
        if not self.has_portals or (cell := cell_at(point.x, point.y, point.z)) not in self._portal_cells:
            return NO_APERTURES
        if (apertures := self._apertures.get(cell)) is None:
            apertures = self._apertures[cell] = self._apertures_in(cell)
        return apertures

    def mouths(self, point: Vec3) -> list[Aperture]:
        """The open portals that a point is just before."""
        near = self.apertures_near(point)
        return [it for it in near if it.is_open and it.holds(point, MOUTH_DEPTH, 0.0)] if near else near

    def ray(self, origin: Vec3, direction: Vec3, reach: float, margin: float, ignore: int | None) -> RayHit | None:
        """The first surface along a unit `direction`, with every solid grown by `margin` (under 0.4 m)."""
        best = self.surface.ray(origin, direction, reach, margin)
        if best is not None and best.distance > reach:
            best = None
        tested: set[Solid] = set()
        for count in range(math.ceil(reach / NEAR) + 1):  # each point of the ray is then well within NEAR of a sample
            limit = reach if best is None else best.distance
            if (count - 1) * NEAR > limit:
                break
            for solid in self.solids_near(origin.along(direction, count * NEAR)):
                is_near = solid.centre.off_line(origin, direction) < solid.radius + 2 * margin + 1e-6
                if is_near and solid.item != ignore and solid not in tested:
                    tested.add(solid)
                    if (hit := solid.ray(origin, direction, limit, margin)) is not None:
                        best, limit = hit, hit.distance
        return best
