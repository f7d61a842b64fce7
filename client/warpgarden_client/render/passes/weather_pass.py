"""Drawing rain and snow."""

import numpy as np
from pyglm import glm

from warpgarden_shared.geometry import FORWARD, Vec
from warpgarden_shared.zones.climate import Sky

from ..cameras.camera import Camera
from ..gl.gpu import blending
from ..gl.gpu_mesh import GpuMesh
from ..gl.instances import AT_ORIGIN
from ..gl.program import Program
from ..lights.daylight import Light
from ..meshes.mesh import SQUARE, particle_mesh

BOX_SIDE_METRES = 22.0  # of the cube around the viewer that the drops fill
RAIN, SNOW = (14.0, 0.011, 0.3, 0.0), (1.3, 0.05, 0.05, 0.3)  # as `drop` in weather.vert


class WeatherPass:
    def __init__(self, drops: int) -> None:
        random = np.random.default_rng(5)
        corners = SQUARE + (0, 0, 1) * random.random((drops, 1, 1, 1))
        self._drops = GpuMesh(particle_mesh(random.random((drops, 1, 1, 3)), corners, np.zeros(3)), AT_ORIGIN)
        self._program = Program("weather")

    def draw(self, camera: Camera, sky: Sky, light: Light, uniforms: dict[str, object]) -> None:
        middle = camera.anchor + camera.rotation * FORWARD * (BOX_SIDE_METRES * 0.33)
        colour = Vec(*light.sky_light) * 1.2 + 0.2
        with blending():
            for weight, drop, opacity in ((sky.rain, RAIN, 0.6), (sky.snow, SNOW, 0.95)):
                if amount := glm.smoothstep(0.35, 1.0, weight):  # the clouds come first
                    drop_uniforms = {"amount": amount, "drop": drop, "drop_colour": (*colour, opacity)}
                    self._program.use(**uniforms, **drop_uniforms, drop_box=(*middle, BOX_SIDE_METRES))
                    self._drops.draw()
