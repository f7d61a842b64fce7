"""The convex outline of some points in a plane."""

import numpy as np

from warpgarden_shared.visibility.projection import Floats

Point = tuple[float, float]


def convex_hull(points: Floats) -> tuple[Floats, float]:
    """The hull's corners, clockwise, and its area."""
    ordered = sorted({(x, y) for x, y in points.tolist()})
    corners = np.array(_side(ordered)[:-1] + _side(ordered[::-1])[:-1]).reshape(-1, 2)
    x, y = corners.T
    return corners, float(y @ np.roll(x, -1) - x @ np.roll(y, -1)) / 2


def _side(ordered: list[Point]) -> list[Point]:
    """The way from the first point to the last that only turns right."""
    side: list[Point] = []
    for point in ordered:
        while len(side) > 1 and not _turns_right(side[-2], side[-1], point):
            side.pop()
        side.append(point)
    return side


def _turns_right(a: Point, b: Point, c: Point) -> bool:
    return (b[0] - a[0]) * (c[1] - a[1]) < (b[1] - a[1]) * (c[0] - a[0])
