"""Draws portals: the stencil that confines the view through each, the swirl of an unpaired one, and the rim's glow."""

import math
from collections.abc import Callable
from functools import lru_cache

from pyglet import gl

from warpgarden_shared.zones.portals import HALF_HEIGHT, HALF_WIDTH, Opening

from ..gl.gpu import Model, blending
from ..gl.instances import Instance, instance
from ..gl.program import Program
from ..meshes.mesh import linear
from ..meshes.portal_meshes import CORNER_RADIUS_METRES, glow_mesh, opening_mesh
from ..view_tree import Rect, RenderView

FLAT, SWIRL, GLOW = range(3)  # as in portal.frag


class PortalPass:
    """For each pixel, the stencil holds the depth in the view tree of the view that owns it."""

    def __init__(self) -> None:
        self._program = Program("portal")
        self._program.use(shape=(HALF_WIDTH, HALF_HEIGHT, CORNER_RADIUS_METRES))
        self._opening, self._glow = Model(opening_mesh()), Model(glow_mesh())

    def confine_to(self, view: RenderView, size: tuple[int, int]) -> None:
        gl.glStencilFunc(gl.GL_EQUAL, view.depth, 0xFF)
        _scissor(view.rect, size)

    def draw(
        self,
        view: RenderView,
        size: tuple[int, int],
        uniforms: dict[str, object],
        draw_view: Callable[[RenderView], None],
    ) -> None:
        """Draw a view's portals over its solids, calling `draw_view` for the view through each."""
        if not view.portals:
            return
        for opening, beyond in view.portals.items():
            if beyond:
                _scissor(beyond.rect, size)
                self._open_stencil(opening, view.depth, uniforms)
                draw_view(beyond)
                self._close_stencil(opening, view.depth, uniforms)
        self.confine_to(view, size)
        closed = [opening for opening, beyond in view.portals.items() if beyond is None]
        self._program.use(**uniforms)
        self._paint(self._opening, [opening for opening in closed if opening.is_open], FLAT)
        self._paint(self._opening, [opening for opening in closed if not opening.is_open], SWIRL)
        with blending():
            self._paint(self._glow, list(view.portals), GLOW)

    def _open_stencil(self, opening: Opening, depth: int, uniforms: dict[str, object]) -> None:
        """Increment the stencil where the opening is visible, and clear the depth buffer there."""
        self._write_stencil(opening, depth, gl.GL_INCR, gl.GL_LEQUAL, uniforms)
        gl.glDepthRange(1, 1)
        self._write_stencil(opening, depth + 1, gl.GL_KEEP, gl.GL_ALWAYS, {})
        gl.glDepthRange(0, 1)

    def _close_stencil(self, opening: Opening, depth: int, uniforms: dict[str, object]) -> None:
        """Decrement the stencil again, and write the opening's own depth."""
        self._write_stencil(opening, depth + 1, gl.GL_DECR, gl.GL_ALWAYS, uniforms)

    def _write_stencil(self, opening: Opening, level: int, change: int, test: int, uniforms: dict[str, object]) -> None:
        self._program.use(**uniforms)
        gl.glColorMask(0, 0, 0, 0)
        gl.glStencilFunc(gl.GL_EQUAL, level, 0xFF)
        gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, change)
        gl.glDepthFunc(test)
        self._paint(self._opening, [opening], FLAT)
        gl.glDepthFunc(gl.GL_LEQUAL)
        gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, gl.GL_KEEP)
        gl.glStencilFunc(gl.GL_EQUAL, level + (change == gl.GL_INCR) - (change == gl.GL_DECR), 0xFF)
        gl.glColorMask(1, 1, 1, 1)

    def _paint(self, model: Model, openings: list[Opening], style: int) -> None:
        if openings:
            self._program.use(style=style)
            model.set_instances([_instance_of(opening) for opening in openings])
            # The wall, the portal and its glow are coplanar, so offsets put them in that order.
            gl.glEnable(gl.GL_POLYGON_OFFSET_FILL)
            gl.glPolygonOffset(*((-2, -8) if style == GLOW else (-1, -4)))
            model.draw()
            gl.glDisable(gl.GL_POLYGON_OFFSET_FILL)


@lru_cache(256)
def _instance_of(opening: Opening) -> Instance:
    return instance(opening.pose, linear(opening.portal.colour))


def _scissor(rect: Rect, size: tuple[int, int]) -> None:
    left, bottom = (math.floor((edge + 1) * side / 2) - 1 for edge, side in zip(rect[:2], size, strict=True))
    right, top = (math.ceil((edge + 1) * side / 2) + 1 for edge, side in zip(rect[2:], size, strict=True))
    gl.glScissor(left, bottom, right - left, top - bottom)
