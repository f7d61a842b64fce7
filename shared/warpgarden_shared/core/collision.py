"""A player's shape against boxes: a capsule that meets walls, on a flat foot that finds floors."""

import heapq
import math
from typing import Final, final

from mypy_extensions import mypyc_attr

from .apertures import Aperture
from .solids import Solid
from .space import NO_APERTURES, Space
from .surfaces import ALIKE, WALKABLE
from .vectors import Vec3, on_axis

HEIGHT: Final = 1.8
RADIUS: Final = 0.4
STEP_HEIGHT: Final = 0.4
KNEE: Final = STEP_HEIGHT + 0.02  # a step of exactly STEP_HEIGHT is a little higher on a curved planet
BURIED_DEPTH: Final = 0.05  # a deeper overlap is more than rounding
ON_TOP: Final = 0.15  # metres within which feet count as on a box
MAX_TOUCHED: Final = 48  # boxes that a body is held against at once: in a heap, the nearest. It bounds a step's cost
LEEWAY: Final = 0.45  # metres that a body may be pushed while it is held against the same few boxes


@final
@mypyc_attr(acyclic=True)
class Contact:
    __slots__ = ("depth", "normal")

    def __init__(self, normal: Vec3, depth: float) -> None:
        self.normal = normal  # out of the box
        self.depth = depth


@final
@mypyc_attr(acyclic=True)
class Surroundings:
    """What a body can touch. In a portal's mouth, the rim takes the place of all that is behind the plane."""

    __slots__ = ("mouths", "solids", "space", "surface")

    def __init__(self, space: Space, solids: list[Solid], mouths: list[Aperture]) -> None:
        self.space = space
        self.surface = space.surface
        self.solids = solids
        self.mouths = mouths

    def confine(self, feet: Vec3) -> Vec3:
        confined = self.surface.confine_body(feet, RADIUS, HEIGHT)
        for mouth in self.mouths:
            confined = self.surface.opened(feet, confined, mouth.normal)
        return confined

    def ground_height(self, feet: Vec3, up: Vec3) -> float:
        """How far over the feet the zone's own ground is."""
        for mouth in self.mouths:
            if mouth.normal.dot(up) > ALIKE:
                return -math.inf
        return -self.surface.floor_height(feet)


def surroundings(space: Space, feet: Vec3, up: Vec3, mouths: list[Aperture] | None = None) -> Surroundings:
    """What is around a body. One that is moving gives the `mouths` that it set out in."""
    centre = feet.along(up, HEIGHT / 2)
    solids = [it for it in space.solids_near(centre) if _may_touch(it, feet, up, RADIUS + LEEWAY)]
    if len(solids) > MAX_TOUCHED:
        solids = _nearest(solids, centre)
    if not (apertures := space.apertures_near(centre)):
        return Surroundings(space, solids, NO_APERTURES)
    mouths = space.mouths(centre) if mouths is None else mouths
    if not any(mouth.plinth for mouth in mouths):  # or a neighbour's skirt would stick into the opening
        for aperture in apertures:
            solids += aperture.plinth
    solids = [it for it in solids if not any(mouth.hides(it) for mouth in mouths)]
    for mouth in mouths:
        solids += mouth.rim
    return Surroundings(space, solids, mouths)


def _nearest(solids: list[Solid], centre: Vec3) -> list[Solid]:
    return heapq.nsmallest(MAX_TOUCHED, solids, key=lambda it: it.closest(centre).distance(centre))


def is_clear(space: Space, feet: Vec3, up: Vec3) -> bool:
    """Whether a body on the ground is sure to touch nothing else. It is cheap, and errs toward no."""
    centre = feet.along(up, HEIGHT / 2)
    for solid in space.solids_near(centre):
        if _may_touch(solid, feet, up, RADIUS):
            return False
    return not space.apertures_near(centre) and space.surface.has_room(feet, RADIUS)


def _may_touch(solid: Solid, feet: Vec3, up: Vec3, reach: float) -> bool:
    """Whether it may be that near to a body's axis: by the sphere around it, and then along each of its own axes."""
    half, centre = (HEIGHT - RADIUS) / 2, solid.centre
    x, y, z = feet.x + up.x * half - centre.x, feet.y + up.y * half - centre.y, feet.z + up.z * half - centre.z
    rise, most = x * up.x + y * up.y + z * up.z, solid.radius + reach
    if x * x + y * y + z * z - rise * rise >= most * most or abs(rise) >= most + half:
        return False
    x, y, z = solid.inverse.turn_xyz(x, y, z)
    up_x, up_y, up_z = solid.inverse.turn_xyz(up.x, up.y, up.z)
    return (
        abs(x) - abs(up_x) * half - solid.half.x < reach
        and abs(y) - abs(up_y) * half - solid.half.y < reach
        and abs(z) - abs(up_z) * half - solid.half.z < reach
    )


