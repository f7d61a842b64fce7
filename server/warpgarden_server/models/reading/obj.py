"""Reading an OBJ file and its materials into surfaces. trimesh reads the geometry, once that is written plainly."""

import io
import re
from collections import defaultdict
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from PIL import Image
from trimesh.exchange.obj import load_obj

from warpgarden_shared.errors import Refused
from warpgarden_shared.models.references import cut_off, libraries, split_map, statements

from .surfaces import Array, Files, Mapped, Model, Surface, Texture, check_triangles, linear
from .textures import decoded, resized

LISTS = ("v", "vt", "vn")
UNPAINTED = "0.8"
SOFT_SHARE = 0.25  # a texture with more half-clear texels than this is blended, and any other is cut out

Corner = tuple[int, ...]  # its places in the three lists, counted from 1, with 0 for none


class _Material(NamedTuple):
    path: str  # of its file
    values: dict[str, str]
    is_linear: bool = False  # the format does not say; Blender writes linear colours, and most others sRGB


def read_obj(files: Files) -> Model:
    lists: dict[str, list[str]] = {it: [] for it in LISTS}
    groups: defaultdict[tuple[str, bool, bool], list[list[Corner]]] = defaultdict(list)
    materials: dict[str, _Material] = {}
    material, triangles = "", 0
    for word, rest in statements(files.contents[files.path]):
        if word in lists:
            lists[word].append(rest.partition("#")[0])
        elif word == "f":
            face = [_corner(it, lists) for it in rest.partition("#")[0].split()]
            if len(face) < 3:
                raise cut_off()
            check_triangles(triangles := triangles + len(face) - 2)
            groups[material, all(it[1] for it in face), all(it[2] for it in face)].append(face)
        elif word == "usemtl":
            material = rest
        elif word == "mtllib":
            for name in libraries(rest):
                materials |= _materials(files, files.find(files.path, name))
    painter = _Painter(files)
    return Model(
        [
            painter.painted(*_geometry(lists, faces, (True, *has)), materials.get(name, _Material("", {})))
            for (name, *has), faces in groups.items()
        ]
    )


def _corner(text: str, lists: dict[str, list[str]]) -> Corner:
    """A negative place counts back from what has been listed so far."""
    places = [int(it or 0) for it in f"{text}//".split("/")[:3]]
    return tuple(it + len(lists[name]) + 1 if it < 0 else it for it, name in zip(places, LISTS, strict=True))


def _geometry(lists: dict[str, list[str]], faces: list[list[Corner]], has: tuple[bool, ...]) -> tuple[Surface, Any]:
    """trimesh is given one material's faces at a time, all of one form, since it misreads a mixture."""
    corners = list(dict.fromkeys(corner for face in faces for corner in face))
    lines, numbers = [], {corner: number for number, corner in enumerate(corners, 1)}
    for axis, name in enumerate(LISTS):
        if has[axis]:
            if not all(0 < it[axis] <= len(lists[name]) for it in corners):
                raise Refused(
                    "invalid", "The model is damaged: a face names a vertex that it lacks.", "Export it again."
                )
            lines += [f"{name} {' '.join(lists[name][it[axis] - 1].split())}" for it in corners]
    form = "/".join("{0}" if it else "" for it in has).rstrip("/")
    for face in faces:
        outline = [lists["v"][it[0] - 1] for it in face]
        lines += ["f " + " ".join(form.format(numbers[face[it]]) for it in ear) for ear in _ears(outline)]
    (found,) = load_obj(io.StringIO("\n".join(lines)), skip_materials=True)["geometry"].values()
    colours = np.ones(4)
    if (given := found.get("vertex_colors")) is not None:
        colours = np.column_stack([linear(given / 255 if given.max() > 1 else given), np.ones(len(given))])
    surface = Surface(found["vertices"], found["faces"], found.get("vertex_normals"), colours, np.zeros(3))
    return surface, found["visual"].uv if found["visual"] else None


