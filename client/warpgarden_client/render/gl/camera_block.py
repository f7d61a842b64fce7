"""The uniforms that take a point to the screen. All programs share them, so a view sets them only once."""

import struct

from pyglet import gl
from pyglm import glm

from warpgarden_shared.geometry import Vec

from ..view_tree import NO_CLIP, Plane

BINDING = 7  # pyglet numbers its own blocks from 0

_AFTER_MATRIX = struct.Struct("3f4x4f")  # a vec3 is padded to the size of a vec4


def packed_camera(projection: glm.mat4x4, eye: Vec, clip: Plane = NO_CLIP) -> bytes:
    """The block `Camera` of instancing.glsl."""
    return projection.to_bytes() + _AFTER_MATRIX.pack(*eye.to_tuple(), *clip.as_vec4())


class CameraBlock:
    def __init__(self) -> None:
        gl.glGenBuffers(1, buffer := gl.GLuint())
        self._buffer = buffer.value

    def set(self, packed: bytes) -> None:
        gl.glBindBufferBase(gl.GL_UNIFORM_BUFFER, BINDING, self._buffer)
        gl.glBufferData(gl.GL_UNIFORM_BUFFER, len(packed), packed, gl.GL_STREAM_DRAW)
