"""A render target that is shown as a circle. The minimap is kept in one, so that it need not be drawn every frame."""

from collections.abc import Iterator
from contextlib import contextmanager

from pyglet import gl

from ..meshes.mesh import square_mesh
from .gpu import blending, drawing_into, new_texture
from .instances import AT_ORIGIN
from .model import Model
from .program import Program


class Inset:
    def __init__(self) -> None:
        self._program, self._square, self._side = Program("inset"), Model(square_mesh(), AT_ORIGIN), 0
        self._texture = new_texture("inset", gl.GL_TEXTURE_2D, (gl.GL_CLAMP_TO_EDGE,) * 2)
        self._framebuffer, self._depth = gl.GLuint(), gl.GLuint()
        gl.glGenFramebuffers(1, self._framebuffer)
        gl.glGenRenderbuffers(1, self._depth)

    @contextmanager
    def drawing(self, side: int) -> Iterator[None]:
        with drawing_into(self._framebuffer.value):
            if side != self._side:
                self._resize(side)
            yield

    def show(self, area: tuple[int, ...]) -> None:
        if self._side:
            gl.glViewport(*area)
            self._texture.bind()
            self._program.use(radius=area[2] / 2)
            with blending():
                self._square.draw()
            gl.glBindVertexArray(0)
            gl.glActiveTexture(gl.GL_TEXTURE0)

    def _resize(self, side: int) -> None:
        self._side = side
        self._texture.bind()
        gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, side, side, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None)
        gl.glFramebufferTexture(gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, self._texture.id, 0)
        gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, self._depth)
        gl.glRenderbufferStorage(gl.GL_RENDERBUFFER, gl.GL_DEPTH24_STENCIL8, side, side)
        gl.glFramebufferRenderbuffer(gl.GL_FRAMEBUFFER, gl.GL_DEPTH_STENCIL_ATTACHMENT, gl.GL_RENDERBUFFER, self._depth)
