"""Builds the occluders around a viewer in small steps, and keeps them while the viewer stays near."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, TypeVar

import numpy as np

from ..core.space import CELL_SIZE
from ..geometry import NO_TURN, UP, Box, Vec, xyz
from ..zones.shape import Planet
from ..zones.terrain import patches_near
from ..zones.zone import Item, Zone
from .occluders import PADDING, Occluders, box_row, cliffs, cross_sections, item_rows

AREA_SPACING = 8.0  # metres that a viewer may walk with the same occluders
MAX_AREAS = 100
# So that a step takes under a millisecond:
ITEMS_PER_STEP = 400
BOXES_PER_STEP = 200

T = TypeVar("T")


class _Built(NamedTuple):
    zone_items: Mapping[int, Item]  # an edit replaces a zone's, so this tells whether there has been one
    cut: Mapping[int, Item]  # those of them that are in the area
    occluders: Occluders


@dataclass
class _Area:
    """A disc at the height of the eye."""

    centre: Vec
    radius: float
    built: _Built | None = None
    steps: Iterator[_Built | None] | None = None  # of a build that is under way
    shown: tuple[_Built, frozenset[int], Occluders] | None = None  # a build without the items that are passable


class OccluderCache:
    """The occluders of the areas that were last asked for. Viewers who are near each other share them."""

    def __init__(self) -> None:
        self._areas: dict[tuple[object, ...], _Area] = {}  # the least recently used first

    def around(
        self, zone: Zone, point: Vec, level: float, reach: float, may_work: Callable[[], bool]
    ) -> Occluders | None:
        """All the occluders at a height within `reach` of a point of the ground, and some that are farther.

        It asks `may_work` before each step of building them. If that refuses, it returns None and keeps its progress.
        """
        shape = zone.shape
        spacing = min(AREA_SPACING, 0.2 / shape.curvature) if shape.curvature else AREA_SPACING
        middle = shape.on_grid(point, spacing)
        middle = shape.base(middle) if shape.is_uneven else middle
        key = (zone.name, level, reach, tuple(round(it, 3) for it in middle), shape)
        if area := self._areas.pop(key, None):
            self._areas[key] = area
        while not (area and area.built and area.built.zone_items is zone.items):
            if not may_work():
                return None
            if area is None:  # only now, so that areas that wait their turn push out none that is in use
                radius = (reach + spacing) * (1 + level * shape.curvature)
                area = self._areas[key] = _Area(middle + shape.up(middle) * level, radius)
                if len(self._areas) > MAX_AREAS:
                    del self._areas[next(iter(self._areas))]
            # A build that an edit overtakes is finished all the same, since the next one reuses most of it.
            area.steps = area.steps or _build(zone, area, level, area.built or self._latest_build(key[:2], zone))
            if built := next(area.steps):
                area.built, area.steps = built, None
        if not zone.passable:
            return area.built.occluders
        # Every door is cut once, and those that are open are only left out.
        if area.shown is None or area.shown[0] is not area.built or area.shown[1] != zone.passable:
            occluders = area.built.occluders
            area.shown = area.built, zone.passable, occluders.only(~np.isin(occluders.items, list(zone.passable)))
        return area.shown[2]

    def _latest_build(self, layer: tuple[object, ...], zone: Zone) -> _Built | None:
        """That of the area last used at the same height of a zone. A walker's next area shares most of its items."""
        builds = (area.built for key, area in reversed(self._areas.items()) if key[:2] == layer)
        return next((it for it in builds if it and it.zone_items is zone.items), None)


def _build(zone: Zone, area: _Area, level: float, earlier: _Built | None) -> Iterator[_Built | None]:
    """Yields None after each step, and last the result. Only items that an `earlier` build lacks are cut."""
    cut_before = earlier.cut if earlier else {}
    unchanged: dict[int, Item] = {}
    new: dict[int, Item] = {}
    for items in _candidates(zone, area):
        for item in items:
            if item.id not in new and item.id not in unchanged and _may_cross(zone, item, area, level):
                (unchanged if cut_before.get(item.id) is item else new)[item.id] = item
        yield None
    parts = [cross_sections(zone.shape, [*map(box_row, zone.shape.slabs)], level)]
    yield None
    if isinstance(planet := zone.shape, Planet) and planet.terrain:
        up = np.array(xyz(planet.up(area.centre)))
        for patch in patches_near(planet.across, up, area.radius / planet.radius).tolist():
            if planet.terrain[patch]:
                parts.append(cliffs(planet, patch, up * planet.radius, area.radius))
                yield None
    rows = (row for item in new.values() for row in item_rows(zone.catalogue[item.kind], item))
    for boxes in _batches(rows, BOXES_PER_STEP):
        parts.append(cross_sections(zone.shape, boxes, level))
        yield None
    if earlier:
        before = earlier.occluders
        parts.append(before.only(np.array([it in unchanged for it in before.items.tolist()], bool)))
        yield None
    yield _Built(zone.items, unchanged | new, Occluders.joined(parts))


def _candidates(zone: Zone, area: _Area) -> Iterator[list[Item]]:
    """Batches that hold every item in an area, among others and with repeats."""
    shape, radius = zone.shape, area.radius
    sag = min(radius**2 * shape.curvature / 2, 2 * radius)  # how far the rim curves down on a planet
    upright = shape.upright(area.centre)
    relief = max(map(abs, shape.relief))
    bounds = Box(area.centre - upright * UP * (sag / 2), Vec(radius, sag / 2, radius) + relief, upright)
    half = bounds.extent()
    if math.prod(2 * half / CELL_SIZE + 1) > len(zone.items):  # the grid has more cells there than the zone has items
        yield from _batches(zone.items.values(), ITEMS_PER_STEP)
        return
    for x in range(
        math.floor((bounds.centre.x - half.x) / CELL_SIZE), math.ceil((bounds.centre.x + half.x) / CELL_SIZE)
    ):
        strip = Box(Vec((x + 0.5) * CELL_SIZE, bounds.centre.y, bounds.centre.z), Vec(0, half.y, half.z), NO_TURN)
        yield from _batches(map(zone.items.__getitem__, {box.item for box in zone.around(strip)}), ITEMS_PER_STEP)


def _may_cross(zone: Zone, item: Item, area: _Area, level: float) -> bool:
    """Whether the sphere around an item reaches an area."""
    size = zone.catalogue[item.kind].reach + PADDING
    position, shape = item.position, zone.shape
    if shape.is_uneven:  # the area lies where the ground would be with no hills
        point = Vec(*position)
        position = xyz(point - shape.up(point) * shape.ground_altitude(point))
    return (
        math.dist(position, xyz(area.centre)) < area.radius + size
        and abs(shape.height(Vec(*item.position)) - level) < size
    )


def _batches(things: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(things)
    while batch := list(islice(rest, size)):
        yield batch
