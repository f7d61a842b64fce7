"""Who sees what, along the ground. It draws the client's cone, and decides whom the server tells of."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from ..geometry import UP, Quat, Vec, xyz
from ..zones.portals import HALF_HEIGHT, HALF_WIDTH, Opening
from ..zones.shape import ALIKE
from ..zones.zone import Atlas, Zone
from .occluders import Obstacles
from .projection import Chart, Floats, angle_of

LEVEL_STEP = 0.4  # metres to which the eye's height is rounded down, so that obstacles can be kept
PERCHED = 0.79  # metres over the eye at which a body's centre has its feet at the eye's height
CELL = 8.0  # metres that a viewer may walk with the same obstacles
KEPT_OBSTACLES = 100
MAX_OUTLOOKS = 12
DOOR_GAP = 0.02  # metres before its wall at which a portal takes a ray, and after its exit at which that goes on
NO_DOOR = -1


class Door(NamedTuple):
    """An open, upright portal, in the flat scale."""

    opening: Opening
    ends: Floats  # anticlockwise, as the viewer sees them

    def distances(self, ways: Floats) -> Floats:
        """How far each ray goes before it meets the door's line."""
        (ax, ay), (bx, by) = self.ends
        distances: Floats = (ax * by - ay * bx) / np.maximum(ways @ (by - ay, ax - bx), 1e-12)
        return distances

    def spans(self, ways: Floats) -> NDArray[np.bool]:
        (ax, ay), (bx, by) = self.ends
        spanned: NDArray[np.bool] = (ways @ (-ay, ax) > 0) & (ways @ (by, -bx) > 0)
        return spanned


class Rays(NamedTuple):
    """In the flat scale. One that never gets into the zone has no length."""

    near: Floats
    far: Floats
    lines: Floats  # of what ends each, as `Obstacles.cast` gives them
    doors: NDArray[np.int_]  # which one each goes through


@dataclass(eq=False)
class Outlook:
    """A zone as a viewer sees it. Beyond a portal, its chart is around the place behind the exit that they see from.

    So a ray has one angle, and one count of metres, in every outlook that it passes through.
    """

    lookout: "Lookout"
    zone: Zone
    chart: Chart
    level: float  # the eye's height
    distance: float
    parent: "Outlook | None" = None
    door: int = NO_DOOR  # the parent's, that leads here
    doors: list[Door] = field(default_factory=list)

    @property
    def via(self) -> Opening | None:
        return self.parent.doors[self.door].opening if self.parent else None

    @property
    def path(self) -> tuple[Opening, ...]:
        return (*self.parent.path, self.via) if self.parent and self.via else ()

    @cached_property
    def reach(self) -> float:
        """Metres. On a planet it is at most one radius."""
        return min(self.distance, 1 / self.chart.curvature) if self.chart.curvature else self.distance

    @cached_property
    def obstacles(self) -> Obstacles:
        return self.lookout.obstacles(self.zone, self.chart.origin, self.level, self.reach)

    @cached_property
    def _threshold(self) -> Door | None:
        return Door(self.via, self.across(*self.via.exit_pose)[::-1]) if self.via else None

    def across(self, position: Vec, rotation: Quat) -> Floats:
        """The two ends of an opening at the eye's height: the right one first, for who faces it."""
        way_up = math.copysign(1, glm.dot(rotation * UP, self.zone.shell.up(position)))
        side, rise = way_up * HALF_WIDTH, way_up * (self.level - self.zone.shell.height(position))
        ends = self.chart.weighted(np.array([xyz(position + rotation * Vec(x, rise, DOOR_GAP)) for x in (side, -side)]))
        flat: Floats = ends[:, :2] / np.maximum(ends[:, 2:], 1e-6)
        return flat

    def cast(self, angles: Floats) -> Rays:
        ways, reach = np.column_stack((np.cos(angles), np.sin(angles))), self.chart.flat(self.reach)
        near = np.minimum(self._threshold.distances(ways), reach) if self._threshold else np.zeros(len(angles))
        far, lines, doors = near.copy(), np.zeros((len(angles), 3)), np.full(len(angles), NO_DOOR)
        cast = (near < reach) & (self.parent.cast(angles).doors == self.door) if self.parent else slice(None)
        far[cast], lines[cast] = self.obstacles.cast(self.chart, ways[cast], near[cast], reach)
        for number, door in enumerate(self.doors):
            distances = door.distances(ways)
            through = door.spans(ways) & (near < distances) & (distances < far)
            (ax, ay), (bx, by) = door.ends
            far[through], lines[through], doors[through] = (
                distances[through],
                (ay - by, bx - ax, ax * by - ay * bx),
                number,
            )
        return Rays(near, far, lines, doors)

    def sees(self, points: Floats, radius: float, yaw: float, angle: float, nearby: float = 0.0) -> NDArray[np.bool]:
        """For things of that radius at some points, whether any of each shows: in the cone, or else `nearby`."""
        angles, metres = self.chart.polar(points)
        spread = np.arctan2(radius, metres)
        off_aim = abs((angles - angle_of(yaw) + math.pi) % math.tau - math.pi)
        seen = (metres - radius < self.reach) & ((off_aim - spread <= math.radians(angle / 2)) | (metres <= nearby))
        if seen.any():
            rays = self.cast((angles[seen] + spread[seen] * ((-1,), (0,), (1,))).ravel())
            near, far = (self.chart.metres(it).reshape(3, -1) for it in rays[:2])
            # What ends at a door or at the reach may cut through the thing; a wall must lie beyond it.
            is_open = ((rays.doors != NO_DOOR) | ~rays.lines.any(axis=1)).reshape(3, -1)
            clear = (near < far) & (near < metres[seen] + radius) & (far + radius * is_open >= metres[seen])
            before, seen[seen] = seen.copy(), clear.any(axis=0)
            for number in np.flatnonzero(before & ~seen):  # what someone stands on top of does not hide them
                if (level := _level(self.zone, Vec(*points[number]))) >= self.level + PERCHED:
                    seen[number] = replace(self, level=level).sees(points[[number]], radius, yaw, angle, nearby)[0]
        return seen


