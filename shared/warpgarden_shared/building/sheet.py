"""Flat coordinates for laying out many items at once."""

import math
from typing import NamedTuple

from pyglm import glm

from ..geometry import UP, Pose, Vec, flattened, turned
from ..zones.shape import Shape


class Sheet(NamedTuple):
    """The X and Z of a pose. One that `bends` lies on a planet's ground, where it keeps distances from its origin."""

    shape: Shape
    origin: Pose
    bends: bool = False

    def local(self, point: Vec) -> Vec:
        position, rotation = self.origin
        offset = glm.conjugate(rotation) * (point - position)
        level = flattened(offset, UP)
        if not self.bends or (length := glm.length(level)) < 1e-9:
            return offset
        radius = glm.length(position)
        return level * (math.atan2(length, radius + offset.y) * radius / length)

    def pose(self, x: float, z: float, turn: float = 0.0, y: float = 0.0) -> Pose:
        position, rotation = self.origin
        level = rotation * Vec(x, 0, z)
        if self.bends and (length := glm.length(level)) > 1e-9:
            tilt = glm.angleAxis(length / glm.length(position), glm.normalize(glm.cross(rotation * UP, level)))
            position, rotation, level = self.shape.ground(tilt * position), tilt * rotation, Vec()
        return Pose(position + level + rotation * UP * y, glm.normalize(rotation * turned(turn)))

    def moved(self, x: float, z: float, turn: float = 0.0, y: float = 0.0) -> "Sheet":
        return self._replace(origin=self.pose(x, z, turn, y))

    def flat_at(self, x: float, z: float) -> "Sheet":
        """The flat sheet that touches this one at a point, which has the same coordinates in both."""
        return Sheet(self.shape, self.pose(x, z)).moved(-x, -z)
