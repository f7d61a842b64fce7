"""Which of a zone's sensors, such as plates, doors and fields, a body or a prop touches."""

import math
from collections.abc import Iterator

from pyglm import glm

from ..core.collision import BURIED_DEPTH, HEIGHT, contact, is_on_top
from ..geometry import Box, Vec, to_core
from ..zones.zone import Zone
from .props import HALF_SIZE

SPACING = 0.4  # metres between the points of a way that are tested; less than a body or a prop is wide
MAX_POINTS = 8


def touched_by_body(zone: Zone, feet: Vec) -> set[int]:
    up, touched = zone.shape.up(feet), set()
    for box, senses in _sensors_near(zone, feet + up * (HEIGHT / 2)):
        if senses == "top":
            touches = is_on_top(box.solid, to_core(feet))
        else:
            overlap = contact(box.solid, to_core(feet), to_core(up))
            touches = overlap is not None and overlap.depth > BURIED_DEPTH / 2
        if touches:
            touched.add(box.item)
    return touched


def touched_by_prop(zone: Zone, centre: Vec) -> set[int]:
    touched = set()
    for box, senses in _sensors_near(zone, centre):
        gap = glm.distance(box.closest(centre), centre) - HALF_SIZE
        if gap < 0.08 and box.local(centre).y > box.half.y if senses == "top" else gap < -0.03:
            touched.add(box.item)
    return touched


def way(start: Vec, end: Vec) -> list[Vec]:
    """Points after `start` up to `end`, so that nothing quick gets through a field between two steps."""
    count = min(math.ceil(glm.distance(start, end) / SPACING), MAX_POINTS)
    return [*(glm.mix(start, end, it / count) for it in range(1, count)), end]


def _sensors_near(zone: Zone, point: Vec) -> Iterator[tuple[Box, str | None]]:
    sensors = zone.mechanisms.sensors
    for box in zone.near(point):
        if box.item in sensors and glm.distance(box.centre, point) < box.radius + HEIGHT:
            yield box, zone.catalogue[zone.items[box.item].kind].traits.senses
