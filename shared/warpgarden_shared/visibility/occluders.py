"""What blocks sight near a point: the cut through every solid at the height of the eye, in a pymunk space."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np
import pymunk
from numpy.typing import NDArray
from pyglm import glm
from pymunk._chipmunk_cffi import ffi, lib

from ..geometry import UP, Box, Vec, xyz
from ..zones.zone import Zone
from .projection import Floats, Projection

SEAL = 0.002  # metres added to every solid, so that no ray slips between two that touch
CLEARANCE = 0.05  # metres that an eye keeps from them
LEAST_WEIGHT = 0.2  # the flat scale has no end, so what is over 78° round a planet is cut off

_EDGES = [(a, b) for a, b in combinations(range(8), 2) if (a ^ b).bit_count() == 1]  # of `Box.corners`
_ANYTHING = pymunk.ShapeFilter()
_HIT = np.dtype([("shape", np.uintp), ("point", float, 2), ("normal", float, 2), ("alpha", float)], align=True)


class Occluders:
    """It serves any viewer near its middle, since a straight line in one projection is straight in every other."""

    def __init__(self, zone: Zone, middle: Vec, level: float, reach: float) -> None:
        self.projection = projection = Projection.under(zone.shape, middle, zone.shape.upright(middle))
        self._space = space = pymunk.Space()
        corners: list[tuple[float, ...]] = []  # each, then the one before it, then the one after
        for box in _solids(
            zone, projection.origin + projection.frame * UP * level, reach * (1 + level * projection.curvature)
        ):
            if len(outline := _outline(zone, projection, box, level)) > 2:
                space.add(shape := pymunk.Poly(space.static_body, outline))
                hull = [(x, y, 1.0) for x, y in shape.get_vertices()]
                corners += [(*hull[at - 1], *hull[at - 2], *hull[at]) for at in range(len(hull))]
        self._corners = np.array(corners).reshape(-1, 3, 3)

    def cleared(self, projection: Projection) -> Projection:
        """A viewer's projection, moved a little if they touch a solid: a ray from inside one would see nothing."""
        for _ in range(2):
            x, y, weight = projection.into(self.projection)[2]
            nearest = self._space.point_query_nearest((x / weight, y / weight), CLEARANCE * 0.9, _ANYTHING)
            if nearest is None:
                break
            away = nearest.gradient * (CLEARANCE - nearest.distance)
            free = np.array((x / weight + away.x, y / weight + away.y, 1)) @ self.projection.into(projection)
            projection = projection.moved(math.atan2(free[1], free[0]), math.hypot(free[0], free[1]) / free[2])
        return projection

    def cast(self, projection: Projection, ways: Floats, near: Floats, far: float) -> tuple[Floats, Floats]:
        """Cast rays from a projection's origin along unit `ways`, between two flat distances.

        Returns where each ends, and the line of the edge that ends it as (a, b, c) with ax + by + c = 0, or zeros.
        """
        matrix = projection.into(self.projection)
        along = ways @ matrix[:2]
        starts, ends = matrix[2] + along * near[:, None], matrix[2] + along * far
        hits = _first_hits(self._space, starts[:, :2] / starts[:, 2:], ends[:, :2] / ends[:, 2:])
        share, normals = hits["alpha"], hits["normal"]
        offsets = -(normals * hits["point"]).sum(axis=1)
        # A share of the ray in our projection is another share in theirs, as in perspective.
        share = share * starts[:, 2] / (share * starts[:, 2] + (1 - share) * ends[:, 2])
        return near + (far - near) * share, np.column_stack((normals, offsets)) @ matrix.T

    def silhouettes(self, projection: Projection) -> Floats:
        """The corners that a shadow starts from, as seen from a projection's origin, in its flat scale."""
        corners = (self._corners.reshape(-1, 3) @ self.projection.into(projection)).reshape(-1, 3, 3)
        sides = corners[:, :1, 0] * corners[:, 1:, 1] - corners[:, :1, 1] * corners[:, 1:, 0]
        chosen = corners[(sides[:, 0] * sides[:, 1] >= 0) & (corners[:, 0, 2] > 1e-6), 0]
        flat: Floats = chosen[:, :2] / chosen[:, 2:]
        return flat


def _first_hits(space: pymunk.Space, starts: Floats, ends: Floats) -> NDArray[np.void]:
    """`Space.segment_query_first` for many rays. It goes under that method, whose wrapping takes most of its time."""
    hits = np.zeros(len(starts), _HIT)
    firsts, lasts = (ffi.from_buffer("cpVect[]", np.ascontiguousarray(it, dtype=float)) for it in (starts, ends))
    infos, anything = ffi.from_buffer("cpSegmentQueryInfo[]", hits), ffi.new("cpShapeFilter *", _ANYTHING)
    query, handle, shapes = lib.cpSpaceSegmentQueryFirst, space._space, anything[0]
    for ray in range(len(hits)):
        query(handle, firsts[ray], lasts[ray], 0.0, shapes, infos + ray)
    return hits


def _solids(zone: Zone, point: Vec, reach: float) -> Iterator[Box]:
    yield from zone.shape.slabs
    place = xyz(point)
    for item in zone.items.values():
        if math.dist(item.position, place) < reach + zone.catalogue[item.kind].reach:
            yield from zone.boxes(item)


def _outline(zone: Zone, projection: Projection, box: Box, level: float) -> list[tuple[float, float]]:
    """Points whose hull is the cut through a box at a height, in the flat scale."""
    up, rise = zone.shape.up(box.centre), zone.shape.height(box.centre) - level
    if abs(rise) > box.reach(up) + SEAL:
        return []
    corners = replace(box, half=box.half + SEAL).corners()
    cut = _crossings(corners, [glm.dot(corner - box.centre, up) + rise for corner in corners], _EDGES)
    points = [Vec(*it) for it in projection.weighted(np.array([*map(xyz, cut)]).reshape(-1, 3)).tolist()]
    if any(point.z < LEAST_WEIGHT for point in points):
        rim = _crossings(points, [point.z - LEAST_WEIGHT for point in points], combinations(range(len(points)), 2))
        points = [point for point in points if point.z >= LEAST_WEIGHT] + rim
    return [(point.x / point.z, point.y / point.z) for point in points]


def _crossings(points: list[Vec], heights: list[float], pairs: Iterable[tuple[int, int]]) -> list[Vec]:
    """Where the height is 0, between pairs of points."""
    return [
        glm.mix(points[a], points[b], heights[a] / (heights[a] - heights[b]))
        for a, b in pairs
        if (heights[a] < 0) != (heights[b] < 0)
    ]
