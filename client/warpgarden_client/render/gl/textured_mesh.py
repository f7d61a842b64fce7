"""An imported mesh on the GPU, with its textures."""

from collections.abc import Iterator

import numpy as np
from pyglet import gl

from warpgarden_shared.models.mesh import INFLUENCE, VERTEX

from ..meshes.prepared import PreparedMesh
from .gpu import new_texture
from .instances import INSTANCE_BYTES, INSTANCE_LAYOUT, Instances

SLICE_BYTES = 2**18  # that are uploaded in one step

_VERTICES, _INFLUENCES, _FACES, _INSTANCES = range(4)
_FIRST_INSTANCE_LOCATION = 4
# As model.glsl reads them: the location, the first field, the number of values, their type, and whether 255 means 1.
_VERTEX_ATTRIBUTES = (
    (0, "position", 3, gl.GL_FLOAT, False),
    (1, "normal", 3, gl.GL_FLOAT, False),
    (2, "colour", 4, gl.GL_UNSIGNED_BYTE, True),
    (3, "uv", 2, gl.GL_FLOAT, False),
    (8, "emission", 4, gl.GL_UNSIGNED_BYTE, True),
    (9, "layer", 4, gl.GL_UNSIGNED_BYTE, False),
    (12, "emission_shift", 2, gl.GL_FLOAT, False),
)
_SKIN_ATTRIBUTES = ((10, "joints", 4, gl.GL_UNSIGNED_BYTE, False), (11, "weights", 4, gl.GL_UNSIGNED_BYTE, True))


class TexturedMesh:
    """It can be drawn once `upload` has run to its end, by a program that includes model.glsl."""

    def __init__(self, mesh: PreparedMesh) -> None:
        self.size, self.extremes, self.emits = mesh.size, mesh.extremes, mesh.emits
        self.has_blended = mesh.opaque_faces < len(mesh.faces)
        hue, shade = mesh.main_colour
        self.uniforms = {"main_hue": hue, "main_shade": shade, "is_smooth": mesh.is_smooth}
        self._faces, self._opaque_faces, self._instances = len(mesh.faces), mesh.opaque_faces, b""
        gl.glGenVertexArrays(1, array := gl.GLuint())
        gl.glGenBuffers(4, buffers := (gl.GLuint * 4)())
        self._array, self._buffers = array.value, list(buffers)
        self._texture = new_texture("model_layers", gl.GL_TEXTURE_2D_ARRAY, (gl.GL_REPEAT,) * 2)
        gl.glTexParameteri(gl.GL_TEXTURE_2D_ARRAY, gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR_MIPMAP_NEAREST)
        self._lay_out(has_skin=bool(len(mesh.influences)))

    def upload(self, mesh: PreparedMesh) -> Iterator[None]:
        """Each step is short, and anything may be drawn between two of them."""
        for buffer, array in zip(self._buffers, (mesh.vertices, mesh.influences, mesh.faces), strict=False):
            data = np.frombuffer(array, np.uint8)
            gl.glBindBuffer(gl.GL_COPY_WRITE_BUFFER, buffer)
            gl.glBufferData(gl.GL_COPY_WRITE_BUFFER, len(data), None, gl.GL_STATIC_DRAW)
            for start in range(0, len(data), SLICE_BYTES):
                part = data[start : start + SLICE_BYTES].tobytes()
                gl.glBindBuffer(gl.GL_COPY_WRITE_BUFFER, buffer)
                gl.glBufferSubData(gl.GL_COPY_WRITE_BUFFER, start, len(part), part)
                yield
        target, form = gl.GL_TEXTURE_2D_ARRAY, (gl.GL_RGBA, gl.GL_UNSIGNED_BYTE)
        self._texture.bind()
        for level, layers in enumerate(mesh.levels):
            count, rows, columns, _ = layers.shape
            gl.glTexImage3D(target, level, gl.GL_RGBA8, columns, rows, count, 0, *form, None)
        for level, layers in enumerate(mesh.levels):
            count, rows, columns, _ = layers.shape
            for layer in range(count):
                for row in range(0, rows, step := SLICE_BYTES // (4 * columns)):
                    yield
                    texels = layers[layer, row : row + step]
                    self._texture.bind()
                    gl.glTexSubImage3D(target, level, 0, row, layer, columns, len(texels), 1, *form, texels.tobytes())

    def draw(self, instances: Instances, *, only_blended: bool = False) -> None:
        """One draw call, however many instances there are."""
        if instances != self._instances:
            self._instances = instances
            gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffers[_INSTANCES])
            gl.glBufferData(gl.GL_ARRAY_BUFFER, len(instances), instances, gl.GL_DYNAMIC_DRAW)
        self._texture.bind()
        gl.glBindVertexArray(self._array)
        first, count = self._opaque_faces * only_blended, len(instances) // INSTANCE_BYTES
        gl.glDrawElementsInstanced(gl.GL_TRIANGLES, 3 * (self._faces - first), gl.GL_UNSIGNED_INT, 12 * first, count)

    def delete(self) -> None:
        gl.glDeleteVertexArrays(1, gl.GLuint(self._array))
        gl.glDeleteBuffers(4, (gl.GLuint * 4)(*self._buffers))
        gl.glDeleteTextures(1, gl.GLuint(self._texture.id))

    def _lay_out(self, *, has_skin: bool) -> None:
        gl.glBindVertexArray(self._array)
        gl.glBindBuffer(gl.GL_ELEMENT_ARRAY_BUFFER, self._buffers[_FACES])
        layouts = ((_VERTICES, VERTEX, _VERTEX_ATTRIBUTES), (_INFLUENCES, INFLUENCE, _SKIN_ATTRIBUTES * has_skin))
        for buffer, record, attributes in layouts:
            gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffers[buffer])
            assert record.fields
            for location, field, width, kind, is_share in attributes:
                gl.glEnableVertexAttribArray(location)
                gl.glVertexAttribPointer(location, width, kind, is_share, record.itemsize, record.fields[field][1])
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffers[_INSTANCES])
        for column, width in enumerate(INSTANCE_LAYOUT):
            gl.glEnableVertexAttribArray(location := _FIRST_INSTANCE_LOCATION + column)
            gl.glVertexAttribPointer(location, width, gl.GL_FLOAT, 0, INSTANCE_BYTES, 4 * sum(INSTANCE_LAYOUT[:column]))
            gl.glVertexAttribDivisor(location, 1)
        gl.glBindVertexArray(0)
