"""A player's shape against boxes: a capsule that meets walls, on a flat foot that finds floors."""

import heapq
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pyglm import glm

from ..geometry import FORWARD, Box, Vec, flattened, turned
from ..zones.portals import Opening
from ..zones.shape import ALIKE, Shape
from ..zones.zone import Zone

HEIGHT = 1.8
RADIUS = 0.4
EYE_HEIGHT = 1.6
STEP_HEIGHT = 0.4
KNEE = STEP_HEIGHT + 0.02  # a step of exactly STEP_HEIGHT is a little higher on a curved planet
WALKABLE = 0.65  # the least cosine of a slope that can be stood on, about 50°
BURIED_DEPTH = 0.05  # a deeper overlap is more than rounding
MAX_TOUCHED = 48  # boxes that a body is held against at once: in a heap, the nearest. It bounds the cost of a step
LEEWAY = 0.45  # metres that a body may be pushed while it is held against the same few boxes


class Contact(NamedTuple):
    normal: Vec  # out of the box
    depth: float


class Surroundings(NamedTuple):
    """What a body can touch. In a portal's mouth, the rim takes the place of all that is behind the plane."""

    shape: Shape
    boxes: Sequence[Box]
    mouths: tuple[Opening, ...]

    def confine(self, feet: Vec) -> Vec:
        confined = self.shape.confine(feet, RADIUS, HEIGHT)
        for mouth in self.mouths:
            confined = self.shape.opened(feet, confined, mouth.normal)
        return confined

    def ground_height(self, feet: Vec, up: Vec) -> float:
        """How far over the feet the shape's ground is."""
        if self.mouths and any(glm.dot(mouth.normal, up) > ALIKE for mouth in self.mouths):
            return -math.inf
        return -self.shape.height(feet)


def surroundings(zone: Zone, feet: Vec, up: Vec, mouths: tuple[Opening, ...] | None = None) -> Surroundings:
    """What is around a body. One that is moving gives the `mouths` that it set out in."""
    centre = feet + up * (HEIGHT / 2)
    boxes = _within_reach(zone.near(centre), feet, up, RADIUS + LEEWAY)
    if len(boxes) > MAX_TOUCHED:
        boxes = heapq.nsmallest(MAX_TOUCHED, boxes, key=lambda box: glm.distance(box.closest(centre), centre))
    if not (portals := zone.portals_near(centre)):
        return Surroundings(zone.shape, boxes, ())
    mouths = zone.mouths(centre) if mouths is None else mouths
    if not any(mouth.plinth for mouth in mouths):  # or a neighbour's skirt would stick into the opening
        boxes = [*boxes, *(box for opening in portals for box in opening.plinth)]
    boxes = [box for box in boxes if not any(mouth.hides(box) for mouth in mouths)]
    return Surroundings(zone.shape, [*boxes, *(box for mouth in mouths for box in mouth.rim)], mouths)


def is_clear(zone: Zone, feet: Vec, up: Vec) -> bool:
    """Whether a body on the ground is sure to touch nothing else. It is cheap, and errs toward no."""
    centre = feet + up * (HEIGHT / 2)
    if ((boxes := zone.near(centre)) and _within_reach(boxes, feet, up, RADIUS)) or zone.portals_near(centre):
        return False
    return zone.shape.has_room(feet, RADIUS)


def _within_reach(boxes: Iterable[Box], feet: Vec, up: Vec, reach: float) -> list[Box]:
    """Those that may be that near to a body's axis: by the sphere around each, then along each of its own axes."""
    half, near = (HEIGHT - RADIUS) / 2, []
    middle = feet + up * half
    for box in boxes:
        offset = middle - box.centre
        if glm.length(glm.cross(offset, up)) < box.radius + reach:
            x, y, z = glm.abs(offset * box.rotation) - glm.abs(up * box.rotation) * half - box.half
            if x < reach and y < reach and z < reach:
                near.append(box)
    return near


def capsule_reach(direction: Vec, up: Vec) -> float:
    """How far a body extends from its centre along a unit direction."""
    return RADIUS + (HEIGHT / 2 - RADIUS) * abs(glm.dot(direction, up))


