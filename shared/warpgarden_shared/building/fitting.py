"""Fitting a piece into a house: a window takes a wall's place, stairs open the floor above, a doorway gets steps."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

from pyglm import glm

from ..core.collision import KNEE, RADIUS, STEP_HEIGHT
from ..errors import Refused
from ..geometry import NO_TURN, UP, Box, Pose, Vec, xyz, xyzw
from ..zones.catalogue import LATTICE, Kind
from ..zones.shape import SLACK
from ..zones.zone import Edit, Item, Zone
from . import placement
from .blueprints import Target
from .groups import riders
from .permissions import Builder
from .pieces import (
    STOREY,
    built_in,
    is_doorway,
    is_floor,
    is_stairs,
    is_wall,
    leads_down,
    pieces_around,
    replaces,
    top_of,
)
from .placement import Proposal
from .sheet import Sheet
from .snapping import Placement

TOP_STRIP = 0.4  # metres of a wall's top, which mean the storey above and not the wall itself
ON_FACE, BESIDE = 0.15, 0.6  # metres from the middle of a wall's thickness
DOORSTEPS = ("doorstep", "long_doorstep")  # the shorter first


def fitted(zone: Zone, builder: Builder, name: str, tint: str | None, target: Target) -> Proposal:
    """The proposal to place one new item, with whatever has to go or to come with it."""
    kind = zone.catalogue.require(name)
    if (wall := wall_pointed_at(zone, kind, target)) and builder.may_change(zone, wall):
        item = new_item(zone, builder, kind, wall.pose, tint or wall.tint)
        placements = [Placement(wall.pose, joined=True)]
        proposal = Proposal(Edit((wall.id,), (item,)), zone.edited(Edit((wall.id,))), placements, hung_on(zone, wall))
    elif is_stairs(kind):
        proposal = _with_stairwell(zone, builder, kind, tint, target)
    else:
        proposal = placement.new(zone, name, tint).at(builder, target)
    removed, added = proposal.edit.removed, proposal.edit.added
    return proposal._replace(edit=Edit(removed, (*added, *doorsteps(proposal.rest, builder, added[0]))))


def new_item(zone: Zone, builder: Builder, kind: Kind, pose: Pose, tint: str | None = None) -> Item:
    return builder.bought(zone, Item(0, kind.name, zone.name, xyz(pose.position), xyzw(pose.rotation), tint=tint))


def replaceable(zone: Zone, kind: Kind, point: Vec) -> list[Item]:
    """The walls near a point whose place a new one of that kind can take, nearest first."""
    walls = pieces_around(zone, Box(point, Vec(), NO_TURN), partial(replaces, kind)) if is_wall(kind) else []
    return sorted(walls, key=lambda it: glm.distance(it.pose.position, point))


def wall_pointed_at(zone: Zone, kind: Kind, target: Target) -> Item | None:
    """The one of those that a target is on or beside. The cursor passes through a wall that is cut away."""
    for wall in replaceable(zone, kind, target.point) if target.snap else ():
        x, y, z = Sheet(zone.shape, wall.pose).local(target.point)
        to_its_end = kind.bounds(wall.pose).half.x - abs(x)  # nearer to that, the edge round the corner is meant
        if to_its_end >= 0 and abs(z) < min(max(to_its_end, ON_FACE), BESIDE) and -KNEE < y < top_of(kind) - TOP_STRIP:
            return wall
    return None


def hung_on(zone: Zone, wall: Item) -> Item | None:
    """Something that would be left hanging over the opening, if that wall were replaced."""
    return next((it for it in riders(zone, wall) if zone.catalogue[it.kind].hangs), None)


def is_over(zone: Zone, floor: Pose, stairs: Item) -> bool:
    """Whether a floor there would close the way up some stairs."""
    snap, at = zone.catalogue[stairs.kind].snap, Sheet(zone.shape, stairs.pose).local(floor.position)
    assert snap
    return abs(at.x) < snap.size[0] / 2 and abs(at.z) < snap.size[1] / 2 and STOREY / 2 < at.y < STOREY + KNEE


def doorsteps(zone: Zone, builder: Builder, doorway: Item) -> Iterator[Item]:
    """The steps that lead up to a doorway, if it is too high to step into and there is room for them."""
    if (outside := _high_side(zone, doorway)) is None:
        return
    for steps in filter(None, (built_in(zone.catalogue, name) for name in DOORSTEPS)):
        assert steps.snap
        pose, last = outside.pose(0, steps.snap.size[1] / 2), steps.solids[-1]
        foot = Sheet(zone.shape, pose).pose(0, steps.snap.size[1] / 2 + RADIUS, y=last.at[1] + last.size[1] / 2)
        if zone.shape.height(foot.position) < STEP_HEIGHT:
            item = new_item(zone, builder, steps, pose)
            with suppress(Refused):
                Proposal(Edit(added=(item,)), zone, [Placement(pose, joined=True)]).check_room(builder, {})
                yield item
            return


def lacks_doorsteps(zone: Zone, item: Item, added: Iterable[Item]) -> bool:
    """Whether it is a doorway that is too high to step into, and none of the items added with it lead up to it."""
    if (outside := _high_side(zone, item)) is None:
        return False
    steps = (outside.local(it.pose.position) for it in added if leads_down(zone.catalogue[it.kind]))
    return not any(abs(at.x) < BESIDE and 0 < at.z < 2 * LATTICE for at in steps)


def _high_side(zone: Zone, doorway: Item) -> Sheet | None:
    """The outside of a doorway, at its floor's level, if that is more than a step over the ground."""
    kind = zone.catalogue[doorway.kind]
    if not (kind.snap and is_doorway(kind) and zone.shape.curvature):
        return None
    sides = [Sheet(zone.shape, doorway.pose).moved(0, 0, turn, -(kind.snap.lift or 0)) for turn in (0, 180)]
    outside = [side for side in sides if not _has_floor_before(zone, side)]
    if len(outside) != 1 or zone.shape.height(outside[0].pose(0, 0.5, y=kind.snap.lift or 0).position) < STEP_HEIGHT:
        return None
    return outside[0]


def _has_floor_before(zone: Zone, side: Sheet) -> bool:
    position, rotation = side.pose(0, LATTICE / 2, y=2 * KNEE)
    hit = zone.as_built.ray(position, rotation * -UP, 2 * KNEE + SLACK)
    return bool(hit and hit.item and zone.catalogue[zone.items[hit.item].kind].holds_items)


def _with_stairwell(zone: Zone, builder: Builder, kind: Kind, tint: str | None, target: Target) -> Proposal:
    """The stairs find their place as if there were no floor above, and then take out the part of it that is bare."""
    floors = pieces_around(zone, Box(target.point, Vec(kind.reach + LATTICE), NO_TURN), is_floor)
    above = [it for it in floors if STOREY / 2 < -Sheet(zone.shape, it.pose).local(target.point).y < STOREY + KNEE]
    loose = [it for it in above if builder.may_change(zone, it) and not any(riders(zone, it))]
    opened = zone.edited(Edit(tuple(it.id for it in loose))) if loose else zone
    proposal = placement.new(opened, kind.name, tint).at(builder, target)
    well = tuple(it.id for it in loose if is_over(zone, it.pose, proposal.edit.added[0]))
    return Proposal(Edit(well, proposal.edit.added), zone.edited(Edit(well)) if well else zone, proposal.placements)
