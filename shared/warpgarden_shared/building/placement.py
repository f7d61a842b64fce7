"""The edits that a builder makes by hand. The same checks decide an edit and colour its ghost."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from pyglm import glm

from ..core.collision import BURIED_DEPTH, HEIGHT, KNEE, ON_TOP, contact
from ..core.surfaces import ALIKE
from ..errors import Refused
from ..geometry import FORWARD, NO_TURN, UP, Box, Vec, to_core, turned, xyz, xyzw
from ..movement.collision import free_spot
from ..zones.zone import Edit, Item, Zone
from .blueprints import Blueprint, Target, carried
from .gates import mouth_of
from .ground import burial
from .groups import left_in_the_air, with_riders
from .hanging import check_has_wall, off_their_walls
from .limits import check_limits
from .overlap import first_overlap, item_in_the_way
from .permissions import THE_WORLD, Builder
from .pieces import leads_down
from .planting import check_soil
from .snapping import Placement, place_on_surface
from .wiring import among_copies

MAX_SUNK = 0.7  # metres by which a corner of an item may be under a hillside

PlayerFeet = Mapping[str, Vec]  # where each player in the zone stands, by name


class Selection(NamedTuple):
    """What is about to be put down."""

    blueprint: Blueprint
    rest: Zone  # the zone without it
    moved: tuple[int, ...] = ()  # the ids of its items, unless they are new

    def at(self, builder: Builder, target: Target) -> "Proposal":
        items, placements = self.blueprint.put_down(self.rest, target)
        if not self.moved:
            items = [builder.bought(self.rest, item) for item in among_copies(items, self.rest)]
        return Proposal(Edit(self.moved, tuple(items)), self.rest, placements)


class Proposal(NamedTuple):
    """An edit that is yet to be checked, which is what a ghost shows."""

    edit: Edit
    rest: Zone
    placements: Sequence[Placement]
    obstacle: Item | None = None  # what has been found in its way already

    def checked(self, builder: Builder, players: PlayerFeet) -> Edit:
        builder.check_may_build(self.rest)
        if not self.edit.removed:  # moving changes no count
            check_limits(self.rest, builder, self.edit)
        elif not self.edit.added[0].id:  # a new item replaces some, which the rest is already without
            check_limits(self.rest, builder, Edit(added=self.edit.added))
        self.check_room(builder, players)
        return self.edit

    def check_room(self, builder: Builder, players: PlayerFeet) -> None:
        """Refuse if anything or anyone is where its items would go."""
        zone, items = self.rest, self.edit.added
        if self.obstacle:
            raise Refused("blocked", f"{self.obstacle.in_the_way}.")
        if not self.placements[0].joined and all(leads_down(zone.catalogue[item.kind]) for item in items):
            raise Refused("blocked", "It leads down from a floor, so point at the edge of one.")
        check_has_wall(zone, items[0])
        for on in filter(None, (it.on for it in self.placements)):
            if not zone.catalogue[on.kind].holds_items:
                raise Refused("blocked", f"{on.in_the_way}, and nothing can stand on it.")
        mouths = [it.clearance for it in zone.openings if it.portal.host not in self.edit.removed]
        mouths += [mouth_of(zone.catalogue[gate.kind], gate) for gate in zone.gates.values()]
        spawn = spawn_point(zone)
        for item in items:
            check_soil(zone, item)
            _check_fit(zone, item, mouths, joined=self.placements[0].joined)
            check_nobody_is_under(zone, builder, item, players)
            if _covers(zone, item, spawn):
                raise Refused("blocked", "Players arrive here, so this spot stays free.")


def spawn_point(zone: Zone) -> Vec:
    return free_spot(zone.as_built, zone.shape.home)


def new(zone: Zone, kind: str, tint: str | None = None) -> Selection:
    item = Item(0, zone.catalogue.require(kind).name, zone.name, xyz(zone.shape.home), xyzw(NO_TURN), tint=tint)
    return stamp(zone, Blueprint.of(zone.shape, zone.catalogue, [item]))


def stamp(zone: Zone, blueprint: Blueprint) -> Selection:
    for item in (item for group in blueprint.groups for item in group.items):
        if zone.catalogue[item.kind].fixture:
            raise Refused("forbidden", f"A {item.kind} comes with a player's place, and there can be no other.")
    return Selection(blueprint, zone)


def picked_up(zone: Zone, builder: Builder, ids: Iterable[int]) -> Selection:
    """Some items, held by the first, with all that stands or hangs on them."""
    items = with_riders(zone, _taken(zone, builder, ids))
    moved = tuple(item.id for item in items)
    return Selection(_held(zone, items), zone.edited(Edit(moved)), moved)


def copied(zone: Zone, ids: Iterable[int]) -> Selection:
    """Copies of anyone's items, held by the first, with all that stands or hangs on them."""
    items = with_riders(zone, _taken(zone, THE_WORLD, ids))
    return stamp(zone, _held(zone, items))


