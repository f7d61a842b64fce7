"""The edit that a drag makes: an item in each place of its plan that is free."""

from itertools import chain
from typing import NamedTuple

from pyglm import glm

from ..core.collision import STEP_HEIGHT
from ..errors import Refused
from ..geometry import NO_TURN, Box, Vec
from ..zones.catalogue import Kind
from ..zones.player_zones import THEMES, owner_of
from ..zones.zone import Edit, Item, Zone
from .fitting import doorsteps, hung_on, is_over, new_item, replaceable
from .groups import riders
from .limits import check_limits
from .overlap import item_in_the_way
from .patterns import EDGE, Plan
from .permissions import Builder
from .pieces import STOREY, is_floor, is_stairs, is_tile, pieces_around, top_of
from .placement import PlayerFeet, Proposal
from .sheet import Sheet
from .snapping import Placement

WILD_KINDS = frozenset(name for theme in THEMES.values() for name in (*theme.trees, *theme.undergrowth))


class Fill(NamedTuple):
    """A drag's edit, which is yet to be checked as a whole."""

    edit: Edit
    skipped: list[tuple[Item, str]]  # what was left out, and why

    def checked(self, zone: Zone, builder: Builder) -> Edit:
        builder.check_may_build(zone)
        if not self.edit.added:
            raise Refused("blocked", self.skipped[0][1] if self.skipped else "There is no room there.")
        check_limits(zone, builder, self.edit)
        return self.edit


def fill(zone: Zone, builder: Builder, plan: Plan, tint: str | None, players: PlayerFeet) -> Fill:
    """`tint` is for the kind that was dragged, and not for the gables that come with a roof.

    The builder makes way for a house, or it would have a hole wherever they happened to stand. So do the
    plants that their planet came with.
    """
    wild: set[int] = set()
    if any(kind.is_structure for kind, _ in plan.places[:1]):
        wild = _wild_plants(zone, builder)
        players = {name: feet for name, feet in players.items() if name != builder.name}
    walls = [_wall_in_its_place(zone, builder, kind, placement) for kind, placement in plan.places]
    weeds = [_in_the_way(zone, kind, placement, wild) for kind, placement in plan.places]
    replaced = tuple(dict.fromkeys((*(wall.id for wall in walls if wall), *chain(*weeds))))
    rest = zone.edited(Edit(replaced)) if replaced else zone
    removed, added, skipped = list[int](), list[Item](), list[tuple[Item, str]]()
    for (kind, placement), wall, cleared in zip(plan.places, walls, weeds, strict=True):
        paint = tint if is_tile(kind) == is_tile(plan.places[0][0]) else None
        item = new_item(zone, builder, kind, placement.pose, paint or (wall.tint if wall else None))
        if is_floor(kind) and _is_stairwell(zone, placement):
            continue
        try:
            _check_square_is_free(zone, kind, placement)
            proposal = Proposal(Edit(added=(item,)), rest, [placement], hung_on(zone, wall) if wall else None)
            proposal.check_room(builder, _not_lifted(zone, kind, placement, players))
        except Refused as refusal:
            skipped.append((item, refusal.message))
        else:
            removed += [wall.id, *cleared] if wall else cleared
            added += [item, *doorsteps(rest, builder, item)]
    return Fill(Edit(tuple(dict.fromkeys(removed)), tuple(added)), skipped)


def _wild_plants(zone: Zone, builder: Builder) -> set[int]:
    """In a shared zone there are none, since what the world owns there was put there on purpose."""
    if not (owner_of(zone.name) and zone.shape.curvature):
        return set()
    unowned = (it for it in zone.items.values() if it.owner is None and it.kind in WILD_KINDS)
    return {it.id for it in unowned if builder.may_change(zone, it)}


def _in_the_way(zone: Zone, kind: Kind, placement: Placement, among: set[int]) -> list[int]:
    """Those of some items that are in a piece's way, and have nothing on them."""
    near = among & {it.item for box in kind.boxes(placement.pose) for it in zone.around(box)} if among else among
    found = (item_in_the_way(zone, kind, placement.pose, among={id}) for id in sorted(near))
    return [item.id for item in found if item and not any(riders(zone, item))]


def _wall_in_its_place(zone: Zone, builder: Builder, kind: Kind, placement: Placement) -> Item | None:
    walls = (it for it in replaceable(zone, kind, placement.pose.position) if builder.may_change(zone, it))
    return next((it for it in walls if glm.distance(it.pose.position, placement.pose.position) < 0.01), None)


def _is_stairwell(zone: Zone, placement: Placement) -> bool:
    below = Sheet(zone.shape, placement.pose).pose(0, 0, y=-STOREY / 2).position
    return any(is_over(zone, placement.pose, it) for it in pieces_around(zone, Box(below, Vec(1), NO_TURN), is_stairs))


def _check_square_is_free(zone: Zone, kind: Kind, placement: Placement) -> None:
    """Two roofs that slope opposite ways can share a square without touching."""
    position = placement.pose.position
    for other in pieces_around(zone, Box(position, Vec(), NO_TURN), is_tile) if is_tile(kind) else ():
        if glm.distance(other.pose.position, position) < EDGE / 2:
            raise Refused("blocked", f"{other.in_the_way}.")


def _not_lifted(zone: Zone, kind: Kind, placement: Placement, players: PlayerFeet) -> PlayerFeet:
    """A floor is laid under whoever is within a step of its top."""
    if not is_floor(kind):
        return players
    floor = Sheet(zone.shape, placement.pose)
    return {name: feet for name, feet in players.items() if top_of(kind) - floor.local(feet).y > STEP_HEIGHT}
