"""What the third-person camera's boom meets. No GL here.

It stops at what is stood on, and at water. It goes through walls, roofs and furniture, which are then cut away.
"""

import math
from collections.abc import Iterator

from pyglm import glm

from warpgarden_shared.core.space import NEAR
from warpgarden_shared.geometry import Hit, Vec, to_core
from warpgarden_shared.movement.raycast import Trace, trace
from warpgarden_shared.zones.zone import Atlas, Zone

MARGIN_METRES = 0.11  # that the camera keeps from what stops it; less than the room that an eye always has around it
CLEAR_METRES = 4.0  # a room's wall, a portal's, or any in a dark zone shortens the boom, but not below this
UNDERFOOT_METRES = 3.5  # how far below the eye a floor still counts as stood on, at the top of a jump
UPWARD_COSINE = 0.5
PLATFORM_REACH_METRES = 2.0  # what holds items and is larger than this is a floor, and not a table


def extended(atlas: Atlas, eye: Trace, boom: Vec) -> Trace:
    """Where a boom ends. It takes a portal only if nothing is between that and the eye."""
    end = _among_solids(atlas, eye, boom)
    shape, point = end.zone.shape, end.point
    if not (depth := shape.depth(point)) or (under := depth + MARGIN_METRES - shape.height(point)) <= 0:
        return end
    # The water is a sphere round the planet's centre, so this is where the line entered that.
    direction = end.warp.rotation * glm.normalize(boom)
    along = glm.dot(point, direction)
    back = along + math.sqrt(along**2 + under * (2 * glm.length(point) + under))
    length = end.distance - back
    return _among_solids(atlas, eye, glm.normalize(boom) * length) if length > 0 else end


def _among_solids(atlas: Atlas, eye: Trace, boom: Vec) -> Trace:
    end = trace(atlas, eye, boom, margin=MARGIN_METRES)
    if end.hit is None:
        return end
    zone, direction, length = end.zone, end.warp.rotation * glm.normalize(boom), glm.length(boom)
    hits = [end.hit._replace(distance=0.0), *crossings(zone, end.point, direction, length - end.distance)]
    hits += _ground_and_walls(zone, end.point, direction)
    underfoot = underfoot_item(eye) if zone is eye.zone else None
    for hit in hits:
        distance, point = end.distance + hit.distance, end.point + direction * hit.distance
        if is_footing(zone, hit, point, underfoot):
            length = min(length, distance)
        elif hit.item is None or zone.cone or any(it.portal.host == hit.item for it in zone.open_portals):
            length = min(length, max(distance, CLEAR_METRES))
    return end._replace(point=end.point + direction * (length - end.distance), distance=length)


def crossings(zone: Zone, start: Vec, direction: Vec, length: float, margin: float = MARGIN_METRES) -> list[Hit]:
    """Every solid that a line comes within `margin` of, in no order."""
    origin, heading = to_core(start), to_core(direction)
    samples = (origin.along(heading, count * NEAR) for count in range(math.ceil(length / NEAR) + 1))
    cells = {id(cell): cell for cell in map(zone.space.solids_near, samples)}
    solids = {solid for cell in cells.values() for solid in cell}
    return [hit for solid in solids if (met := solid.ray(origin, heading, length, margin)) and (hit := Hit.of(met))]


def underfoot_item(eye: Trace) -> int | None:
    hit = eye.zone.ray(eye.point, -eye.zone.shape.up(eye.point), UNDERFOOT_METRES)
    return hit.item if hit else None


def is_footing(zone: Zone, hit: Hit, point: Vec, underfoot: int | None) -> bool:
    """Whether a line has met the ground, the top of a floor, or the stairs that the player is on."""
    faces_up = glm.dot(hit.normal, zone.shape.up(point)) > UPWARD_COSINE
    if hit.item is None or hit.item not in zone.items:
        return faces_up or bool(zone.shape.curvature)
    kind = zone.catalogue[zone.items[hit.item].kind]
    is_floor = (kind.snap and all(kind.snap.size)) or (kind.holds_items and kind.reach > PLATFORM_REACH_METRES)
    return bool(is_floor) and (faces_up or hit.item == underfoot)


def _ground_and_walls(zone: Zone, start: Vec, direction: Vec) -> Iterator[Hit]:
    shape = zone.shape
    if hit := shape.ray(start, direction, MARGIN_METRES):
        yield hit
    if not shape.curvature and direction.y < 0:  # a room's floor, as if it went on beyond the walls
        yield Hit(max(shape.height(start) - MARGIN_METRES, 0) / -direction.y, shape.up(start))
