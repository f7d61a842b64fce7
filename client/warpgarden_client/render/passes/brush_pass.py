"""Draws a brush's mark, in 3D and on the map."""

from functools import cache

from pyglet import gl
from pyglm import glm

from warpgarden_shared.zones.shape import Planet
from warpgarden_shared.zones.zone import Zone

from ..gl.gpu import blending
from ..gl.gpu_mesh import GpuMesh
from ..gl.instances import AT_ORIGIN
from ..gl.program import Program
from ..meshes.mesh import square_mesh
from ..meshes.planet.brush_mark import brush_mark_mesh
from ..scene import BrushMark
from ..view_tree import RenderView

LINE_SHARE, MAP_LINE_PIXELS = 0.0035, 1.6  # a thin line's width: of its distance from the eye, and on the map
HIDDEN_OPACITY = 0.5  # behind something, as the whole of a pit is before it is dug


class BrushPass:
    def __init__(self) -> None:
        self._gpu_mesh = GpuMesh(square_mesh(), AT_ORIGIN)
        self._program = cache(lambda on_map: Program("brush", "map", MAP=on_map))
        self._built: tuple[object, ...] = ()

    def draw(self, mark: BrushMark, view: RenderView) -> None:
        if not view.via and self._build(mark, view.zone, LINE_SHARE * glm.distance(view.camera.eye, mark.dab.point)):
            gl.glDisable(gl.GL_CULL_FACE)
            for test, opacity in ((gl.GL_GREATER, HIDDEN_OPACITY), (gl.GL_LEQUAL, 1)):
                gl.glDepthFunc(test)
                self._program(False).use(opacity=opacity)
                with blending():
                    self._gpu_mesh.draw()
            gl.glEnable(gl.GL_CULL_FACE)

    def draw_on_map(self, mark: BrushMark, zone: Zone, pixel: float, uniforms: dict[str, object]) -> None:
        if self._build(mark, zone, MAP_LINE_PIXELS * pixel):
            self._program(True).use(**uniforms)
            with blending():
                self._gpu_mesh.draw()

    def _build(self, mark: BrushMark, zone: Zone, line: float) -> bool:
        """Return whether the mark is in that zone."""
        if mark.zone != zone.name or not isinstance(zone.shape, Planet):
            return False
        if (wanted := (mark, zone, line := round(line, 3))) != self._built:
            self._built = wanted
            self._gpu_mesh.set_mesh(brush_mark_mesh(zone.shape, mark.dab, line, allowed=mark.allowed))
        return True
