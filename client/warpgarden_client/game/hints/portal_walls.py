"""Finding a wall on which a newcomer can put a portal."""

import math
from collections.abc import Collection, Iterator

from pyglm import glm

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay import portal_gun
from warpgarden_shared.geometry import UP, Box, Vec, aim_along
from warpgarden_shared.movement.body import Body
from warpgarden_shared.zones.portals import HALF_HEIGHT, HALF_WIDTH, Portal
from warpgarden_shared.zones.zone import Atlas, Zone

RANGE_METRES = 30.0
MAX_TRIAL_SHOTS = 4


def is_on_wall(zone: Zone, portal: Portal) -> bool:
    return abs(glm.dot(Vec(*portal.normal), zone.shape.up(Vec(*portal.position)))) < 0.5


def best_wall(atlas: Atlas, body: Body, taken: Collection[int | None], marked: Vec | None) -> Vec | None:
    """The middle of the nearest wall that a shot reaches from here, or else of the nearest.

    The one that is `marked` comes first, so that the mark does not hop. Items that are `taken` are left out.
    """
    walls = [it for it in _walls(atlas[body.zone], body.eye) if it.item not in taken]
    walls.sort(key=lambda it: (marked is None or it.centre != marked, glm.distance(it.centre, body.eye)))
    reached = (it for it in walls[:MAX_TRIAL_SHOTS] if _takes_shot(atlas, body, it))
    return next(reached, walls[0]).centre if walls else None


def _walls(zone: Zone, near: Vec) -> Iterator[Box]:
    kinds = {kind.name for kind in zone.catalogue if any("+z" in it.portal_faces for it in kind.solids)}
    for item in zone.items.values():
        if item.kind in kinds and math.dist(item.position, near.to_tuple()) < RANGE_METRES:
            for solid, box in zip(zone.catalogue[item.kind].solids, zone.boxes(item), strict=True):
                is_large = box.half.x >= HALF_WIDTH and box.half.y >= HALF_HEIGHT
                if (
                    "+z" in solid.portal_faces
                    and is_large
                    and glm.dot(box.rotation * UP, zone.shape.up(box.centre)) > 0.5
                ):
                    yield box


def _takes_shot(atlas: Atlas, body: Body, wall: Box) -> bool:
    try:
        aim = aim_along(glm.conjugate(body.frame) * (wall.centre - body.eye))
        return portal_gun.shoot(atlas, body, *aim).host == wall.item
    except Refused:
        return False
