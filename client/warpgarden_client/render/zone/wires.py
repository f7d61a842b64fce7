"""The paths that a zone's wires take: as trails along the ground, and as a builder's arcs. No GL here.

A path is worked out only when it is first seen, and is kept as instances of one straight stretch of ribbon.
"""

import math
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from pyglm import glm

from warpgarden_shared.geometry import NO_TURN, RIGHT, ZERO, Vec, smallest_rotation
from warpgarden_shared.zones.mechanisms import Mechanisms
from warpgarden_shared.zones.shape import Shape
from warpgarden_shared.zones.zone import Item, Zone

from ..budget import Budget
from ..culling import BoundingSpheres, Mask
from ..gl.instances import Instances

MAX_DRAWN = 200  # in one view: the nearest
PROBE_METRES, MAX_PROBES = 0.5, 64  # a trail looks for the floor this often, but no more often than that
STEP_METRES = 0.45  # a trail climbs what is this low, and goes under or through what is higher
LIFT_METRES = 0.025  # over the floor
HILL_LIFT_METRES = 0.06  # since a trail is level from side to side, and straight between its probes
ARC_STRETCHES, MAX_ARC_METRES = 16, 2.5

_pack_stretch = struct.Struct("10f16x").pack  # as wire.vert reads an instance


@dataclass
class _Wire:
    source: Item
    target: Item
    arc: Instances | None = None
    trail: Instances = b""
    laid_on: object = None  # the floors that the trail was made for


class Wires:
    def __init__(self, zone: Zone) -> None:
        self._wires: list[_Wire] = []
        self._mechanisms: Mechanisms | None = None
        self._shape = zone.shape
        self.update(zone)

    def __bool__(self) -> bool:
        return bool(self._wires)

    def update(self, zone: Zone) -> None:
        """Catch up with an edit. A trail keeps its old path until there is time to find its new one."""
        if is_reshaped := zone.shape is not self._shape:
            self._shape, self._wires = zone.shape, [replace(it, arc=None) for it in self._wires]
        if is_reshaped or zone.mechanisms is not self._mechanisms:
            self._mechanisms, items = zone.mechanisms, zone.mechanisms.items
            known = {(it.source, it.target): it for it in self._wires}
            ends = [(items[id], it) for it in items.values() if it.wires for id in zone.sources(it) if id != it.id]
            self._wires = [known.get(it) or _Wire(*it) for it in ends]
            points = np.array([(source.position, target.position) for source, target in ends]).reshape(-1, 2, 3)
            self._ends, lengths = points, np.linalg.norm(points[:, 0] - points[:, 1], axis=1)
            low, high = zone.shape.relief
            radii = lengths * (0.75 if zone.shape.curvature else 0.5) + 2 * MAX_ARC_METRES + (high - low)
            self.spheres = BoundingSpheres(points.mean(axis=1), radii)
        # A trail lies on no mechanism, since that may move or vanish.
        self._floors = replace(zone, mechanisms=Mechanisms(intangible=frozenset(zone.mechanisms.items)), cubes=())

    def ribbons(self, zone: Zone, mask: Mask, eye: Vec, budget: Budget, *, arcs: bool) -> tuple[Instances, Instances]:
        """The instances of the wires that a mask selects: first of those whose source is off, and then on."""
        (indices,) = mask.nonzero()
        distances = np.linalg.norm(self._ends[indices] - eye.to_tuple(), axis=2).min(axis=1)
        ribbons: tuple[list[Instances], list[Instances]] = ([], [])
        for index in indices[distances.argsort()[:MAX_DRAWN]].tolist():
            wire = self._wires[index]
            if (wire.arc is None if arcs else wire.laid_on is not self._floors) and budget.has_time:
                with budget.spending():
                    self._find_path(wire, zone, arcs=arcs)
            ribbons[zone.is_on(wire.source)].append(wire.arc or b"" if arcs else wire.trail)
        return b"".join(ribbons[0]), b"".join(ribbons[1])

    def _find_path(self, wire: _Wire, zone: Zone, *, arcs: bool) -> None:
        if arcs:
            wire.arc = arc(zone.shape, terminal(zone, wire.source), terminal(zone, wire.target))
        else:
            points = trail_points(self._floors, Vec(*wire.source.position), Vec(*wire.target.position))
            wire.trail, wire.laid_on = _ribbon(points, _across(zone.shape, points)), self._floors