def capsule_reach(direction: Vec3, up: Vec3) -> float:
    """How far a body extends from its centre along a unit direction."""
    return RADIUS + (HEIGHT / 2 - RADIUS) * abs(direction.dot(up))


def contact(solid: Solid, feet: Vec3, up: Vec3) -> Contact | None:
    """How the capsule that stands at `feet` overlaps a box."""
    if not _may_touch(solid, feet, up, RADIUS + 1e-6):
        return None
    on_line, on_box = _nearest_points(solid, feet.along(up, RADIUS), feet.along(up, HEIGHT - RADIUS), up)
    gap = on_line.distance(on_box)
    if gap >= RADIUS:
        return None
    if gap > 1e-9:
        return Contact((on_line - on_box) / gap, RADIUS - gap)
    inside = solid.local(on_line)
    to_x, to_z = solid.half.x - abs(inside.x), solid.half.z - abs(inside.z)
    axis = 0 if to_x <= to_z else 2
    return Contact(solid.rotation.turn(on_axis(axis, math.copysign(1.0, inside.axis(axis)))), RADIUS + min(to_x, to_z))


def _nearest_points(solid: Solid, low: Vec3, high: Vec3, up: Vec3) -> tuple[Vec3, Vec3]:
    """Of a line and a box. The distance has one dip, and the box's nearest point tells on which side it is."""
    if _rise(low, on_box := solid.closest(low), up) < 1e-9:
        return low, on_box
    if _rise(high, on_box := solid.closest(high), up) > -1e-9:
        return high, on_box
    middle = low
    for _ in range(8):
        middle = Vec3((low.x + high.x) / 2, (low.y + high.y) / 2, (low.z + high.z) / 2)
        on_box = solid.closest(middle)
        rise = _rise(middle, on_box, up)
        if abs(rise) < 1e-9:
            break
        low, high = (middle, high) if rise > 0 else (low, middle)
    return middle, on_box


def _rise(start: Vec3, end: Vec3, up: Vec3) -> float:
    return (end.x - start.x) * up.x + (end.y - start.y) * up.y + (end.z - start.z) * up.z


def overlap(solids: list[Solid], feet: Vec3, up: Vec3) -> float:
    """How deep the capsule is in the boxes, other than those that it stands on."""
    deepest = 0.0
    for solid in solids:
        if (touch := contact(solid, feet, up)) is not None and touch.normal.dot(up) < WALKABLE:
            deepest = max(deepest, touch.depth)
    return deepest


def floor_height(around: Surroundings, feet: Vec3, up: Vec3) -> float:
    """How far over the feet the highest floor within a step is; negative if it is under them."""
    ground = -math.inf if around.surface.is_steep(feet) else around.ground_height(feet, up)
    highest = _highest_top(around.solids, feet, up, ground)
    return _highest_top(around.space.cubes, feet, up, highest) if around.space.cubes else highest


def _highest_top(solids: list[Solid], feet: Vec3, up: Vec3, highest: float) -> float:
    knee, down = feet.along(up, KNEE), -up
    for solid in solids:
        if solid.centre.off_line(knee, up) > solid.radius + RADIUS or solid.closest(knee).off_line(knee, up) > RADIUS:
            continue
        # Straight down if that meets the box, or else at its nearest edge.
        hit = solid.ray(knee, down, 2 * KNEE)
        if hit is None:
            hit = solid.ray(knee + (solid.closest(knee, 0.01) - knee).flattened(up), down, 2 * KNEE)
        if hit is not None and hit.normal.dot(up) >= WALKABLE:
            highest = max(highest, KNEE - hit.distance)
    return highest


def is_on_top(solid: Solid, feet: Vec3) -> bool:
    """Whether feet are on a low box, as on a plate."""
    at = solid.local(feet)
    return abs(at.x) <= solid.half.x and abs(at.z) <= solid.half.z and abs(at.y - solid.half.y) <= ON_TOP


def launch(around: Surroundings, feet: Vec3) -> Vec3 | None:
    """The velocity of the launch pad that a body stands on, if any."""
    for solid in around.solids:
        if (velocity := around.space.launches.get(solid.item)) is not None and is_on_top(solid, feet):
            return velocity
    return None


def has_floor(space: Space, feet: Vec3, up: Vec3) -> bool:
    """Whether a body can rest there."""
    around = surroundings(space, feet, up)
    return abs(floor_height(around, feet, up)) <= BURIED_DEPTH and launch(around, feet) is None


def is_free(space: Space, feet: Vec3) -> bool:
    """Whether a player fits there."""
    up = space.surface.up(feet)
    around = surroundings(space, feet, up)
    return around.confine(feet).distance(feet) <= BURIED_DEPTH and overlap(around.solids, feet, up) <= BURIED_DEPTH
