"""Taking an edit back, without touching what anyone else has done since."""

from collections.abc import Collection
from typing import NamedTuple

from .footprints import first_overlap
from .groups import riders
from .placement import Players, check_limits, check_nobody_is_under
from .refusal import Refused
from .rights import Builder
from .zone import Edit, Item, Zone


class Done(NamedTuple):
    """An edit as the journal keeps it: whole items, so that they can come back."""

    verb: str  # what the player did
    removed: tuple[Item, ...]
    added: tuple[Item, ...]


def reverse(zone: Zone, builder: Builder, done: Done, by_others: Collection[int], players: Players) -> Edit:
    """The edit that takes back what is left of one. `by_others` are the items that others have changed since.

    Taking back a taking-back is a redo. The edit is empty if nothing of it is left.
    """
    builder.check_may_build(zone)
    intact = {item.id for item in done.added if zone.items.get(item.id) == item}
    altered = {item.id for item in done.added} - intact
    back = tuple(it for it in done.removed if it.id in intact or (it.id not in altered and it.id not in zone.items))
    edit = Edit(tuple(sorted(intact)), back)
    check_limits(zone, edit)

    theirs = set(by_others) - intact
    stays_put = {item.id for item in back if item.id in intact and item.pose == zone.items[item.id].pose}
    for item in (zone.items[id] for id in intact - stays_put if theirs):
        if rider := next((it for it in riders(zone, item) if it.id in theirs), None):
            raise Refused("blocked", f"Someone has since put a {rider.kind} on the {item.kind}.")
    for item in (item for item in back if item.id not in stays_put):
        for box in zone.boxes(item) if theirs else ():
            if other := first_overlap(box, (it for it in zone.around(box) if it.item in theirs)):
                raise Refused(
                    "blocked", f"Someone has since put a {zone.items[other.item].kind} where the {item.kind} was."
                )
        if done.verb != "load":  # as when it was loaded, players make way
            check_nobody_is_under(zone, builder, item, players)
    return edit
