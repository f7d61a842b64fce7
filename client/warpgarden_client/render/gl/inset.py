"""A picture that is shown as a circle. The minimap is kept in one, so that it need not be drawn every frame."""

from contextlib import AbstractContextManager

from pyglet import gl

from ..meshes.mesh import square_mesh
from .gpu import blending, release_bindings
from .instances import AT_ORIGIN
from .model import Model
from .program import Program
from .render_target import RenderTarget


class Inset:
    def __init__(self) -> None:
        self._program, self._square = Program("picture", "inset"), Model(square_mesh(), AT_ORIGIN)
        self._target = RenderTarget()

    def drawing(self, side: int) -> AbstractContextManager[None]:
        return self._target.drawing((side, side))

    def show(self, area: tuple[int, ...]) -> None:
        if self._target.is_drawn:
            gl.glViewport(*area)
            self._target.texture.bind()
            self._program.use(radius=area[2] / 2)
            with blending():
                self._square.draw()
            release_bindings()
