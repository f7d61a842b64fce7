"""Draws any number of avatars in one call, however they are dressed.

Each has its own mesh in one shared buffer, and its own row in a texture of poses. A mesh's vertices name that row.
"""

import ctypes
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np
from pyglet import gl

from warpgarden_shared.gameplay.outfits import Outfit

from ..avatars.avatar_mesh import AVATAR_LAYOUT, ROW_COLUMN, avatar_mesh
from .avatar_instances import ROW_TEXELS, AvatarInstance
from .gpu import new_texture

MAX_ROWS = 256
FIRST_VERTICES, MAX_VERTICES = 2**16, 2**20
INDICES_PER_VERTEX = 6  # no closed mesh has more

_LOCATIONS = (0, 1, 2, 3, 6)
_VERTEX_BYTES, _ROW_BYTES = 4 * sum(AVATAR_LAYOUT), 16 * ROW_TEXELS


@dataclass(slots=True)
class _Stored:
    number: int  # of its row
    outfit: Outfit
    row: bytes = b""
    # For its fine and its coarse mesh: how many indices it has, and the byte at which they start.
    ranges: dict[bool, tuple[int, int]] = field(default_factory=dict)


class AvatarBatch:
    """Meshes are only ever added. When there is no more room all are dropped, and made again as they are drawn."""

    def __init__(self) -> None:
        gl.glGenVertexArrays(1, array := gl.GLuint())
        gl.glGenBuffers(2, buffers := (gl.GLuint * 2)())
        self._array, self._vertex_buffer = array.value, buffers[0]
        gl.glBindVertexArray(self._array)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._vertex_buffer)
        gl.glBindBuffer(gl.GL_ELEMENT_ARRAY_BUFFER, buffers[1])
        for column, (location, width) in enumerate(zip(_LOCATIONS, AVATAR_LAYOUT, strict=True)):
            gl.glEnableVertexAttribArray(location)
            gl.glVertexAttribPointer(location, width, gl.GL_FLOAT, 0, _VERTEX_BYTES, 4 * sum(AVATAR_LAYOUT[:column]))
        self._texture = new_texture("poses", gl.GL_TEXTURE_2D, (gl.GL_CLAMP_TO_EDGE,) * 2)
        gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA32F, ROW_TEXELS, MAX_ROWS, 0, gl.GL_RGBA, gl.GL_FLOAT, None)
        self._rows = bytearray(MAX_ROWS * _ROW_BYTES)
        self._stored: dict[Hashable, _Stored] = {}
        self._reset(FIRST_VERTICES)

    def draw(self, fine: Sequence[AvatarInstance], coarse: Sequence[AvatarInstance] = ()) -> None:
        """The program must include joints.glsl."""
        wanted = ([(it, True) for it in fine] + [(it, False) for it in coarse])[:MAX_ROWS]
        gl.glBindVertexArray(self._array)
        if len(self._stored) + sum(it.key not in self._stored for it, _ in wanted) > MAX_ROWS:
            self._reset(self._capacity)
        ranges, has_changed = self._prepare(wanted)
        while len(ranges) < len(wanted):
            was_largest = self._capacity == MAX_VERTICES
            self._reset(min(2 * self._capacity, MAX_VERTICES))
            ranges, has_changed = self._prepare(wanted)
            if was_largest:
                break
        self._texture.bind()
        if has_changed:
            rows = len(self._stored)
            data = bytes(self._rows[: rows * _ROW_BYTES])
            gl.glTexSubImage2D(gl.GL_TEXTURE_2D, 0, 0, 0, ROW_TEXELS, rows, gl.GL_RGBA, gl.GL_FLOAT, data)
        if ranges:
            counts, starts = zip(*ranges, strict=True)
            arrays = (gl.GLsizei * len(ranges))(*counts), (ctypes.c_void_p * len(ranges))(*starts)
            gl.glMultiDrawElements(gl.GL_TRIANGLES, arrays[0], gl.GL_UNSIGNED_INT, arrays[1], len(ranges))

    def _prepare(self, wanted: list[tuple[AvatarInstance, bool]]) -> tuple[list[tuple[int, int]], bool]:
        """Return the index ranges of as many avatars as there is room for, and whether any row of poses has changed."""
        ranges, has_changed = list[tuple[int, int]](), False
        for (key, outfit, row), fine in wanted:
            if (stored := self._stored.get(key)) is None:
                stored = self._stored[key] = _Stored(len(self._stored), outfit)
            elif stored.outfit is not outfit and stored.outfit != outfit:
                stored.outfit, stored.ranges = outfit, {}
            if not (indices := stored.ranges.get(fine) or self._add_mesh(stored, fine)):
                break
            ranges.append(indices)
            if stored.row is not row:
                stored.row, has_changed, start = row, True, stored.number * _ROW_BYTES
                self._rows[start : start + _ROW_BYTES] = row
        return ranges, has_changed

    def _add_mesh(self, stored: _Stored, fine: bool) -> tuple[int, int] | None:
        vertices, indices = avatar_mesh(stored.outfit, fine=fine)
        if self._used + len(vertices) > self._capacity:
            return None
        vertices[:, ROW_COLUMN] = stored.number
        indices, start = indices + np.uint32(self._used), 4 * INDICES_PER_VERTEX * self._used
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._vertex_buffer)
        gl.glBufferSubData(gl.GL_ARRAY_BUFFER, self._used * _VERTEX_BYTES, vertices.nbytes, vertices.tobytes())
        gl.glBufferSubData(gl.GL_ELEMENT_ARRAY_BUFFER, start, indices.nbytes, indices.tobytes())
        self._used += len(vertices)
        stored.ranges[fine] = (len(indices), start)
        return stored.ranges[fine]

    def _reset(self, capacity: int) -> None:
        self._capacity, self._used, self._stored = capacity, 0, {}
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._vertex_buffer)
        gl.glBufferData(gl.GL_ARRAY_BUFFER, capacity * _VERTEX_BYTES, None, gl.GL_STATIC_DRAW)
        gl.glBufferData(gl.GL_ELEMENT_ARRAY_BUFFER, 4 * INDICES_PER_VERTEX * capacity, None, gl.GL_STATIC_DRAW)
