"""Where a flat building meets ground that is not flat."""

from collections.abc import Iterable
from itertools import product

from pyglm import glm

from ..geometry import UP, Pose, Vec
from ..zones.catalogue import Kind
from ..zones.shape import SLACK, Shape
from .pieces import leads_down


def base_points(kind: Kind, pose: Pose) -> list[Vec]:
    """The corners of a piece's base, and the middles between them."""
    width, depth = kind.snap.size if kind.snap and not leads_down(kind) else (0, 0)
    across = product((-width / 2, 0, width / 2), {-depth / 2, 0, depth / 2})
    return [pose.position + pose.rotation * Vec(x, 0, z) for x, z in across]


def clearance(shape: Shape, pieces: Iterable[tuple[Kind, Pose]]) -> Vec:
    """The lift that takes pieces which share a frame clear of the ground. Where that is level, they need none."""
    lift, up = 0.0, UP
    for kind, pose in pieces if shape.curvature else ():
        up = pose.rotation * UP
        for point in base_points(kind, pose):
            for _ in range(4):  # the ground is measured along gravity, and the lift along the frame
                if (height := shape.height(point + up * lift)) > -SLACK / 2:
                    break
                lift -= height / max(glm.dot(up, shape.up(point)), 0.5)
    return up * lift
