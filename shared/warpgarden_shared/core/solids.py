"""A solid box, and where points and rays meet it."""

import math
from typing import final

from mypy_extensions import mypyc_attr

from .vectors import Quat4, Vec3, clamped, on_axis


@final
@mypyc_attr(acyclic=True)
class RayHit:
    __slots__ = ("distance", "item", "normal")

    def __init__(self, distance: float, normal: Vec3, item: int | None) -> None:
        self.distance = distance
        self.normal = normal
        self.item = item  # None for the zone's own surface


@final
@mypyc_attr(acyclic=True)
class Solid:
    __slots__ = ("centre", "half", "inverse", "item", "radius", "rotation")

    def __init__(self, centre: Vec3, half: Vec3, rotation: Quat4, item: int) -> None:
        self.item = item
        self.centre = centre
        self.half = half
        self.rotation = rotation
        self.inverse = rotation.inverse()
        self.radius = half.length()  # of the sphere around it

    def local(self, point: Vec3) -> Vec3:
        centre = self.centre
        x, y, z = self.inverse.turn_xyz(point.x - centre.x, point.y - centre.y, point.z - centre.z)
        return Vec3(x, y, z)

    def closest(self, point: Vec3, inset: float = 0.0) -> Vec3:
        """The nearest point of the box, or of the box made `inset` smaller on every side."""
        centre, half = self.centre, self.half
        x, y, z = self.inverse.turn_xyz(point.x - centre.x, point.y - centre.y, point.z - centre.z)
        x, y, z = self.rotation.turn_xyz(
            _within(x, half.x - inset), _within(y, half.y - inset), _within(z, half.z - inset)
        )
        return Vec3(centre.x + x, centre.y + y, centre.z + z)

    def reach(self, direction: Vec3) -> float:
        """How far it extends from its centre along a unit direction."""
        own = self.inverse.turn(direction)
        return abs(own.x) * self.half.x + abs(own.y) * self.half.y + abs(own.z) * self.half.z

    def ray(self, origin: Vec3, direction: Vec3, reach: float, margin: float = 0.0) -> RayHit | None:
        """Cast a ray at the box grown by `margin`. A ray that starts inside the box itself misses."""
        starts, headings = self.local(origin), self.inverse.turn(direction)
        enter, leave, face = -math.inf, reach, 0
        for axis in range(3):
            start, heading, half = starts.axis(axis), headings.axis(axis), self.half.axis(axis) + margin
            if abs(heading) < 1e-12:
                if abs(start) > half:
                    return None
                continue
            middle, spread = -start / heading, half / abs(heading)
            if middle - spread > enter:
                enter, face = middle - spread, axis
            leave = min(leave, middle + spread)
        if margin and enter < 0 <= leave:  # within the margin already
            hit = self.ray(origin, direction, reach + margin)
            return None if hit is None else RayHit(max(hit.distance - margin, 0.0), hit.normal, self.item)
        if not 0 <= enter <= leave:
            return None
        return RayHit(enter, self.rotation.turn(on_axis(face, -math.copysign(1.0, headings.axis(face)))), self.item)


def _within(value: float, half: float) -> float:
    """A box that is thinner than twice its inset has a negative half, and then that wins."""
    return clamped(value, -half, half) if half >= 0 else half
