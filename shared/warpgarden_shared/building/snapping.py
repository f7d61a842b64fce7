"""From a point to the pose that an item takes there: on the surface below, on a grid, or joined to a neighbour."""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from pyglm import glm

from ..core.collision import KNEE
from ..core.surfaces import WALKABLE
from ..geometry import RIGHT, UP, Box, Pose, Quat, Vec, levelled, turn_between, turned
from ..zones.catalogue import LATTICE, Kind, Snap
from ..zones.shape import SLACK
from ..zones.zone import Item, Zone
from .groups import JOINED_WITHIN
from .overlap import item_in_the_way

GRID = 0.5  # metres
TURN_STEP = 15.0  # degrees
JOIN_RANGE = 0.8  # metres beyond its own half length from which a piece finds a neighbour


class Placement(NamedTuple):
    pose: Pose
    on: Item | None = None  # what it stands on, unless that is the ground
    joined: bool = False  # whether it took its place from a neighbouring piece


def place_on_surface(zone: Zone, point: Vec, rotation: Quat) -> Placement:
    """Stand something on the first surface at or below `point`, turned as near to `rotation` as that allows."""
    shape = zone.shape
    up, ground = shape.up(point), shape.ground(point)
    height = shape.height(shape.confine(point)) + SLACK
    hit = zone.as_built.ray(ground + up * height, -up, height)
    if hit is None or hit.item is None:
        return Placement(Pose(ground, levelled(rotation, up)))
    square = hit.normal if glm.dot(hit.normal, up) >= WALKABLE else up  # with what it stands on
    return Placement(Pose(ground + up * (height - hit.distance), levelled(rotation, square)), zone.items[hit.item])


def snapped(zone: Zone, kind: Kind, point: Vec, rotation: Quat) -> Placement:
    """Like `place_on_surface`, but joined to the nearest building piece if this is one, or else on a grid."""
    if kind.snap and (joint := _joined(zone, kind, kind.snap, _afloat(zone, kind, point), rotation)):
        return joint
    (position, rotation), on, _ = place_on_surface(zone, point, rotation)
    if on:
        origin, frame = on.pose
        local = glm.conjugate(frame) * (position - origin)
        tidy = origin + frame * Vec(round(local.x / GRID) * GRID, local.y, round(local.z / GRID) * GRID)
    else:
        tidy = zone.shape.on_grid(position, GRID)
        frame = zone.shape.upright(tidy)
    rotation = frame * turned(round(turn_between(frame, rotation) / TURN_STEP) * TURN_STEP)
    on_grid = place_on_surface(zone, tidy, rotation)
    if (on_grid.on is None) != (on is None):  # the grid would take it over a table's edge
        return place_on_surface(zone, point, rotation)
    return on_grid


