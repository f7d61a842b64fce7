"""Vectors, rotations and boxes: right-handed, Y up, in metres and degrees.

PyGLM values are mutable and freely shared here, so never use `+=` on one. Write `Vec(*xyz)`: given a
tuple, PyGLM rounds it to single precision, and prediction would part from the server. `rotation * vector` turns a
vector, and `vector * rotation` turns it back.
"""

import math
from dataclasses import dataclass, field
from itertools import product
from typing import Annotated, NamedTuple

from pydantic import Field
from pyglm import glm
from pyglm.glm import dquat as Quat
from pyglm.glm import dvec3 as Vec

__all__ = ["Quat", "Vec"]

MAX_COORDINATE = 100_000.0

# Plain forms, for the wire, for files and for users. PyGLM puts w first; everything else puts it last.
Coordinate = Annotated[float, Field(strict=True, allow_inf_nan=False, ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
XYZ = tuple[Coordinate, Coordinate, Coordinate]
XYZW = tuple[Coordinate, Coordinate, Coordinate, Coordinate]

ZERO = Vec(0, 0, 0)
RIGHT = Vec(1, 0, 0)
UP = Vec(0, 1, 0)
FORWARD = Vec(0, 0, -1)
NO_TURN = Quat()


def xyz(vector: Vec) -> XYZ:
    return (vector.x, vector.y, vector.z)


def xyzw(rotation: Quat) -> XYZW:
    return (rotation.x, rotation.y, rotation.z, rotation.w)


def quat(rotation: XYZW) -> Quat:
    x, y, z, w = rotation
    return Quat(w, x, y, z)


def turned(degrees: float) -> Quat:
    """A turn about Y, anticlockwise seen from above."""
    return glm.angleAxis(math.radians(degrees), UP)


def aimed(yaw: float, pitch: float) -> Quat:
    """The rotation of a head that turns by `yaw`, then looks up by `pitch`."""
    return turned(yaw) * glm.angleAxis(math.radians(pitch), RIGHT)


def yaw_of(direction: Vec) -> float:
    return math.degrees(math.atan2(-direction.x, -direction.z))


def aim_along(direction: Vec, yaw: float = 0.0) -> tuple[float, float]:
    """The yaw and pitch that look along a direction. Straight up or down has no heading, so there `yaw` stays."""
    level = math.hypot(direction.x, direction.z)
    return yaw_of(direction) if level > 1e-7 else yaw, math.degrees(math.atan2(direction.y, level))


def aim_of(rotation: Quat) -> tuple[float, float, float]:
    """The yaw and pitch at which a head looks as `rotation` does, and the roll about that line that is left over."""
    ahead, top = rotation * FORWARD, rotation * UP
    yaw, pitch = aim_along(ahead, yaw_of(top * -ahead.y))
    top = glm.conjugate(aimed(yaw, pitch)) * top
    return yaw, pitch, math.degrees(math.atan2(-top.x, top.y))


def oriented(up: Vec, back: Vec) -> Quat:
    """The rotation that takes Y to `up` and Z to `back`, which are square to each other."""
    tilt = smallest_rotation(UP, up)
    return tilt * turned(yaw_of(glm.conjugate(tilt) * -back))


def rolled(degrees: float) -> Quat:
    return glm.angleAxis(math.radians(degrees), -FORWARD)


def turn_between(base: Quat, rotation: Quat) -> float:
    """How far `rotation` is turned about the up of `base`."""
    return yaw_of(glm.conjugate(base) * (rotation * FORWARD))


def wrapped(degrees: float) -> float:
    """The same angle, from -180 up to 180."""
    return (degrees + 180) % 360 - 180


def smallest_rotation(start: Vec, end: Vec) -> Quat:
    """The rotation that takes one unit vector to another. Between +Y and -Y it is a half turn about X."""
    if glm.dot(start, end) > 0:
        return Quat(start, end)  # type: ignore[call-overload, no-any-return]
    halfway = start + end
    if glm.length2(halfway) < 1e-18:
        return glm.angleAxis(math.pi, glm.normalize(flattened(RIGHT if abs(start.x) < 0.9 else UP, start)))
    # |halfway|²/2 equals 1 + start·end, and keeps its precision when the two are nearly opposite.
    axis = glm.cross(start, end)
    return glm.normalize(Quat(glm.length2(halfway) / 2, axis.x, axis.y, axis.z))


def levelled(frame: Quat, up: Vec) -> Quat:
    """A frame, carried the short way to where up is `up`."""
    return glm.normalize(smallest_rotation(frame * UP, up) * frame)


def squared(direction: Vec, axes: Quat) -> Vec:
    """The nearest of the six directions along `axes`."""
    choices = (axes * axis * sign for axis in (FORWARD, RIGHT, UP) for sign in (1, -1))
    return max(choices, key=lambda choice: glm.dot(choice, direction))


def flattened(vector: Vec, up: Vec) -> Vec:
    """The part of `vector` that is level."""
    return vector - up * glm.dot(vector, up)


class Pose(NamedTuple):
    position: Vec
    rotation: Quat


class Warp(NamedTuple):
    """A rigid transform: a rotation, then an offset."""

    rotation: Quat
    offset: Vec

    def point(self, point: Vec) -> Vec:
        return self.rotation * point + self.offset

    def pose(self, pose: Pose) -> Pose:
        return Pose(self.point(pose.position), self.rotation * pose.rotation)

    def then(self, other: "Warp") -> "Warp":
        return Warp(other.rotation * self.rotation, other.point(self.offset))

    def inverse(self) -> "Warp":
        back = glm.conjugate(self.rotation)
        return Warp(back, back * -self.offset)


NO_WARP = Warp(NO_TURN, ZERO)


class Hit(NamedTuple):
    """Where a ray ends. `item` is the id of the item it met, or None for the zone's shape."""

    distance: float
    normal: Vec
    item: int | None = None


@dataclass(frozen=True, slots=True)
class Box:
    """A solid box, and the item that it is part of."""

    centre: Vec
    half: Vec
    rotation: Quat
    item: int = 0
    radius: float = field(init=False, compare=False)  # of the sphere around it

    def __post_init__(self) -> None:
        object.__setattr__(self, "radius", glm.length(self.half))

    def local(self, point: Vec) -> Vec:
        return (point - self.centre) * self.rotation

    def closest(self, point: Vec, inset: float = 0.0) -> Vec:
        """The nearest point of the box, or of the box made `inset` smaller on every side."""
        half = self.half - inset if inset else self.half
        return self.centre + self.rotation * glm.clamp((point - self.centre) * self.rotation, -half, half)

    def corners(self) -> list[Vec]:
        return [self.centre + self.rotation * (self.half * Vec(*signs)) for signs in product((-1, 1), repeat=3)]

    def reach(self, direction: Vec) -> float:
        """How far it extends from its centre along a unit direction."""
        return glm.dot(glm.abs(glm.conjugate(self.rotation) * direction), self.half)

    def extent(self) -> Vec:
        """Half the size of the axis-aligned box around this one."""
        rotation, (x, y, z) = self.rotation, self.half
        return glm.abs(rotation * RIGHT) * x + glm.abs(rotation * UP) * y + glm.abs(rotation * FORWARD) * z

    def ray(self, origin: Vec, direction: Vec, reach: float, margin: float = 0.0) -> Hit | None:
        """Cast a ray at the box grown by `margin`. A ray that starts inside the box itself misses."""
        start, heading = self.local(origin), glm.conjugate(self.rotation) * direction
        enter, leave, face = -math.inf, reach, 0
        for axis in range(3):
            half = self.half[axis] + margin
            if abs(heading[axis]) < 1e-12:
                if abs(start[axis]) > half:
                    return None
                continue
            middle, spread = -start[axis] / heading[axis], half / abs(heading[axis])
            if middle - spread > enter:
                enter, face = middle - spread, axis
            leave = min(leave, middle + spread)
        if margin and enter < 0 <= leave:  # within the margin already
            hit = self.ray(origin, direction, reach + margin)
            return hit and hit._replace(distance=max(hit.distance - margin, 0))
        if not 0 <= enter <= leave:
            return None
        normal = Vec()
        normal[face] = -math.copysign(1, heading[face])
        return Hit(enter, self.rotation * normal, self.item)
