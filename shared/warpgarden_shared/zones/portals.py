"""A portal, and the geometry of its opening.

In an opening's own axes X is to the right, Y is its up, and Z is its normal, out of the wall.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, NamedTuple

from pydantic import Field
from pyglm import glm

from ..core.apertures import HALF_HEIGHT, HALF_WIDTH, MOUTH_DEPTH, RIM, Aperture, FarEnd, Transform
from ..core.surfaces import ALIKE
from ..core.vectors import Vec3
from ..geometry import (
    RIGHT,
    UP,
    XYZ,
    Box,
    Pose,
    Quat,
    Vec,
    Warp,
    oriented,
    quat_from_core,
    quat_to_core,
    to_core,
    turned,
)
from ..ranges import Direction, Name
from .catalogue import Colour
from .shape import Shape

__all__ = ["HALF_HEIGHT", "HALF_WIDTH"]

CLEARANCE = 1.0  # metres kept free before an opening: more than half a body, which is what arrives at once
SKIRT_RUN = 2.5  # how much longer a skirt is than it is high


class Exit(NamedTuple):
    """Where a portal's other end is."""

    zone: Name
    position: XYZ
    normal: Direction
    up: Direction


class Portal(NamedTuple):
    """A 2 by 4 m opening, by its centre. With no exit it is solid. A gate's has no slot, and minus its item's id."""

    id: int
    owner: Name | None
    slot: Annotated[int, Field(ge=0, le=1)] | None
    colour: Colour
    zone: Name
    position: XYZ
    normal: Direction
    up: Direction
    host: int | None  # the item that it is on, or None for the shape
    exit: Exit | None = None
    leads_to: Name | None = None  # the zone of its other end, even while that is not loaded; None if it is shut

    @property
    def as_exit(self) -> Exit:
        return Exit(self.zone, self.position, self.normal, self.up)


def pose_of(end: Portal | Exit) -> Pose:
    return Pose(Vec(*end.position), oriented(Vec(*end.up), Vec(*end.normal)))


def warp_between(entry: Pose, exit: Pose) -> Warp:
    """The one transform that moves bodies, velocities, rays and cameras through a pair."""
    rotation = glm.normalize(exit.rotation * turned(180) * glm.conjugate(entry.rotation))
    return Warp(rotation, exit.position - rotation * entry.position)


def clearance(pose: Pose) -> Box:
    """The space before an opening that must stay free. The box's up is the opening's normal."""
    centre = pose.position + pose.rotation * Vec(0, 0, CLEARANCE / 2)
    return Box(centre, Vec(HALF_WIDTH, CLEARANCE / 2, HALF_HEIGHT), pose.rotation * glm.angleAxis(math.pi / 2, RIGHT))


def skirt_foot(edge: Vec, outward: Vec, radius: float) -> Vec:
    """Where the skirt that starts at an edge of a flat opening meets a planet's ground, in the opening's axes."""
    core = Vec(0, 0, -radius)
    run = 0.2 + SKIRT_RUN * (glm.distance(edge, core) - radius)
    up = glm.normalize(edge - core)
    along = glm.normalize(outward - up * glm.dot(outward, up))
    return core + glm.normalize(up * radius + along * run) * radius


