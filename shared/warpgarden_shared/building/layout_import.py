"""Turning a layout into the one edit that loads it."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import count, product
from typing import NamedTuple

from ..errors import Refused
from ..geometry import FORWARD, UP, XYZ, Vec, xyz, xyzw
from ..text import counted
from ..zones import behaviours
from ..zones.behaviours import Chosen
from ..zones.finishes import FINISH_FIELDS
from ..zones.shape import Planet, Room, Shape
from ..zones.terrain import resampled
from ..zones.zone import Edit, Item, Zone
from .blueprints import Blueprint
from .gates import MAX_GATES, usable_gates
from .ground import PlanetSettings, planned, with_shape
from .hanging import hangers_among, kept_on_walls, off_their_walls
from .layout_file import Layout, LayoutEntry
from .limits import check_limits
from .permissions import THE_WORLD, Builder, costs
from .placement import Selection, near_arrival
from .seating import adopted

SAME_POSE = 0.01  # the grain, in metres and radians, at which two poses count as one


class LoadReport(NamedTuple):
    added: int
    removed: int
    kept: int  # entries that were there already
    unknown: tuple[str, ...]  # kinds that become placeholders
    cost: int  # to the loader, less what they get back
    changed: int = 0  # items that stay, but are painted or moved
    repeated: int = 0  # entries that say the same as an earlier one, and are left out
    lost_wires: int = 0  # that lead from an item which the layout does not have
    reshaped: bool = False  # whether the layout's ground takes the place of the zone's
    decorated: bool = False  # likewise, its wallpaper, floor and ceiling
    models: str = ""  # what becomes of the models that its file carries. Never sent: a session fills it in

    def __str__(self) -> str:
        counts = f"{counted(self.added, 'item')} added, {self.removed:,} removed, {self.kept:,} already there."
        coins = f"{'Costs' if self.cost > 0 else 'Pays back'} {counted(abs(self.cost), 'coin')}." if self.cost else ""
        changed = f"{self.changed:,} painted or moved." if self.changed else ""
        ground = "The ground becomes the layout's." if self.reshaped else ""
        walls = "The wallpaper, floor and ceiling become the layout's." if self.decorated else ""
        notes = repeats(self.repeated), dropped_wires(self.lost_wires), self.models, unknown_kinds(self.unknown)
        return " ".join(filter(None, (counts, changed, coins, ground, walls, *notes)))


def dropped_wires(count: int) -> str:
    return f"Dropped {counted(count, 'wire')} from an item that is not in the layout." if count else ""


def repeats(count: int) -> str:
    return f"Left out {counted(count, 'repeat')} of an item that is listed already." if count else ""


def unknown_kinds(kinds: tuple[str, ...]) -> str:
    return f"Unknown kinds, shown as placeholders: {first_few(kinds)}." if kinds else ""


def ignored_keys(keys: tuple[str, ...]) -> str:
    return f"Keys that mean nothing here: {first_few(keys)}." if keys else ""


def first_few(names: Sequence[str]) -> str:
    return ", ".join(names[:10]) + (f" and {len(names) - 10:,} more" if len(names) > 10 else "")


LayoutLink = tuple[XYZ, str, XYZ]  # a gate's position in the zone, and the zone and position of the other gate


class Loading(NamedTuple):
    edit: Edit
    report: LoadReport
    links: tuple[LayoutLink, ...]


def load(zone: Zone, builder: Builder, layout: Layout, *, merge: bool = False, radius: float | None = None) -> Loading:
    """Add a layout to a zone and, unless merging, remove whatever else the builder may.

    Unless merging, its ground comes too, in a place that is the builder's. Overlap is not checked, so
    whatever was saved loads back whole. With a `radius`, a planet takes that size, at the usual price, and the layout's
    ground even if that is flat.
    """
    builder.check_may_build(zone)
    if layout.surface and layout.surface.kind != zone.shape.kind:
        raise Refused(
            "invalid",
            f"It is the layout of a {layout.surface.kind}, and {zone.name} is a {zone.shape.kind}.",
            f"Stamp it here, or load it into a {layout.surface.kind}.",
        )
    is_theirs = builder.admin or builder.name in zone.builders
    shape = _loaded_shape(zone.shape, layout.surface) if is_theirs and not merge else zone.shape
    resizing_cost = 0
    if radius is not None and isinstance(zone.shape, Planet) and isinstance(layout.surface, Planet):
        sized = planned(zone, builder, PlanetSettings(radius=radius)).changed(water=None, terrain=())
        shape, resizing_cost = _loaded_shape(sized, layout.surface), sized.paid - zone.shape.paid
    seated = zone.edited(ground := with_shape(zone, shape)) if shape != zone.shape else zone
    edit, report, links = _load_items(seated, builder, layout, merge=merge)
    if seated is zone:
        return Loading(edit, report, links)
    taken = set(edit.removed)
    moved = [item for item in ground.added if item.id not in taken]
    edit = Edit((*edit.removed, *(item.id for item in moved)), (*edit.added, *moved), ground.reshaping)
    report = report._replace(cost=report.cost + resizing_cost)
    return Loading(edit, report._replace(reshaped=isinstance(shape, Planet), decorated=isinstance(shape, Room)), links)


def _loaded_shape(shape: Shape, saved: Shape | None) -> Shape:
    """A layout that says nothing of the ground, as none of the first release does, leaves it as it is."""
    if isinstance(saved, Room) and saved != Room(size=saved.size):
        return shape.changed(**{field: getattr(saved, field) for field in FINISH_FIELDS})
    if not (isinstance(shape, Planet) and isinstance(saved, Planet)):
        return shape
    shape = shape.changed(theme=saved.theme or shape.theme)
    if not saved.is_uneven:
        return shape
    water = None if saved.water is None else saved.water * (shape.radius / saved.radius)
    return shape.changed(water=water, terrain=resampled(saved.terrain, shape.across))


def _load_items(zone: Zone, builder: Builder, layout: Layout, *, merge: bool) -> Loading:
    entries = layout.distinct(zone.catalogue)
    items = adopted(zone.shape, layout.surface, zone.catalogue, _items(zone, entries, zone.shape))
    if isinstance(layout.surface, Room) and layout.surface.slabs != zone.shape.slabs:
        moved = kept_on_walls(hangers_among(zone, layout.surface, items), zone.shape)
        items = [moved.get(item.id, item) for item in items]
    wanted = _in_bounds(zone, dict(zip(entries, items, strict=True)))
    fixtures = {item.kind: item for item in zone.gates.values() if zone.catalogue[item.kind].fixture}
    # Items that would stay anyway are matched first, so that the builder's copy never doubles a friend's.
    unmatched = _Poses(sorted(zone.items.values(), key=lambda it: builder.may_change(zone, it), reverse=True))
    new, updates = list[Item](), list[Item]()
    ids: dict[int, int] = {}  # what a wire from each of the wanted items is in the edit
    for item in wanted:
        there, own_fixture = unmatched.take(item), fixtures.pop(item.kind, None)
        if stays := there or own_fixture:
            if there is None:  # there is only ever the one, so it moves
                stays = stays._replace(position=item.position, rotation=item.rotation)
            updates.append(stays._replace(tint=item.tint, chosen=item.chosen, wires=item.wires))
            ids[item.id] = stays.id
        elif not zone.catalogue[item.kind].fixture:
            new.append(builder.bought(zone, item))
            ids[item.id] = -len(new)
    new, updates = ([_rewired(item, ids) for item in some] for some in (new, updates))
    changed = [it for it in updates if not merge and it != zone.items[it.id] and builder.may_change(zone, it)]
    left = [] if merge else unmatched.left()
    gone = [item for item in left if builder.may_change(zone, item) and not zone.catalogue[item.kind].fixture]

    def edit_with(updates: Iterable[Item]) -> Edit:
        latest = [item for id, item in {it.id: it for it in updates}.items() if item != zone.items[id]]
        return Edit(tuple(item.id for item in (*gone, *latest)), (*new, *latest))

    check_limits(zone, builder, edit := edit_with(changed))
    edit = edit_with([*changed, *_unblocked_fixtures(zone, edit)])
    unknown = tuple(dict.fromkeys(item.kind for item in wanted if item.saved_as))
    cost = costs(gone, new).get(builder.name or "", 0)
    repeated = len(layout.entries) - len(entries)
    counts = len(edit.added) - len(new), repeated, lost_wires(entries.values())
    report = LoadReport(len(new), len(gone), len(updates), unknown, cost, *counts)
    return Loading(edit, report, _links(zone, entries.values(), wanted))


def blueprint_of(zone: Zone, layout: Layout) -> Blueprint:
    """A layout as one thing to stamp in a zone, whatever it was saved on."""
    shape = layout.surface or (zone.shape.without_terrain if _is_round(layout) else Room())
    items = adopted(shape, layout.surface, zone.catalogue, _items(zone, layout.distinct(zone.catalogue), shape))
    if not (items := [item for item in items if not zone.catalogue[item.kind].fixture]):
        raise Refused("invalid", "There is nothing in it to stamp.")
    loose = off_their_walls(hangers_among(zone, shape, items), items)
    return Blueprint.of(shape, zone.catalogue, items, loose=loose)


def _is_round(layout: Layout) -> bool:
    """Whether a file that names no surface was made on a planet: its items are all about as far from the origin."""
    radii = [math.hypot(*entry.position) for entry in layout.entries] or [0]
    return 5 <= min(radii) > max(radii) / 2 and any(abs(entry.position[1]) > 4 for entry in layout.entries)


def _unblocked_fixtures(zone: Zone, edit: Edit) -> Iterator[Item]:
    """The way home is never shut: a door that an edit would block moves to free space, if there is any."""
    if not (doors := [id for id, gate in zone.gates.items() if zone.catalogue[gate.kind].fixture]):
        return
    spare = count(-1, -1)
    after = zone.edited(edit._replace(added=tuple(it if it.id else it._replace(id=next(spare)) for it in edit.added)))
    for id in set(doors) - usable_gates(after).keys():
        door = Blueprint.of(zone.shape, zone.catalogue, [after.items[id]])
        if moved := near_arrival(Selection(door, after.edited(Edit((id,))), (id,)), THE_WORLD, {}):
            yield moved.added[0]


def lost_wires(entries: Collection[LayoutEntry]) -> int:
    known = {entry.wire_id for entry in entries}
    return sum(source not in known for entry in entries for source in entry.wires)


def _items(zone: Zone, entries: Mapping[int, LayoutEntry], shape: Shape) -> list[Item]:
    """Entries, given by their place in the file. Each gets an id under 0, which only their wires use."""
    used, ids = {source for entry in entries.values() for source in entry.wires}, dict[int, int]()
    for number, entry in entries.items():
        if entry.wire_id is not None and entry.wire_id in used and ids.setdefault(entry.wire_id, ~number) != ~number:
            cause = f"savePlace[{number}] has the wire_id {entry.wire_id}, and so has savePlace[{~ids[entry.wire_id]}]."
            raise Refused("invalid", cause, "Give it another, or none.")
    items = []
    for number, entry in entries.items():
        kind = entry.kind(zone.catalogue)
        saved_as = None if kind in zone.catalogue else (entry.name, entry.number)
        item = Item(
            ~number, kind, zone.name, entry.position, xyzw(entry.rotation_on(shape)), None, saved_as, entry.tint
        )
        if entry.settings or entry.wires:
            wires = tuple(dict.fromkeys(ids[source] for source in entry.wires if source in ids))
            item = item._replace(chosen=_chosen(zone, item, entry, number), wires=wires)
        items.append(item)
    return items


def _chosen(zone: Zone, item: Item, entry: LayoutEntry, number: int) -> Chosen:
    if item.saved_as:  # a placeholder keeps them for when its kind comes
        return entry.settings
    traits = zone.catalogue[item.kind].traits
    try:
        if entry.wires and not traits.takes_wires:
            raise Refused("invalid", f"A {item.kind} takes no wires.", "Remove them.")
        return behaviours.chosen(item.kind, traits, entry.settings)
    except Refused as refusal:
        raise Refused("invalid", f"savePlace[{number}]: {refusal.cause}", refusal.remedy) from None


def _rewired(item: Item, ids: Mapping[int, int]) -> Item:
    return item._replace(wires=tuple(ids[source] for source in item.wires if source in ids)) if item.wires else item


def _in_bounds(zone: Zone, items: dict[int, Item]) -> list[Item]:
    """Items, given by their place in the file, with its rounding taken out; or a refusal."""
    for number, item in items.items():
        if not zone.shape.contains(Vec(*item.position)):
            raise Refused(
                "invalid",
                f"savePlace[{number}], a {item.kind}, is out of bounds in {zone.name}, a {zone.shape}.",
                "Mend its pos.",
            )
    return [item._replace(position=xyz(zone.shape.confine(Vec(*item.position)))) for item in items.values()]


def _links(zone: Zone, entries: Iterable[LayoutEntry], items: list[Item]) -> tuple[LayoutLink, ...]:
    gates = [(entry, item) for entry, item in zip(entries, items, strict=True) if zone.catalogue[item.kind].gate]
    here = {entry.position: item.position for entry, item in gates}
    links = []
    for entry, item in gates[:MAX_GATES]:
        if entry.link:
            other_zone, place = entry.link
            links.append((item.position, other_zone or zone.name, place if other_zone else here.get(place, place)))
    return tuple(links)


class _Poses:
    """Items by kind and pose, found in constant time although files round their numbers."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._bins: defaultdict[tuple[object, ...], list[Item]] = defaultdict(list)
        for item in items:
            self._bins[item.kind, *map(round, self._measures(item))].append(item)

    def take(self, item: Item) -> Item | None:
        """Remove and return the last item that is the same as this one."""
        # A value near the edge of its bin may have been rounded into the next.
        choices = ({round(value - 0.05), round(value + 0.05)} for value in self._measures(item))
        for key in product([item.kind], *choices):
            if same := self._bins.get(key):
                return same.pop()
        return None

    def left(self) -> list[Item]:
        return [item for same in self._bins.values() for item in same]

    @staticmethod
    def _measures(item: Item) -> list[float]:
        # Two axes rather than the quaternion, whose negative is the same rotation.
        rotation = item.pose.rotation
        return [value / SAME_POSE for value in (*item.position, *xyz(rotation * FORWARD), *xyz(rotation * UP))]
