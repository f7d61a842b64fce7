"""Several items as one thing, which can be put down in any zone.

Its groups stay rigid, and between them it bends with the ground: a garden wraps round a planet, its shed stays square.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pyglm import glm

from ..geometry import (
    RIGHT,
    UP,
    Pose,
    Vec,
    Warp,
    flattened,
    levelled,
    smallest_rotation,
    turn_between,
    turned,
    xyz,
    xyzw,
)
from ..zones.catalogue import Catalogue
from ..zones.shape import Shape
from ..zones.zone import Item, Zone
from .covering import covering
from .groups import JOINED_WITHIN, groups
from .hanging import hung
from .seating import footprint, lift_to
from .snapping import Placement, place_on_surface, snapped

LEVEL_WITHIN = 0.3  # metres of the ground or of the first group's height, within which another is seated by itself


class Target(NamedTuple):
    """Where something is to go. `turn` is added to its own."""

    point: Vec
    turn: float = 0.0
    snap: bool = False


class _Group(NamedTuple):
    flat: Pose  # of its first item, as seen from the ground under the blueprint's, with that ground rolled flat
    items: Sequence[Item]


class Blueprint(NamedTuple):
    groups: tuple[_Group, ...]
    turn: float  # of the item that goes where the target is

    @classmethod
    def of(
        cls,
        shape: Shape,
        catalogue: Catalogue,
        items: Sequence[Item],
        handle: Item | None = None,
        loose: Sequence[list[Item]] = (),
    ) -> "Blueprint":
        """Some items of a shape. They are held by one of the lowest of a group: that of `handle`, if given.

        The `loose` ones have come off their walls. Each is a group whatever it touches, since it must find another.
        """
        middle = sum((item.pose.position for item in items), Vec()) / len(items)
        apart = {item.id for stack in loose for item in stack}
        found = groups(catalogue, (item for item in items if item.id not in apart))
        for group in found:
            up = group[0].pose.rotation * UP
            centre = sum((item.pose.position for item in group), Vec()) / len(group)
            lowest = min(glm.dot(item.pose.position, up) for item in group)
            group.sort(
                key=lambda it: (
                    round((glm.dot(it.pose.position, up) - lowest) / JOINED_WITHIN),
                    catalogue[it.kind].hangs,
                    it is not handle,
                    round(shape.height(it.pose.position), 2),
                    glm.distance(it.pose.position, centre),
                )
            )
        found += loose
        found.sort(
            key=lambda it: (
                catalogue[it[0].kind].hangs,
                glm.dot(it[0].pose.rotation * UP, shape.up(it[0].pose.position)) < 0.5,  # as a wall's panel is
                all(item is not handle for item in it),
                shape.height(it[0].pose.position) > 1,
                -len(it),
                glm.distance(it[0].pose.position, middle),
            )
        )
        position, rotation = found[0][0].pose
        base = _ground_under(shape, found[0][0].pose)
        flats = tuple(_Group(_unrolled(shape, base, group[0].pose), group) for group in found)
        return cls(flats, turn_between(shape.upright(position), rotation))

    @property
    def handle(self) -> Item:
        return self.groups[0].items[0]

    def flattened(self) -> list[Item]:
        """Its items on level ground, with the handle over the origin."""
        return [item for flat, items in self.groups for item in carried(items, flat)]

    def put_down(self, zone: Zone, target: Target) -> tuple[list[Item], list[Placement]]:
        """Its items as they would stand at a target, the handle first, and the placement of each group."""
        shape, (first, *others) = zone.shape, self.groups
        rotation = shape.upright(target.point) * turned(self.turn + target.turn)
        kind = zone.catalogue[self.handle.kind]
        if kind.covers and (not others or (first.flat.rotation * UP).y < 0.5):
            placements = [covering(zone, kind, target.point, rotation, target.snap)]
        elif kind.hangs and (on_wall := hung(zone, kind, target.point, target.snap)):
            placements = [on_wall]
        elif target.snap:
            placements = [snapped(zone, kind, target.point, rotation)]
        else:
            placements = [place_on_surface(zone, target.point, rotation)]
        placements[0] = _clear_of_the_ground(zone, first.items, placements[0])
        base = _ground_under(shape, placements[0].pose)
        lift = UP * (shape.height(placements[0].pose.position) - first.flat.position.y)
        for (position, rotation), items in others:
            pose = _rolled(shape, base, Pose(position + lift, rotation))
            is_upright = (rotation * UP).y > 0.5
            if (kind := zone.catalogue[items[0].kind]).hangs:
                on_wall = hung(zone, kind, kind.bounds(pose).centre, snap=False)
                placements.append(on_wall or place_on_surface(zone, *pose))
            elif is_upright and min(position.y, abs(position.y - first.flat.position.y)) < LEVEL_WITHIN:
                above = pose.position + shape.up(pose.position) * LEVEL_WITHIN
                placements.append(_clear_of_the_ground(zone, items, place_on_surface(zone, above, pose.rotation)))
            else:
                placements.append(Placement(pose))
        moved = (
            item for group, it in zip(self.groups, placements, strict=True) for item in carried(group.items, it.pose)
        )
        return [item._replace(zone=zone.name) for item in moved], placements


def carried(items: Sequence[Item], to: Pose) -> list[Item]:
    """Items moved as one rigid thing, so that the first has that pose."""
    position, rotation = items[0].pose
    warp = Warp(rotation, position).inverse().then(Warp(to.rotation, to.position))
    poses = [to, *(warp.pose(item.pose) for item in items[1:])]
    return [
        item._replace(position=xyz(pose.position), rotation=xyzw(glm.normalize(pose.rotation)))
        for item, pose in zip(items, poses, strict=True)
    ]


def _clear_of_the_ground(zone: Zone, items: Sequence[Item], placement: Placement) -> Placement:
    """A group is lifted until it rests on the highest ground under it or, if it floats, on the water."""
    if not zone.shape.is_uneven or placement.joined:
        return placement
    (position, rotation), floats = placement.pose, zone.catalogue[items[0].kind].floats
    points, up = footprint(zone.catalogue, carried(items, placement.pose)), rotation * UP
    if glm.dot(up, zone.shape.up(position)) < 0.5 or (lift := lift_to(zone.shape, points, up, 0, floats=floats)) <= 0:
        return placement
    return Placement(Pose(position + up * lift, rotation))


def _ground_under(shape: Shape, pose: Pose) -> Pose:
    return Pose(shape.ground(pose.position), levelled(pose.rotation, shape.up(pose.position)))


def _unrolled(shape: Shape, base: Pose, pose: Pose) -> Pose:
    back, up = glm.conjugate(base.rotation), base.rotation * UP
    level = flattened(pose.position - base.position, up)
    if shape.curvature:
        arc = math.atan2(glm.length(level), glm.dot(pose.position, up)) / shape.curvature
        level = (glm.normalize(level) if glm.length(level) > 1e-9 else base.rotation * RIGHT) * arc
    untilt = smallest_rotation(shape.up(pose.position), up)
    return Pose(back * level + UP * shape.height(pose.position), back * untilt * pose.rotation)


def _rolled(shape: Shape, base: Pose, flat: Pose) -> Pose:
    up, level = base.rotation * UP, base.rotation * flattened(flat.position, UP)
    if not (shape.curvature and glm.length(level) > 1e-9):
        return Pose(base.position + level + up * flat.position.y, base.rotation * flat.rotation)
    tilt = glm.angleAxis(glm.length(level) * shape.curvature, glm.normalize(glm.cross(up, level)))
    climb = shape.ground_altitude(tilt * base.position) - shape.ground_altitude(base.position)
    return Pose(tilt * (base.position + up * (flat.position.y + climb)), tilt * base.rotation * flat.rotation)
