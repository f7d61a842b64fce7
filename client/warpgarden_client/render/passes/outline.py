"""A line round the silhouette of anything, which shows it against a ground of its own colour."""

import math
from collections.abc import Callable

from pyglet import gl

MARK = 0x80  # a bit of the stencil buffer that no view's depth reaches
COPIES = 3
WIDTH_SHARE = 1 / 240  # of the picture's height


def draw_outline(draw: Callable[[], None], depth: int) -> None:
    """Mark what `draw` covers, then draw it a little to each side, outside the mark. `depth` is that of the view.

    Lines would be quicker, but a core profile need not draw them wider than a pixel.
    """
    was_tested = gl.glIsEnabled(gl.GL_STENCIL_TEST)
    gl.glEnable(gl.GL_STENCIL_TEST)
    gl.glDisable(gl.GL_DEPTH_TEST)
    _mark(draw, depth, MARK)
    draw_spread(draw)
    _mark(draw, depth, 0)
    gl.glEnable(gl.GL_DEPTH_TEST)
    if not was_tested:
        gl.glDisable(gl.GL_STENCIL_TEST)


def draw_spread(draw: Callable[[], None]) -> None:
    """Draw something a little to each side."""
    gl.glGetIntegerv(gl.GL_VIEWPORT, viewport := (gl.GLint * 4)())
    x, y, width, height = viewport
    pixels = max(height * WIDTH_SHARE, 1.5)
    for turn in (math.tau * it / COPIES for it in range(COPIES)):
        gl.glViewport(x + round(pixels * math.sin(turn)), y - round(pixels * math.cos(turn)), width, height)
        draw()
    gl.glViewport(x, y, width, height)


def _mark(draw: Callable[[], None], depth: int, mark: int) -> None:
    gl.glColorMask(0, 0, 0, 0)
    gl.glStencilFunc(gl.GL_EQUAL, depth | mark, ~MARK & 0xFF)
    gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, gl.GL_REPLACE)
    draw()
    gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, gl.GL_KEEP)
    gl.glStencilFunc(gl.GL_EQUAL, depth, 0xFF)
    gl.glColorMask(1, 1, 1, 1)
