"""Who sees what along the ground, through portals too. The client draws it, and the server replicates by it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from ..core.surfaces import ALIKE
from ..geometry import UP, Quat, Vec, xyz
from ..zones.portals import HALF_HEIGHT, HALF_WIDTH, Opening
from ..zones.zone import Atlas, Zone
from .occluder_cache import OccluderCache
from .occluders import Occluders
from .projection import Floats, Projection, angle_of
from .ray_casting import RayCaster, pushed_clear

LEVEL_STEP = 0.4  # metres to which the eye's height is rounded down, so that occluders can be reused
ON_TOP = 0.79  # metres: a body whose centre is this far over the eye's height stands on what blocks the view
MAX_REGIONS = 12  # two portals that face each other would make them without end
PORTAL_GAP = 0.02  # metres in front of its wall at which rays enter or leave a portal, so that they miss the wall
NO_SPAN = -1


class PortalSpan(NamedTuple):
    """An open, upright portal seen from above: a line segment, in flat coordinates."""

    opening: Opening
    ends: Floats  # anticlockwise, as the viewer sees them

    def distances(self, directions: Floats) -> Floats:
        """How far each ray goes before it meets the line through both ends."""
        (ax, ay), (bx, by) = self.ends
        distances: Floats = (ax * by - ay * bx) / np.maximum(directions @ (by - ay, ax - bx), 1e-12)
        return distances

    def covers(self, directions: Floats) -> NDArray[np.bool]:
        """Which rays pass between the ends."""
        (ax, ay), (bx, by) = self.ends
        spanned: NDArray[np.bool] = (directions @ (-ay, ax) > 0) & (directions @ (by, -bx) > 0)
        return spanned


class Rays(NamedTuple):
    """Where rays start and end in one region, as flat distances. For one that never gets there, `far` is `near`."""

    near: Floats
    far: Floats
    lines: Floats  # of the edge or portal that ends each, as `RayCaster.cast` gives them
    spans: NDArray[np.int_]  # the index of the portal that each leaves through, or NO_SPAN


@dataclass(eq=False)
class SightRegion:
    """A zone as a viewer sees it: directly, or through one chain of portals.

    Beyond a portal, the projection's origin is where the viewer seems to stand, behind the exit. So a ray has the
    same angle in every region that it passes through, and its distances go on from one to the next.
    """

    find_occluders: Callable[["SightRegion"], Occluders | None]  # gives None while they are not ready
    zone: Zone
    projection: Projection
    level: float  # the eye's height over the ground
    distance: float  # metres that the viewer sees
    parent: "SightRegion | None" = None
    span: int = NO_SPAN  # the index of the parent's portal that leads here
    spans: list[PortalSpan] = field(default_factory=list)  # the portals that lead on from here

    @property
    def via(self) -> Opening | None:
        """The portal that it is seen through."""
        return self.parent.spans[self.span].opening if self.parent else None

    @property
    def path(self) -> tuple[Opening, ...]:
        """Every portal between the viewer and here."""
        return (*self.parent.path, self.via) if self.parent and self.via else ()

    @cached_property
    def reach(self) -> float:
        """How many metres sight goes here. On a planet it is at most one radius."""
        return min(self.distance, 1 / self.projection.curvature) if self.projection.curvature else self.distance

    @cached_property
    def occluders(self) -> Occluders | None:
        return self.find_occluders(self)

    @cached_property
    def caster(self) -> RayCaster | None:
        if self.occluders is None:
            return None
        return RayCaster(self.occluders, self.projection, self.projection.flat(self.reach))

    @cached_property
    def _entry(self) -> PortalSpan | None:
        """The portal's exit, where rays come into this region."""
        return PortalSpan(self.via, self.portal_ends(*self.via.exit_pose)[::-1]) if self.via else None

    def portal_ends(self, position: Vec, rotation: Quat) -> Floats:
        """A portal's two ends at the eye's height, in flat coordinates. Seen from in front, the right one is first."""
        way_up = math.copysign(1, glm.dot(rotation * UP, self.zone.shape.up(position)))
        side, rise = way_up * HALF_WIDTH, way_up * (self.level - self.zone.shape.height(position))
        ends = self.projection.weighted(
            np.array([xyz(position + rotation * Vec(x, rise, PORTAL_GAP)) for x in (side, -side)])
        )
        flat: Floats = ends[:, :2] / np.maximum(ends[:, 2:], 1e-6)
        return flat

    def cast(self, angles: Floats) -> Rays:
        """Follow rays from the viewer, and give the part of each that lies in this region."""
        directions, reach = np.column_stack((np.cos(angles), np.sin(angles))), self.projection.flat(self.reach)
        near = np.minimum(self._entry.distances(directions), reach) if self._entry else np.zeros(len(angles))
        far, lines, spans = near.copy(), np.zeros((len(angles), 3)), np.full(len(angles), NO_SPAN)
        arriving = (near < reach) & (self.parent.cast(angles).spans == self.span) if self.parent else slice(None)
        if len(near[arriving]) and self.caster:
            far[arriving], lines[arriving] = self.caster.cast(directions[arriving], near[arriving])
        for number, span in enumerate(self.spans):
            distances = span.distances(directions)
            through = span.covers(directions) & (near < distances) & (distances < far)
            (ax, ay), (bx, by) = span.ends
            far[through], lines[through], spans[through] = (
                distances[through],
                (ay - by, bx - ax, ax * by - ay * bx),
                number,
            )
        return Rays(near, far, lines, spans)

    def sees(self, points: Floats, radius: float, yaw: float, angle: float, nearby: float = 0.0) -> NDArray[np.bool]:
        """For round things at some points, whether any part of each is in sight.

        It must be in the cone of `angle` degrees around `yaw`, or within `nearby` metres. Each gets three rays: at its
        middle and at both its sides.
        """
        angles, metres = self.projection.polar(points)
        spread = np.arctan2(radius, metres)
        off_aim = abs((angles - angle_of(yaw) + math.pi) % math.tau - math.pi)
        seen = (metres - radius < self.reach) & ((off_aim - spread <= math.radians(angle / 2)) | (metres <= nearby))
        if seen.any():
            rays = self.cast((angles[seen] + spread[seen] * ((-1,), (0,), (1,))).ravel())
            near, far = (self.projection.metres(it).reshape(3, -1) for it in rays[:2])
            # A ray that a portal or the reach ends need only touch the thing. A wall must be behind its middle.
            is_open = ((rays.spans != NO_SPAN) | ~rays.lines.any(axis=1)).reshape(3, -1)
            clear = (near < far) & (near < metres[seen] + radius) & (far + radius * is_open >= metres[seen])
            before, seen[seen] = seen.copy(), clear.any(axis=0)
            for number in np.flatnonzero(before & ~seen):  # what someone stands on top of does not hide them
                if (level := _level(self.zone, Vec(*points[number]))) >= self.level + ON_TOP:
                    seen[number] = replace(self, level=level).sees(points[[number]], radius, yaw, angle, nearby)[0]
        return seen


