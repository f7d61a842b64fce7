"""A texture that can be drawn into, with a depth and stencil buffer."""

from collections.abc import Iterator
from contextlib import contextmanager

from pyglet import gl

from .gpu import drawing_into, new_texture


class RenderTarget:
    def __init__(self) -> None:
        self.texture = new_texture("picture", gl.GL_TEXTURE_2D, (gl.GL_CLAMP_TO_EDGE,) * 2)
        gl.glGenFramebuffers(2, framebuffers := (gl.GLuint * 2)())
        gl.glGenRenderbuffers(2, buffers := (gl.GLuint * 2)())
        (self._flat, self._multisampled), (self._colour, self._depth) = framebuffers, buffers
        self._format: tuple[tuple[int, int], int] | None = None

    @property
    def is_drawn(self) -> bool:
        return self._format is not None

    @contextmanager
    def drawing(self, size: tuple[int, int], samples: int = 0) -> Iterator[None]:
        if (size, samples) != self._format:
            self._allocate(size, samples)
        with drawing_into(self._multisampled if samples else self._flat):
            yield
            if samples:
                gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, self._flat)
                gl.glBlitFramebuffer(0, 0, *size, 0, 0, *size, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)

    def _allocate(self, size: tuple[int, int], samples: int) -> None:
        self._format = size, samples
        self.texture.bind()
        gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, *size, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None)
        with drawing_into(self._flat):
            gl.glFramebufferTexture(gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, self.texture.id, 0)
            gl.glFramebufferRenderbuffer(gl.GL_FRAMEBUFFER, gl.GL_DEPTH_STENCIL_ATTACHMENT, gl.GL_RENDERBUFFER, 0)
        uses = [(self._depth, gl.GL_DEPTH24_STENCIL8, gl.GL_DEPTH_STENCIL_ATTACHMENT)]
        if samples:
            uses.append((self._colour, gl.GL_RGBA8, gl.GL_COLOR_ATTACHMENT0))
        with drawing_into(self._multisampled if samples else self._flat):
            for buffer, storage, attachment in uses:
                gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, buffer)
                gl.glRenderbufferStorageMultisample(gl.GL_RENDERBUFFER, samples, storage, *size)
                gl.glFramebufferRenderbuffer(gl.GL_FRAMEBUFFER, attachment, gl.GL_RENDERBUFFER, buffer)
