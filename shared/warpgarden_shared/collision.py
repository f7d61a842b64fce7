"""A player's shape against boxes: a capsule that meets walls, on a flat foot that finds floors."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pyglm import glm

from .geometry import FORWARD, Box, Vec, flattened, turned
from .zone import Zone

HEIGHT = 1.8
RADIUS = 0.4
EYE_HEIGHT = 1.6
STEP_HEIGHT = 0.4
KNEE = STEP_HEIGHT + 0.02  # a step of exactly STEP_HEIGHT is a little higher on a curved planet
WALKABLE = 0.65  # the least cosine of a slope that can be stood on, about 50°
BURIED_DEPTH = 0.05  # a deeper overlap is more than rounding


class Contact(NamedTuple):
    normal: Vec  # out of the box
    depth: float


def boxes_near(zone: Zone, feet: Vec, up: Vec) -> tuple[Box, ...]:
    return zone.near(feet + up * (HEIGHT / 2))


def contact(box: Box, feet: Vec, up: Vec) -> Contact | None:
    """How the capsule that stands at `feet` overlaps a box."""
    # Going back and forth between the two shapes finds the point of the capsule's axis nearest the box.
    on_box = box.centre
    for _ in range(3):
        on_axis = feet + up * min(max(glm.dot(on_box - feet, up), RADIUS), HEIGHT - RADIUS)
        on_box = box.closest(on_axis)
    gap = glm.distance(on_axis, on_box)
    if gap >= RADIUS:
        return None
    if gap > 1e-9:
        return Contact((on_axis - on_box) / gap, RADIUS - gap)
    inside = box.local(on_axis)
    to_faces = box.half - glm.abs(inside)
    axis = min((0, 2), key=lambda axis: to_faces[axis])
    normal = Vec()
    normal[axis] = math.copysign(1, inside[axis])
    return Contact(box.rotation * normal, RADIUS + to_faces[axis])


def overlap(boxes: Iterable[Box], feet: Vec, up: Vec) -> float:
    """How deep the capsule is in the boxes, other than those that it stands on."""
    contacts = (contact(box, feet, up) for box in boxes)
    return max((it.depth for it in contacts if it and glm.dot(it.normal, up) < WALKABLE), default=0.0)


def floor_height(zone: Zone, feet: Vec, up: Vec) -> float:
    """How far over the feet the highest floor within a step is; negative if it is under them."""
    highest = -zone.shell.height(feet)
    knee = feet + up * KNEE
    for box in boxes_near(zone, feet, up):
        if glm.length(flattened(box.closest(knee) - knee, up)) > RADIUS:
            continue
        # Straight down if that meets the box, or else at its nearest edge.
        hit = box.ray(knee, -up, 2 * KNEE) or box.ray(
            knee + flattened(box.closest(knee, inset=0.01) - knee, up), -up, 2 * KNEE
        )
        if hit and glm.dot(hit.normal, up) >= WALKABLE:
            highest = max(highest, KNEE - hit.distance)
    return highest


def is_free(zone: Zone, feet: Vec) -> bool:
    """Whether a player fits there."""
    up = zone.shell.up(feet)
    if glm.distance(zone.shell.confine(feet, RADIUS, HEIGHT), feet) > BURIED_DEPTH:
        return False
    return all(overlap([box], feet, up) <= BURIED_DEPTH for box in boxes_near(zone, feet, up))


def free_spot(zone: Zone, feet: Vec, avoid: Iterable[Vec] = ()) -> Vec:
    """`feet` if a player fits there, or else a place nearby. It keeps clear of `avoid` where it can."""
    others = list(avoid)
    feet = zone.shell.confine(feet, RADIUS, HEIGHT)
    crowded = None
    for spot in _spots_around(zone, feet):
        if crowded is not None and glm.distance(spot, crowded) > 4:
            break
        if is_free(zone, spot):
            if all(glm.distance(spot, other) > 2 * RADIUS for other in others):
                return spot
            crowded = spot if crowded is None else crowded
    return feet if crowded is None else crowded


def _spots_around(zone: Zone, feet: Vec) -> Iterator[Vec]:
    """The point itself, rings on the ground around it, and last the air over it."""
    shell = zone.shell
    yield feet
    upright = shell.upright(feet)
    for distance in (1, 2, 3, 4, 6, 8, 12, 16, 24):
        for turn in range(-90, 270, 30):
            ground = shell.ground(feet + upright * turned(turn) * FORWARD * distance)
            yield shell.confine(ground, RADIUS, HEIGHT)
    for height in range(1, 20):
        yield feet + shell.up(feet) * height
