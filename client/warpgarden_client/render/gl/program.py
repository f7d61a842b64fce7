"""Compiles and links the shaders in the assets. pyglet's own class cannot take shadow samplers."""

import ctypes
import re
from array import array
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from pyglet import gl
from pyglet.graphics.shader import Shader

import warpgarden_assets

from . import camera_block

# Unit 0 is pyglet's.
TEXTURE_UNITS = {"shadow_map": 1, "cover_map": 2, "panoramas": 3, "torch_map": 4, "picture": 5, "patterns": 7}
TEXTURE_UNITS |= {"poses": 8, "model_layers": 9}

_VECTORS: dict[int, tuple[Any, Any, int]] = {  # how to set one, how to set an array, and its number of floats
    gl.GL_FLOAT_VEC2: (gl.glUniform2f, gl.glUniform2fv, 2),
    gl.GL_FLOAT_VEC3: (gl.glUniform3f, gl.glUniform3fv, 3),
    gl.GL_FLOAT_VEC4: (gl.glUniform4f, gl.glUniform4fv, 4),
}
_MATRICES = {gl.GL_FLOAT_MAT3: gl.glUniformMatrix3fv, gl.GL_FLOAT_MAT4: gl.glUniformMatrix4fv}

_in_use: list["Program"] = []  # it mirrors GL's own state, and so holds only the latest


class Program:
    def __init__(self, name: str, fragment: str | None = None, **defines: int) -> None:
        self.name, self.defines = name, defines
        head = "#version 330 core\n" + "".join(f"#define {key} {int(value)}\n" for key, value in defines.items())
        shaders = (
            Shader(head + _source("common.glsl", "instancing.glsl", f"{name}.vert"), "vertex"),
            Shader(head + _source("common.glsl", f"{fragment or name}.frag"), "fragment"),
        )
        self._id = gl.glCreateProgram()
        for shader in shaders:
            gl.glAttachShader(self._id, shader.id)
        gl.glLinkProgram(self._id)
        if not self._parameter(gl.GL_LINK_STATUS):
            gl.glGetProgramInfoLog(self._id, 1000, None, log := ctypes.create_string_buffer(1000))
            raise RuntimeError(f"Cannot link {name}: {log.value!r}")
        if (block := gl.glGetUniformBlockIndex(self._id, b"Camera")) != gl.GL_INVALID_INDEX:
            gl.glUniformBlockBinding(self._id, block, camera_block.BINDING)
        self._setters = dict(filter(None, map(self._setter, range(self._parameter(gl.GL_ACTIVE_UNIFORMS)))))
        self._values: dict[str, object] = dict.fromkeys(self._setters)  # as they were last set
        self.use(**TEXTURE_UNITS)

    @property
    def uniforms(self) -> dict[str, object]:
        """The uniforms that have been set, with their values."""
        return {name: value for name, value in self._values.items() if value is not None}

    def use(self, **uniforms: object) -> None:
        """Bind the program and set uniforms, ignoring those that it lacks. Arrays and matrices are flat sequences."""
        gl.glUseProgram(self._id)
        _in_use[:] = (self,)
        values = self._values
        for name, value in uniforms.items():
            if (was := values.get(name, value)) is not value and was != value:
                values[name] = value
                self._setters[name](value)

    def _parameter(self, key: int) -> int:
        gl.glGetProgramiv(self._id, key, answer := gl.GLint())
        return answer.value

    def _setter(self, index: int) -> tuple[str, Callable[[Any], None]] | None:
        name, kind = ctypes.create_string_buffer(64), gl.GLenum()
        gl.glGetActiveUniform(self._id, index, 64, None, length := gl.GLint(), kind, name)
        if (location := gl.glGetUniformLocation(self._id, name)) < 0:  # it is in a block
            return None
        key = name.value.decode().removesuffix("[0]")
        if kind.value in _MATRICES:
            set_matrix = _MATRICES[kind.value]
            return key, lambda value: set_matrix(location, 1, 0, _floats(value))
        if kind.value not in _VECTORS:
            return key, partial(gl.glUniform1f if kind.value == gl.GL_FLOAT else gl.glUniform1i, location)
        set_vector, set_vectors, width = _VECTORS[kind.value]
        if length.value == 1:
            return key, lambda value: set_vector(location, *value)
        return key, lambda value: set_vectors(location, len(value) // width, _floats(value))


def program_in_use() -> Program:
    return _in_use[0]


def _floats(values: Sequence[float]) -> Any:
    return (gl.GLfloat * len(values)).from_buffer(array("f", values))


def flat(matrix: Any) -> tuple[float, ...]:
    return sum(matrix.to_tuple(), ())


def _source(*files: str) -> str:
    text = "".join(warpgarden_assets.read(f"shaders/{file}") for file in files)
    return re.sub(r"#include (\S+)", lambda match: _source(match[1]), text)
