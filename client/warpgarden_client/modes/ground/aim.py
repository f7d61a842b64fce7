"""Where on the ground a brush points. It goes through items and portals."""

import math

from pyglm import glm

from warpgarden_shared.geometry import Vec
from warpgarden_shared.zones.zone import Zone

from ...render.scene import Scene
from ..mode import Pointer

THAW_METRES = 0.4  # how far the brush must move after a stroke before it aims at the reshaped ground


class GroundAim:
    """During a stroke it meets the ground as it was, or a hill that grows into the ray would walk to the camera.

    That lasts until the cursor next moves, so that another click goes on with the same hill.
    """

    def __init__(self) -> None:
        self.point: Vec | None = None  # on the ground as it is
        self._frozen: Zone | None = None
        self._frozen_height = 0.0  # of what the camera follows, over that ground
        self._left_at = Vec()  # where the latest stroke ended

    def update(self, scene: Scene, zone: Zone, feet: Vec, pointer: Pointer, *, is_stroking: bool) -> None:
        shape, frozen = zone.shape, self._frozen
        followed, point = feet if scene.camera.focus is None else scene.camera.focus, None
        if frozen and (frozen.name, frozen.shape.curvature) == (zone.name, shape.curvature):
            # The camera goes up and down with the ground that it follows, which must not move the brush either.
            risen = shape.up(followed) * (frozen.shape.height(followed) - self._frozen_height)
            point = _pointed_at(scene, frozen, pointer, risen)
            if is_stroking and point is not None:
                self._left_at = point
        if not is_stroking and (point is None or glm.distance(point, self._left_at) > THAW_METRES):
            point = _pointed_at(scene, zone, pointer, Vec())
            self._frozen, self._frozen_height = zone, shape.height(followed)
            self._left_at = Vec()
        self.point = None if point is None else shape.ground(point)


def _pointed_at(scene: Scene, zone: Zone, pointer: Pointer, risen: Vec) -> Vec | None:
    shape = zone.shape
    if (camera := scene.map_camera) is not None:
        angle, metres = camera.polar(pointer.x, pointer.y, pointer.size)
        is_on_it = camera.region.zone.name == zone.name and metres * shape.curvature < math.pi
        return camera.region.projection.point(angle, metres) if is_on_it else None
    eye, direction = scene.camera.eye - risen, scene.camera.ray(pointer.x, pointer.y, pointer.size)
    hit = shape.ray(eye, direction) if scene.camera.zone == zone.name else None
    return eye + direction * hit.distance if hit else None
