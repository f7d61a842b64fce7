"""Where the scene is seen from. No GL here."""

import math
from dataclasses import dataclass

from pyglm import glm

from warpgarden_shared.geometry import Pose, Quat, Vec, aim_along, aimed

FIELD_OF_VIEW_DEGREES = 60.0  # degrees, from top to bottom
NEAR_METRES, FAR_METRES = 0.06, 2000.0


@dataclass(frozen=True)
class Camera:
    zone: str
    eye: Vec
    rotation: Quat
    frame: Quat  # the viewer's local up and heading, in which the sky and the sun are drawn
    anchor: Vec  # where its sky and weather are centred: the eye or, for a view through a portal, the exit
    field_of_view: float = FIELD_OF_VIEW_DEGREES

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
