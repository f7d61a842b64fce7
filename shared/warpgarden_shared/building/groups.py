"""Which items belong together. It is found from where they are, so nothing about it is stored or can go stale."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import product

from pyglm import glm

from ..geometry import FORWARD, UP, Box, Pose, Vec, quat, smallest_rotation
from ..zones.catalogue import Catalogue
from ..zones.shape import SLACK
from ..zones.zone import Item, Zone

JOINED_WITHIN = 0.12  # metres
SAME_UP = 0.0005  # radians; two things that each stand upright on a planet differ by more, or overlap
CELL_SIZE = 4.0
ROOM_WALL = 0  # in place of an item's id, as in a room's slabs


def groups(catalogue: Catalogue, items: Iterable[Item]) -> list[list[Item]]:
    """Split items into those that share a frame and touch each other, such as the pieces of a house."""
    by_up: defaultdict[tuple[int, ...], list[Item]] = defaultdict(list)
    for item in items:
        by_up[up_key(item)].append(item)
    return [group for same in by_up.values() for group in (_touching(catalogue, same) if len(same) > 1 else [same])]


def up_key(item: Item) -> tuple[int, ...]:
    """What all the items of a group have in common."""
    return tuple(round(value / SAME_UP) for value in quat(item.rotation) * UP)


def riders(zone: Zone, item: Item) -> Iterator[Item]:
    """The items that stand or hang on this one, which need not be in the zone."""
    is_structure, is_wall = (kind := zone.catalogue[item.kind]).is_structure, kind.takes_hangings
    for box in zone.boxes(item):
        for other in sorted({near.item for near in zone.around(box)} - {item.id}):
            base = Vec(*(rider := zone.items[other]).position)
            stands = _is_on_top(base, box) and zone.shape.height(base) >= SLACK and _can_ride(zone, rider, is_structure)
            if stands or (is_wall and _hangs_on(zone, rider, box)):
                yield rider


def supports(zone: Zone, item: Item) -> set[int]:
    """The items that this one hangs on, or else those that it stands on."""
    if walls := walls_behind(zone, item):
        return walls
    base = Vec(*item.position)
    if zone.shape.height(base) < SLACK:
        return set()
    return {box.item for box in zone.near(base) if _is_on_top(base, box) and _holds_up(zone, box.item, item)}


def walls_behind(zone: Zone, item: Item) -> set[int]:
    """The items that this one hangs on, or `ROOM_WALL`."""
    if not (kind := zone.catalogue[item.kind]).hangs:
        return set()
    near = zone.around(kind.bounds(item.pose))
    pieces = (it for it in near if zone.catalogue[zone.items[it.item].kind].takes_hangings)
    return {box.item for box in (*zone.shape.slabs, *pieces) if _hangs_on(zone, item, box)}


def with_riders(zone: Zone, items: Iterable[Item]) -> list[Item]:
    """Some items, then all that only they hold up, however high."""
    found = {item.id: item for item in items}
    supports_of = cache(partial(supports, zone))  # in a heap, each rider is met many times
    for item in (queue := list(found.values())):
        for rider in riders(zone, item):
            if rider.id not in found and supports_of(rider) <= found.keys():
                found[rider.id] = rider
                queue.append(rider)
    return queue


def left_in_the_air(rest: Zone, gone: Iterable[Item]) -> Iterator[tuple[Item, Item]]:
    """Each item that stood only on some that a zone no longer has, with one of those."""
    seen = set()
    for item in gone:
        for rider in riders(rest, item):
            if rider.id not in seen and not supports(rest, rider):
                yield rider, item
            seen.add(rider.id)


def _is_on_top(point: Vec, box: Box) -> bool:
    (x, y, z), half = box.local(point), box.half
    return abs(y - half.y) < SLACK and abs(x) <= half.x and abs(z) <= half.z


def _hangs_on(zone: Zone, item: Item, wall: Box) -> bool:
    """Whether the middle of its back is against a box."""
    if not (kind := zone.catalogue[item.kind]).hangs:
        return False
    bounds = kind.bounds(item.pose)
    back = bounds.centre - bounds.rotation * FORWARD * bounds.half.z
    return glm.distance(wall.closest(back), back) < SLACK


def _holds_up(zone: Zone, id: int, rider: Item) -> bool:
    return id != rider.id and _can_ride(zone, rider, zone.catalogue[zone.items[id].kind].is_structure)


def _can_ride(zone: Zone, rider: Item, on_structure: bool) -> bool:
    """The pieces of a building hold each other, so none stands on another."""
    return not (on_structure and zone.catalogue[rider.kind].is_structure)


def _touching(catalogue: Catalogue, items: list[Item]) -> list[list[Item]]:
    level = glm.conjugate(smallest_rotation(UP, items[0].pose.rotation * UP))
    bounds, cells = [], defaultdict(list)
    for number, item in enumerate(items):
        position, rotation = item.pose
        box = catalogue[item.kind].bounds(Pose(level * position, level * rotation))
        extent = box.extent() + JOINED_WITHIN / 2
        bounds.append((box.centre, extent))
        spans = zip((box.centre - extent) / CELL_SIZE, (box.centre + extent) / CELL_SIZE, strict=True)
        for cell in product(*(range(int(low // 1), int(high // 1) + 1) for low, high in spans)):
            cells[cell].append(number)

    leaders = list(range(len(items)))

    def leader(number: int) -> int:
        while leaders[number] != number:
            leaders[number] = leaders[leaders[number]]
            number = leaders[number]
        return number

    for numbers in cells.values():
        for place, first in enumerate(numbers):
            # Among a heap of things in one cell, the latest few are enough to join them.
            for second in numbers[max(place - 40, 0) : place]:
                (a, a_extent), (b, b_extent) = bounds[first], bounds[second]
                if max(glm.abs(a - b) - a_extent - b_extent) <= 0:
                    leaders[leader(first)] = leader(second)
    found: defaultdict[int, list[Item]] = defaultdict(list)
    for number, item in enumerate(items):
        found[leader(number)].append(item)
    return list(found.values())