def terminal(zone: Zone, item: Item) -> Vec:
    """Where an arc meets an item."""
    return zone.catalogue[item.kind].bounds(item.pose).centre


def arc(shape: Shape, start: Vec, end: Vec) -> Instances:
    ground, length = _ground_line(shape, start, end)
    rise = min(0.4 + 0.15 * length, MAX_ARC_METRES)
    points = []
    for share in np.linspace(0, 1, ARC_STRETCHES + 1).tolist():
        height = glm.mix(shape.height(start), shape.height(end), share) + 4 * rise * share * (1 - share)
        points.append(shape.confine(_over(shape, ground(share), height), headroom=0.1))
    return _ribbon(points, ZERO)


def trail_points(zone: Zone, start: Vec, end: Vec) -> list[Vec]:
    """The corners of a line that lies on the ground and on floors, and goes straight up and down their edges."""
    shape = zone.shape
    if shape.height(start) < shape.height(end):  # it is found from the higher end, since it can drop but not climb
        return trail_points(zone, end, start)[::-1]
    ground, length = _ground_line(shape, start, end)
    corners = _profile(zone, ground, length, shape.height(start), shape.height(end))
    lift = HILL_LIFT_METRES if shape.is_uneven else LIFT_METRES
    return [_over(shape, ground(share), height + lift) for share, height in corners]


def _profile(
    zone: Zone, ground: Callable[[float], Vec], length: float, first: float, last: float
) -> Iterator[tuple[float, float]]:
    """Each corner of a trail, as its share of the way and its height."""

    def floor(share: float, level: float) -> float:
        """The height of the floor under a trail that was at that level. Inside a wall, it keeps that level."""
        top = max(level, last) + STEP_METRES
        origin = _over(zone.shape, ground(share), top)
        hit = zone.ray(origin, -zone.shape.up(origin), top + 1)
        return top - hit.distance if hit and hit.distance > 0.01 else level

    yield 0, first
    yield 0, (level := floor(0, first))
    for before, share in pairwise(np.linspace(0, 1, 2 + min(int(length / PROBE_METRES), MAX_PROBES)).tolist()):
        if abs((height := floor(share, level)) - level) > LIFT_METRES / 2:
            near, far = before, share
            for _ in range(3):  # to close in on the edge
                middle = (near + far) / 2
                near, far = (middle, far) if abs(floor(middle, level) - level) <= LIFT_METRES / 2 else (near, middle)
            edge = near if height > level else far
            yield from ((edge, level), (edge, height))
            level = height
        if zone.shape.curvature or share == 1:
            yield share, level
    yield 1, last


def _ground_line(shape: Shape, start: Vec, end: Vec) -> tuple[Callable[[float], Vec], float]:
    """The point of the ground at each share of the shortest path between two points, and that path's length."""
    first, last = shape.ground(start), shape.ground(end)
    if not shape.curvature:
        return lambda share: glm.mix(first, last, share), glm.distance(first, last)
    turn = smallest_rotation(shape.up(start), shape.up(end))
    angle = 2 * math.acos(min(abs(turn.w), 1))
    return lambda share: shape.ground(glm.slerp(NO_TURN, turn, share) * first), angle / shape.curvature


def _over(shape: Shape, ground: Vec, height: float) -> Vec:
    return ground + shape.up(ground) * height


def _across(shape: Shape, points: list[Vec]) -> Vec:
    """The level direction at right angles to a trail, which is the same all the way along it."""
    up = shape.up(points[0])
    side = max((glm.cross(it - points[0], up) for it in points), key=glm.length2)
    return glm.normalize(side) if glm.length2(side) > 1e-6 else shape.upright(points[0]) * RIGHT


def _ribbon(points: list[Vec], side: Vec) -> Instances:
    stretches, metres = [], 0.0
    for start, end in pairwise(points):
        if (length := glm.distance(start, end)) > 0.001:
            stretches.append(_pack_stretch(*start.to_tuple(), *end.to_tuple(), metres, *side.to_tuple()))
            metres += length
    return b"".join(stretches)
