"""Where the scene is seen from. No GL here."""

import math
from dataclasses import dataclass

from pyglm import glm

from warpgarden_shared.geometry import FORWARD, Quat, Vec, aimed, yaw_of
from warpgarden_shared.movement import Body
from warpgarden_shared.zone import Zone

FIELD_OF_VIEW = 60.0  # degrees, from top to bottom
NEAR, FAR = 0.06, 2000.0
# More than the near plane's corners reach, and less than the room that an eye always has around it.
WALL_MARGIN = 0.11
MIN_ORBIT, MAX_ORBIT = 2.0, 14.0
RETURN_SECONDS = 0.25  # for the camera to ease back out once a wall no longer holds it in


@dataclass(frozen=True)
class Camera:
    eye: Vec
    rotation: Quat
    frame: Quat  # the viewer's own, in which sky and sun are drawn
    field_of_view: float = FIELD_OF_VIEW

    @classmethod
    def looking(cls, eye: Vec, target: Vec, frame: Quat, field_of_view: float = FIELD_OF_VIEW) -> "Camera":
        """A camera at `eye` that looks at `target`, with its horizon level in `frame`."""
        to = glm.conjugate(frame) * (target - eye)
        level = math.hypot(to.x, to.z)
        aim = aimed(yaw_of(to) if level > 1e-9 else 0, math.degrees(math.atan2(to.y, level)))
        return cls(eye, frame * aim, frame, field_of_view)

    def view_projection(self, aspect: float) -> glm.mat4x4:
        projection = glm.perspective(math.radians(self.field_of_view), aspect, NEAR, FAR)
        view = glm.mat4_cast(glm.conjugate(self.rotation)) * glm.translate(glm.dmat4(), -self.eye)
        return projection * glm.mat4(view)

    def ray(self, x: float, y: float, size: tuple[int, int]) -> Vec:
        """The direction through a pixel, counted from the bottom left."""
        direction = Vec(x - size[0] / 2, y - size[1] / 2, -self._focal_length(size))
        return self.rotation * glm.normalize(direction)

    def project(self, point: Vec, size: tuple[int, int]) -> tuple[float, float] | None:
        """The pixel that shows a point, unless it is behind the camera."""
        seen = glm.conjugate(self.rotation) * (point - self.eye)
        if seen.z > -NEAR:
            return None
        scale = self._focal_length(size) / -seen.z
        return (size[0] / 2 + seen.x * scale, size[1] / 2 + seen.y * scale)

    def _focal_length(self, size: tuple[int, int]) -> float:
        return size[1] / 2 / math.tan(math.radians(self.field_of_view / 2))


class Orbit:
    """The player's camera: behind them and out of the walls, or in their eyes."""

    def __init__(self) -> None:
        self.first_person = False
        self._wanted = 7.0
        self._distance = self._wanted

    def zoom(self, notches: float) -> None:
        self._wanted = min(max(self._wanted * 0.88**notches, MIN_ORBIT), MAX_ORBIT)

    def follow(self, body: Body, yaw: float, pitch: float, zone: Zone, seconds: float) -> Camera:
        rotation = body.frame * aimed(yaw, pitch)
        back = rotation * -FORWARD
        wanted = 0.0 if self.first_person else self._wanted
        self._distance = wanted + (self._distance - wanted) * math.exp(-seconds / RETURN_SECONDS)
        if self.first_person:
            self._distance = 0.0
        elif hit := zone.ray(body.eye, back, self._distance, margin=WALL_MARGIN):
            self._distance = hit.distance
        return Camera(body.eye + back * self._distance, rotation, body.frame)