class Lookout:
    """Finds what a viewer has before them. It keeps the obstacles of the places that it was lately asked about."""

    def __init__(self) -> None:
        self._kept: dict[object, tuple[object, Obstacles]] = {}  # the longest unused first

    def outlooks(self, atlas: Atlas, zone: Zone, eye: Vec, frame: Quat, distance: float) -> list[Outlook]:
        """The viewer's own, then those through portals."""
        own = Outlook(self, zone, Chart.under(zone.shell, eye, frame), _level(zone, eye), distance)
        own.chart = own.obstacles.cleared(own.chart)
        outlooks = [own]
        for outlook in outlooks:  # which grows
            for door, beyond in _doors(atlas, outlook):
                if len(outlooks) < MAX_OUTLOOKS:
                    outlooks.append(beyond)
                    outlook.doors.append(door)
        return outlooks

    def obstacles(self, zone: Zone, point: Vec, level: float, reach: float) -> Obstacles:
        step = min(CELL, 0.2 / zone.shell.curvature) if zone.shell.curvature else CELL
        middle = zone.shell.on_grid(point, step)
        key = (zone.name, tuple(round(it, 3) for it in middle), level, reach)
        items, obstacles = self._kept.pop(key, (None, None))
        if obstacles is None or items is not zone.items:
            obstacles = Obstacles(zone, middle, level, reach + step)
        self._kept[key] = (zone.items, obstacles)
        if len(self._kept) > KEPT_OBSTACLES:
            del self._kept[next(iter(self._kept))]
        return obstacles


def _level(zone: Zone, eye: Vec) -> float:
    return max((zone.shell.height(eye) + 0.01) // LEVEL_STEP, 1) * LEVEL_STEP


def _doors(atlas: Atlas, outlook: Outlook) -> Iterator[tuple[Door, Outlook]]:
    """The portals that face a viewer within their reach, nearest first, each with the outlook through it."""
    shell, chart = outlook.zone.shell, outlook.chart
    near = [
        it
        for it in outlook.zone.open_portals
        if glm.distance(shell.ground(it.pose.position), chart.origin) < outlook.reach + 1
    ]
    for opening in sorted(near, key=lambda it: glm.distance(it.pose.position, chart.origin)):
        far, (position, rotation) = atlas[opening.exit.zone], opening.pose
        up, rise = shell.up(position), outlook.level - shell.height(position)
        if abs(glm.dot(rotation * UP, up)) < ALIKE or abs(rise) > HALF_HEIGHT or opening.tips(far.shell):
            continue
        door = Door(opening, outlook.across(position, rotation))
        (ax, ay), (bx, by) = door.ends
        if ax * by > ay * bx:
            middle = position + up * rise
            (angle, metres), exit = chart.polar_of(middle), opening.warp.point(middle)
            there = Chart.under(far.shell, exit, opening.carried(chart.moved(angle, metres).frame, middle, far.shell))
            behind = there.moved(angle + math.pi, metres)
            yield (
                door,
                Outlook(outlook.lookout, far, behind, _level(far, exit), outlook.distance, outlook, len(outlook.doors)),
            )
