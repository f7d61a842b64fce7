"""The two shapes that a zone can have, behind one interface. Rules that need more ask for its `curvature`."""

import math
from abc import ABC, abstractmethod
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    TypeAdapter,
    model_serializer,
    model_validator,
)
from pyglm import glm

from ..core.surfaces import PlanetSurface, RoomSurface, Surface
from ..core.terrain import RELIEF, TerrainSurface
from ..core.vectors import Vec3
from ..geometry import FORWARD, NO_TURN, RIGHT, UP, Box, Hit, Pose, Quat, Vec, from_core, smallest_rotation, to_core
from . import terrain as grid
from .catalogue import Colour
from .finishes import PATTERNS, Face, Finish, PatternName
from .terrain import Floats, Ints

SLACK = 0.01  # metres by which rounding may put a point out of bounds
SLAB_THICKNESS = 6.0  # metres; more than anything moves in a step

Radius = Annotated[float, Field(strict=True, ge=5, le=500)]
Side = Annotated[float, Field(strict=True, ge=2, le=200)]


def _whole(patch: bytes) -> bytes:
    if len(patch) not in (0, grid.PATCH_BYTES):
        raise ValueError(f"a patch has {grid.PATCH_BYTES} bytes or none, not {len(patch):,}")
    return patch


Patch = Annotated[bytes, Field(strict=True), AfterValidator(_whole)]
Water = Annotated[float, Field(strict=True, ge=-200, le=200)]
ThemeName = Annotated[str, Field(pattern=r"^[a-z_]{1,20}$")]


