"""Draws a planet's water: its surface, the rings around what is in it, and the tint on a camera that dips under."""

from functools import cache, partial

from pyglet import gl

from ..actors import Actor
from ..gl.gpu import blending
from ..gl.gpu_mesh import GpuMesh, IndexedGpuMesh
from ..gl.instances import AT_ORIGIN
from ..gl.program import Program
from ..meshes.mesh import indexed, square_mesh
from ..meshes.planet.surfaces import DEEP_WATER, SHALLOW_WATER
from ..water import submersion
from ..zone.blob_shadows import blob_shadow_mesh
from .lighting import LitView
from .sky_pass import SkyPass

MAX_LAMPS = 24  # as many as any quality chooses

_COLOURS = {"deep_water": DEEP_WATER, "shallow_water": SHALLOW_WATER}


class WaterPass:
    def __init__(self, sky: SkyPass) -> None:
        self._sky, self._program = sky, cache(Program)
        self._rings, self._screen = IndexedGpuMesh(indexed(blob_shadow_mesh())), GpuMesh(square_mesh(), AT_ORIGIN)

    def draw(self, lit: LitView, actors: list[Actor]) -> None:
        view, terrain = lit.view, lit.batch.terrain
        if not terrain or not (water := terrain.water_in(view)):
            return
        gpu_mesh, slots, blocks = water
        is_under = not view.via and submersion(terrain.planet, view.camera.eye) > 0
        switches, sky_uniforms = self._sky.reflected(view, lit.sky)
        uniforms = lit.bind() | sky_uniforms | _COLOURS
        program = partial(self._program, LAMPS=MAX_LAMPS * bool(lit.lamps))
        if is_under:
            gl.glCullFace(gl.GL_FRONT)
        else:
            # A line of sight may pass through a round sea and meet no bed. It must not end in the sky.
            program("water", "water_depths", DEPTHS=1, RAIN=0).use(**uniforms)
            gpu_mesh.draw(slots, blocks)
        program("water", DEPTHS=0, RAIN=bool(lit.cover and lit.sky.rain), **switches).use(**uniforms)
        with blending(additive=True):
            gpu_mesh.draw(slots, blocks)
            gl.glCullFace(gl.GL_BACK)
            if rings := b"".join([actor.rings for actor in actors]):
                self._program("rings").use(**uniforms)
                self._rings.draw(rings)
            if is_under:
                self._program("underwater").use(**uniforms)
                self._screen.draw()
