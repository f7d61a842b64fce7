"""A map projection of a zone's ground around one point: X is to the right, Y is ahead, and angles are radians from X.

It gives two kinds of coordinates, which are the same in a room:

- *Flat* ones are gnomonic. A line of sight along a planet's ground is straight in them, so rays are cast there. They
  grow without limit towards a quarter of the way round the planet.
- *Polar* ones are an angle and the true metres along the ground. They hold a whole planet, so the map is drawn in them.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from ..geometry import FORWARD, RIGHT, UP, Quat, Vec, levelled, xyz
from ..zones.shape import Shape

Floats = NDArray[np.floating]


def angle_of(yaw: float) -> float:
    """A yaw in degrees from straight ahead, as a projection's angle."""
    return math.radians(yaw + 90)


@dataclass(frozen=True, eq=False)
class Projection:
    origin: Vec  # on the ground as it would be with no hills
    frame: Quat  # its up is the ground's
    curvature: float  # one over the planet's radius, or 0 in a room

    @classmethod
    def under(cls, shape: Shape, point: Vec, frame: Quat) -> "Projection":
        """The projection from the ground under a point, facing as `frame` does."""
        return cls(shape.base(point), levelled(frame, shape.up(point)), shape.curvature)

    @cached_property
    def matrix(self) -> Floats:
        """Takes the zone's (x, y, z, 1) to homogeneous flat coordinates: (X * weight, Y * weight, weight)."""
        axes = (self.frame * RIGHT, self.frame * FORWARD, self.frame * UP * self.curvature)
        return np.array(
            [(*axis, last - glm.dot(axis, self.origin)) for axis, last in zip(axes, (0, 0, 1), strict=True)]
        ).T

    def weighted(self, points: Floats) -> Floats:
        """Points in homogeneous flat coordinates. The weight falls to 0 a quarter of the way round a planet."""
        weighted: Floats = points @ self.matrix[:3] + self.matrix[3]
        return weighted

    @cached_property
    def unproject(self) -> Floats:
        """Takes a flat (X, Y, 1) to the zone's (x, y, z, 1), on the plane that touches the ground at the origin."""
        return np.array([(*xyz(self.frame * RIGHT), 0), (*xyz(self.frame * FORWARD), 0), (*xyz(self.origin), 1)])

    def polar(self, points: Floats) -> tuple[Floats, Floats]:
        """The angle of each point, and its metres from the origin along the ground."""
        x, y, weight = self.weighted(points).T
        distance = np.hypot(x, y)
        metres = np.arctan2(distance * self.curvature, weight) / self.curvature if self.curvature else distance
        return np.arctan2(y, x), metres

    def polar_of(self, point: Vec) -> tuple[float, float]:
        angles, metres = self.polar(np.array([point.to_tuple()]))
        return float(angles[0]), float(metres[0])

    def flat(self, metres: float) -> float:
        """The flat distance from the origin of what is that many metres away."""
        return math.tan(metres * self.curvature) / self.curvature if self.curvature else metres

    def metres(self, flat: Floats) -> Floats:
        """The inverse of `flat`."""
        return np.arctan(flat * self.curvature) / self.curvature if self.curvature else flat

    def moved(self, angle: float, metres: float) -> "Projection":
        """This projection, carried along the ground without turning (parallel transport)."""
        direction = self.frame * Vec(math.cos(angle), 0, -math.sin(angle))
        if not self.curvature:
            return Projection(self.origin + direction * metres, self.frame, 0.0)
        roll = glm.angleAxis(metres * self.curvature, glm.cross(self.frame * UP, direction))
        return Projection(roll * self.origin, roll * self.frame, self.curvature)

    def point(self, angle: float, metres: float, height: float = 0.0) -> Vec:
        """The point of the zone at some polar coordinates, and an altitude."""
        there = self.moved(angle, metres)
        return there.origin + there.frame * UP * height
