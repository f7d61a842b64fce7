"""Where a player fits, and finding such a place."""

from collections.abc import Iterable, Iterator

from pyglm import glm

from ..core import collision
from ..core.collision import HEIGHT, RADIUS
from ..core.surfaces import ALIKE
from ..geometry import FORWARD, Vec, to_core, turned
from ..zones.zone import Zone

__all__ = ["HEIGHT", "RADIUS"]

EYE_HEIGHT = 1.6


def is_free(zone: Zone, feet: Vec) -> bool:
    """Whether a player fits there."""
    return collision.is_free(zone.space, to_core(feet))


def out_of_portals(feet: Vec, was: Zone) -> Vec:
    """Feet that were partway into a portal of a zone, moved out of its front, for when that portal has closed."""
    up = was.shape.up(feet)
    centre = feet + up * (HEIGHT / 2)
    for mouth in was.mouths(centre):
        reach = collision.capsule_reach(mouth.aperture.normal, to_core(up))
        feet = feet + mouth.normal * max(reach - mouth.local(centre).z, 0)
    return feet


def free_spot(zone: Zone, feet: Vec, avoid: Iterable[Vec] = (), *, firm: bool = False) -> Vec:
    """`feet` if a player fits there, or else a place nearby. It keeps clear of `avoid` where it can.

    A `firm` one is over no portal in the floor.
    """
    return next(spot for spot in spot_search(zone, feet, avoid, firm=firm) if spot is not None)


def spot_search(zone: Zone, feet: Vec, avoid: Iterable[Vec] = (), *, firm: bool = False) -> Iterator[Vec | None]:
    """`free_spot` in steps, for a caller that must not wait long: None for each place tried, and last the result."""
    others = list(avoid)
    feet = zone.shape.afloat(zone.shape.confine(feet, RADIUS, HEIGHT))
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
            yield shape.afloat(shape.confine(ground, RADIUS, HEIGHT))
    for height in range(1, 20):
        yield feet + shape.up(feet) * height