def contact(box: Box, feet: Vec, up: Vec) -> Contact | None:
    """How the capsule that stands at `feet` overlaps a box."""
    on_axis, on_box = _nearest_points(box, feet + up * RADIUS, feet + up * (HEIGHT - RADIUS), up)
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


def _nearest_points(box: Box, low: Vec, high: Vec, up: Vec) -> tuple[Vec, Vec]:
    """Of a line and a box. The distance has one dip, and the box's nearest point tells on which side it is."""
    if glm.dot((on_box := box.closest(low)) - low, up) < 1e-9:
        return low, on_box
    if glm.dot((on_box := box.closest(high)) - high, up) > -1e-9:
        return high, on_box
    for _ in range(8):
        middle = (low + high) / 2
        if abs(rise := glm.dot((on_box := box.closest(middle)) - middle, up)) < 1e-9:
            break
        low, high = (middle, high) if rise > 0 else (low, middle)
    return middle, on_box


def overlap(boxes: Iterable[Box], feet: Vec, up: Vec) -> float:
    """How deep the capsule is in the boxes, other than those that it stands on."""
    deepest = 0.0
    for box in boxes:
        if (touch := contact(box, feet, up)) and glm.dot(touch.normal, up) < WALKABLE:
            deepest = max(deepest, touch.depth)
    return deepest


def floor_height(around: Surroundings, feet: Vec, up: Vec) -> float:
    """How far over the feet the highest floor within a step is; negative if it is under them."""
    highest = around.ground_height(feet, up)
    knee = feet + up * KNEE
    for box in around.boxes:
        if glm.length(glm.cross(box.closest(knee) - knee, up)) > RADIUS:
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
    up = zone.shape.up(feet)
    around = surroundings(zone, feet, up)
    inside = glm.distance(around.confine(feet), feet) <= BURIED_DEPTH
    return inside and all(overlap([box], feet, up) <= BURIED_DEPTH for box in around.boxes)


def out_of_portals(feet: Vec, was: Zone) -> Vec:
    """Feet that were partway into a portal of a zone, moved out of its front, for when that portal has closed."""
    up = was.shape.up(feet)
    centre = feet + up * (HEIGHT / 2)
    for mouth in was.mouths(centre):
        feet = feet + mouth.normal * max(capsule_reach(mouth.normal, up) - mouth.local(centre).z, 0)
    return feet


def free_spot(zone: Zone, feet: Vec, avoid: Iterable[Vec] = (), *, firm: bool = False) -> Vec:
    """`feet` if a player fits there, or else a place nearby. It keeps clear of `avoid` where it can.

    A `firm` one is over no portal in the floor.
    """
    return next(spot for spot in spot_search(zone, feet, avoid, firm=firm) if spot is not None)


def spot_search(zone: Zone, feet: Vec, avoid: Iterable[Vec] = (), *, firm: bool = False) -> Iterator[Vec | None]:
    """`free_spot` in steps, for a caller that must not wait long: None for each place tried, and last the result."""
    others = list(avoid)
    feet = zone.shape.confine(feet, RADIUS, HEIGHT)
    crowded = None
    for spot in _spots_around(zone, feet):
        if crowded is not None and glm.distance(spot, crowded) > 4:
            break
        if is_free(zone, spot) and not (firm and _over_a_portal(zone, spot)):
            if all(glm.distance(spot, other) > 2 * RADIUS for other in others):
                yield spot
                return
            crowded = spot if crowded is None else crowded
        yield None
    yield feet if crowded is None else crowded


def _over_a_portal(zone: Zone, feet: Vec) -> bool:
    up = zone.shape.up(feet)
    centre = feet + up * (HEIGHT / 2)
    return any(glm.dot(it.normal, up) > ALIKE and it.holds(centre, inset=-RADIUS) for it in zone.portals_near(centre))


def _spots_around(zone: Zone, feet: Vec) -> Iterator[Vec]:
    """The point itself, rings on the ground around it, and last the air over it."""
    shape = zone.shape
    yield feet
    upright = shape.upright(feet)
    for distance in (1, 2, 3, 4, 6, 8, 12, 16, 24):
        for turn in range(-90, 270, 30):
            ground = shape.ground(feet + upright * turned(turn) * FORWARD * distance)
            yield shape.confine(ground, RADIUS, HEIGHT)
    for height in range(1, 20):
        yield feet + shape.up(feet) * height