def _joined(zone: Zone, kind: Kind, snap: Snap, point: Vec, rotation: Quat) -> Placement | None:
    reach = JOIN_RANGE + max(*snap.size, LATTICE) / 2
    near = [
        (glm.distance(box.closest(point), point), box, item, theirs)
        for box in zone.around(Box(point, Vec(2 * reach), Quat()))
        if (theirs := zone.catalogue[(item := zone.items[box.item]).kind].snap)
        and (snap.lift is None or theirs.lift is not None)
    ]
    if not (in_reach := [it for it in near if it[0] < reach]):
        return None
    # Levels are counted from a piece that rises as this one does, if there is one: a roof may be on a half level.
    _, _, neighbour, theirs = min(in_reach, key=lambda it: (it[3].rise < snap.rise, it[0], it[2].id))
    base, frame = neighbour.pose
    origin = base - frame * Vec(theirs.size[0] / 2, theirs.lift or 0, theirs.size[1] / 2)
    quarters = round(turn_between(frame, rotation) / 90)
    rotation = frame * turned(90 * quarters)

    def overhangs(place: Vec) -> bool:
        """Whether a roof or an upper floor there would have only the bare ground under it."""
        position = origin + frame * place
        if snap.lift is None or not all(snap.size) or (height := zone.shape.height(position)) < snap.rise - KNEE:
            return False
        hit = zone.as_built.ray(position, frame * -UP, height + 1)
        return hit is None or hit.item is None

    first = None
    for place in _lattice_places(snap, glm.conjugate(frame) * (point - origin), quarters, overhangs):
        position = origin + frame * place
        if snap.lift is None:
            option = place_on_surface(zone, position + zone.shape.up(position) * KNEE, rotation)
            if (surfaced := _afloat(zone, kind, option.pose.position)) != option.pose.position:
                option = Placement(Pose(surfaced, option.pose.rotation))
        else:
            # A floor for walls that stand on the bare ground lies on that ground too.
            sunk = -KNEE < zone.shape.height(position) < -SLACK
            option = Placement(Pose(position + frame * UP * (theirs.lift or 0) * sunk, rotation))
        bounds = kind.bounds(option.pose)
        if not any(_touch(bounds, box) for _, box, _, _ in near) or _covers_its_like(zone, kind, option.pose, near):
            continue
        first = first or option
        holds = option.on is None or zone.catalogue[option.on.kind].holds_items
        if holds and zone.shape.contains(option.pose.position) and not item_in_the_way(zone, kind, option.pose, True):
            return option._replace(joined=True)
    return first and first._replace(joined=True)


def _afloat(zone: Zone, kind: Kind, point: Vec) -> Vec:
    """A point under water, brought to the surface if the kind floats."""
    sunk = zone.shape.depth(point) - zone.shape.height(point) if kind.floats else 0
    return point + zone.shape.up(point) * sunk if sunk > SLACK else point


def _lattice_places(snap: Snap, local: Vec, quarters: int, overhangs: Callable[[Vec], bool]) -> list[Vec]:
    """The places on a lattice around a point that a piece can take, nearest first."""
    width, depth = snap.size[::-1] if quarters % 2 else snap.size

    def around(value: float, offset: float, step: float) -> list[float]:
        return [offset + step * (round((value - offset) / step) + more) for more in (-1, 0, 1)]

    heights = [local.y] if snap.lift is None else around(local.y, snap.lift, snap.rise)
    places = product(around(local.x, width / 2, LATTICE), heights, around(local.z, depth / 2, LATTICE))
    # Height counts for more, or pointing at a floor would as soon add a storey as widen it.
    measured = ((glm.length((Vec(*it) - local) * Vec(1, 1.2, 1)), it) for it in places)
    near = (it for it in measured if it[0] < 1.8 + max(width, depth, LATTICE) / 2)
    # A wall's outer face is a little nearer to the air outside than to the room that is to be roofed.
    return [Vec(*it) for _, it in sorted((distance + 0.5 * overhangs(Vec(*it)), it) for distance, it in near)]


def _touch(a: Box, b: Box) -> bool:
    axes = (a.rotation * axis for axis in (RIGHT, UP, Vec(0, 0, 1)))
    return all(abs(glm.dot(b.centre - a.centre, it)) <= a.reach(it) + b.reach(it) + 2 * JOINED_WITHIN for it in axes)


def _covers_its_like(zone: Zone, kind: Kind, pose: Pose, near: list[tuple[float, Box, Item, Snap]]) -> bool:
    """Whether it is a roof across a roof, or straight on top of one."""
    if not (kind.snap and all(kind.snap.size) and kind.snap.lift is not None) or kind.holds_items:
        return False
    under = pose.position - pose.rotation * UP * kind.snap.rise
    alike = (item for _, _, item, theirs in near if theirs == kind.snap)
    likes = (item.pose.position for item in alike if not zone.catalogue[item.kind].holds_items)
    return any(min(glm.distance(it, under), glm.distance(it, pose.position)) < SLACK for it in likes)
