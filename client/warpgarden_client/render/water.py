"""Who and what is in a planet's water. No GL here."""

from warpgarden_shared.core.terrain import SWIM_DEPTH
from warpgarden_shared.geometry import Vec
from warpgarden_shared.movement.collision import HEIGHT
from warpgarden_shared.zones.shape import Planet, Shape

SWIM_SLACK_METRES = 0.1  # for a body that is drawn between two steps


def sea_radius(shape: Shape) -> float:
    """From a planet's centre to its water's surface. With no water it is 0."""
    return shape.radius + shape.water if isinstance(shape, Planet) and shape.water is not None else 0.0


def submersion(shape: Shape, point: Vec) -> float:
    """How far a point is under the water's surface. Over it, and where the ground is dry, that is 0."""
    if not isinstance(shape, Planet) or shape.water is None:
        return 0.0
    below = shape.water - shape.altitude(point)
    return min(below, shape.depth(point)) if below > 0 else 0.0


def wading_depth(shape: Shape, centre: Vec) -> float:
    """How far the feet of the avatar with that centre are under water."""
    return submersion(shape, centre - shape.up(centre) * (HEIGHT / 2)) if sea_radius(shape) else 0.0


def is_swimming(shape: Shape, centre: Vec) -> bool:
    return wading_depth(shape, centre) > SWIM_DEPTH - SWIM_SLACK_METRES
