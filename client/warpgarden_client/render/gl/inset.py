"""A picture that is shown as a circle. The minimap is kept in one, so that it need not be drawn every frame."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from pyglet import gl

from ..meshes.mesh import square_mesh
from .gpu import blending, release_bindings
from .gpu_mesh import GpuMesh
from .instances import AT_ORIGIN
from .program import Program
from .render_target import RenderTarget


class Inset:
    def __init__(self) -> None:
        self._program, self._square = Program("picture", "inset"), GpuMesh(square_mesh(), AT_ORIGIN)
        self._copy = Program("picture")
        self._backdrop, self._target = RenderTarget(), RenderTarget()

    def drawing_backdrop(self, side: int) -> AbstractContextManager[None]:
        """For the part of the picture that seldom changes."""
        return self._backdrop.drawing((side, side))

    @contextmanager
    def drawing(self, side: int) -> Iterator[None]:
        """For the rest. The picture starts as a copy of the backdrop."""
        with self._target.drawing((side, side)):
            gl.glViewport(0, 0, side, side)
            gl.glDisable(gl.GL_BLEND)
            self._backdrop.texture.bind()
            self._copy.use()
            self._square.draw()
            yield

    def show(self, area: tuple[int, ...]) -> None:
        if self._target.is_drawn:
            gl.glViewport(*area)
            self._target.texture.bind()
            self._program.use(radius=area[2] / 2)
            with blending():
                self._square.draw()
            release_bindings()