def _ears(outline: list[str]) -> list[tuple[int, int, int]]:
    """The triangles of a polygon. A fan would fill in the notch of an L or the opening of an arch."""
    left, ears = list(range(len(outline))), []
    if len(left) > 3:
        points = [tuple(map(float, it.split()[:3])) for it in outline]
        # Twice its area as it is seen along each axis. It is cut up as seen along the best of them.
        views = [[complex(it[axis - 2], it[axis - 1]) for it in points] for axis in range(3)]
        areas = [sum((it[i - 1].conjugate() * it[i]).imag for i in left) for it in views]
        area, flat = max(zip(areas, views, strict=True), key=lambda it: abs(it[0]))

        def bend(a: int, b: int, c: int) -> float:
            return ((flat[b] - flat[a]).conjugate() * (flat[c] - flat[a])).imag * area

        def is_ear(a: int, b: int, c: int) -> bool:
            others = (it for it in left if flat[it] not in (flat[a], flat[b], flat[c]))
            return bend(a, b, c) > 0 and all(min(bend(a, b, it), bend(b, c, it), bend(c, a, it)) < 0 for it in others)

        while len(left) > 3:
            tip = next((i for i in range(len(left)) if is_ear(left[i - 2], left[i - 1], left[i])), 0)
            ears.append((left[tip - 2], left[tip - 1], left[tip]))
            del left[tip - 1]
    return [*ears, (left[0], left[1], left[2])]


def _materials(files: Files, path: str) -> dict[str, _Material]:
    found, values, data = {}, dict[str, str](), files.contents[path]
    if not data:
        raise cut_off(f"The file {path}")
    for word, rest in statements(data):
        if word == "newmtl":
            found[rest] = _Material(path, values := {}, b"Blender" in data[:200])
        else:
            values[word] = rest
    return found


class _Painter:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._texture = cache(self._decoded)

    def painted(self, surface: Surface, uv: Array | None, material: _Material) -> Surface:
        """The format has no word for sides, and editors show both. A texture takes the place of its colour."""
        values = material.values
        base, glow = (self._mapped(material, it, uv) for it in ("map_kd", "map_ke"))
        is_coloured = base or (surface.colours.ndim > 1 and "kd" not in values)
        colour = np.ones(3) if is_coloured else _colour(material, "kd", UNPAINTED)
        alpha = _numbers(values["d"])[-1] if "d" in values else 1 - _numbers(values.get("tr", "0"))[0] % 1
        alphas = base.texture.texels[..., 3] if base else np.array(255)
        is_blended = alpha < 1 or np.mean((alphas > 16) & (alphas < 240)) > SOFT_SHARE
        return replace(
            surface,
            colours=surface.colours * (*colour, alpha),
            emission=np.ones(3) if glow else _colour(material, "ke", "0"),
            base_map=base,
            emission_map=glow,
            cutoff=0.5 if not is_blended and alphas.min() < 128 else 0,
            is_blended=bool(is_blended),
            is_double_sided=True,
        )

    def _mapped(self, material: _Material, key: str, uv: Array | None) -> Mapped | None:
        if key not in material.values or uv is None:
            return None
        options, name = split_map(material.values[key])
        path, mask = self._files.find(material.path, name), None
        if key == "map_kd" and "map_d" in material.values:
            mask = self._files.find(material.path, split_map(material.values["map_d"])[1])
        uv = uv * _option(options, "s", 1) + _option(options, "o", 0)
        return Mapped(self._texture(path, mask, "-clamp on" in options), uv * (1, -1) + (0, 1))  # its V runs up

    def _decoded(self, path: str, mask: str | None, is_clamped: bool) -> Texture:
        texels = decoded(path, self._files.contents[path])
        if mask and mask != path:
            alphas = resized(Image.fromarray(decoded(mask, self._files.contents[mask])), *texels.shape[1::-1])
            texels[..., 3] = alphas[..., 3 if alphas[..., 3].min() < 255 else 0]
        return Texture(texels, ("clamp", "clamp") if is_clamped else ("repeat", "repeat"))


def _numbers(text: str) -> list[float]:
    return [float(it) for it in text.partition("#")[0].removeprefix("-halo").split()]


def _colour(material: _Material, key: str, otherwise: str) -> Array:
    colour = np.resize(_numbers(material.values.get(key, otherwise)), 3)
    return colour if material.is_linear else linear(colour)


def _option(options: str, letter: str, otherwise: float) -> list[float]:
    found = re.search(rf"-{letter}((\s+[-+]?[.\d]+)+)", options)
    return [*_numbers(found[1] if found else ""), otherwise, otherwise][:2]
