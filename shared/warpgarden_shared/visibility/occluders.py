"""Occluders, the polygons that block sight: the cross-sections of solid boxes at the height of the eye, and cliffs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from ..core.surfaces import WALKABLE
from ..core.terrain import SWIM_DEPTH
from ..geometry import Box, xyz, xyzw
from ..zones import terrain
from ..zones.catalogue import Kind
from ..zones.shape import Planet, Shape
from ..zones.zone import Item
from .arrays import axes_of, cross
from .projection import Floats

PADDING = 0.002  # metres added to every box, so that no ray slips between two that touch
MIN_EDGE = 1e-7  # metres; a shorter edge has no reliable direction

Ints = NDArray[np.int_]
Bools = NDArray[np.bool]
BoxRow = tuple[float, ...]  # a position and a rotation, a box's centre from there and its size, and its item's id

_BOX_CORNERS = np.array([*product((-1, 1), repeat=3)])
_BOX_EDGES = np.array([(a, b) for a, b in combinations(range(8), 2) if (a ^ b).bit_count() == 1])


@dataclass(frozen=True, eq=False)
class Occluders:
    """Convex polygons in a zone's own coordinates, so that they serve any viewer.

    Their corners are in one array, polygon after polygon, each anticlockwise from above. Edge N starts at corner N.
    """

    corners: Floats
    planes: Floats  # the upright plane through each edge, as (a, b, c, d): ax + by + cz + d is the metres outside it
    sizes: Ints  # each polygon's number of corners
    items: Ints  # the id of each polygon's item, or 0 for a room's wall or a cliff

    @classmethod
    def joined(cls, parts: Sequence["Occluders"]) -> "Occluders":
        columns = zip(*((it.corners, it.planes, it.sizes, it.items) for it in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    def only(self, polygons: Bools) -> "Occluders":
        edges = polygons.repeat(self.sizes)
        return Occluders(self.corners[edges], self.planes[edges], self.sizes[polygons], self.items[polygons])

    @cached_property
    def first_edges(self) -> Ints:
        firsts: Ints = self.sizes.cumsum() - self.sizes
        return firsts

    @cached_property
    def next_edges(self) -> Ints:
        return _next_in_polygon(self.sizes)

    def edges_of(self, polygon: int) -> slice:
        return slice(self.first_edges[polygon], self.first_edges[polygon] + self.sizes[polygon])

    def gaps(self, distances: Floats) -> Floats:
        """How far a point is outside each polygon, given how far it is outside each edge's plane.

        It is negative inside. Off a corner it is less than the true distance.
        """
        return np.maximum.reduceat(distances, self.first_edges)


def item_rows(kind: Kind, item: Item) -> list[BoxRow]:
    """An item's solids. These are several times as quick to make as its `Box`es."""
    return [(*item.position, *item.rotation, *solid.at, *solid.size, item.id) for solid in kind.solids]


def box_row(box: Box) -> BoxRow:
    return (*xyz(box.centre), *xyzw(box.rotation), 0, 0, 0, *xyz(2 * box.half), box.item)


