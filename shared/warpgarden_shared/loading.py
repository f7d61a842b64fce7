"""Turning a layout into the one edit that loads it."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from .geometry import FORWARD, UP, Vec, xyz, xyzw
from .layout import Entry, Layout
from .placement import Builder, check_item_count, check_may_build
from .refusal import Refused
from .text import counted
from .zone import Edit, Item, Zone

SAME_POSE = 0.01  # the grain, in metres and radians, at which two poses count as one


class LoadReport(NamedTuple):
    added: int
    removed: int
    kept: int  # entries that were there already
    unknown: tuple[str, ...]  # kinds that become placeholders

    def __str__(self) -> str:
        counts = f"{counted(self.added, 'item')} added, {self.removed:,} removed, {self.kept:,} already there."
        return f"{counts} {unknown_kinds(self.unknown)}".strip()


def unknown_kinds(kinds: tuple[str, ...]) -> str:
    if not kinds:
        return ""
    more = f" and {len(kinds) - 10:,} more" if len(kinds) > 10 else ""
    return f"Unknown kinds, shown as placeholders: {', '.join(kinds[:10])}{more}."


def load(zone: Zone, builder: Builder, layout: Layout, *, merge: bool = False) -> tuple[Edit, LoadReport]:
    """Add a layout to a zone and, unless merging, remove whatever else the builder may.

    Overlap is not checked, so whatever was saved loads back whole.
    """
    check_may_build(zone, builder)
    if layout.surface and layout.surface.kind != zone.shell.kind:
        raise Refused(
            "invalid",
            f"It was saved on a {layout.surface.kind}, and {zone.name} is a {zone.shell.kind}. "
            f"Load it on a {layout.surface.kind}.",
        )
    wanted = [_item(zone, builder, layout, number, entry) for number, entry in enumerate(layout.entries)]
    # Items that would stay anyway are matched first, so that the builder's copy never doubles a friend's.
    unmatched = _Poses(sorted(zone.items.values(), key=builder.may_change, reverse=True))
    added = tuple(item for item in wanted if not unmatched.take(item))
    removed = () if merge else tuple(item.id for item in unmatched.left() if builder.may_change(item))
    check_item_count(zone, len(zone.items) + len(added) - len(removed))
    unknown = tuple(dict.fromkeys(item.kind for item in wanted if item.saved_as))
    return Edit(removed, added), LoadReport(len(added), len(removed), len(wanted) - len(added), unknown)


def _item(zone: Zone, builder: Builder, layout: Layout, number: int, entry: Entry) -> Item:
    kind = entry.kind(zone.catalogue)
    position = zone.shell.adopt(Vec(*entry.position), layout.surface)
    if not zone.shell.contains(position):
        raise Refused(
            "invalid",
            f"savePlace[{number}], a {kind}, is out of bounds in {zone.name}, a {zone.shell}. Mend its pos.",
        )
    saved_as = None if kind in zone.catalogue else (entry.name, entry.number)
    rotation = entry.rotation_on(zone.shell)
    return Item(0, kind, zone.name, xyz(zone.shell.confine(position)), xyzw(rotation), builder.name, saved_as)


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
