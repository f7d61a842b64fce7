"""A zone's world: its shape, items and portals, as a value that an edit replaces.

What changes often lies over that, and is small: which mechanisms are flipped, and the cubes that can be stood on.

Since a zone never changes, one thread can draw it or check an edit against it while another moves on.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import ceil
from operator import attrgetter

from ..core.apertures import MOUTH_DEPTH
from ..core.space import NEAR, Space, cell_at, cells_around, middle_of
from ..geometry import Box, Hit, Vec, from_core, quat_to_core, to_core
from .behaviours import Value, settings_of
from .catalogue import Catalogue
from .cone import Cone
from .item import Edit, Item
from .mechanisms import Mechanisms
from .portals import Opening, Portal
from .shape import Shape

__all__ = ["Edit", "Item"]

MAX_ITEMS = 10_000
MAX_CELL_BOXES = 1_000  # that an edit may leave in one cell of the grid; a furnished house has up to about 300

Cell = int  # a key of the grid

_ITEM_OF = attrgetter("item")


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
    mechanisms: Mechanisms = field(default_factory=Mechanisms)
    flipped: frozenset[int] = frozenset()  # the items that are not in their resting state
    skips: Mapping[int, int] = field(default_factory=dict)  # by jukebox: how many tunes it is past its own, if any
    cubes: tuple[Box, ...] = ()  # props at rest, whose tops are floors

    @cached_property
    def passable(self) -> frozenset[int]:
        """The items that nothing meets now, such as open doors."""
        return self.flipped & self.mechanisms.switched | self.mechanisms.intangible

    @property
    def as_built(self) -> "Zone":
        """The same zone with every item solid, as a builder meets it whatever its mechanisms do."""
        return self._all_solid if self.passable else self

    @cached_property
    def _all_solid(self) -> "Zone":
        return replace(self, mechanisms=Mechanisms(self.mechanisms.items))

    @cached_property
    def space(self) -> Space:
        """The core's form of it. It does not refer back to the zone, so no cycle waits for the garbage collector."""
        boxes, openings, passable = self._grid, self._portal_grid, self.passable
        launches = {id: it for id, it in self.mechanisms.launches.items() if id not in self.flipped}
        return Space(
            self.name,
            self.shape.surface,
            boxes,
            lambda cell: [box.solid for box in boxes[cell] if box.item not in passable],
            openings,
            lambda cell: [opening.aperture for opening in openings[cell]],
            launches,
            [box.solid for box in self.cubes],
        )

    def is_on(self, item: Item) -> bool:
        traits = self.catalogue[item.kind].traits
        return traits.has_state and traits.rests_on != (item.id in self.flipped)

    def settings(self, item: Item) -> dict[str, Value]:
        """All of an item's settings, with the defaults."""
        return settings_of(self.catalogue[item.kind].traits, item.chosen)

    def sources(self, item: Item) -> tuple[int, ...]:
        """A wire stays in its target when its source is removed, so that it comes back with an undo."""
        return tuple(id for id in item.wires if id in self.mechanisms.items)

    def with_skips(self, changed: tuple[tuple[int, int], ...]) -> "Zone":
        if not changed:
            return self
        return replace(self, skips={id: skips for id, skips in {**self.skips, **dict(changed)}.items() if skips})

    def with_flipped(self, flipped: frozenset[int]) -> "Zone":
        zone, changed = replace(self, flipped=flipped), flipped ^ self.flipped
        if changed.isdisjoint(self.mechanisms.switched) and changed.isdisjoint(self.mechanisms.launches):
            # Bodies meet it as before, so what has been worked out for them still holds.
            zone.__dict__.update({it: self.__dict__[it] for it in ("passable", "space") if it in self.__dict__})
        return zone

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
        items.update((item.id, item) for item in edit.added)
        for item in sorted(edit.added, key=attrgetter("id")):
            for box in self.boxes(item):
                for cell in _cells(box, NEAR):
                    changed[cell].append(box)
        # A cell is in the order of ids, so that collisions resolve alike whatever edits led here.
        for cell, boxes in changed.items():
            kept = grid.pop(cell, ())
            kept = tuple(box for box in kept if box.item not in removed) if removed else kept
            if kept and boxes and kept[-1].item > boxes[0].item:
                grid[cell] = tuple(sorted((*boxes, *kept), key=_ITEM_OF))
            elif kept or boxes:
                grid[cell] = (*kept, *boxes)
        gates = {id: gate for id, gate in self.gates.items() if id not in removed}
        gates |= {item.id: item for item in edit.added if self.catalogue[item.kind].gate}
        mechanisms = self.mechanisms.edited(edit, self.catalogue)
        zone = replace(self, items=items, gates=gates, _grid=grid, mechanisms=mechanisms)
        return zone.reshaped(edit.reshaping.applied(self.shape)) if edit.reshaping else zone

    def refitted(self, catalogue: Catalogue) -> "Zone":
        """The same zone under another catalogue. If it holds no kind that differs, `items` stays the same object.

        Otherwise just those items are new objects, so that whatever was worked out from one is known to be stale.
        """
        removed, added = catalogue.changes_since(self.catalogue)
        names = {*removed, *(kind.name for kind in added)}
        if not (items := tuple(item._replace() for item in self.items.values() if item.kind in names)):
            return replace(self, catalogue=catalogue)
        without = self.edited(Edit(tuple(item.id for item in items)))
        return replace(without, catalogue=catalogue).edited(Edit(added=items))

    def overcrowding(self, was: "Zone") -> Vec | None:
        """The middle of a cell that has gained boxes since `was`, and now holds too many."""
        if max(map(len, self._grid.values()), default=0) > MAX_CELL_BOXES:
            for cell, boxes in self._grid.items():
                if len(boxes) > max(MAX_CELL_BOXES, len(was._grid.get(cell, ()))):
                    return from_core(middle_of(cell))
        return None

    def reshaped(self, shape: Shape) -> "Zone":
        """The same items and portals, on other ground or between other walls."""
        return replace(self.with_portals(()), shape=shape).with_portals(opening.portal for opening in self.openings)

    def with_items_of(self, other: "Zone") -> "Zone":
        return replace(self, items=other.items, gates=other.gates, _grid=other._grid, mechanisms=other.mechanisms)

    def boxes(self, item: Item) -> list[Box]:
        return self.catalogue[item.kind].boxes(item.pose, item.id)

    def near(self, point: Vec) -> tuple[Box, ...]:
        """Every box within `NEAR` of a point, and some that are farther."""
        return self._grid.get(_cell(point), ())

    def solid_near(self, point: Vec) -> tuple[Box, ...]:
        """Those of them that are not passable now."""
        near, passable = self.near(point), self.passable
        if passable and not passable.isdisjoint(map(_ITEM_OF, near)):
            return tuple(box for box in near if box.item not in passable)
        return near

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
    return cells_around(to_core(box.centre), to_core(box.half), quat_to_core(box.rotation), padding)
