"""Taking an edit back, without touching what anyone else has done since."""

import math
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..errors import Refused
from ..geometry import Vec
from ..text import counted
from ..zones.player_zones import room_name
from ..zones.reshaping import Reshaped
from ..zones.zone import MAX_CELL_BOXES, Edit, Item, Zone
from .gates import mouth_of
from .ground import checked_reshaping, with_shape
from .groups import left_in_the_air, supports
from .limits import check_limits
from .overlap import first_overlap, item_in_the_way
from .permissions import THE_WORLD, Builder
from .placement import PlayerFeet, check_nobody_is_under, dropped
from .rooms import fits
from .seating import adopted, on_todays_ground

RESHAPINGS = {
    "sculpt": "shaping the ground",
    "surface": "painting the ground",
    "planet": "changing the planet",
    "decorate": "decorating the room",
}


class EditRecord(NamedTuple):
    """An edit as the journal keeps it: whole items, so that they can come back."""

    verb: str  # what the player did
    removed: tuple[Item, ...]
    added: tuple[Item, ...]
    propped: tuple[int, ...] = ()  # those of the removed that stood on an item
    reshaped: Reshaped | None = None
    stroke: int = 0  # the client's number for the drag that it is, if any

    @classmethod
    def of(cls, verb: str, zone: Zone, edit: Edit) -> "EditRecord":
        removed = tuple(zone.items[id] for id in edit.removed)
        # An old world may have a heap over today's limit. Finding supports there takes quadratic time, so skip it.
        loose = (item for item in removed if len(zone.near(Vec(*item.position))) <= MAX_CELL_BOXES)
        reshaped = edit.reshaping and Reshaped.between(zone.shape, edit.reshaping.applied(zone.shape))
        return cls(verb, removed, edit.added, tuple(item.id for item in loose if supports(zone, item)), reshaped)

    @property
    def only_reseats(self) -> bool:
        """Whether its items did no more than move with the zone's shape."""
        return self.verb in RESHAPINGS

    def after(self, earlier: "EditRecord", was: Zone) -> "EditRecord":
        """This dab and the `earlier` part of its stroke as one record, given the zone as it was between them."""
        assert self.reshaped and earlier.reshaped
        first = {item.id: item for item in self.removed}
        first |= {
            old.id: old for old, new in zip(earlier.removed, earlier.added, strict=True) if was.items.get(old.id) == new
        }
        last = {id: was.items[id] for id in first} | {item.id: item for item in self.added}
        reshaped = Reshaped.between(earlier.reshaped.taken_back(was.shape), self.reshaped.forth.applied(was.shape))
        return EditRecord(self.verb, tuple(first.values()), tuple(last.values()), (), reshaped, self.stroke)

    def __str__(self) -> str:
        if self.reshaped and self.verb != "load":
            restored = "ground" if self.reshaped.forth.shape.curvature else "room"
            return RESHAPINGS.get(self.verb, f"restoring the {restored}")
        items = max(self.removed, self.added, key=len)
        what = f"a {items[0].label}" if len(items) == 1 else counted(len(items), "item")
        return "loading a layout" if self.verb == "load" else f"{self.verb.removesuffix('e')}ing {what}"


def reverse(zone: Zone, builder: Builder, record: EditRecord, by_others: Collection[int], players: PlayerFeet) -> Edit:
    """The edit that takes back what is left of one. `by_others` are the items that others have changed since.

    Taking back a taking-back is a redo. The edit is empty if nothing of it is left.
    """
    builder.check_may_build(zone)
    if not (reshaped := record.reshaped):
        return _reverse_items(zone, builder, record, by_others, players)
    shape = reshaped.taken_back(zone.shape)
    edit = _reverse_items(zone.reshaped(shape), builder, record, by_others, {})
    if not reshaped.is_intact(zone.shape):  # then the places that its items had are on other ground
        source = reshaped.back.applied(zone.shape)
        edit = edit._replace(added=tuple(adopted(shape, source, zone.catalogue, edit.added)))
    return checked_reshaping(zone, builder, shape, edit)


