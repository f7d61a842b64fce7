"""A flat projection of a zone around a point of its ground: X to the right, Y ahead, and angles from X, in radians.

It has two scales. The *flat* one is gnomonic: a line of sight along a planet's ground is straight in it, so rays are
cast there. *Polar* gives true metres from the origin, and can hold a whole planet, so the picture is drawn in that.
In a room they are the same.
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
    return math.radians(yaw + 90)


@dataclass(frozen=True, eq=False)
class Projection:
    origin: Vec
    frame: Quat
    curvature: float

    @classmethod
    def under(cls, shape: Shape, point: Vec, frame: Quat) -> "Projection":
        return cls(shape.ground(point), levelled(frame, shape.up(point)), shape.curvature)

    @cached_property
    def matrix(self) -> Floats:
        """Takes a point with a 1 to its flat X and Y, times a weight, and that weight."""
        axes = (self.frame * RIGHT, self.frame * FORWARD, self.frame * UP * self.curvature)
        return np.array(
            [(*axis, last - glm.dot(axis, self.origin)) for axis, last in zip(axes, (0, 0, 1), strict=True)]
        ).T

    def weighted(self, points: Floats) -> Floats:
        """The weight falls to 0 a quarter of the way round a planet."""
        weighted: Floats = points @ self.matrix[:3] + self.matrix[3]
        return weighted

    @cached_property
    def unproject(self) -> Floats:
        """Takes a flat (X, Y, 1) to the zone's (x, y, z, 1), on the plane that touches the ground at the origin."""
        return np.array([(*xyz(self.frame * RIGHT), 0), (*xyz(self.frame * FORWARD), 0), (*xyz(self.origin), 1)])

    def polar(self, points: Floats) -> tuple[Floats, Floats]:
        """The angle of each point, and its metres."""
        x, y, weight = self.weighted(points).T
        away = np.hypot(x, y)
        return np.arctan2(y, x), np.arctan2(away * self.curvature, weight) / self.curvature if self.curvature else away

    def polar_of(self, point: Vec) -> tuple[float, float]:
        angles, metres = self.polar(np.array([point.to_tuple()]))
        return float(angles[0]), float(metres[0])

    def flat(self, metres: float) -> float:
        return math.tan(metres * self.curvature) / self.curvature if self.curvature else metres

    def metres(self, flat: Floats) -> Floats:
        return np.arctan(flat * self.curvature) / self.curvature if self.curvature else flat

    def moved(self, angle: float, metres: float) -> "Projection":
        """The projection that is carried that way along the ground, without twisting."""
        way = self.frame * Vec(math.cos(angle), 0, -math.sin(angle))
        if not self.curvature:
            return Projection(self.origin + way * metres, self.frame, 0.0)
        roll = glm.angleAxis(metres * self.curvature, glm.cross(self.frame * UP, way))
        return Projection(roll * self.origin, roll * self.frame, self.curvature)

    def point(self, angle: float, metres: float, height: float = 0.0) -> Vec:
        there = self.moved(angle, metres)
        return there.origin + there.frame * UP * height
