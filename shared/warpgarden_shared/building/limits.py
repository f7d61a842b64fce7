"""How much a zone holds: in all, of one player's, and in one place. An edit may always make an excess smaller."""

from collections.abc import Callable, Collection

from ..errors import Refused
from ..zones.zone import MAX_CELL_BOXES, MAX_ITEMS, Edit, Item, Zone
from .gates import MAX_GATES
from .permissions import Builder


def check_limits(zone: Zone, builder: Builder, edit: Edit) -> None:
    """In a zone that is not theirs, a player may fill half of the room that other players have left."""
    _check(zone, builder, edit, zone.items.values(), lambda item: True, MAX_ITEMS, "items")
    _check(
        zone, builder, edit, zone.gates.values(), lambda item: bool(zone.catalogue[item.kind].gate), MAX_GATES, "gates"
    )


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
    counts: Callable[[Item], bool],
    most: int,
    what: str,
) -> None:
    added = list(filter(counts, edit.added))
    removed = list(filter(counts, (zone.items[id] for id in edit.removed)))
    total = len(have) + len(added) - len(removed)
    if total > max(most, len(have)):
        raise Refused("limit", f"A zone holds at most {most:,} {what}.", f"Remove some from {zone.name} first.")
    if 2 * total <= most or builder.admin or zone.builders[:1] == (builder.name,):
        return

    def count(is_counted: Callable[[Item], bool]) -> tuple[int, int]:
        before = sum(map(is_counted, have))
        return before, before + sum(map(is_counted, added)) - sum(map(is_counted, removed))

    had, own = count(lambda item: item.owner == builder.name)
    share = (most - count(lambda item: item.owner not in (None, builder.name))[1]) // 2
    if own > max(share, had):
        cause = f"Your share of {zone.name} is {share:,} {what}, so that others can build too."
        raise Refused("limit", cause, "Remove some of yours, or build on your own planet.")
