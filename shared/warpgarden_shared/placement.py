"""Where an item may stand and who may put it there. The same checks decide an edit and colour its ghost."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pyglm import glm

from .collision import BURIED_DEPTH, WALKABLE, contact, free_spot
from .footprints import first_overlap
from .geometry import Box, Pose, Vec, smallest_rotation, turn_between, turned, xyz, xyzw
from .refusal import Refused
from .shell import SLACK
from .zone import MAX_ITEMS, Edit, Item, Zone


class Builder(NamedTuple):
    """Who makes an edit. The console has no name."""

    name: str | None
    admin: bool

    def may_change(self, item: Item) -> bool:
        return self.admin or item.owner == self.name


class Seat(NamedTuple):
    pose: Pose
    on: Item | None  # what it stands on, unless that is the ground


def spawn_point(zone: Zone) -> Vec:
    return free_spot(zone, zone.shell.home)


def seat(zone: Zone, point: Vec, turn: float, moving: Item | None = None) -> Seat:
    """Stand something on the first surface at or below `point`. `turn` adds to that of a `moving` item."""
    shell = zone.shell
    if moving:
        turn += turn_between(shell.upright(moving.pose.position), moving.pose.rotation)
    up = shell.up(point)
    rotation = shell.upright(point) * turned(turn)
    ground = shell.ground(point)
    height = shell.height(shell.confine(point)) + SLACK
    hit = zone.ray(ground + up * height, -up, height, ignore=moving.id if moving else None)
    if hit is None or hit.item is None:
        return Seat(Pose(ground, rotation), None)
    if glm.dot(hit.normal, up) >= WALKABLE:
        rotation = smallest_rotation(up, hit.normal) * rotation  # square with what it stands on
    return Seat(Pose(ground + up * (height - hit.distance), rotation), zone.items[hit.item])


def place(zone: Zone, builder: Builder, kind: str, point: Vec, turn: float, players: Mapping[str, Vec]) -> Edit:
    """The edit that places an item among `players`, who are given by name and feet; or a refusal."""
    check_may_build(zone, builder)
    zone.catalogue.require(kind)
    check_item_count(zone, len(zone.items) + 1)
    spot = seat(zone, point, turn)
    item = Item(0, kind, zone.name, xyz(spot.pose.position), xyzw(spot.pose.rotation), builder.name)
    _check_fit(zone, builder, item, spot.on, players)
    return Edit(added=(item,))


def move(zone: Zone, builder: Builder, item_id: int, point: Vec, turn: float, players: Mapping[str, Vec]) -> Edit:
    item = take(zone, builder, item_id)
    spot = seat(zone, point, turn, moving=item)
    item = item._replace(position=xyz(spot.pose.position), rotation=xyzw(spot.pose.rotation))
    _check_fit(zone, builder, item, spot.on, players)
    return Edit(removed=(item_id,), added=(item,))


def remove(zone: Zone, builder: Builder, item_id: int) -> Edit:
    return Edit(removed=(take(zone, builder, item_id).id,))


def take(zone: Zone, builder: Builder, item_id: int) -> Item:
    """The item, if the builder may move or remove it."""
    check_may_build(zone, builder)
    item = zone.items.get(item_id)
    if item is None:
        raise Refused("not_found", f"There is no item {item_id} in {zone.name}.")
    if not builder.may_change(item):
        raise Refused("forbidden", f"That {item.kind} belongs to {item.owner or 'the world'}.")
    if rider := next(_riders(zone, item), None):
        raise Refused("blocked", f"Take the {rider.kind} off the {item.kind} first.")
    return item


def check_may_build(zone: Zone, builder: Builder) -> None:
    if not (zone.open_to_all or builder.admin):
        raise Refused("forbidden", f"Only admins may build in {zone.name}.")


def check_item_count(zone: Zone, count: int) -> None:
    if count > MAX_ITEMS:
        raise Refused("limit", f"A zone holds at most {MAX_ITEMS:,} items; remove some from {zone.name} first.")


def _riders(zone: Zone, item: Item) -> Iterator[Item]:
    """The items that stand on this one."""
    for box in zone.boxes(item):
        for other in zone.around(box):
            rider = zone.items[other.item]
            base = box.local(Vec(*rider.position))
            on_top = abs(base.y - box.half.y) < SLACK and abs(base.x) <= box.half.x and abs(base.z) <= box.half.z
            if on_top and rider.id != item.id:
                yield rider


def _check_fit(zone: Zone, builder: Builder, item: Item, on: Item | None, players: Mapping[str, Vec]) -> None:
    if on and not zone.catalogue[on.kind].holds_items:
        raise Refused("blocked", f"The {on.kind} is in the way, and nothing can stand on it.")
    boxes = zone.boxes(item)
    if not all(zone.shell.contains(corner) for box in boxes for corner in box.corners()):
        raise Refused("blocked", f"It would not fit inside the {zone.shell.kind}.")
    for box in boxes:
        if other := first_overlap(box, [it for it in zone.around(box) if it.item != item.id]):
            raise Refused("blocked", f"The {zone.items[other.item].kind} is in the way.")
    for opening in zone.openings:
        if opening.portal.host != item.id and first_overlap(opening.clearance, boxes):
            raise Refused("blocked", "It would block a portal.")
    for name, feet in players.items():
        if _covers(zone, boxes, feet):
            raise Refused(
                "blocked", "You are standing there." if name == builder.name else f"{name} is standing there."
            )
    if _covers(zone, boxes, spawn_point(zone)):
        raise Refused("blocked", "Players arrive here, so this spot stays free.")


def _covers(zone: Zone, boxes: list[Box], feet: Vec) -> bool:
    contacts = (contact(box, feet, zone.shell.up(feet)) for box in boxes)
    return any(it and it.depth > BURIED_DEPTH for it in contacts)
