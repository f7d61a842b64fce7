"""Meshes on the GPU."""

import numpy as np
from numpy.typing import NDArray
from pyglet import gl

from warpgarden_shared.visibility.projection import Floats

from ..meshes.mesh import VERTEX_LAYOUT, IndexedMesh
from .instances import INSTANCE_BYTES, INSTANCE_LAYOUT, Instances

_VERTICES, _INSTANCES, _INDICES = range(3)
_VERTEX_BYTES = 4 * sum(VERTEX_LAYOUT)


class GpuMesh:
    """A mesh that is drawn once for each of its instances."""

    def __init__(self, mesh: Floats, instances: Instances = b"") -> None:
        gl.glGenVertexArrays(1, array := gl.GLuint())
        gl.glGenBuffers(3, buffers := (gl.GLuint * 3)())
        self._array, self._buffers, self._uploaded_instances = array.value, list(buffers), b""
        gl.glBindVertexArray(self._array)
        location = 0
        for divisor, layout in enumerate((VERTEX_LAYOUT, INSTANCE_LAYOUT)):
            gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffers[divisor])
            for column, width in enumerate(layout):
                gl.glEnableVertexAttribArray(location)
                gl.glVertexAttribPointer(location, width, gl.GL_FLOAT, 0, 4 * sum(layout), 4 * sum(layout[:column]))
                gl.glVertexAttribDivisor(location, divisor)
                location += 1
        self.set_mesh(mesh)
        self.set_instances(instances)

    def set_mesh(self, mesh: Floats) -> None:
        self._vertex_count = len(mesh)
        data = np.asarray(mesh, np.float32).tobytes()
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffers[_VERTICES])
        gl.glBufferData(gl.GL_ARRAY_BUFFER, len(data), data, gl.GL_STATIC_DRAW)

    def set_instances(self, instances: Instances) -> None:
        self._instance_count = len(instances) // INSTANCE_BYTES
        if instances and instances != self._uploaded_instances:
            self._uploaded_instances = instances
            gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffers[_INSTANCES])
            gl.glBufferData(gl.GL_ARRAY_BUFFER, len(instances), instances, gl.GL_DYNAMIC_DRAW)

    def draw(self, instances: Instances | None = None) -> None:
        """Draw those instances, or else the ones that it was last given."""
        if instances is not None and (instances is not self._uploaded_instances or not self._instance_count):
            self.set_instances(instances)
        if self._instance_count and self._vertex_count:
            gl.glBindVertexArray(self._array)
            self._draw_triangles()

    def delete(self) -> None:
        gl.glDeleteVertexArrays(1, gl.GLuint(self._array))
        gl.glDeleteBuffers(3, (gl.GLuint * 3)(*self._buffers))

    def _draw_triangles(self) -> None:
        gl.glDrawArraysInstanced(gl.GL_TRIANGLES, 0, self._vertex_count, self._instance_count)


class IndexedGpuMesh(GpuMesh):
    """A mesh whose triangles share vertices, so that each of those is shaded only once."""

    def __init__(self, mesh: IndexedMesh) -> None:
        super().__init__(mesh.vertices)
        self._index_count = len(mesh.indices)
        gl.glBindBuffer(gl.GL_ELEMENT_ARRAY_BUFFER, self._buffers[_INDICES])
        gl.glBufferData(gl.GL_ELEMENT_ARRAY_BUFFER, mesh.indices.nbytes, mesh.indices.tobytes(), gl.GL_STATIC_DRAW)

    def _draw_triangles(self) -> None:
        gl.glDrawElementsInstanced(gl.GL_TRIANGLES, self._index_count, gl.GL_UNSIGNED_INT, None, self._instance_count)


class PiecewiseGpuMesh(GpuMesh):
    """One instance of a mesh that is uploaded piece by piece, and of which any pieces can be drawn."""

    def __init__(self, instance: Instances) -> None:
        super().__init__(np.empty(0), instance)
        self._data, self._capacity = bytearray(), 0

    def append(self, mesh: Floats) -> int:
        """Add vertices, and return the number of the first."""
        end = len(self._data)
        self._data += np.asarray(mesh, np.float32).tobytes()
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffers[_VERTICES])
        if outgrown := len(self._data) > self._capacity:
            self._capacity = 2 * len(self._data)
            gl.glBufferData(gl.GL_ARRAY_BUFFER, self._capacity, None, gl.GL_STATIC_DRAW)
        start = 0 if outgrown else end
        gl.glBufferSubData(gl.GL_ARRAY_BUFFER, start, len(self._data) - start, bytes(self._data[start:]))
        return end // _VERTEX_BYTES

    def overwrite(self, first: int, mesh: Floats) -> None:
        """Replace vertices, from the one with that number."""
        start, data = first * _VERTEX_BYTES, np.asarray(mesh, np.float32).tobytes()
        self._data[start : start + len(data)] = data
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffers[_VERTICES])
        gl.glBufferSubData(gl.GL_ARRAY_BUFFER, start, len(data), data)

    def draw_ranges(self, firsts: NDArray[np.int32], counts: NDArray[np.int32]) -> None:
        if len(firsts):
            gl.glBindVertexArray(self._array)
            gl.glMultiDrawArrays(
                gl.GL_TRIANGLES, gl.GLint.from_buffer(firsts.data), gl.GLint.from_buffer(counts.data), len(firsts)
            )
