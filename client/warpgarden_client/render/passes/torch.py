"""The torch: in a dark zone, the view cone is the only light. Its ray lengths serve as a 1D shadow map."""

import math

import numpy as np
from pyglet import gl

from warpgarden_shared.geometry import UP, Vec, xyz
from warpgarden_shared.visibility.projection import angle_of
from warpgarden_shared.visibility.view_cone import Fan

from ..gl.gpu import new_texture
from ..scene import ViewCone

TEXELS = 2048  # for a full circle


class Torch:
    def __init__(self) -> None:
        self._texture = new_texture("torch_map", gl.GL_TEXTURE_2D, (gl.GL_REPEAT,) * 2)
        self._angles = (np.arange(TEXELS) + 0.5) * math.tau / TEXELS

    def bind(self, cone: ViewCone, fan: Fan, eye: Vec) -> dict[str, object]:
        """Upload a fan's ray lengths, and return the torch's uniforms."""
        projection, aim = fan.region.projection, angle_of(cone.yaw)
        metres = np.interp(self._angles, fan.angles, fan.far * (fan.far > fan.near), period=math.tau)
        flat = np.tan(metres * projection.curvature) / projection.curvature if projection.curvature else metres
        self._texture.bind()
        gl.glTexImage2D(
            gl.GL_TEXTURE_2D, 0, gl.GL_R32F, TEXELS, 1, 0, gl.GL_RED, gl.GL_FLOAT, flat.astype(np.float32).tobytes()
        )
        from_eye = np.vstack((projection.matrix[:3], projection.weighted(np.array(xyz(eye)))))
        edge = math.cos(math.radians(cone.angle / 2)) if cone.angle < 360 else -2
        altitude = fan.region.zone.shape.ground_altitude(projection.origin) + fan.region.level
        return {
            "to_torch": np.column_stack((from_eye, np.zeros(4))).ravel().tolist(),
            "torch_position": xyz(projection.origin + projection.frame * UP * altitude - eye),
            "torch": (math.cos(aim), math.sin(aim), edge, projection.flat(fan.region.reach)),
        }
