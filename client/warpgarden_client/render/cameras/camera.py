"""Where the scene is seen from. No GL here."""

import math
from dataclasses import dataclass, replace

from pyglm import glm

from warpgarden_shared.geometry import FORWARD, UP, Pose, Quat, Vec, aim_along, aimed, flattened
from warpgarden_shared.zones.shape import Shape

FIELD_OF_VIEW_DEGREES = 60.0  # from top to bottom
NEAR_METRES, FAR_METRES = 0.06, 2000.0
FOCUS_METRES = 6.0  # about how far behind the player the camera is


@dataclass(frozen=True)
class Camera:
    zone: str
    eye: Vec
    rotation: Quat
    frame: Quat  # the viewer's local up and heading, in which the sky and the sun are drawn
    anchor: Vec  # where its sky and weather are centred: the eye or, for a view through a portal, the exit
    field_of_view: float = FIELD_OF_VIEW_DEGREES
    focus: Vec | None = None  # what a builder's camera looks at, which may be far from it

    @classmethod
    def looking(
        cls, zone: str, eye: Vec, target: Vec, frame: Quat, field_of_view: float = FIELD_OF_VIEW_DEGREES
    ) -> "Camera":
        """A camera at `eye` that looks at `target`, with its horizon level in `frame`."""
        return cls(
            zone, eye, frame * aimed(*aim_along(glm.conjugate(frame) * (target - eye))), frame, eye, field_of_view
        )

    @property
    def pose(self) -> Pose:
        return Pose(self.eye, self.rotation)

    @property
    def looked_at(self) -> Vec:
        """Its focus or, for a camera that has none, about where the player is."""
        ahead = flattened(self.rotation * FORWARD, self.frame * UP)
        return self.anchor + ahead * FOCUS_METRES if self.focus is None else self.focus

    @property
    def listener(self) -> "Camera":
        """Where sounds are heard from: near to what is looked at, however far out the camera is zoomed."""
        if self.focus is None:
            return self
        return replace(self, eye=self.focus - self.rotation * FORWARD * FOCUS_METRES)

    def projection(self, aspect: float) -> glm.mat4x4:
        """The matrix that takes an offset from the eye to the screen."""
        perspective = glm.perspective(math.radians(self.field_of_view), aspect, NEAR_METRES, FAR_METRES)
        matrix: glm.mat4x4 = perspective * glm.mat4(glm.mat4_cast(glm.conjugate(self.rotation)))
        return matrix

    def ray(self, x: float, y: float, size: tuple[int, int]) -> Vec:
        """The direction through a pixel, counted from the bottom left."""
        direction = Vec(x - size[0] / 2, y - size[1] / 2, -self._focal_length(size))
        return self.rotation * glm.normalize(direction)

    def project(self, point: Vec, size: tuple[int, int]) -> tuple[float, float] | None:
        """The pixel that shows a point, unless it is behind the camera."""
        seen = glm.conjugate(self.rotation) * (point - self.eye)
        if seen.z > -NEAR_METRES:
            return None
        scale = self._focal_length(size) / -seen.z
        return (size[0] / 2 + seen.x * scale, size[1] / 2 + seen.y * scale)

    def _focal_length(self, size: tuple[int, int]) -> float:
        return size[1] / 2 / math.tan(math.radians(self.field_of_view / 2))


def over_ground(shape: Shape, point: Vec, clearance: float) -> Vec:
    """A point, raised if need be to that height over the ground."""
    return point + shape.up(point) * max(clearance - shape.height(point), 0)
