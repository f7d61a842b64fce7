"""The two shapes that a zone can have, behind one interface. Rules that need more ask for its `curvature`."""

import math
from abc import ABC, abstractmethod
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter
from pyglm import glm

from ..geometry import FORWARD, NO_TURN, RIGHT, UP, Box, Hit, Pose, Quat, Vec, smallest_rotation

SKY_HEIGHT = 250.0  # metres over a planet's ground that belong to its zone
SLACK = 0.01  # metres by which rounding may put a point out of bounds
SLAB_THICKNESS = 6.0  # metres; more than anything moves in a step
ALIKE = 0.75  # the least cosine between two normals that face about the same way

Radius = Annotated[float, Field(strict=True, ge=5, le=500)]
Side = Annotated[float, Field(strict=True, ge=2, le=200)]


class Shape(BaseModel, ABC):
    """The ground, the walls and the gravity of a zone."""

    model_config = ConfigDict(frozen=True)

    kind: str

    @property
    @abstractmethod
    def home(self) -> Vec:
        """The point on the ground where players appear."""

    @property
    @abstractmethod
    def extent(self) -> float:
        """The largest coordinate of any point in the zone."""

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
    def up(self, point: Vec) -> Vec: ...

    @abstractmethod
    def on_grid(self, point: Vec, step: float) -> Vec:
        """The nearest point of a grid on the ground, whose lines are about `step` apart."""

    @abstractmethod
    def lay(self, pose: Pose) -> Pose:
        """A flat thing whose Z is its normal, and that was slid along its own plane, laid back on the shape."""

    @abstractmethod
    def opened(self, point: Vec, confined: Vec, normal: Vec) -> Vec:
        """Where `confine` would have put `point`, had the face with about that normal not been there."""

    @abstractmethod
    def height(self, point: Vec) -> float:
        """How far a point is over the ground."""

    @abstractmethod
    def confine(self, point: Vec, side: float = 0.0, headroom: float = 0.0) -> Vec:
        """The nearest point of the zone that has that much space beside and over it."""

    @abstractmethod
    def has_room(self, point: Vec, side: float) -> bool:
        """Whether a point of the ground has that much space beside it."""

    @abstractmethod
    def ray(self, origin: Vec, direction: Vec, margin: float = 0.0) -> Hit | None:
        """Where a ray comes within `margin` of the shape."""

    @abstractmethod
    def adopt(self, point: Vec, source: "Shape | None") -> Vec:
        """Where a point of another shape of this kind, or of an unknown one, belongs on this one."""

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

    @property
    def extent(self) -> float:
        return self.radius + SKY_HEIGHT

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

    def opened(self, point: Vec, confined: Vec, normal: Vec) -> Vec:
        return point if self.height(point) < 0 and glm.dot(self.up(point), normal) > ALIKE else confined

    def up(self, point: Vec) -> Vec:
        distance = glm.length(point)
        return point / distance if distance > 1e-9 else UP

    def height(self, point: Vec) -> float:
        return glm.length(point) - self.radius

    def confine(self, point: Vec, side: float = 0.0, headroom: float = 0.0) -> Vec:
        height = self.height(point)
        allowed = min(max(height, 0), SKY_HEIGHT - headroom)
        return point if allowed == height else self.up(point) * (self.radius + allowed)

    def has_room(self, point: Vec, side: float) -> bool:
        return True

    def ray(self, origin: Vec, direction: Vec, margin: float = 0.0) -> Hit | None:
        nearest = -glm.dot(origin, direction)
        half_chord_squared = (self.radius + margin) ** 2 - glm.length2(origin) + nearest**2
        if nearest < 0 or half_chord_squared < 0:
            return None
        distance = max(nearest - math.sqrt(half_chord_squared), 0)
        return Hit(distance, self.up(origin + direction * distance))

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

    @property
    def extent(self) -> float:
        return max(self.size)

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

    def opened(self, point: Vec, confined: Vec, normal: Vec) -> Vec:
        axes = zip(point, confined, normal, strict=True)
        return Vec(*(free if abs(way) > ALIKE and (held - free) * way > 0 else held for free, held, way in axes))

    def up(self, point: Vec) -> Vec:
        return UP

    def height(self, point: Vec) -> float:
        return point.y

    def confine(self, point: Vec, side: float = 0.0, headroom: float = 0.0) -> Vec:
        x, y, z = self.size
        low = Vec(side - x / 2, 0, side - z / 2)
        return glm.clamp(point, low, Vec(-low.x, y - headroom, -low.z))

    def has_room(self, point: Vec, side: float) -> bool:
        return abs(point.x) + side < self.size[0] / 2 and abs(point.z) + side < self.size[2] / 2

    def ray(self, origin: Vec, direction: Vec, margin: float = 0.0) -> Hit | None:
        start = origin - UP * (self.size[1] / 2)
        hits = []
        for axis in range(3):
            if abs(direction[axis]) > 1e-12:
                normal = Vec()
                normal[axis] = -math.copysign(1, direction[axis])
                wall = -normal[axis] * (self.size[axis] / 2 - margin)
                hits.append(Hit(max((wall - start[axis]) / direction[axis], 0), normal))
        return min(hits, key=lambda hit: hit.distance)

    def adopt(self, point: Vec, source: Shape | None) -> Vec:
        return point

    def __str__(self) -> str:
        return "room of {:g} × {:g} × {:g}".format(*self.size)


AnyShape = Annotated[Planet | Room, Field(discriminator="kind")]
SHAPE: TypeAdapter[AnyShape] = TypeAdapter(AnyShape)
