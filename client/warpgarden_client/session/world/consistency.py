"""What a notification must agree with in those before it. The range of each field is declared on its message.

Each check raises `Malformed`. The limits are well above what a server of this version sends.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import TypeVar

from pyglm import glm

from warpgarden_shared.geometry import Vec
from warpgarden_shared.protocol.codec import Malformed
from warpgarden_shared.zones.catalogue import MAX_SIZE
from warpgarden_shared.zones.portals import Portal
from warpgarden_shared.zones.zone import MAX_ITEMS, Atlas, Edit, Zone

MAX_ZONES = 32
MAX_ZONE_ITEMS = 2 * MAX_ITEMS
MAX_ENTITIES = 1024
MAX_PORTALS = 5_000
MAX_PORTALS_TOGETHER, TOGETHER_METRES = 256, 8.0  # in a cube of that side; indexing them takes quadratic time
MARGIN_METRES = 2 * MAX_SIZE  # around a zone: an item's origin can be nearly that far from its solids

T = TypeVar("T")


def held(zones: Mapping[str, T], name: str) -> T:
    if name not in zones:
        raise Malformed(f"it spoke of the zone {name}, which it has not sent")
    return zones[name]


def check_count(things: Collection[object], most: int, noun: str) -> None:
    if len(things) > most:
        raise Malformed(f"more than {most:,} {noun}")


def check_inside(zone: Zone, point: Vec, what: str) -> None:
    if glm.distance(zone.shape.confine(point), point) > MARGIN_METRES:
        raise Malformed(f"{what} is far outside {zone.name}")


def check_edit(zone: Zone, edit: Edit) -> None:
    if edit.reshaping:
        if not edit.reshaping.fits(zone.shape) or edit.reshaping.shape.extent != zone.shape.extent:
            raise Malformed(f"{zone.name} is given a shape that does not fit it")
        zone = replace(zone, shape=edit.reshaping.applied(zone.shape))
    ids = set(zone.items)
    for id in edit.removed:
        if id not in ids:
            raise Malformed(f"item {id} is removed from {zone.name}, but is not there")
        ids.remove(id)
    for item in edit.added:
        if item.id in ids:
            raise Malformed(f"item {item.id} is added to {zone.name}, but is there already")
        if item.zone != zone.name:
            raise Malformed(f"an item of {item.zone} is added to {zone.name}")
        check_inside(zone, Vec(*item.position), "an item")
        ids.add(item.id)
    check_count(ids, MAX_ZONE_ITEMS, f"items in {zone.name}")


def check_portals(portals: Collection[Portal], zones: Atlas) -> None:
    """An end in a zone that is not held is checked once it is."""
    for end in (*(it.as_exit for it in portals), *(it.exit for it in portals if it.exit)):
        if zone := zones.get(end.zone):
            check_inside(zone, Vec(*end.position), "a portal")
    cubes = Counter((it.zone, *(value // TOGETHER_METRES for value in it.position)) for it in portals)
    if max(cubes.values(), default=0) > MAX_PORTALS_TOGETHER:
        raise Malformed(f"more than {MAX_PORTALS_TOGETHER} portals in one place")
