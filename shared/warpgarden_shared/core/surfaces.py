"""The ground, the walls and the gravity of a zone, as movement meets them."""

import math
from typing import Final, final

from .solids import RayHit
from .vectors import UP, ZERO, Vec3, clamped, on_axis

SKY_HEIGHT: Final = 250.0  # metres over a planet's ground that belong to its zone
ALIKE: Final = 0.75  # the least cosine between two normals that face about the same way
WALKABLE: Final = 0.65  # the least cosine of a slope that can be stood on, about 50°
ROUNDING: Final = 1e-9  # metres


class Surface:
    def __init__(self, extent: float) -> None:
        self.extent = extent  # the largest coordinate of any point in the zone
        self.is_uneven = False  # whether it has hills or water

    def up(self, point: Vec3) -> Vec3:
        raise NotImplementedError

    def height(self, point: Vec3) -> float:
        """How far a point is over the ground."""
        raise NotImplementedError

    def altitude(self, point: Vec3) -> float:
        """How far a point is over where the ground would be with no hills."""
        raise NotImplementedError

    def ground_altitude(self, point: Vec3) -> float:
        """That of the ground under, or over, a point."""
        return 0.0

    def floor_height(self, point: Vec3) -> float:
        """How far a point is over the ground or, in deep water, over where a swimmer's feet would be."""
        return self.height(point)

    def normal(self, point: Vec3) -> Vec3:
        """Of the ground under a point."""
        return self.up(point)

    def downhill(self, point: Vec3) -> Vec3:
        """The level direction in which a hillside falls, whatever its small facets do. On level ground it is zero."""
        return ZERO

    def is_steep(self, point: Vec3) -> bool:
        """Whether the ground under a point is too steep to stand on."""
        return False

    def pace(self, feet: Vec3) -> float:
        """The share of its speed that water leaves a body."""
        return 1.0

    def easy_rise(self, feet: Vec3, altitude: float) -> float:
        """How far feet at that altitude must rise to be on the floor; or infinity, if that needs a closer look."""
        return 0.0 if abs(altitude) < ROUNDING else math.inf

    def confine_body(self, feet: Vec3, side: float, headroom: float) -> Vec3:
        """Like `confine`, for a body, which floats, and slides off what is steep."""
        return self.confine(feet, side, headroom)

    def confine(self, point: Vec3, side: float, headroom: float) -> Vec3:
        """The nearest point of the zone that has that much space beside and over it."""
        raise NotImplementedError

    def opened(self, point: Vec3, confined: Vec3, normal: Vec3) -> Vec3:
        """Where `confine` would have put `point`, had the face with about that normal not been there."""
        raise NotImplementedError

    def has_room(self, point: Vec3, side: float) -> bool:
        """Whether a point of the ground has that much space beside it."""
        raise NotImplementedError

    def ray(self, origin: Vec3, direction: Vec3, reach: float, margin: float) -> RayHit | None:
        """Where a ray comes within `margin` of the surface. It need not look farther than `reach`."""
        raise NotImplementedError


@final
class PlanetSurface(Surface):
    def __init__(self, radius: float) -> None:
        super().__init__(radius + SKY_HEIGHT)
        self._radius = radius

    def up(self, point: Vec3) -> Vec3:
        distance = point.length()
        return point / distance if distance > 1e-9 else UP

    def height(self, point: Vec3) -> float:
        return point.length() - self._radius

    def altitude(self, point: Vec3) -> float:
        return point.length() - self._radius

    def confine(self, point: Vec3, side: float, headroom: float) -> Vec3:
        height = self.height(point)
        allowed = clamped(height, 0.0, SKY_HEIGHT - headroom)
        return point if allowed == height else self.up(point) * (self._radius + allowed)

    def opened(self, point: Vec3, confined: Vec3, normal: Vec3) -> Vec3:
        return point if self.height(point) < 0 and self.up(point).dot(normal) > ALIKE else confined

    def has_room(self, point: Vec3, side: float) -> bool:
        return True

    def ray(self, origin: Vec3, direction: Vec3, reach: float, margin: float) -> RayHit | None:
        nearest, radius = -origin.dot(direction), self._radius + margin
        half_chord_squared = radius * radius - origin.dot(origin) + nearest * nearest
        if nearest < 0 or half_chord_squared < 0:
            return None
        distance = max(nearest - math.sqrt(half_chord_squared), 0.0)
        return RayHit(distance, self.up(origin.along(direction, distance)), None)


@final
class RoomSurface(Surface):
    def __init__(self, size: Vec3) -> None:
        super().__init__(max(size.x, size.y, size.z))
        self._size = size

    def up(self, point: Vec3) -> Vec3:
        return UP

    def height(self, point: Vec3) -> float:
        return point.y

    def altitude(self, point: Vec3) -> float:
        return point.y

    def confine(self, point: Vec3, side: float, headroom: float) -> Vec3:
        x, y, z = self._size.x / 2 - side, self._size.y - headroom, self._size.z / 2 - side
        return Vec3(min(max(point.x, -x), x), min(max(point.y, 0.0), y), min(max(point.z, -z), z))

    def opened(self, point: Vec3, confined: Vec3, normal: Vec3) -> Vec3:
        return Vec3(
            _opened(point.x, confined.x, normal.x),
            _opened(point.y, confined.y, normal.y),
            _opened(point.z, confined.z, normal.z),
        )

    def has_room(self, point: Vec3, side: float) -> bool:
        return abs(point.x) + side < self._size.x / 2 and abs(point.z) + side < self._size.z / 2

    def ray(self, origin: Vec3, direction: Vec3, reach: float, margin: float) -> RayHit | None:
        start = origin.along(UP, -self._size.y / 2)
        first: RayHit | None = None
        for axis in range(3):
            if abs(heading := direction.axis(axis)) > 1e-12:
                side = math.copysign(1.0, heading)
                distance = max((side * (self._size.axis(axis) / 2 - margin) - start.axis(axis)) / heading, 0.0)
                if first is None or distance < first.distance:
                    first = RayHit(distance, on_axis(axis, -side), None)
        return first


def _opened(free: float, held: float, way: float) -> float:
    return free if abs(way) > ALIKE and (held - free) * way > 0 else held