def cross_sections(shape: Shape, boxes: Sequence[BoxRow], level: float) -> Occluders:
    """Cut each box with the horizontal plane that is `level` metres over the ground at the box's centre."""
    rows = np.array(boxes, float).reshape(-1, 14)
    axes = axes_of(rows[:, 3:7])
    centres = rows[:, :3] + (rows[:, None, 7:10] @ axes)[:, 0]
    ups, heights = _ups_and_heights(shape, centres)
    offsets = (_BOX_CORNERS * (rows[:, None, 10:13] / 2 + PADDING)) @ axes
    rises = (offsets @ ups[..., None])[..., 0] + heights - level

    # A polygon has a corner wherever an edge of its box passes through the plane.
    below = (rises < 0)[:, _BOX_EDGES]
    box, edge = np.nonzero(below[..., 0] != below[..., 1])
    a, b = _BOX_EDGES[edge].T
    share = rises[box, a] / (rises[box, a] - rises[box, b])
    corners = centres[box] + offsets[box, a] + (offsets[box, b] - offsets[box, a]) * share[:, None]
    corners = corners[_anticlockwise(corners, ups[box], box)]

    # A plane through a corner of a box meets several of its edges at one point, and may only touch the box.
    distinct = np.linalg.norm(corners[_next_in_polygon(_counts(box))] - corners, axis=1) > MIN_EDGE
    wanted = distinct & (np.bincount(box, distinct)[box] >= 3)
    corners, box = corners[wanted], box[wanted]

    # On a planet, an upright plane goes through the centre, which is the origin.
    sizes = _counts(box)
    normals = cross(corners[_next_in_polygon(sizes)] - corners, corners if shape.curvature else ups[box])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    planes = np.column_stack((normals, -np.vecdot(normals, corners)))
    return Occluders(corners, planes, sizes, rows[np.bincount(box).nonzero()[0], 13].astype(int))


def cliffs(planet: Planet, patch: int, centre: Floats, radius: float) -> Occluders:
    """The triangles of a patch of terrain that are too steep to walk on, within a radius of a point at altitude 0."""
    corners = planet.ground_points(np.array([patch])).reshape(-1, 3)[terrain.triangles(planet.across, patch)]
    distances = np.linalg.norm(corners, axis=2, keepdims=True)
    bases = corners / distances * planet.radius
    normals = cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    is_steep = np.vecdot(normals, bases[:, 0]) < WALKABLE * planet.radius * np.linalg.norm(normals, axis=1)
    is_steep &= np.linalg.norm(bases[:, 0] - centre, axis=1) < radius + 2 * terrain.cell_metres(planet.radius)
    if planet.water is not None:
        is_steep &= distances.max(axis=(1, 2)) > planet.radius + planet.water - SWIM_DEPTH
    bases = bases[is_steep]
    bases = (bases + (bases - bases.mean(axis=1, keepdims=True)) * PADDING).reshape(-1, 3)
    sizes = np.full(len(bases) // 3, 3)
    outward = cross(bases[_next_in_polygon(sizes)] - bases, bases)
    outward /= np.linalg.norm(outward, axis=1, keepdims=True)
    return Occluders(bases, np.column_stack((outward, np.zeros(len(bases)))), sizes, np.zeros(len(sizes), int))


def _ups_and_heights(shape: Shape, points: Floats) -> tuple[Floats, Floats]:
    """As `Shape.up` and `Shape.height`, with a row for each point."""
    if not shape.curvature:
        return np.broadcast_to((0.0, 1.0, 0.0), points.shape), points[:, 1:2]
    distances = np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-9)
    return points / distances, distances - 1 / shape.curvature - shape.ground_altitudes(points)[:, None]


def _anticlockwise(corners: Floats, ups: Floats, box: Ints) -> Ints:
    """The order that sorts each box's corners by their angle around their mean."""
    sizes = _counts(box)
    firsts = sizes.cumsum() - sizes
    spokes = corners - (np.add.reduceat(corners, firsts) / sizes[:, None]).repeat(sizes, axis=0)
    first_spokes = spokes[firsts.repeat(sizes)]
    angles = np.arctan2(np.vecdot(cross(first_spokes, spokes), ups), np.vecdot(first_spokes, spokes))
    order: Ints = np.lexsort((angles, box))
    return order


def _counts(box: Ints) -> Ints:
    """How many corners each box has, leaving out those that have none."""
    counts = np.bincount(box)
    return counts[counts > 0]


def _next_in_polygon(sizes: Ints) -> Ints:
    """The index of the corner after each. After a polygon's last comes its first."""
    following = np.arange(sizes.sum()) + 1
    following[sizes.cumsum() - 1] -= sizes
    return following
