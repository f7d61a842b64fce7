"""The edits of an item's settings and wires, and keeping wires right among copies."""

from collections.abc import Iterable, Sequence

from ..errors import Refused
from ..zones import behaviours
from ..zones.behaviours import MAX_ITEM_WIRES, Value
from ..zones.zone import Edit, Item, Zone
from .limits import check_limits
from .permissions import THE_WORLD, Builder


def configure(zone: Zone, builder: Builder, id: int, settings: Iterable[tuple[str, Value]]) -> Edit:
    item = builder.take(zone, id)
    traits = zone.catalogue[item.kind].traits
    chosen = behaviours.chosen(item.kind, traits, [*zone.settings(item).items(), *settings])
    return _change(item, item._replace(chosen=chosen))


def can_be_source(zone: Zone, item: Item) -> bool:
    return zone.catalogue[item.kind].traits.has_state


def can_be_target(zone: Zone, item: Item) -> bool:
    return zone.catalogue[item.kind].traits.takes_wires


def check_source(zone: Zone, item: Item) -> None:
    if not can_be_source(zone, item):
        raise Refused("invalid", f"A {item.label} gives no signal.", "Start at a button, a lever, a plate or a relay.")


def wire(zone: Zone, builder: Builder, source_id: int, target_id: int) -> Edit:
    """A wire is part of its target, so it may start at anyone's item."""
    target, source = builder.take(zone, target_id), THE_WORLD.take(zone, source_id)
    check_source(zone, source)
    if not can_be_target(zone, target):
        raise Refused("invalid", f"A {target.label} takes no wires.", "End at a door, a lamp, a relay or the like.")
    if source_id in (sources := zone.sources(target)):
        return Edit()
    if len(sources) >= MAX_ITEM_WIRES:
        raise Refused("limit", f"At most {MAX_ITEM_WIRES} wires lead to one item.", "Gather some in a relay.")
    check_limits(zone, builder, edit := _change(target, target._replace(wires=(*sources, source_id))))
    return edit


def unwire(zone: Zone, builder: Builder, source_id: int, target_id: int) -> Edit:
    target = builder.take(zone, target_id)
    if source_id not in zone.sources(target):
        raise Refused("not_found", f"No wire leads from item {source_id} to that {target.kind}.")
    return _change(target, target._replace(wires=tuple(id for id in target.wires if id != source_id)))


def _change(item: Item, changed: Item) -> Edit:
    return Edit() if changed == item else Edit((item.id,), (changed,))


def among_copies(originals: Sequence[Item], zone: Zone) -> list[Item]:
    """Items that are about to be added in this order, with their wires from each other leading from the new ones.

    A wire from any other item stays, if that is in the zone.
    """
    places = {item.id: -place for place, item in enumerate(originals, 1)}
    return [
        item._replace(wires=tuple(places.get(id, id) for id in item.wires if id in places or id in zone.items))
        if item.wires
        else item
        for item in originals
    ]