def remove(zone: Zone, builder: Builder, ids: Iterable[int]) -> Edit:
    """The edit that removes items. What stood or hung on them drops to the surface below."""
    gone = {item.id: item for item in _taken(zone, builder, ids)}
    for item in gone.values():
        if zone.catalogue[item.kind].fixture:
            raise Refused("forbidden", f"The {item.kind} is the way home.", "It can be moved, but not removed.")
    landed = dropped(zone.edited(Edit(tuple(gone))), gone.values())
    return Edit((*gone, *landed), tuple(landed.values()))


def dropped(rest: Zone, gone: Iterable[Item]) -> dict[int, Item]:
    """What stood on some items that a zone no longer has, where it lands."""
    falling = sorted((it for it, _ in left_in_the_air(rest, gone)), key=lambda it: rest.shape.height(it.pose.position))
    stacks = [with_riders(rest, [it]) for it in falling]
    rest = rest.edited(Edit(tuple({item.id: None for stack in stacks for item in stack})))
    landed: dict[int, Item] = {}
    for stack in stacks:  # the lowest first, since another may land on it
        if stack := [item for item in stack if item.id not in landed]:
            fallen = carried(stack, place_on_surface(rest, *stack[0].pose).pose)
            landed |= {item.id: item for item in fallen}
            if len(stacks) < 100:  # each edit copies the zone
                rest = rest.edited(Edit(added=tuple(fallen)))
    return landed


def paint(zone: Zone, builder: Builder, ids: Iterable[int], tint: str | None) -> Edit:
    painted = tuple(item._replace(tint=tint) for item in _taken(zone, builder, ids) if item.tint != tint)
    return Edit(tuple(item.id for item in painted), painted)


def near_arrival(selection: Selection, builder: Builder, players: PlayerFeet) -> Edit | None:
    """The edit that puts a gate down somewhere free, facing the point where players arrive."""
    shape = selection.rest.shape
    for metres, bearing in product((6, 9, 13, 18, 25), (-70, 70, -110, 110, -150, 150, -40, 40, 180, 0, 90, -90)):
        point = shape.ground(shape.home + turned(bearing) * FORWARD * metres)
        with suppress(Refused):
            return selection.at(builder, Target(point, bearing + 180 - selection.blueprint.turn)).checked(
                builder, players
            )
    return None


def check_nobody_is_under(zone: Zone, builder: Builder, item: Item, players: PlayerFeet) -> None:
    for name, feet in players.items():
        if _covers(zone, item, feet):
            raise Refused(
                "blocked", "You are standing there." if name == builder.name else f"{name} is standing there."
            )


def _held(zone: Zone, items: Sequence[Item]) -> Blueprint:
    return Blueprint.of(zone.shape, zone.catalogue, items, items[0], off_their_walls(zone, items))


def _taken(zone: Zone, builder: Builder, ids: Iterable[int]) -> list[Item]:
    return [builder.take(zone, id) for id in dict.fromkeys(ids)]


def _check_fit(zone: Zone, item: Item, mouths: list[Box], *, joined: bool) -> None:
    kind = zone.catalogue[item.kind]
    boxes, own_mouth = zone.boxes(item), [mouth_of(kind, item)] if kind.gate else []
    corners = [corner for box in (*boxes, *own_mouth) for corner in box.corners()]
    corners = [item.pose.position] if leads_down(kind) else corners
    if (shape := zone.shape).is_uneven:  # an upright thing on a slope has its uphill side in the ground
        if min(map(shape.height, corners)) < -MAX_SUNK or not shape.contains(item.pose.position):
            raise Refused("blocked", "The ground is in the way.", "Flatten it first.")
        if kind.gate and burial(zone, item) > KNEE:
            raise Refused("blocked", "A gate needs flat, dry ground before it.")
        corners = [it for it in corners if shape.height(it) > 0]
    # Its origin too, by which a load judges it: on a small planet that can be buried while every corner is clear.
    if not all(map(zone.shape.contains, (item.pose.position, *corners))):
        raise Refused("blocked", f"It would not fit inside the {zone.shape.kind}.")
    if other := item_in_the_way(zone, kind, item.pose, joined):
        raise Refused("blocked", f"{other.in_the_way}.")
    if any(first_overlap(mouth, boxes) for mouth in mouths):
        raise Refused("blocked", "It would block a portal.")
    for mouth in own_mouth:
        if box := first_overlap(mouth, zone.around(mouth)):
            raise Refused("blocked", f"The {zone.items[box.item].kind} would block the way through it.")


def _covers(zone: Zone, item: Item, feet: Vec) -> bool:
    kind = zone.catalogue[item.kind]
    if math.dist(item.position, feet) > kind.reach + HEIGHT or _is_harmless_floor(zone, item):
        return False
    contacts = (contact(box.solid, to_core(feet), to_core(zone.shape.up(feet))) for box in zone.boxes(item))
    return any(it and it.depth > BURIED_DEPTH for it in contacts)


def _is_harmless_floor(zone: Zone, item: Item) -> bool:
    """Whoever stands where it goes is only lifted onto it."""
    kind = zone.catalogue[item.kind]
    is_floor = kind.covers or kind.behaviour in ("plate", "start", "checkpoint", "finish")
    is_level = glm.dot(item.pose.rotation * UP, zone.shape.up(item.pose.position)) > ALIKE
    return is_floor and is_level and kind.bounds(item.pose).half.y <= ON_TOP / 2