class Shape(BaseModel, ABC):
    """The ground, the walls and the gravity of a zone."""

    model_config = ConfigDict(frozen=True)

    kind: str

    @model_serializer(mode="wrap")
    def _without_defaults(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        """So an untouched shape is stored and sent as just its kind and its size."""
        fields = type(self).model_fields
        return {
            key: value
            for key, value in dump(self).items()
            if key in ("kind", "radius", "size") or getattr(self, key) != fields[key].default
        }

    def changed(self, **fields: object) -> Self:
        """Unlike `model_copy`, this checks them, and keeps nothing that was worked out from the old ones."""
        return self.model_validate({key: getattr(self, key) for key in type(self).model_fields} | fields)

    @property
    def without_terrain(self) -> Self:
        return self

    @property
    def is_uneven(self) -> bool:
        """Whether it has hills or water."""
        return self.surface.is_uneven

    @property
    def relief(self) -> tuple[float, float]:
        """The ground's lowest altitude, and its highest."""
        return 0.0, 0.0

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

    def altitude(self, point: Vec) -> float:
        """How far a point is over where the ground would be with no hills."""
        return self.surface.altitude(to_core(point))

    def ground_altitude(self, point: Vec) -> float:
        """That of the ground under, or over, a point."""
        return self.surface.ground_altitude(to_core(point))

    def ground_altitudes(self, points: Floats) -> Floats:
        """The same for many points, along the last axis."""
        return np.zeros(points.shape[:-1])

    def depth(self, point: Vec) -> float:
        """Of the water on the ground under a point. On dry ground it is 0."""
        return 0.0

    def normal(self, point: Vec) -> Vec:
        """Of the ground under a point."""
        return from_core(self.surface.normal(to_core(point)))

    def is_steep(self, point: Vec) -> bool:
        """Whether the ground under a point is too steep to stand on."""
        return self.surface.is_steep(to_core(point))

    def afloat(self, feet: Vec) -> Vec:
        """Feet that are under the ground, or deeper in the water than a swimmer's, lifted straight up."""
        height = self.surface.floor_height(to_core(feet))
        return feet - self.up(feet) * height if self.is_uneven and height < 0 else feet

    def base(self, point: Vec) -> Vec:
        """Where the ground under a point would be with no hills."""
        return point - self.up(point) * self.altitude(point)

    def confine(self, point: Vec, side: float = 0.0, headroom: float = 0.0) -> Vec:
        """The nearest point of the zone that has that much space beside and over it."""
        return from_core(self.surface.confine(to_core(point), side, headroom))

    def ray(self, origin: Vec, direction: Vec, margin: float = 0.0) -> Hit | None:
        """Where a ray comes within `margin` of the shape."""
        return Hit.of(self.surface.ray(to_core(origin), to_core(direction), math.inf, margin))

    def upright(self, point: Vec) -> Quat:
        """The rotation of a thing that stands at `point` with turn 0."""
        return smallest_rotation(UP, self.up(point))

    def ground(self, point: Vec) -> Vec:
        """The ground under, or over, a point."""
        return point - self.up(point) * self.height(point)

    def contains(self, point: Vec) -> bool:
        return glm.distance(self.confine(point), point) <= SLACK


class Planet(Shape):
    """A sphere around the origin, whose gravity points to its centre. It may have hills, and a sea."""

    kind: Literal["planet"] = "planet"
    radius: Radius = 20.0
    theme: ThemeName | None = None  # with none, its looks follow from its name
    water: Water | None = None  # the sea's altitude
    paid: Annotated[int, Field(strict=True, ge=0, lt=2**53)] = 0  # by its owner, for its radius
    terrain: Annotated[tuple[Patch, ...], Field(max_length=grid.MAX_PATCHES, repr=False)] = ()

    @model_validator(mode="after")
    def _fits_its_radius(self) -> Self:
        if len(self.terrain) not in (0, count := grid.patch_count(self.radius)):
            raise ValueError(f"a radius of {self.radius:g} has {count} patches of terrain, not {len(self.terrain)}")
        if abs(self.water or 0) > self.radius * RELIEF + SLACK:
            raise ValueError("the water is within a third of the radius from the ground")
        return self

    @property
    def without_terrain(self) -> Self:
        return self.changed(terrain=()) if self.terrain else self

    @property
    def across(self) -> int:
        """How many patches of terrain lie along a face of its cube."""
        return grid.patches_across(self.radius)

    @cached_property
    def patches(self) -> grid.Terrain:
        """Its terrain, with every patch listed even if all are untouched."""
        return self.terrain or (b"",) * grid.patch_count(self.radius)

    @property
    def corners(self) -> Ints:
        """Of all its patches. They are not kept, since a drag of the brush makes many planets."""
        return grid.corners_of(self.patches)

    @cached_property
    def relief(self) -> tuple[float, float]:
        if not self.terrain:
            return 0.0, 0.0
        corners, metres = self.corners, grid.level_metres(self.radius)
        return (int(corners.min()) >> 3) * metres, (int(corners.max()) >> 3) * metres

    @property
    def home(self) -> Vec:
        return UP * (self.radius + self.ground_altitude(UP))

    @cached_property
    def surface(self) -> Surface:
        if not self.terrain and self.water is None:
            return PlanetSurface(self.radius)
        water = -math.inf if self.water is None else self.water
        return TerrainSurface(self.radius, list(self.patches), self.across, self.relief[1], water)

    def ground_points(self, patches: Ints) -> Floats:
        """Where the corners of some patches are, shaped (patch, row, column, 3)."""
        levels = grid.levels_of(grid.corners_of(self.patches[it] for it in patches))
        radii = self.radius + levels * grid.level_metres(self.radius)
        return grid.directions(self.across, patches) * radii[..., None]

    def ground_altitudes(self, points: Floats) -> Floats:
        if not self.terrain:
            return super().ground_altitudes(points)
        return grid.sampled(self.patches, points)[0] * grid.level_metres(self.radius)

    def depth(self, point: Vec) -> float:
        return 0.0 if self.water is None else max(self.water - self.ground_altitude(point), 0.0)

    def resized(self, radius: float) -> Self:
        """Its hills and its sea grow with it, so every slope stays as it was."""
        across = grid.patches_across(radius)
        return self.changed(
            radius=radius,
            water=None if self.water is None else self.water * (radius / self.radius),
            terrain=self.terrain if across == self.across else grid.resampled(self.terrain, across),
        )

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
        return self.up(point) * (self.radius + self.ground_altitude(point) + height)

    def __str__(self) -> str:
        return f"planet of radius {self.radius:g}"


class Room(Shape):
    """A box whose floor is centred on the origin. Its size is width, height and depth."""

    kind: Literal["room"] = "room"
    size: tuple[Side, Side, Side] = (16.0, 6.0, 16.0)
    wallpaper: PatternName = PATTERNS["wallpaper"][0]
    floor: PatternName = PATTERNS["floor"][0]
    ceiling: PatternName = PATTERNS["ceiling"][0]
    wallpaper_colour: Colour | None = None
    floor_colour: Colour | None = None
    ceiling_colour: Colour | None = None

    def finish(self, face: Face) -> Finish:
        """A pattern that only a later version knows is kept in its field, and is shown as the first."""
        pattern, known = getattr(self, face), PATTERNS[face]
        return Finish(pattern if pattern in known else known[0], getattr(self, f"{face}_colour"))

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