class LineOfSight:
    """Finds the regions that a viewer sees. Keep one for many calls, since it caches occluders."""

    def __init__(self) -> None:
        self._cache = OccluderCache()

    def regions(self, atlas: Atlas, zone: Zone, eye: Vec, frame: Quat, distance: float) -> list[SightRegion]:
        """The viewer's own region, then those through portals. It builds whatever occluders they need at once."""
        regions = self.regions_if_ready(atlas, zone, eye, frame, distance, lambda: True)
        assert regions
        return regions

    def regions_if_ready(
        self, atlas: Atlas, zone: Zone, eye: Vec, frame: Quat, distance: float, may_work: Callable[[], bool]
    ) -> list[SightRegion] | None:
        """Like `regions`, for a caller with a deadline: it asks `may_work` before each millisecond or so of building.

        It returns None until the occluders around the viewer are ready, and the next call goes on where this one
        stopped. The regions ask `may_work` too, when rays first need more occluders (beyond a portal, or under
        someone who stands high). They see nothing there until those are ready, so ask for new regions on each tick.
        """

        def find_occluders(region: SightRegion) -> Occluders | None:
            return self._cache.around(region.zone, region.projection.origin, region.level, region.reach, may_work)

        own = SightRegion(find_occluders, zone, Projection.under(zone.shape, eye, frame), _level(zone, eye), distance)
        if own.occluders is None:
            return None
        own.projection = pushed_clear(own.occluders, own.projection)
        regions = [own]
        for region in regions:  # breadth first: the list grows as it is read
            for span, beyond in _portal_spans(atlas, region):
                if len(regions) < MAX_REGIONS:
                    regions.append(beyond)
                    region.spans.append(span)
        return regions


def _level(zone: Zone, eye: Vec) -> float:
    """The height at which an eye's occluders are cut."""
    return max((zone.shape.height(eye) + 0.01) // LEVEL_STEP, 1) * LEVEL_STEP


def _portal_spans(atlas: Atlas, region: SightRegion) -> Iterator[tuple[PortalSpan, SightRegion]]:
    """The portals that face a viewer within their reach, nearest first, each with the region through it."""
    shape, projection = region.zone.shape, region.projection
    near = [
        it
        for it in region.zone.open_portals
        if glm.distance(shape.base(it.pose.position), projection.origin) < region.reach + 1
    ]
    for opening in sorted(near, key=lambda it: glm.distance(it.pose.position, projection.origin)):
        far_zone, (position, rotation) = atlas[opening.exit.zone], opening.pose
        up, rise = shape.up(position), region.level - shape.height(position)
        if abs(glm.dot(rotation * UP, up)) < ALIKE or abs(rise) > HALF_HEIGHT or opening.tips(far_zone.shape):
            continue  # sight along the ground passes only upright portals at the eye's height
        span = PortalSpan(opening, region.portal_ends(position, rotation))
        (ax, ay), (bx, by) = span.ends
        if ax * by > ay * bx:  # it faces the viewer
            middle = position + up * rise
            (angle, metres), exit = projection.polar_of(middle), opening.warp.point(middle)
            there = Projection.under(
                far_zone.shape, exit, opening.carried(projection.moved(angle, metres).frame, middle, far_zone.shape)
            )
            # As far behind the exit as the viewer is in front of the entrance.
            behind = there.moved(angle + math.pi, metres)
            yield (
                span,
                SightRegion(
                    region.find_occluders,
                    far_zone,
                    behind,
                    _level(far_zone, exit),
                    region.distance,
                    region,
                    len(region.spans),
                ),
            )
