"""The rules of the rooms that players make: their names, their sizes, and what a new size would cut off."""

from collections.abc import Iterator

from pyglm import glm

from ..errors import Refused
from ..geometry import XYZ, Vec
from ..text import clean_name, counted
from ..zones.portals import Portal, clearance, pose_of
from ..zones.shape import SLACK, Room, Shape
from ..zones.zone import Edit, Item, Zone
from .gates import mouth_of
from .hanging import kept_on_walls
from .overlap import item_in_the_way

MAX_ROOMS = 20  # of one player
MIN_SIDE, MAX_SIDE = 4, 64  # metres
DEFAULT_SIZE = (16.0, 6.0, 16.0)


def checked_name(typed: str) -> str:
    """A room's name has the form of a player's."""
    try:
        return clean_name(typed)
    except ValueError as error:
        raise Refused("invalid", f"{typed!r} will not do for a room: {error}.", "Choose another name.") from None


def checked_shape(size: XYZ) -> Room:
    for what, metres in zip(("width", "height", "depth"), size, strict=True):
        if not MIN_SIDE <= metres <= MAX_SIDE:
            raise Refused("invalid", f"A room's {what} is from {MIN_SIDE} to {MAX_SIDE} m, not {metres:g}.")
    return Room(size=size)


def no_room(zone: str) -> Refused:
    return Refused("not_found", f"There is no {zone} any more.", "It has been renamed or deleted.")


def fits(zone: Zone, item: Item) -> bool:
    """Whether all of an item, and a gate's mouth, is inside the zone."""
    return all(map(zone.shape.contains, _outline(zone, item)))


def resizing(zone: Zone, shape: Shape) -> Edit:
    """The edit that goes with a new size, in which what hangs on a wall follows it; or a refusal."""
    moved = kept_on_walls(zone, shape)
    edit = Edit(tuple(moved), tuple(moved.values()))
    _check_nothing_is_cut_off(zone.edited(edit), shape)
    staying = zone.items.keys() - moved.keys()
    for item in edit.added:
        if other := item_in_the_way(zone, zone.catalogue[item.kind], item.pose, among=staying):
            cause = f"A {shape} would push the {item.label} into the {other.label}."
            raise Refused("blocked", cause, "Move one of them first.")
    return edit


def _check_nothing_is_cut_off(zone: Zone, shape: Shape) -> None:
    if cut := [item for item in zone.items.values() if _is_cut_off(zone, item, shape)]:
        first, others = cut[0], f" and {counted(len(cut) - 1, 'other item')}" if len(cut) > 1 else ""
        where = "({:.1f}, {:.1f}, {:.1f})".format(*(round(value, 1) + 0.0 for value in first.position))
        cause = f"A {shape} would cut off the {first.label} at {where}{others}."
        raise Refused("blocked", cause, f"Move or remove {'them' if others else 'it'} first.")


def keeps_its_place(portal: Portal, shape: Shape) -> bool:
    """Whether a fired portal still has its wall, and the space before it, in a room of that shape."""
    has_wall = portal.host is not None or not shape.contains(Vec(*portal.position) - Vec(*portal.normal) * 2 * SLACK)
    return has_wall and all(map(shape.contains, clearance(pose_of(portal)).corners()))


def _is_cut_off(zone: Zone, item: Item, shape: Shape) -> bool:
    """A layout may have left an item partly in a wall. That one is cut off only if more of it would be."""
    kind, origin = zone.catalogue[item.kind], Vec(*item.position)
    if not kind.gate and glm.distance(shape.confine(origin, kind.reach, kind.reach), origin) <= SLACK:
        return False  # it is far from the walls and the ceiling, as most are
    return any(_overhang(shape, point) > _overhang(zone.shape, point) + SLACK for point in _outline(zone, item))


def _overhang(shape: Shape, point: Vec) -> float:
    return glm.distance(shape.confine(point), point)


def _outline(zone: Zone, item: Item) -> Iterator[Vec]:
    kind = zone.catalogue[item.kind]
    yield Vec(*item.position)
    for box in (*zone.boxes(item), *([mouth_of(kind, item)] if kind.gate else [])):
        yield from box.corners()