def _reverse_items(
    zone: Zone,
    builder: Builder,
    record: EditRecord,
    by_others: Collection[int],
    players: PlayerFeet,
) -> Edit:
    # Linking changes no field of a gate, so a gate that a friend has linked would otherwise pass for untouched.
    linked = {id for id in by_others if id in zone.gates and zone.gates[id].owner == builder.name}
    intact = {item.id for item in record.added if zone.items.get(item.id) == item} - linked
    altered = {item.id for item in record.added} - intact
    back = tuple(it for it in record.removed if it.id in intact or (it.id not in altered and it.id not in zone.items))
    if record.only_reseats:  # all the other items follow the ground too
        back = tuple(item for item in back if item.id in intact)
        return Edit(tuple(item.id for item in back), back)
    if not record.reshaped:
        back = on_todays_ground(zone, back, set(record.propped))
    edit = _without_floating(zone, Edit(tuple(sorted(intact)), back), set(record.propped))
    check_limits(zone, builder, edit)

    going = set(edit.removed)
    stays_put = {item.id for item in edit.added if item.id in going and item.pose == zone.items[item.id].pose}
    _check_nothing_falls(zone, going - stays_put)
    theirs = set(by_others) - going
    mouths = [mouth_of(zone.catalogue[gate.kind], gate) for id, gate in zone.gates.items() if id in theirs]
    for item in (item for item in edit.added if item.id not in stays_put):
        if _is_walled_out(zone, item, wholly=record.verb == "load"):
            raise Refused("blocked", f"The {item.kind} no longer fits inside the room.", "Make the room larger first.")
        if theirs and (other := item_in_the_way(zone, zone.catalogue[item.kind], item.pose, True, theirs)):
            raise Refused("blocked", f"Someone has since put a {other.kind} where the {item.kind} was.")
        if any(first_overlap(mouth, zone.boxes(item)) for mouth in mouths):
            raise Refused("blocked", f"Someone has since put up a gate that the {item.kind} would block.")
        if record.verb != "load":  # as when it was loaded, players make way
            check_nobody_is_under(zone, builder, item, players)
    return edit


def _is_walled_out(zone: Zone, item: Item, *, wholly: bool = False) -> bool:
    """Whether its place is beyond the walls of a room that has since shrunk. A load judges only by the origin."""
    if room_name(zone.name) is None or (item.id in zone.items and zone.items[item.id].pose == item.pose):
        return False
    return not (zone.shape.contains(item.pose.position) if wholly else fits(zone, item))


def _without_floating(zone: Zone, edit: Edit, propped: set[int]) -> Edit:
    """An edit that leaves as they are the items whose old support is gone."""
    while raised := [item for item in edit.added if item.id in propped]:
        after = zone.edited(edit)
        if not (floating := {item.id for item in raised if not supports(after, item)}):
            break
        removed = tuple(id for id in edit.removed if id not in floating)
        edit = Edit(removed, tuple(item for item in edit.added if item.id not in floating))
    return edit


def _check_nothing_falls(zone: Zone, going: set[int]) -> None:
    rest = zone.edited(Edit(tuple(going))) if going else zone
    for rider, under in left_in_the_air(rest, (zone.items[id] for id in sorted(going))):
        raise Refused("blocked", f"Someone has since put a {rider.kind} on the {under.kind}.")


def rolled_back(zone: Zone, edits: Sequence[EditRecord]) -> Edit:
    """The edit that takes back a run of one player's, oldest first. What anyone else has changed stays."""
    shape = zone.shape
    for reshaped in filter(None, (record.reshaped for record in reversed(edits))):
        shape = reshaped.taken_back(shape)
    restored = zone.reshaped(shape)
    edit = _rolled_back_items(restored, edits)
    return with_shape(zone, shape, edit._replace(added=on_todays_ground(restored, edit.added, edit.removed)))


def _rolled_back_items(zone: Zone, edits: Sequence[EditRecord]) -> Edit:
    before: dict[int, Item | None] = {}
    after: dict[int, Item | None] = {}
    for record in edits:
        removed, added = ({item.id: item for item in items} for items in (record.removed, record.added))
        for id in removed.keys() | added.keys():
            if id not in after or after[id] != removed.get(id):  # which is someone else's doing
                before[id] = removed.get(id)
            after[id] = added.get(id)
    ids = [id for id in sorted(after) if zone.items.get(id) == after[id] != before[id]]
    ids = [id for id in ids if not ((item := before[id]) and _is_walled_out(zone, item))]
    going = [id for id in ids if after[id]]
    added = {id: item for id in ids if (item := before[id]) and (after[id] or not _is_rebuilt(zone, item, after))}
    landed = dropped(zone.edited(Edit(tuple(going), tuple(added.values()))), (zone.items[id] for id in going))
    edit = Edit((*going, *(landed.keys() - added.keys())), tuple((added | landed).values()))
    check_limits(zone, THE_WORLD, edit)
    return edit


def _is_rebuilt(zone: Zone, lost: Item, theirs: Collection[int]) -> bool:
    """Whether someone has put its like in its place already."""
    near = (zone.items[box.item] for box in zone.near(lost.pose.position) if box.item not in theirs)
    return any(it.kind == lost.kind and it.id > lost.id and math.dist(it.position, lost.position) < 0.3 for it in near)
