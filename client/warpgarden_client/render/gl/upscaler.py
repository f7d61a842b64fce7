"""Draws at a lower resolution than the framebuffer's, and stretches the result over it."""

from collections.abc import Iterator
from contextlib import contextmanager

from pyglet import gl

from ..meshes.mesh import square_mesh
from .gpu import release_bindings
from .gpu_mesh import GpuMesh
from .instances import AT_ORIGIN
from .program import Program
from .render_target import RenderTarget


class Upscaler:
    def __init__(self) -> None:
        self._program, self._square = Program("picture"), GpuMesh(square_mesh(), AT_ORIGIN)
        self._target = RenderTarget()

    @contextmanager
    def drawing(self, size: tuple[int, int], scale: float) -> Iterator[tuple[int, int]]:
        """Yield the size to draw at, with as many samples as the framebuffer has. At a scale of 1 it does nothing."""
        if scale == 1:
            yield size
            return
        gl.glGetIntegerv(gl.GL_SAMPLES, samples := gl.GLint())
        smaller = max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)
        with self._target.drawing(smaller, samples.value):
            yield smaller
        # As a textured square, since GL cannot blit into a multisampled framebuffer.
        gl.glViewport(0, 0, *size)
        self._target.texture.bind()
        self._program.use()
        self._square.draw()
        release_bindings()
