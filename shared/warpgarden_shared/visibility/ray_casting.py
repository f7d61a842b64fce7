"""Casts many rays from one point at the edges of occluders, all at once in numpy."""

import math

import numpy as np

from .occluders import Bools, Ints, Occluders
from .projection import Floats, Projection

CLEARANCE = 0.05  # metres that an eye keeps from occluders
OVERLAP = 1e-12  # radians added to both ends of an edge, so that rounding lets no ray through a corner


def pushed_clear(occluders: Occluders, projection: Projection) -> Projection:
    """A viewer's projection, moved out of any occluder that they touch: a ray from inside one would see nothing."""
    for _ in range(2):  # in a corner there are two walls
        distances = occluders.planes @ projection.unproject[2]
        gaps = occluders.gaps(distances)
        if gaps.min(initial=math.inf) > CLEARANCE * 0.9:
            break
        edges = occluders.edges_of(int(gaps.argmin()))
        x, y, distance = projection.unproject @ occluders.planes[edges][distances[edges].argmax()]
        projection = projection.moved(math.atan2(y, x), CLEARANCE - distance)
    return projection


class RayCaster:
    """Casts rays from a projection's origin, as far as `reach`. All its points and distances are flat ones.

    It keeps only the edges that face the origin (back-face culling), and the range of angles that each covers.
    """

    def __init__(self, occluders: Occluders, projection: Projection, reach: float) -> None:
        self._occluders, self._projection, self._reach = occluders, projection, reach
        distances = occluders.planes @ projection.unproject[2]
        gaps = occluders.gaps(distances)
        self._origin_is_inside = gaps.min(initial=math.inf) <= 0
        # The margin leaves out what is seen edge-on, whose ends rounding could swap.
        self._facing = (distances > 1e-9) & (gaps < reach).repeat(occluders.sizes)
        (edges,) = self._facing.nonzero()
        self._lines = projection.unproject @ occluders.planes.take(edges, axis=0).T
        # An edge that faces the origin runs clockwise around it, so its end has the lesser angle.
        ends = occluders.corners.take(np.concatenate((occluders.next_edges[edges], edges)), axis=0)
        x, y, _ = projection.matrix[:3].T @ ends.T + projection.matrix[3, :, None]
        least, most = np.arctan2(y, x).reshape(2, -1)
        self._least, self._most = least - OVERLAP, most + OVERLAP + math.tau * (most < least)

    def cast(self, directions: Floats, near: Floats) -> tuple[Floats, Floats]:
        """Cast a ray along each unit direction, starting `near` along it. One that starts in an occluder ends there.

        Returns where each ends, and the line of the edge that ends it as (a, b, c) with ax + by + c = 0, or zeros.
        """
        far, lines = np.full(len(near), self._reach, float), np.zeros((len(near), 3))
        (x, y), (a, b, c) = directions.T, self._lines
        ray, edge = self._crossings(np.arctan2(y, x))
        distances = c[edge] / np.maximum(-a[edge] * x[ray] - b[edge] * y[ray], 1e-300)
        distances[distances < near[ray]] = math.inf
        np.minimum.at(far, ray, distances)
        (nearest,) = (distances == far[ray]).nonzero()
        lines[ray[nearest]] = self._lines.T[edge[nearest]]
        if self._origin_is_inside or near.any():
            inside = self._are_inside(directions * near[:, None])
            far[inside], lines[inside] = near[inside], 0
        return far, lines

    def silhouettes(self) -> Floats:
        """The corners that shadows start from: where an edge that faces the origin meets one that does not."""
        next_edges = self._occluders.next_edges
        corners = self._projection.weighted(
            self._occluders.corners[next_edges[self._facing != self._facing[next_edges]]]
        )
        corners = corners[corners[:, 2] > 1e-6]  # the rest are too far round a planet to have flat coordinates
        flat: Floats = corners[:, :2] / corners[:, 2:]
        return flat

    def _crossings(self, angles: Floats) -> tuple[Ints, Ints]:
        """Every pair of a ray and an edge that covers its angle, as two arrays of indices.

        With the rays sorted by angle, an edge covers one run of them, so no other pair is ever looked at.
        """
        order = angles.argsort()
        two_turns = np.concatenate((angles[order], angles[order] + math.tau))  # an edge may straddle the angle π
        firsts = two_turns.searchsorted(self._least)
        counts = two_turns.searchsorted(self._most) - firsts
        edge = np.arange(len(counts)).repeat(counts)
        place_in_run = np.arange(len(edge)) - (counts.cumsum() - counts)[edge]
        return order.take(firsts[edge] + place_in_run, mode="wrap"), edge

    def _are_inside(self, points: Floats) -> Bools:
        """Whether each point is in an occluder. It is quick for points close together, as across a portal."""
        inside = np.zeros(len(points), bool)
        if len(points):
            occluders, unproject = self._occluders, self._projection.unproject
            places = points @ unproject[:2] + unproject[2]
            spread = np.hypot(*(points - points[0]).T).max()
            for polygon in np.flatnonzero(occluders.gaps(occluders.planes @ places[0]) <= spread):
                inside |= (occluders.planes[occluders.edges_of(int(polygon))] @ places.T <= 0).all(axis=0)
        return inside
