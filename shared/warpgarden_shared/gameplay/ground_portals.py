"""A portal on a hillside: it is tilted with the slope, and needs ground that is flat enough."""

import math

from pyglm import glm

from ..geometry import FORWARD, Pose, Vec, smallest_rotation
from ..zones.portals import HALF_HEIGHT, HALF_WIDTH
from ..zones.shape import SLACK, Shape

MAX_TILT = math.cos(math.radians(25))
MAX_GAP = 0.25  # metres of air under it, beyond what a bare planet's curve leaves

_OUTLINE = [Vec(x * HALF_WIDTH, y * HALF_HEIGHT, 0) for x in (-1, 0, 1) for y in (-1, -0.5, 0, 0.5, 1)]


def tilted(shape: Shape, level: Pose) -> Pose:
    """An opening that lies level on the ground, turned to the slope and lifted until no ground shows through it."""
    position, rotation = level

    def span(half: Vec) -> Vec:
        return shape.ground(position + rotation * half) - shape.ground(position - rotation * half)

    normal = glm.normalize(glm.cross(span(Vec(HALF_WIDTH, 0, 0)), span(Vec(0, HALF_HEIGHT, 0))))
    rotation = smallest_rotation(rotation * -FORWARD, normal) * rotation
    lift = -min(shape.height(position + rotation * it) for it in _OUTLINE)
    return Pose(position + shape.up(position) * lift, rotation)


def ground_fault(shape: Shape, pose: Pose) -> str | None:
    """Why an opening cannot lie there, if it cannot."""
    position, rotation = pose
    points = [position + rotation * it for it in _OUTLINE]
    if any(shape.depth(it) for it in points):
        return "A portal needs dry ground."
    gaps = [shape.height(it) for it in points]
    curve = (HALF_WIDTH**2 + HALF_HEIGHT**2) / 2 / glm.length(position)
    is_level = glm.dot(rotation * -FORWARD, shape.up(position)) >= MAX_TILT
    is_flat = min(gaps) > -SLACK and max(gaps) < curve + MAX_GAP
    return None if is_level and is_flat else "The ground is not flat enough for a portal."
