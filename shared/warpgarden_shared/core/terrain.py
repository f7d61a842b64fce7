"""A planet with hills or water, as movement meets it.

The ground is a cube, blown up into a sphere. Each face is a square of patches, and each patch holds 17 by 17 corners,
so that neighbours both have those on their border. A corner is 16 bits: its level, times 8, plus its surface.
"""

import math
from typing import Final, final

from .solids import RayHit
from .surfaces import ALIKE, SKY_HEIGHT, WALKABLE, Surface
from .vectors import RIGHT, UP, Vec3, clamped

PATCH_CELLS: Final = 16  # along a side
PATCH_SIDE: Final = PATCH_CELLS + 1  # corners
MAX_LEVEL: Final = 4095
RELIEF: Final = 1 / 3  # the share of the radius that MAX_LEVEL stands for

SWIM_DEPTH: Final = 1.1  # metres under the water at which a swimmer's feet are held up
SWIM_PACE: Final = 0.5  # of the speed on land
FOOTHOLD: Final = 0.4  # metres; ground is steep only if it falls for this far, so the bottom of any pit is a floor

_STEEPEST: Final = math.sqrt(1 - WALKABLE * WALKABLE) / WALKABLE  # rise over run
_NUDGE: Final = 0.01  # metres over which a slope is measured
_HALVINGS: Final = 30


