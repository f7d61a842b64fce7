"""How much a zone holds: in all, of one player's, and in one place. An edit may always make an excess smaller."""

from collections.abc import Callable, Collection

from ..errors import Refused
from ..zones.behaviours import MAX_DISPENSERS, MAX_WIRES
from ..zones.crops import MAX_CROPS
from ..zones.zone import MAX_CELL_BOXES, MAX_ITEMS, Edit, Item, Zone
from .gates import MAX_GATES
from .permissions import Builder


def check_limits(zone: Zone, builder: Builder, edit: Edit) -> None:
    """In a zone that is not theirs, a player may fill half of the room that other players have left."""
    _check(zone, builder, edit, zone.items.values(), bool, MAX_ITEMS, "items")
    _check(
        zone, builder, edit, zone.gates.values(), lambda item: bool(zone.catalogue[item.kind].gate), MAX_GATES, "gates"
    )
    if any(zone.catalogue[item.kind].behaviour for item in edit.added):
        mechanisms = zone.mechanisms.items

        def is_dispenser(item: Item) -> bool:
            return zone.catalogue[item.kind].behaviour == "dispenser"

        def is_crop(item: Item) -> bool:
            return zone.catalogue[item.kind].is_crop

        def wires(item: Item) -> int:
            return sum(id < 0 or id in mechanisms or id in coming for id in item.wires)

        coming = {item.id for item in edit.added}
        _check(zone, builder, edit, mechanisms.values(), is_dispenser, MAX_DISPENSERS, "dispensers")
        _check(zone, builder, edit, mechanisms.values(), is_crop, MAX_CROPS, "crops")
        _check(zone, builder, edit, mechanisms.values(), wires, MAX_WIRES, "wires")


def check_density(edited: Zone, was: Zone) -> None:
    """Every step, shot and edit looks at all the solids near it, so their number there is bounded."""
    if (middle := edited.overcrowding(was)) is not None:
        where = "({:g}, {:g}, {:g})".format(*middle)
        cause = f"That is too crowded: at most {MAX_CELL_BOXES:,} solid parts fit within 3.5 m of {where}."
        raise Refused("limit", cause, "Spread the items out, or remove some there.")


def _check(
    zone: Zone,
    builder: Builder,
    edit: Edit,
    have: Collection[Item],
    counts: Callable[[Item], int],
    most: int,
    what: str,
) -> None:
    """`counts` says how many of the things that are limited an item stands for."""
    removed = [zone.items[id] for id in edit.removed]

    def count(counts: Callable[[Item], int]) -> tuple[int, int]:
        before = sum(map(counts, have))
        return before, before + sum(map(counts, edit.added)) - sum(map(counts, removed))

    before, total = count(counts)
    if total > max(most, before):
        raise Refused("limit", f"A zone holds at most {most:,} {what}.", f"Remove some from {zone.name} first.")
    if 2 * total <= most or builder.admin or zone.builders[:1] == (builder.name,):
        return
    had, own = count(lambda item: counts(item) if item.owner == builder.name else 0)
    share = (most - count(lambda item: 0 if item.owner in (None, builder.name) else counts(item))[1]) // 2
    if own > max(share, had):
        cause = f"Your share of {zone.name} is {share:,} {what}, so that others can build too."
        raise Refused("limit", cause, "Remove some of yours, or build on your own planet.")
