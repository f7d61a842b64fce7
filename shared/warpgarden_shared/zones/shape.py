"""The two shapes that a zone can have, behind one interface. Rules that need more ask for its `curvature`."""

import math
from abc import ABC, abstractmethod
from functools import cached_property
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter
from pyglm import glm

from ..core.surfaces import PlanetSurface, RoomSurface, Surface
from ..core.vectors import Vec3
from ..geometry import FORWARD, NO_TURN, RIGHT, UP, Box, Hit, Pose, Quat, Vec, from_core, smallest_rotation, to_core

SLACK = 0.01  # metres by which rounding may put a point out of bounds
SLAB_THICKNESS = 6.0  # metres; more than anything moves in a step

Radius = Annotated[float, Field(strict=True, ge=5, le=500)]
Side = Annotated[float, Field(strict=True, ge=2, le=200)]


class Shape(BaseModel, ABC):
    """The ground, the walls and the gravity of a zone."""

    model_config = ConfigDict(frozen=True)

    kind: str

    @cached_property
    @abstractmethod
    def surface(self) -> Surface:
        """The core's form of it, which bodies and rays meet."""

    @property
    @abstractmethod
    def home(self) -> Vec:
        """The point on the ground where players appear."""

    @property
    @abstractmethod
    def curvature(self) -> float:
        """One over the ground's radius."""

    @property
    @abstractmethod
    def axes(self) -> Quat | None:
        """What things on the ground are squared to, if anything."""

    @property
    @abstractmethod
    def slabs(self) -> list[Box]:
        """Its flat faces, as solids."""

    @abstractmethod
    def on_grid(self, point: Vec, step: float) -> Vec:
        """The nearest point of a grid on the ground, whose lines are about `step` apart."""

    @abstractmethod
    def lay(self, pose: Pose) -> Pose:
        """A flat thing whose Z is its normal, and that was slid along its own plane, laid back on the shape."""

    @abstractmethod
    def adopt(self, point: Vec, source: "Shape | None") -> Vec:
        """Where a point of another shape of this kind, or of an unknown one, belongs on this one."""

    @property
    def extent(self) -> float:
        """The largest coordinate of any point in the zone."""
        return self.surface.extent

    def up(self, point: Vec) -> Vec:
        return from_core(self.surface.up(to_core(point)))

    def height(self, point: Vec) -> float:
        """How far a point is over the ground."""
        return self.surface.height(to_core(point))

    def confine(self, point: Vec, side: float = 0.0, headroom: float = 0.0) -> Vec:
        """The nearest point of the zone that has that much space beside and over it."""
        return from_core(self.surface.confine(to_core(point), side, headroom))

    def ray(self, origin: Vec, direction: Vec, margin: float = 0.0) -> Hit | None:
        """Where a ray comes within `margin` of the shape."""
        return Hit.of(self.surface.ray(to_core(origin), to_core(direction), margin))

    def upright(self, point: Vec) -> Quat:
        """The rotation of a thing that stands at `point` with turn 0."""
        return smallest_rotation(UP, self.up(point))

    def ground(self, point: Vec) -> Vec:
        """The ground under, or over, a point."""
        return point - self.up(point) * self.height(point)

    def contains(self, point: Vec) -> bool:
        return glm.distance(self.confine(point), point) <= SLACK


class Planet(Shape):
    """A sphere around the origin, whose gravity points to its centre."""

    kind: Literal["planet"] = "planet"
    radius: Radius = 20.0

    @property
    def home(self) -> Vec:
        return UP * self.radius

    @cached_property
    def surface(self) -> Surface:
        return PlanetSurface(self.radius)

    @property
    def curvature(self) -> float:
        return 1 / self.radius

    @property
    def axes(self) -> None:
        return None

    @property
    def slabs(self) -> list[Box]:
        return []

    def on_grid(self, point: Vec, step: float) -> Vec:
        # That of a cube, blown up: six square grids of equal angles, which meet along their edges.
        angle = math.pi / 4 / round(math.pi / 4 * self.radius / step)
        slopes = point / max(*glm.abs(point), 1e-9)
        return self.ground(Vec(*(math.tan(round(math.atan(slope) / angle) * angle) for slope in slopes)))

    def lay(self, pose: Pose) -> Pose:
        tilt = smallest_rotation(pose.rotation * -FORWARD, self.up(pose.position))
        return Pose(self.ground(pose.position), tilt * pose.rotation)

    def adopt(self, point: Vec, source: Shape | None) -> Vec:
        if glm.length(point) < SLACK:
            return point  # the centre has no direction, so it stays out of bounds
        height = source.height(point) if source else 0
        return self.up(point) * (self.radius + height)

    def __str__(self) -> str:
        return f"planet of radius {self.radius:g}"


class Room(Shape):
    """A box whose floor is centred on the origin. Its size is width, height and depth."""

    kind: Literal["room"] = "room"
    size: tuple[Side, Side, Side] = (16.0, 6.0, 16.0)

    @property
    def home(self) -> Vec:
        return Vec()

    @cached_property
    def surface(self) -> Surface:
        return RoomSurface(Vec3(*self.size))

    @property
    def curvature(self) -> float:
        return 0.0

    @property
    def axes(self) -> Quat:
        return NO_TURN

    @property
    def slabs(self) -> list[Box]:
        half, thickness = Vec(*self.size) / 2, SLAB_THICKNESS / 2
        return [
            Box(
                UP * half.y + axis * (half + thickness) * side,
                glm.mix(half + 2 * thickness, Vec(thickness), axis),
                NO_TURN,
            )
            for axis in (RIGHT, UP, -FORWARD)
            for side in (-1, 1)
        ]

    def on_grid(self, point: Vec, step: float) -> Vec:
        return Vec(round(point.x / step) * step, 0, round(point.z / step) * step)

    def lay(self, pose: Pose) -> Pose:
        return pose

    def adopt(self, point: Vec, source: Shape | None) -> Vec:
        return point

    def __str__(self) -> str:
        return "room of {:g} × {:g} × {:g}".format(*self.size)


AnyShape = Annotated[Planet | Room, Field(discriminator="kind")]
SHAPE: TypeAdapter[AnyShape] = TypeAdapter(AnyShape)