@final
class TerrainSurface(Surface):
    def __init__(self, radius: float, patches: list[bytes], across: int, highest: float, water: float) -> None:
        """A face is `across` patches wide, and an empty patch is level. With no water, that is minus infinity."""
        super().__init__(radius + SKY_HEIGHT)
        self.is_uneven = True
        self._radius = radius
        self._patches = patches
        self._across = across
        self._cells = across * PATCH_CELLS
        self._cell_metres = radius * math.pi / 2 / self._cells
        self._level_metres = radius * RELIEF / MAX_LEVEL
        self._highest = highest
        self._water = water
        self._swim_altitude = water - SWIM_DEPTH

    def up(self, point: Vec3) -> Vec3:
        distance = point.length()
        return point / distance if distance > 1e-9 else UP

    def altitude(self, point: Vec3) -> float:
        return point.length() - self._radius

    def ground_altitude(self, point: Vec3) -> float:
        return self._ground(point.x, point.y, point.z)[0]

    def height(self, point: Vec3) -> float:
        return self.altitude(point) - self.ground_altitude(point)

    def floor_height(self, point: Vec3) -> float:
        return self.altitude(point) - max(self.ground_altitude(point), self._swim_altitude)

    def pace(self, feet: Vec3) -> float:
        return 1 - (1 - SWIM_PACE) * clamped((self._water - self.altitude(feet)) / SWIM_DEPTH, 0.0, 1.0)

    def easy_rise(self, feet: Vec3, altitude: float) -> float:
        ground, may_be_steep = self._ground(feet.x, feet.y, feet.z)
        return math.inf if may_be_steep and self.is_steep(feet) else max(ground, self._swim_altitude) - altitude

    def is_steep(self, point: Vec3) -> bool:
        ground, may_be_steep = self._ground(point.x, point.y, point.z)
        if not may_be_steep or ground < self._swim_altitude:
            return False
        up, normal = self.up(point), self.normal(point)
        if normal.dot(up) >= WALKABLE:
            return False
        below = (up * (self._radius + ground)).along(normal.flattened(up).normalised(), FOOTHOLD)
        return ground - max(self.ground_altitude(below), self._swim_altitude) > FOOTHOLD * _STEEPEST

    def normal(self, point: Vec3) -> Vec3:
        return self._normal(point, _NUDGE)

    def downhill(self, point: Vec3) -> Vec3:
        way = self._normal(point, self._cell_metres).flattened(self.up(point))
        return way.normalised() if way.length() > 1e-9 else way

    def _normal(self, point: Vec3, span: float) -> Vec3:
        """From the slope between points that are `span` metres to each side."""
        up = self.up(point)
        right = (RIGHT if abs(up.x) < 0.9 else UP).flattened(up).normalised()
        here, ahead = up * (self._radius + self.ground_altitude(point)), up.cross(right)
        return (
            up.along(right, -self._slope(here, right, span)).along(ahead, -self._slope(here, ahead, span)).normalised()
        )

    def _slope(self, point: Vec3, way: Vec3, span: float) -> float:
        return (self.ground_altitude(point.along(way, span)) - self.ground_altitude(point.along(way, -span))) / (
            2 * span
        )

    def confine(self, point: Vec3, side: float, headroom: float) -> Vec3:
        return self._between(point, self.ground_altitude(point), headroom)

    def confine_body(self, feet: Vec3, side: float, headroom: float) -> Vec3:
        if (height := self.height(feet)) < 0 and self.is_steep(feet):  # straight up, it would climb the cliff
            normal = self.normal(feet)
            feet = feet.along(normal, -height * normal.dot(self.up(feet)))
        return self._between(feet, max(self.ground_altitude(feet), self._swim_altitude), headroom)

    def opened(self, point: Vec3, confined: Vec3, normal: Vec3) -> Vec3:
        return point if self.floor_height(point) < 0 and self.up(point).dot(normal) > ALIKE else confined

    def has_room(self, point: Vec3, side: float) -> bool:
        return True

    def ray(self, origin: Vec3, direction: Vec3, reach: float, margin: float) -> RayHit | None:
        """It walks along the part of the ray that is under the highest hilltop, by half a cell at a time."""
        nearest, outer = -origin.dot(direction), self._radius + self._highest + margin + _NUDGE
        half_chord_squared = outer * outer - origin.dot(origin) + nearest * nearest
        if half_chord_squared < 0:
            return None
        half_chord = math.sqrt(half_chord_squared)
        near, end = max(nearest - half_chord, 0.0), min(nearest + half_chord, reach)
        gap = self._gap(origin, direction, near) - margin
        while near < end:
            far = min(near + self._cell_metres / 2, end)
            beyond = self._gap(origin, direction, far) - margin
            if beyond < min(gap, 0.0):  # a ray that starts in the ground may come out of it
                for _ in range(_HALVINGS if gap > 0 else 0):
                    middle = (near + far) / 2
                    near, far = (middle, far) if self._gap(origin, direction, middle) > margin else (near, middle)
                return RayHit(near, self.normal(origin.along(direction, near)), None)
            near, gap = far, beyond
        return None

    def patch_at(self, point: Vec3) -> int:
        face, u, v = self._on_face(point.x, point.y, point.z)
        return (face * self._across + int(u) // PATCH_CELLS) * self._across + int(v) // PATCH_CELLS

    def _gap(self, origin: Vec3, direction: Vec3, distance: float) -> float:
        return self.height(origin.along(direction, distance))

    def _between(self, point: Vec3, lowest: float, headroom: float) -> Vec3:
        altitude = self.altitude(point)
        allowed = clamped(altitude, lowest, SKY_HEIGHT - headroom)
        return point if allowed == altitude else self.up(point) * (self._radius + allowed)

    def _on_face(self, x: float, y: float, z: float) -> tuple[int, float, float]:
        """The face of the cube that a direction meets, and where, in cells."""
        if abs(x) >= abs(y) and abs(x) >= abs(z):
            face, major, u, v = 0, x, y, z
        elif abs(y) >= abs(z):
            face, major, u, v = 2, y, z, x
        else:
            face, major, u, v = 4, z, x, y
        size, cells = max(abs(major), 1e-30), float(self._cells)
        return face + 1 if major < 0 else face, _evened(u / size) * cells, _evened(v / size) * cells

    def _ground(self, x: float, y: float, z: float) -> tuple[float, bool]:
        """Its altitude in a direction, and whether it could be too steep there. A cell is two triangles."""
        face, u, v = self._on_face(x, y, z)
        i, j = int(u), int(v)
        patch = self._patches[(face * self._across + i // PATCH_CELLS) * self._across + j // PATCH_CELLS]
        if not patch:
            return 0.0, False
        u, v, at = u - i, v - j, i % PATCH_CELLS * PATCH_SIDE + j % PATCH_CELLS
        first, last = _level(patch, at), _level(patch, at + PATCH_SIDE + 1)
        between = _level(patch, at + PATCH_SIDE if u >= v else at + 1)
        along, across = (between - first) * self._level_metres, (last - between) * self._level_metres
        ground = first * self._level_metres + along * max(u, v) + across * min(u, v)
        gentle = 0.5 * self._cell_metres * (1 + ground / self._radius)  # even in the small cells at the cube's corners
        return ground, along * along + across * across > gentle * gentle


def _evened(slope: float) -> float:
    """From -1..1 on a face of the cube to 0..1, such that cells are about equal on the sphere.

    A square root, unlike an arc tangent, gives the same digits on every machine.
    """
    half = math.sqrt(1 + 3 * abs(slope)) - 1
    return min((1 + half if slope >= 0 else 1 - half) / 2, 1 - 1e-14)


def _level(patch: bytes, corner: int) -> float:
    return float((((patch[2 * corner] | patch[2 * corner + 1] << 8) ^ 0x8000) - 0x8000) >> 3)
