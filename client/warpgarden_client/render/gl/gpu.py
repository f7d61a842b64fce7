"""GL's state, textures and offscreen rendering."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from PIL import Image
from pyglet import gl

from .program import TEXTURE_UNITS

_CAPABILITIES = (
    gl.GL_DEPTH_TEST,
    gl.GL_DEPTH_CLAMP,  # so that neither a portal nor its wall vanishes inside the near plane
    gl.GL_CULL_FACE,
    gl.GL_CLIP_DISTANCE0,
    gl.GL_CLIP_DISTANCE1,
)


@contextmanager
def solid_drawing() -> Iterator[None]:
    """Set GL up for 3D, and leave it as pyglet's own drawing expects it."""
    for capability in _CAPABILITIES:
        gl.glEnable(capability)
    gl.glDisable(gl.GL_BLEND)
    gl.glDepthFunc(gl.GL_LEQUAL)
    yield
    for capability in (*_CAPABILITIES, gl.GL_STENCIL_TEST, gl.GL_SCISSOR_TEST):
        gl.glDisable(capability)
    release_bindings()


def release_bindings() -> None:
    """Leave the vertex array and the texture unit as pyglet's own drawing expects."""
    gl.glBindVertexArray(0)
    gl.glActiveTexture(gl.GL_TEXTURE0)


@contextmanager
def blending(*, additive: bool = False, writes_depth: bool = False) -> Iterator[None]:
    """Blend by alpha. With `additive`, colours are premultiplied, so that one with no alpha only brightens."""
    gl.glEnable(gl.GL_BLEND)
    gl.glBlendFunc(gl.GL_ONE if additive else gl.GL_SRC_ALPHA, gl.GL_ONE_MINUS_SRC_ALPHA)
    gl.glDepthMask(writes_depth)
    yield
    gl.glDepthMask(gl.GL_TRUE)
    gl.glDisable(gl.GL_BLEND)


@contextmanager
def drawing_into(framebuffer: int) -> Iterator[None]:
    gl.glGetIntegerv(gl.GL_DRAW_FRAMEBUFFER_BINDING, before := gl.GLint())
    gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, framebuffer)
    yield
    gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, before.value)


def clear(size: tuple[int, int], colour: tuple[float, float, float, float] = (0, 0, 0, 0)) -> None:
    gl.glViewport(0, 0, *size)
    gl.glClearColor(*colour)
    gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT | gl.GL_STENCIL_BUFFER_BIT)


class Texture(NamedTuple):
    id: int
    target: int
    unit: int

    def bind(self) -> None:
        gl.glActiveTexture(gl.GL_TEXTURE0 + self.unit)
        gl.glBindTexture(self.target, self.id)


def new_texture(sampler: str, target: int, wraps: tuple[int, ...]) -> Texture:
    """Make a linearly filtered texture for the sampler of that name, and leave it bound for the caller to fill."""
    gl.glGenTextures(1, id := gl.GLuint())
    (texture := Texture(id.value, target, TEXTURE_UNITS[sampler])).bind()
    keys = (gl.GL_TEXTURE_MIN_FILTER, gl.GL_TEXTURE_MAG_FILTER, gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T)
    for key, value in zip(keys, (gl.GL_LINEAR, gl.GL_LINEAR, *wraps), strict=True):
        gl.glTexParameteri(target, key, value)
    return texture


def render_to_image(size: tuple[int, int], draw: Callable[[], object]) -> Image.Image:
    """Call `draw` with a multisampled offscreen framebuffer bound, and return the result."""
    width, height = size
    with _framebuffer(size, samples=0) as flat, _framebuffer(size, samples=4):
        draw()
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, flat)
        gl.glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, flat)
        return read_pixels(size)


def read_pixels(size: tuple[int, int]) -> Image.Image:
    """Return the contents of the current framebuffer."""
    pixels = ctypes.create_string_buffer(size[0] * size[1] * 4)
    gl.glReadPixels(0, 0, *size, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels)
    return Image.frombytes("RGBA", size, pixels.raw).transpose(Image.Transpose.FLIP_TOP_BOTTOM)


@contextmanager
def _framebuffer(size: tuple[int, int], samples: int) -> Iterator[int]:
    framebuffer, buffers = gl.GLuint(), (gl.GLuint * 2)()
    gl.glGenFramebuffers(1, framebuffer)
    gl.glGenRenderbuffers(2, buffers)
    gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, framebuffer)
    uses = ((gl.GL_RGBA8, gl.GL_COLOR_ATTACHMENT0), (gl.GL_DEPTH24_STENCIL8, gl.GL_DEPTH_STENCIL_ATTACHMENT))
    for buffer, (storage, attachment) in zip(buffers, uses, strict=True):
        gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, buffer)
        gl.glRenderbufferStorageMultisample(gl.GL_RENDERBUFFER, samples, storage, *size)
        gl.glFramebufferRenderbuffer(gl.GL_FRAMEBUFFER, attachment, gl.GL_RENDERBUFFER, buffer)
    try:
        yield framebuffer.value
    finally:
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, 0)
        gl.glDeleteFramebuffers(1, framebuffer)
        gl.glDeleteRenderbuffers(2, buffers)
