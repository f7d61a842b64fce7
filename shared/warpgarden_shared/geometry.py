"""Vectors, rotations and boxes: right-handed, Y up, in metres and degrees.

PyGLM values are mutable and freely shared here, so never use `+=` on one. Write `Vec(*xyz)`: given a
tuple, PyGLM rounds it to single precision, and prediction would part from the server. `rotation * vector` turns a
vector, and `vector * rotation` turns it back. The compiled core has vectors of its own, which `to_core` and
`from_core` convert.
"""

import math
from dataclasses import dataclass, field
from itertools import product
from typing import Annotated, NamedTuple

from pydantic import Field
from pyglm import glm
from pyglm.glm import dquat as Quat
from pyglm.glm import dvec3 as Vec

from .core import vectors
from .core.solids import RayHit, Solid
from .core.vectors import Quat4, Vec3, wrapped

__all__ = ["Quat", "Vec", "wrapped"]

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


def to_core(vector: Vec) -> Vec3:
    return Vec3(vector.x, vector.y, vector.z)


def from_core(vector: Vec3) -> Vec:
    return Vec(vector.x, vector.y, vector.z)


def quat_to_core(rotation: Quat) -> Quat4:
    return Quat4(rotation.x, rotation.y, rotation.z, rotation.w)


def quat_from_core(rotation: Quat4) -> Quat:
    return Quat(rotation.w, rotation.x, rotation.y, rotation.z)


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


def smallest_rotation(start: Vec, end: Vec) -> Quat:
    """The rotation that takes one unit vector to another. Between +Y and -Y it is a half turn about X."""
    if glm.dot(start, end) > 0:
        return Quat(start, end)  # type: ignore[call-overload, no-any-return]
    return quat_from_core(vectors.smallest_rotation(to_core(start), to_core(end)))  # PyGLM's loses precision here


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

    @staticmethod
    def of(hit: RayHit | None) -> "Hit | None":
        return None if hit is None else Hit(hit.distance, from_core(hit.normal), hit.item)


@dataclass(frozen=True, slots=True)
class Box:
    """A solid box, and the item that it is part of."""

    centre: Vec
    half: Vec
    rotation: Quat
    item: int = 0
    radius: float = field(init=False, compare=False)  # of the sphere around it
    _solid: Solid | None = field(default=None, init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "radius", glm.length(self.half))

    @property
    def solid(self) -> Solid:
        """The core's form of it. It is made when first needed, since nothing comes near most boxes."""
        if (solid := self._solid) is None:
            solid = Solid(to_core(self.centre), to_core(self.half), quat_to_core(self.rotation), self.item)
            object.__setattr__(self, "_solid", solid)
        return solid

    def local(self, point: Vec) -> Vec:
        return (point - self.centre) * self.rotation

    def closest(self, point: Vec) -> Vec:
        return self.centre + self.rotation * glm.clamp(self.local(point), -self.half, self.half)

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
        return Hit.of(self.solid.ray(to_core(origin), to_core(direction), reach, margin))
