"""Works out all that drawing an imported mesh needs. It is slow, so it runs on a thread of its own. No GL here."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from warpgarden_shared.models.mesh import NO_LAYER, Bytes, Floats, Mesh

from .mesh import sphere

SAMPLES = 600  # points of the surface, by which its colours are judged
PALETTE_SHARE, PALETTE_ERROR = 0.94, 0.04  # in a palette, that share of samples is so near to an even gradient
PAINTED_SHARE = 0.4  # of the surface, at least
MIN_HUE_DISTANCE = 0.05  # within which two colours are painted alike

_LINEAR = ((np.arange(256) / 255) ** 2.2).astype(np.float32)


class MainColour(NamedTuple):
    """Paint replaces a model's main colour, in all its shades, and leaves the trimmings."""

    hue: tuple[float, ...]  # red, green and blue as shares of their sum, and how far from that a hue may be
    shade: float  # the sum of the channels that takes the paint as it is


@dataclass(frozen=True, eq=False)
class PreparedMesh:
    vertices: NDArray[np.void]  # whose padding says whether each is blended, and whether it may use mipmaps
    faces: NDArray[np.uint32]  # the opaque ones, and then the blended
    opaque_faces: int
    influences: NDArray[np.void]
    levels: list[Bytes]  # the layers, and then their mipmaps
    is_smooth: bool
    emits: bool
    main_colour: MainColour
    extremes: Floats  # the vertices that stand out farthest

    @property
    def size(self) -> int:
        """In bytes."""
        return sum(it.nbytes for it in (self.vertices, self.faces, self.influences, *self.levels))


def prepared(mesh: Mesh) -> PreparedMesh:
    vertices, faces = mesh.vertices.copy(), np.concatenate((mesh.opaque, mesh.blended))
    layers = mesh.layers if len(mesh.layers) else np.full((1, 2, 2, 4), 255, np.uint8)
    corners = vertices[_faces_by_area(vertices["position"], faces)]
    one, other = np.random.default_rng(0).dirichlet((1, 1, 1), (2, SAMPLES))
    used = np.where(vertices["layer"] == NO_LAYER, vertices["emission_layer"], vertices["layer"])
    is_palette = _palettes(layers, corners, one, other)
    vertices["padding"] = 0
    vertices["padding"][mesh.blended.ravel(), 0] = 1
    vertices["padding"][:, 1] = ~is_palette[used]
    colours = corners["colour"][:, 0] / 255 * _texels(layers, corners["layer"][:, 0], corners, one)
    is_seen = (colours[:, 3] >= corners["cutoff"][:, 0] / 255) & (corners["normal"][:, 0, 1] > -0.7)
    return PreparedMesh(
        vertices,
        faces,
        len(mesh.opaque),
        mesh.influences,
        _mipmaps(layers, is_palette),
        mesh.is_smooth,
        bool(vertices["emission"].any()),
        _main_colour(colours[is_seen, :3] if is_seen.any() else colours[:, :3]),
        _extremes(vertices["position"]),
    )


def _faces_by_area(positions: Floats, faces: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """A sample of the faces, in which each has its share of the surface."""
    a, b, c = positions[faces.T]
    areas = np.cumsum(np.linalg.norm(np.cross(b - a, c - a), axis=1) + 1e-12, dtype=float)
    return np.asarray(faces[areas.searchsorted((np.arange(SAMPLES) + 0.5) / SAMPLES * areas[-1])])


def _texels(layers: Bytes, numbers: Bytes, corners: NDArray[np.void], weights: NDArray[np.float64]) -> Floats:
    """From 0 to 1, at a point of each face that is given by the weights of its corners."""
    count, rows, columns, _ = layers.shape
    u, v = (corners["uv"] * weights[..., None]).sum(axis=1).T
    row, column = np.floor(v * rows).astype(int) % rows, np.floor(u * columns).astype(int) % columns
    texels = layers[np.minimum(numbers, count - 1), row, column]
    return np.where(numbers[:, None] == NO_LAYER, 1, texels / 255).astype(np.float32)


def _palettes(
    layers: Bytes, corners: NDArray[np.void], one: NDArray[np.float64], other: NDArray[np.float64]
) -> NDArray[np.bool]:
    """For each number of a layer, whether its faces only pick flat colours or gradients from it.

    Such a face has no detail for a mipmap to smooth, and would only get the colours of the neighbouring swatches.
    """
    first = corners[:, 0]
    numbers = np.where(first["layer"] == NO_LAYER, first["emission_layer"], first["layer"])
    a, b, between = (_texels(layers, numbers, corners, it) for it in (one, other, (one + other) / 2))
    is_even = np.abs((a + b) / 2 - between).max(axis=1) < PALETTE_ERROR
    return np.bincount(numbers[is_even], minlength=256) > PALETTE_SHARE * np.bincount(numbers, minlength=256)


def _mipmaps(layers: Bytes, is_palette: NDArray[np.bool]) -> list[Bytes]:
    """Texels are averaged as light is, and a hole lends no colour to what is round it."""
    count, rows, columns, _ = layers.shape
    sizes = [(max(rows >> it, 1), max(columns >> it, 1)) for it in range(1, max(rows, columns).bit_length())]
    levels = [np.zeros((count, *size, 4), np.uint8) for size in sizes]
    for number in (~is_palette[:count]).nonzero()[0]:
        weight = (layers[number, ..., 3] + np.float32(1)) / 256
        planes = [
            Image.fromarray(it) for it in (*(_LINEAR[layers[number, ..., it]] * weight for it in range(3)), weight)
        ]
        for level, size in zip(levels, sizes, strict=True):
            planes = [it.resize(size[::-1], Image.Resampling.BOX) for it in planes]
            *colours, weight = map(np.asarray, planes)
            level[number] = np.dstack((*((it / weight) ** (1 / 2.2) * 255 for it in colours), weight * 256 - 1)) + 0.5
    return [layers, *levels]


def _main_colour(colours: Floats) -> MainColour:
    """`colours` are in sRGB. model_surface.glsl finds hues and shades in the same way."""
    shades = (colours + 0.05).sum(axis=1)
    hues = (colours + 0.05) / shades[:, None]
    distances = np.linalg.norm(hues[::8, None] - hues, axis=2)
    main = int((distances < MIN_HUE_DISTANCE).sum(axis=1).argmax())
    reach = max(float(np.quantile(distances[main], PAINTED_SHARE)), MIN_HUE_DISTANCE)
    is_main = distances[main] <= reach
    return MainColour((*hues[is_main].mean(axis=0).tolist(), reach), float(np.quantile(shades[is_main], 0.75)))


def _extremes(positions: Floats) -> Floats:
    directions = np.unique(sphere(2).reshape(-1, 3).round(3), axis=0).astype(np.float32)
    return np.asarray(positions[np.unique(np.inner(directions, positions).argmax(axis=1))])
