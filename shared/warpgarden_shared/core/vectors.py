"""Vectors and rotations of plain floats, which compile to plain arithmetic. They are never changed once made.

Each formula adds and multiplies in PyGLM's order. The first release moves with PyGLM, and its predictions must hold.
"""

import math
from typing import Final, final

from mypy_extensions import mypyc_attr

RADIANS: Final = math.pi / 180  # in a degree
DEGREES: Final = 180 / math.pi  # in a radian
_EPSILON: Final = 2.220446049250313e-16


@final
@mypyc_attr(acyclic=True, free_list_len=1)
class Vec3:
    __slots__ = ("x", "y", "z")

    def __init__(self, x: float, y: float, z: float) -> None:
        self.x = x
        self.y = y
        self.z = z

    def __add__(self, other: "Vec3") -> "Vec3":
        return Vec3(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: "Vec3") -> "Vec3":
        return Vec3(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, factor: float) -> "Vec3":
        return Vec3(self.x * factor, self.y * factor, self.z * factor)

    def __truediv__(self, divisor: float) -> "Vec3":
        return Vec3(self.x / divisor, self.y / divisor, self.z / divisor)

    def __neg__(self) -> "Vec3":
        return Vec3(-self.x, -self.y, -self.z)

    def along(self, direction: "Vec3", distance: float) -> "Vec3":
        """`self + direction * distance`, with no vector made in between."""
        return Vec3(self.x + direction.x * distance, self.y + direction.y * distance, self.z + direction.z * distance)

    def equals(self, other: "Vec3") -> bool:
        return self.x == other.x and self.y == other.y and self.z == other.z

    def axis(self, index: int) -> float:
        return self.x if index == 0 else self.y if index == 1 else self.z

    def dot(self, other: "Vec3") -> float:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def cross(self, other: "Vec3") -> "Vec3":
        x, y, z = self.x, self.y, self.z
        return Vec3(y * other.z - other.y * z, z * other.x - other.z * x, x * other.y - other.x * y)

    def length(self) -> float:
        return math.sqrt(self.x * self.x + self.y * self.y + self.z * self.z)

    def distance(self, other: "Vec3") -> float:
        x, y, z = other.x - self.x, other.y - self.y, other.z - self.z
        return math.sqrt(x * x + y * y + z * z)

    def off_line(self, start: "Vec3", direction: "Vec3") -> float:
        """How far it is from the line through `start` along a unit direction."""
        x, y, z = self.x - start.x, self.y - start.y, self.z - start.z
        x, y, z = (
            y * direction.z - direction.y * z,
            z * direction.x - direction.z * x,
            x * direction.y - direction.x * y,
        )
        return math.sqrt(x * x + y * y + z * z)

    def normalised(self) -> "Vec3":
        return self * (1 / self.length())

    def flattened(self, up: "Vec3") -> "Vec3":
        """The part of it that is level."""
        return self.along(up, -self.dot(up))

    def mixed(self, other: "Vec3", share: float) -> "Vec3":
        return (self * (1 - share)).along(other, share)


@final
@mypyc_attr(acyclic=True)
class Quat4:
    """A rotation. `a @ b` is b and then a."""

    __slots__ = ("w", "x", "y", "z")

    def __init__(self, x: float, y: float, z: float, w: float) -> None:
        self.x = x
        self.y = y
        self.z = z
        self.w = w

    def __matmul__(self, other: "Quat4") -> "Quat4":
        x, y, z, w = self.x, self.y, self.z, self.w
        return Quat4(
            w * other.x + x * other.w + y * other.z - z * other.y,
            w * other.y + y * other.w + z * other.x - x * other.z,
            w * other.z + z * other.w + x * other.y - y * other.x,
            w * other.w - x * other.x - y * other.y - z * other.z,
        )

    def turn(self, vector: Vec3) -> Vec3:
        x, y, z = self.turn_xyz(vector.x, vector.y, vector.z)
        return Vec3(x, y, z)

    def turn_xyz(self, x: float, y: float, z: float) -> tuple[float, float, float]:
        """For inner loops: once compiled, a tuple of floats is no object."""
        qx, qy, qz, w = self.x, self.y, self.z, self.w
        ax, ay, az = qy * z - y * qz, qz * x - z * qx, qx * y - x * qy
        bx, by, bz = qy * az - ay * qz, qz * ax - az * qx, qx * ay - ax * qy
        return x + (ax * w + bx) * 2, y + (ay * w + by) * 2, z + (az * w + bz) * 2

    def equals(self, other: "Quat4") -> bool:
        return self.x == other.x and self.y == other.y and self.z == other.z and self.w == other.w

    def conjugate(self) -> "Quat4":
        return Quat4(-self.x, -self.y, -self.z, self.w)

    def inverse(self) -> "Quat4":
        square = self._square()
        return Quat4(-self.x / square, -self.y / square, -self.z / square, self.w / square)

    def normalised(self) -> "Quat4":
        factor = 1 / math.sqrt(self._square())
        return Quat4(self.x * factor, self.y * factor, self.z * factor, self.w * factor)

    def eased(self, share: float) -> "Quat4":
        """That share of the shortest way to no turn."""
        sign, cosine = math.copysign(1.0, self.w), abs(self.w)
        keep, gain, divisor = 1 - share, share, 1.0
        if cosine <= 1 - _EPSILON:
            angle = math.acos(cosine)
            keep, gain, divisor = math.sin(keep * angle), math.sin(gain * angle), math.sin(angle)
        w = self.w * keep + sign * gain
        return Quat4(self.x * keep / divisor, self.y * keep / divisor, self.z * keep / divisor, w / divisor)

    def _square(self) -> float:
        return (self.w * self.w + self.x * self.x) + (self.y * self.y + self.z * self.z)


ZERO: Final = Vec3(0.0, 0.0, 0.0)
RIGHT: Final = Vec3(1.0, 0.0, 0.0)
UP: Final = Vec3(0.0, 1.0, 0.0)
NO_TURN: Final = Quat4(0.0, 0.0, 0.0, 1.0)


def clamped(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


def on_axis(index: int, length: float) -> Vec3:
    return Vec3(length if index == 0 else 0.0, length if index == 1 else 0.0, length if index == 2 else 0.0)


def about(axis: Vec3, radians: float) -> Quat4:
    sine = math.sin(radians * 0.5)
    return Quat4(axis.x * sine, axis.y * sine, axis.z * sine, math.cos(radians * 0.5))


def wrapped(degrees: float) -> float:
    """The same angle, from -180 up to 180."""
    return (degrees + 180) % 360 - 180


def smallest_rotation(start: Vec3, end: Vec3) -> Quat4:
    """The rotation that takes one unit vector to another. Between +Y and -Y it is a half turn about X."""
    axis, cosine = start.cross(end), start.dot(end)
    if cosine > 0:
        return Quat4(axis.x, axis.y, axis.z, math.sqrt(start.dot(start) * end.dot(end)) + cosine).normalised()
    halfway = start + end
    if halfway.dot(halfway) < 1e-18:
        return about((RIGHT if abs(start.x) < 0.9 else UP).flattened(start).normalised(), math.pi)
    # |halfway|²/2 equals 1 + start·end, and keeps its precision when the two are nearly opposite.
    return Quat4(axis.x, axis.y, axis.z, halfway.dot(halfway) / 2).normalised()


def levelled(frame: Quat4, up: Vec3) -> Quat4:
    """A frame, carried the short way to where up is `up`."""
    return (smallest_rotation(frame.turn(UP), up) @ frame).normalised()
