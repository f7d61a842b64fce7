"""A model as a reader hands it over, whatever its format. Colours here are linear, and textures are in sRGB."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from warpgarden_shared.errors import Refused
from warpgarden_shared.models.mesh import MAX_TRIANGLES, Bytes, Clip, ClipName
from warpgarden_shared.models.references import Paths

Array = NDArray[Any]
Wrap = Literal["repeat", "clamp", "mirror"]


class Files:
    """A model's own file, and those that came with it."""

    def __init__(self, path: str, contents: Mapping[str, bytes]) -> None:
        self.path, self.contents, self.find = path, contents, Paths(contents).find


@dataclass(frozen=True, eq=False)
class Texture:
    texels: Bytes  # (rows, columns, RGBA), from the top
    wraps: tuple[Wrap, Wrap] = ("repeat", "repeat")  # across and down
    is_smooth: bool = True


class Mapped(NamedTuple):
    texture: Texture
    uv: Array  # for each vertex


class Skin(NamedTuple):
    joints: Array  # (vertices, any number)
    weights: Array


@dataclass(frozen=True)
class Surface:
    """Triangles of one material, where they are in the whole model."""

    positions: Array
    faces: Array
    normals: Array | None  # with none, each face is flat
    colours: Array  # RGBA, for each vertex or for all
    emission: Array  # RGB
    base_map: Mapped | None = None
    emission_map: Mapped | None = None
    cutoff: float = 0.0
    is_blended: bool = False
    is_double_sided: bool = False
    skin: Skin | None = None


@dataclass(frozen=True)
class Model:
    """Y is up, and it faces +Z."""

    surfaces: list[Surface]
    credit: str = ""
    parents: Mapping[int, int] = field(default_factory=dict)  # of the joints that have one
    clips: Callable[[list[int]], dict[ClipName, Clip]] | None = None  # bakes the poses of these joints


def check_triangles(count: int) -> None:
    if count > MAX_TRIANGLES:
        remedy = "Use a low-poly model, or simplify it, as Blender's Decimate does."
        raise Refused("limit", f"The model has over {MAX_TRIANGLES:,} triangles.", remedy)


def linear(srgb: Array) -> Array:
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def srgb(linear: Array) -> Array:
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * np.abs(linear) ** (1 / 2.4) - 0.055)
