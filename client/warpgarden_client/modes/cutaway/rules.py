"""Which items are cut away: for a builder, and for a player whose camera is behind a wall or over a roof."""

from typing import NamedTuple

import numpy as np
from pyglm import glm

from warpgarden_shared.geometry import UP, Vec, xyz
from warpgarden_shared.movement.raycast import Trace
from warpgarden_shared.zones.zone import Zone

from ...render.cameras import boom
from ...render.cameras.camera import Camera
from ...render.culling import Mask
from .item_table import ItemTable

BUILDING_METRES = 30.0  # walls that are farther than this from what a builder looks at stay up
LENS_METRES = 3.0  # whatever is this close before a builder's camera is cut away
SIGHT_MARGIN_METRES = 0.25  # so that a wall has begun to fade by the time that it comes between
WAIST_METRES = 0.7  # below the eye
OVERHEAD_METRES = 0.9  # above the eye, where the storey overhead begins
CEILING_METRES = 6.0  # above the eye; what is higher is no ceiling
WALLS_METRES, ROOF_METRES = 5.0, 10.0  # how far round the line of sight a house is opened
RIM_METRES = 0.4  # a line of sight starts this far from a portal, clear of the wall around it


class Cut(NamedTuple):
    items: frozenset[int] = frozenset()
    walls: frozenset[int] = frozenset()  # those of them whose foot stays


def for_building(table: ItemTable, camera: Camera, storey: int | None) -> Cut:
    """All that is over a storey, and those of its walls that hide a room. With None, only a room's near faces."""
    zone, eye, focus = table.zone, camera.eye, camera.looked_at
    near, above = table.near(focus, BUILDING_METRES), np.zeros(len(table.ids), np.bool)
    walls = above
    if storey is not None:
        above = (table.storeys > storey) & ~table.covers
        walls, sides = table.is_wall & (table.storeys == storey) & near, table.sides(eye)
        before, behind = table.indoors(walls).T
        hides_room, is_in_room = np.where(sides > 0, (before, behind), (behind, before))
        # A wall between two rooms stays up once the builder looks at the nearer one, so that things can be hung on it.
        walls &= hides_room & (~is_in_room | (sides * table.sides(focus) < 0))
    ahead = glm.normalize(focus - eye)
    reach = min(LENS_METRES, glm.distance(focus, eye) / 2)
    lens = {hit.item for hit in boom.crossings(zone, eye + ahead * reach, -ahead, reach) if hit.item}
    return _with_what_hangs(table, above | table.among(lens), walls, eye, near | table.covers)


def blockers(camera: Camera, seen: Trace) -> set[int]:
    """The items between a camera and what it must show: the player's eye, or the portal that it sees them through."""
    zone, point, found = seen.zone, seen.point, set[int]()
    if (distance := glm.distance(camera.eye, point)) < RIM_METRES:
        return found
    if seen.passed:
        starts = [point + (camera.eye - point) * (RIM_METRES / distance)]
    else:
        starts = [point, point - zone.shape.up(point) * WAIST_METRES]
    for start in starts:
        length = glm.distance(camera.eye, start)
        direction = (camera.eye - start) / (length or 1)
        for hit in boom.crossings(zone, start, direction, length, SIGHT_MARGIN_METRES):
            item = zone.items[hit.item or 0]
            kind, met = zone.catalogue[item.kind], start + direction * hit.distance
            # A table may hide the player's legs, and their own chair must not vanish from under them.
            is_furniture = kind.seats or (start is not starts[0] and not (kind.is_structure or kind.covers))
            if not (is_furniture or boom.is_footing(zone, hit, met, boom.underfoot_item(seen))):
                found.add(item.id)
    return found - _hosts_in_use(zone, camera.eye, seen)


def for_playing(table: ItemTable, camera: Camera, seen: Trace, blocking: set[int]) -> Cut:
    """The blockers and, if they are part of a house, its near walls, and its roof once the camera is over that."""
    zone, eye, head = table.zone, camera.eye, seen.point
    up, middle, half = zone.shape.up(head), (eye + head) / 2, glm.distance(eye, head) / 2
    cut, near = table.among(blocking), table.near(middle, half + ROOF_METRES)
    # A house is flat on round ground, so heights go by its pieces' own up.
    is_upright = table.ups @ xyz(up) > 0.7
    rises = np.vecdot(table.origins - xyz(head), np.where(is_upright[:, None], table.ups, xyz(up)))
    overhead = rises > OVERHEAD_METRES
    ceiling = zone.ray(head, up, CEILING_METRES)
    is_over = ceiling and ceiling.item and _is_over(zone, ceiling.item, eye, head + up * ceiling.distance)
    if is_over or (cut & overhead & table.is_structure).any():
        cut |= near & overhead & ~table.covers
    walls = cut & table.is_wall & ~overhead
    if (cut & table.is_structure).any():
        between = (table.sides(eye) * table.sides(head) < 0) & table.near(middle, half + WALLS_METRES)
        walls |= table.is_wall & between & ~overhead & (rises > -boom.UNDERFOOT_METRES)
    return _with_what_hangs(table, cut, walls & ~table.among(_hosts_in_use(zone, eye, seen)), eye, near)


def _is_over(zone: Zone, ceiling: int, eye: Vec, point: Vec) -> bool:
    item = zone.items[ceiling]
    return zone.catalogue[item.kind].is_structure and glm.dot(eye - point, item.pose.rotation * UP) > 0


def _hosts_in_use(zone: Zone, eye: Vec, seen: Trace) -> set[int]:
    """The items that hold a portal which the camera is about to slip through, or looks back through."""
    ahead = (it for it in zone.open_portals if it.local(eye).z > 0 and it.local(seen.point).z > -RIM_METRES)
    return {it.portal.host for it in ahead if it.portal.host}


def _with_what_hangs(table: ItemTable, cut: Mask, walls: Mask, eye: Vec, near: Mask) -> Cut:
    cut = cut | walls
    cut |= table.hanging_on(cut, eye, near)
    return Cut(frozenset(table.ids[cut].tolist()), frozenset(table.ids[walls].tolist()))
