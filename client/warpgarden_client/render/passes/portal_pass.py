"""Draws portals: the stencil that confines the view through each, the swirl of an unpaired one, and the rim's glow."""

import math
from collections.abc import Callable, Iterable
from functools import lru_cache

from pyglet import gl
from pyglm import glm

from warpgarden_shared.geometry import Vec
from warpgarden_shared.zones.portals import HALF_HEIGHT, HALF_WIDTH, Exit, Opening, Portal
from warpgarden_shared.zones.shape import Shape

from ..gl.gpu import blending
from ..gl.gpu_mesh import GpuMesh
from ..gl.instances import Instances, instance
from ..gl.program import Program
from ..meshes.mesh import linear
from ..meshes.portal_meshes import BEAM_METRES, CORNER_RADIUS_METRES, beam_mesh, glow_mesh, opening_mesh
from ..view_tree import MAX_VIEWS, Rect, RenderView

# A wall, its portal and the portal's glow are coplanar, so polygon offsets put them in that order.
_MASK_OFFSET, _OPENING_OFFSET, _GLOW_OFFSET = (-0.5, -2), (-1, -4), (-2, -8)


class PortalPass:
    """For each pixel, the stencil holds the depth in the view tree of the view that owns it."""

    def __init__(self) -> None:
        programs = [Program("portal", STYLE=it) for it in range(5)]
        self._flat, self._swirl, self._glow, self._vortex, self._beam = programs
        for program in programs:
            program.use(shape=(HALF_WIDTH, HALF_HEIGHT, CORNER_RADIUS_METRES), beam_height=BEAM_METRES)
        self._opening, self._rim, self._wall = GpuMesh(opening_mesh()), GpuMesh(glow_mesh()), GpuMesh(beam_mesh())

    def mask(self, view: RenderView) -> None:
        """Write the depth of a view's portals before its solids are drawn, so that what they cover is not shaded."""
        if not view.portals:
            return
        self._flat.use()
        gl.glColorMask(0, 0, 0, 0)
        _paint(self._opening, view.portals, _MASK_OFFSET)
        gl.glColorMask(1, 1, 1, 1)

    def draw(
        self, view: RenderView, size: tuple[int, int], time: float, draw_view: Callable[[RenderView], None]
    ) -> None:
        """Draw a view's portals over its solids.

        It calls `draw_view` for the view through each, with drawing confined to the opening. That must leave the
        camera as it found it.
        """
        if not view.portals:
            return
        if not view.via:  # until now, all the pixels have been its own
            gl.glEnable(gl.GL_STENCIL_TEST)
            gl.glEnable(gl.GL_SCISSOR_TEST)
        for opening, beyond in view.portals.items():
            if beyond:
                _scissor(beyond.rect, size)
                self._open_stencil(opening, view.depth)
                draw_view(beyond)
                self._close_stencil(opening, view.depth)
        gl.glStencilFunc(gl.GL_EQUAL, view.depth, 0xFF)
        _scissor(view.rect, size)
        for opening, beyond in view.portals.items():
            if beyond is None:
                (self._flat if opening.is_open else self._swirl).use(time=time)
                _paint(self._opening, [opening], _OPENING_OFFSET)
        skies, lying = view.cached(_toward_sky)
        with blending():
            for program, gpu_mesh, openings in (
                (self._vortex, self._opening, skies),
                (self._glow, self._rim, list(view.portals)),
                (self._beam, self._wall, lying),
            ):
                if openings:
                    program.use(time=time)
                    _paint(gpu_mesh, openings, _GLOW_OFFSET)

    def _open_stencil(self, opening: Opening, depth: int) -> None:
        """Increment the stencil where the opening is visible, and clear the depth buffer there."""
        self._begin_stencil(depth, gl.GL_INCR)
        _paint(self._opening, [opening], _OPENING_OFFSET)
        gl.glStencilFunc(gl.GL_EQUAL, depth + 1, 0xFF)
        gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, gl.GL_KEEP)
        gl.glDepthFunc(gl.GL_ALWAYS)
        gl.glDepthRange(1, 1)
        self._opening.draw()
        gl.glDepthRange(0, 1)
        self._end_stencil()

    def _close_stencil(self, opening: Opening, depth: int) -> None:
        """Decrement the stencil again, and write the opening's own depth."""
        self._begin_stencil(depth + 1, gl.GL_DECR)
        gl.glDepthFunc(gl.GL_ALWAYS)
        _paint(self._opening, [opening], _OPENING_OFFSET)
        gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, gl.GL_KEEP)
        self._end_stencil()

    def _begin_stencil(self, level: int, change: int) -> None:
        self._flat.use()
        gl.glColorMask(0, 0, 0, 0)
        gl.glStencilFunc(gl.GL_EQUAL, level, 0xFF)
        gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, change)

    def _end_stencil(self) -> None:
        gl.glDepthFunc(gl.GL_LEQUAL)
        gl.glColorMask(1, 1, 1, 1)


def _toward_sky(view: RenderView) -> tuple[list[Opening], list[Opening]]:
    """The portals that show only sky, and those that lie on the ground. With just a rim they would pass for pools."""
    skies = [it for it, beyond in view.portals.items() if beyond and _faces_sky(it.exit, beyond.zone.shape)]
    return skies, [it for it in view.portals if _faces_sky(it.portal, it.shape)]


def _faces_sky(end: Portal | Exit, shape: Shape) -> bool:
    return bool(shape.curvature) and glm.dot(Vec(*end.normal), shape.up(Vec(*end.position))) > 0.7


def _paint(gpu_mesh: GpuMesh, openings: Iterable[Opening], offset: tuple[float, float]) -> None:
    gl.glEnable(gl.GL_POLYGON_OFFSET_FILL)
    gl.glPolygonOffset(*offset)
    gpu_mesh.draw(b"".join(map(_instance_of, openings)))
    gl.glDisable(gl.GL_POLYGON_OFFSET_FILL)


@lru_cache(256)
def _instance_of(opening: Opening) -> Instances:
    return instance(opening.pose, linear(opening.portal.colour))


def _scissor(rect: Rect, size: tuple[int, int]) -> None:
    gl.glScissor(*_pixels_of(rect, size))


@lru_cache(MAX_VIEWS + 1)
def _pixels_of(rect: Rect, size: tuple[int, int]) -> tuple[int, int, int, int]:
    half_width, half_height = size[0] / 2, size[1] / 2
    left, right = math.floor((rect.left + 1) * half_width) - 1, math.ceil((rect.right + 1) * half_width) + 1
    bottom, top = math.floor((rect.bottom + 1) * half_height) - 1, math.ceil((rect.top + 1) * half_height) + 1
    return left, bottom, right - left, top - bottom
