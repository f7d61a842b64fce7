"""A zone's static world: its shape, items and portals, as a value that an edit replaces.

Since a zone never changes, one thread can draw it or check an edit against it while another moves on.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import ceil
from operator import attrgetter
from typing import NamedTuple

from ..core.apertures import MOUTH_DEPTH
from ..core.space import NEAR, Space, cell_at, cells_between, middle_of
from ..geometry import XYZ, Box, Hit, Pose, Vec, from_core, quat, to_core
from ..ranges import Name, Rotation
from .catalogue import Catalogue, Colour
from .cone import Cone
from .portals import Opening, Portal
from .shape import Shape

MAX_ITEMS = 10_000
MAX_CELL_BOXES = 1_000  # that an edit may leave in one cell of the grid; a furnished house has up to about 300

Cell = int  # a key of the grid

_ITEM_OF = attrgetter("item")


class Item(NamedTuple):
    """A placed piece of furniture."""

    id: int  # 0 until the store has given it one
    kind: str
    zone: Name
    position: XYZ
    rotation: Rotation
    owner: Name | None = None  # None for what the world or the console made
    saved_as: tuple[str | None, int | None] | None = None  # an unknown kind's name and index in its file
    tint: Colour | None = None
    paid: int = 0  # by its owner, who gets it back when the item is removed

    @property
    def pose(self) -> Pose:
        return Pose(Vec(*self.position), quat(self.rotation))


class Edit(NamedTuple):
    """Every change to a zone: these items out, these items in. A moved item is in both."""

    removed: tuple[int, ...] = ()
    added: tuple[Item, ...] = ()


@dataclass(frozen=True, eq=False)
class Zone:
    name: str
    shape: Shape
    catalogue: Catalogue
    open_to_all: bool = False  # whether everyone may build, each with their own items
    builders: tuple[str, ...] = ()  # in a player's own place: that player, then those whom they trust
    cone: Cone | None = None  # in a dark zone, all that anyone sees
    items: Mapping[int, Item] = field(default_factory=dict)
    gates: Mapping[int, Item] = field(default_factory=dict)  # those of the items that can be linked
    _grid: Mapping[Cell, tuple[Box, ...]] = field(default_factory=dict)
    openings: tuple[Opening, ...] = ()
    open_portals: tuple[Opening, ...] = ()
    _portal_grid: Mapping[Cell, tuple[Opening, ...]] = field(default_factory=dict)

    @cached_property
    def space(self) -> Space:
        """The core's form of it. That does not refer back to the zone, which is thus freed with no collection."""
        boxes, openings = self._grid, self._portal_grid
        return Space(
            self.name,
            self.shape.surface,
            boxes,
            lambda cell: [box.solid for box in boxes[cell]],
            openings,
            lambda cell: [opening.aperture for opening in openings[cell]],
        )

    def with_portals(self, portals: Iterable[Portal]) -> "Zone":
        """The same zone with exactly these portals."""
        known = {opening.portal: opening for opening in self.openings}
        openings = tuple(known.pop(it, Opening(it, self.shape)) for it in sorted(portals, key=lambda it: it.id))
        gone, kept = set(known.values()), set(self.openings)
        if not gone and len(kept) == len(openings):
            return self
        grid = dict(self._portal_grid)
        for opening in (*gone, *(it for it in openings if it not in kept)):
            for cell in _cells(opening.clearance, MOUTH_DEPTH + NEAR):
                others = [it for it in grid.pop(cell, ()) if it is not opening]
                if here := others if opening in gone else [*others, opening]:
                    grid[cell] = tuple(sorted(here, key=lambda it: it.portal.id))
        open_portals = tuple(opening for opening in openings if opening.is_open)
        return replace(self, openings=openings, open_portals=open_portals, _portal_grid=grid)

    def portals_near(self, point: Vec) -> tuple[Opening, ...]:
        """Every portal within a few metres of a point, and some that are farther."""
        return self._portal_grid.get(_cell(point), ()) if self.openings else ()

    def portals_along(self, origin: Vec, direction: Vec, reach: float) -> Iterable[Opening]:
        """Every portal that a line could meet, and some that it does not."""
        if len(self.openings) <= 4:
            return self.openings
        samples = (origin + direction * (count * 2 * NEAR) for count in range(ceil(reach / (2 * NEAR)) + 1))
        return dict.fromkeys(opening for point in samples for opening in self.portals_near(point))

    def mouths(self, point: Vec) -> tuple[Opening, ...]:
        """The open portals that a point is just before."""
        near = self.portals_near(point)
        return near and tuple(opening for opening in near if opening.is_open and opening.holds(point))

    def edited(self, edit: Edit) -> "Zone":
        items, grid = dict(self.items), dict(self._grid)
        changed: defaultdict[Cell, list[Box]] = defaultdict(list)
        removed, gone = set(edit.removed), [items.pop(id) for id in edit.removed]
        if len(gone) * 20 > len(items):  # then it is quicker to look through every cell than to work out theirs
            changed.update((cell, []) for cell, boxes in grid.items() if not removed.isdisjoint(map(_ITEM_OF, boxes)))
        else:
            changed.update((cell, []) for item in gone for box in self.boxes(item) for cell in _cells(box, NEAR))
        for item in edit.added:
            items[item.id] = item
            for box in self.boxes(item):
                for cell in _cells(box, NEAR):
                    changed[cell].append(box)
        for cell, boxes in changed.items():
            boxes.extend(box for box in grid.pop(cell, ()) if box.item not in removed)
            if boxes:
                # In the order of ids, so that collisions resolve alike whatever edits led here.
                grid[cell] = tuple(sorted(boxes, key=_ITEM_OF))
        gates = {id: gate for id, gate in self.gates.items() if id not in removed}
        gates |= {item.id: item for item in edit.added if self.catalogue[item.kind].gate}
        return replace(self, items=items, gates=gates, _grid=grid)

    def overcrowding(self, was: "Zone") -> Vec | None:
        """The middle of a cell that has gained boxes since `was`, and now holds too many."""
        if max(map(len, self._grid.values()), default=0) > MAX_CELL_BOXES:
            for cell, boxes in self._grid.items():
                if len(boxes) > max(MAX_CELL_BOXES, len(was._grid.get(cell, ()))):
                    return from_core(middle_of(cell))
        return None

    def reshaped(self, shape: Shape) -> "Zone":
        """The same items and portals, between other walls."""
        return replace(self.with_portals(()), shape=shape).with_portals(opening.portal for opening in self.openings)

    def with_items_of(self, other: "Zone") -> "Zone":
        return replace(self, items=other.items, gates=other.gates, _grid=other._grid)

    def boxes(self, item: Item) -> list[Box]:
        return self.catalogue[item.kind].boxes(item.pose, item.id)

    def near(self, point: Vec) -> tuple[Box, ...]:
        """Every box within `NEAR` of a point, and some that are farther."""
        return self._grid.get(_cell(point), ())

    def around(self, box: Box) -> list[Box]:
        """Every box that could touch this one."""
        return list({id(other): other for cell in _cells(box, 0) for other in self._grid.get(cell, ())}.values())

    def ray(
        self, origin: Vec, direction: Vec, reach: float, *, margin: float = 0.0, ignore: int | None = None
    ) -> Hit | None:
        """The first surface along a unit `direction`, with every solid grown by `margin` (under 0.4 m)."""
        return Hit.of(self.space.ray(to_core(origin), to_core(direction), reach, margin, ignore))


Atlas = Mapping[str, Zone]  # by name; it holds every zone that an open portal of its zones leads to


def _cell(point: Vec) -> Cell:
    return cell_at(point.x, point.y, point.z)


def _cells(box: Box, padding: float) -> list[Cell]:
    extent = box.extent() + padding
    return cells_between(to_core(box.centre - extent), to_core(box.centre + extent))