@dataclass(frozen=True, eq=False)
class Opening:
    """A portal as the rules meet it."""

    portal: Portal
    shape: Shape

    @cached_property
    def pose(self) -> Pose:
        return pose_of(self.portal)

    @cached_property
    def normal(self) -> Vec:
        return Vec(*self.portal.normal)

    @property
    def is_open(self) -> bool:
        return self.portal.exit is not None

    @property
    def exit(self) -> Exit:
        assert self.portal.exit
        return self.portal.exit

    @cached_property
    def exit_pose(self) -> Pose:
        return pose_of(self.exit)

    @cached_property
    def warp(self) -> Warp:
        return warp_between(self.pose, self.exit_pose)

    @cached_property
    def clearance(self) -> Box:
        return clearance(self.pose)

    @cached_property
    def rim(self) -> tuple[Box, ...]:
        """Four boxes behind the plane, which leave only the opening free."""
        reach = RIM / 2
        sides = (Vec(HALF_WIDTH + reach, 0, 0), Vec(reach, HALF_HEIGHT + RIM, reach))
        ends = (Vec(0, HALF_HEIGHT + reach, 0), Vec(HALF_WIDTH + RIM, reach, reach))
        return tuple(
            Box(self.point(at * sign - Vec(0, 0, reach)), half, self.pose.rotation)
            for at, half in (sides, ends)
            for sign in (-1, 1)
        )

    @cached_property
    def plinth(self) -> tuple[Box, ...]:
        """On curved ground: the flat lid, and a ramp up to each of its sides."""
        if self.portal.host is not None or not self.shape.curvature:
            return ()
        boxes = [Box(self.point(Vec(0, 0, -0.5)), Vec(HALF_WIDTH, HALF_HEIGHT, 0.5), self.pose.rotation)]
        corner = Vec(HALF_WIDTH, HALF_HEIGHT, 0)
        for outward in (RIGHT, -RIGHT, UP, -UP):
            sideways = glm.cross(Vec(0, 0, 1), outward)
            # As steep as it must be at a corner, where the ground is lowest.
            start = corner * (outward + sideways)
            slope = skirt_foot(start, outward, 1 / self.shape.curvature) - start
            slope = slope - sideways * glm.dot(slope, sideways)
            down = glm.normalize(slope)
            top = glm.cross(down, sideways)
            rotation = oriented(top, down)
            half = Vec(abs(glm.dot(corner, sideways)), 0.25, glm.length(slope) / 2)
            boxes.append(
                Box(self.point(corner * outward + slope / 2 - top * 0.25), half, self.pose.rotation * rotation)
            )
        return tuple(boxes)

    @cached_property
    def aperture(self) -> Aperture:
        """The core's form of it."""
        far = None
        if exit := self.portal.exit:
            position, rotation = self.exit_pose
            far = FarEnd(exit.zone, _transform(rotation, position), Vec3(*exit.normal), _transform(*self.warp))
        pose, normal = _transform(self.pose.rotation, self.pose.position), Vec3(*self.portal.normal)
        rim, plinth = [box.solid for box in (self.rim if exit else ())], [box.solid for box in self.plinth]
        return Aperture(self.shape.surface, pose, normal, rim, plinth, far)

    def point(self, local: Vec) -> Vec:
        return self.pose.position + self.pose.rotation * local

    def local(self, point: Vec) -> Vec:
        position, rotation = self.pose
        return glm.conjugate(rotation) * (point - position)

    def nearest(self, point: Vec) -> Vec:
        """The nearest point of the opening."""
        corner = Vec(HALF_WIDTH, HALF_HEIGHT, 0)
        return self.point(glm.clamp(self.local(point), -corner, corner))

    def holds(self, point: Vec, depth: float = MOUTH_DEPTH, inset: float = 0.0) -> bool:
        """Whether a point is straight before the opening, and no farther than `depth`."""
        return self.aperture.holds(to_core(point), depth, inset)

    def hides(self, box: Box) -> bool:
        """Whether a box is wholly behind the plane, where what goes through never meets it."""
        return self.aperture.hides(box.solid)

    def crossing(self, start: Vec, end: Vec, inset: float = 0.0) -> float | None:
        """The share of the way from `start` to `end` at which it goes in through the opening."""
        return self.aperture.crossing(to_core(start), to_core(end), inset)

    def tips(self, far: Shape) -> bool:
        """Whether what goes through upright comes out on its side or its head."""
        return glm.dot(self.warp.rotation * self.shape.up(self.pose.position), far.up(self.exit_pose.position)) < ALIKE

    def carried(self, frame: Quat, point: Vec, far: Shape) -> Quat:
        """A level frame that goes in at `point`, as it comes out: level again, by a turn that is the pair's own."""
        return quat_from_core(self.aperture.carried(quat_to_core(frame), to_core(point), far.surface))


def _transform(rotation: Quat, offset: Vec) -> Transform:
    return Transform(quat_to_core(rotation), to_core(offset))
