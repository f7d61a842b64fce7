"""Triangles from coloured primitives. No GL here.

A mesh is an array of vertices, three to a triangle: position, normal, linear colour, tint share and glow.
"""

import math
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from warpgarden_shared.geometry import XYZ, Quat
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones.catalogue import Part

VERTEX_LAYOUT = (3, 3, 3, 2)
CYLINDER_SIDES = 8
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))  # radians; a turn by it from each point to the next spreads them evenly
SQUARE = np.array([[(-1, -1, 0), (1, -1, 0), (1, 1, 0)], [(-1, -1, 0), (1, 1, 0), (-1, 1, 0)]])


class IndexedMesh(NamedTuple):
    vertices: Floats
    indices: NDArray[np.uint32]  # three to a triangle


@lru_cache(maxsize=4096)
def linear(colour: str) -> tuple[float, float, float]:
    """Convert "#rrggbb" to linear RGB."""
    red, green, blue = ((channel / 255) ** 2.2 for channel in bytes.fromhex(colour[1:]))
    return (red, green, blue)


def mesh_of(parts: Iterable[Part], *, smooth: bool = False, fine: bool = False) -> Floats:
    """`smooth` shades balls round instead of faceted, and `fine` gives them four times the facets."""
    return np.concatenate(list(part_meshes(parts, smooth=smooth, fine=fine)))


def part_meshes(parts: Iterable[Part], *, smooth: bool = False, fine: bool = False) -> Iterator[Floats]:
    """Yield a mesh for each part, and for each of its mirror images."""
    shares = tint_shares(parts)
    return (mesh for part, share in shares.items() for mesh in mirrored_meshes(part, share, smooth=smooth, fine=fine))


def tint_shares(parts: Iterable[Part]) -> dict[Part, float]:
    """Painted parts keep their shading: the lightest takes the tint as it is, and the others are darker."""
    shades = {part: sum(linear(part.colour)) + 0.01 for part in parts}
    painted = [part for part in shades if part.tint] or [part for part in shades if not part.glow]
    lightest = max((shades[part] for part in painted), default=1)
    return dict.fromkeys(shades, 0.0) | {part: (shades[part] / lightest) ** 0.6 for part in painted}


def square_mesh() -> Floats:
    return vertices(SQUARE.astype(float), np.zeros(3), np.zeros(3))


def matrix_of(rotation: Quat) -> Floats:
    """A rotation's matrix for row vectors: `vectors @ matrix`."""
    return np.array(glm.mat3_cast(rotation).to_list())


def transformed_mesh(mesh: Floats, rotation: Quat, place: XYZ, scale: float) -> Floats:
    matrix = matrix_of(rotation)
    return np.column_stack((mesh[:, :3] @ matrix * scale + place, mesh[:, 3:6] @ matrix, mesh[:, 6:]))


def vertices(triangles: Floats, normals: Floats, colours: Floats, material: tuple[float, float] = (0, 0)) -> Floats:
    """Interleave a mesh. The other arrays are broadcast over the triangles' corners."""
    mesh = np.empty((*triangles.shape[:-1], sum(VERTEX_LAYOUT)), np.float32)
    mesh[..., :3], mesh[..., 3:6], mesh[..., 6:9], mesh[..., 9:] = triangles, normals, colours, material
    return mesh.reshape(-1, sum(VERTEX_LAYOUT))


def indexed(mesh: Floats) -> IndexedMesh:
    """The same triangles, with each distinct vertex once. They stay in order of use, which suits a vertex cache."""
    rows = np.ascontiguousarray(mesh, np.float32) + np.float32(0)  # which turns -0 into 0
    numbers: dict[bytes, int] = {}
    indices = [numbers.setdefault(row, len(numbers)) for row in rows.view(f"V{4 * rows.shape[1]}").ravel().tolist()]
    distinct = np.frombuffer(b"".join(numbers), np.float32).reshape(-1, rows.shape[1])
    return IndexedMesh(distinct, np.array(indices, np.uint32))


def particle_mesh(places: Floats, shapes: Floats, colours: Floats) -> Floats:
    """One mesh of many small things. A vertex's position is its particle's, and its normal the offset from there."""
    return vertices(np.broadcast_to(places, shapes.shape), shapes, colours)


def quads(grid: Floats) -> Floats:
    """Two triangles for each cell of a grid of points, whose first index runs right and second runs up."""
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    return np.stack((a, b, c, a, c, d), axis=2).reshape(-1, 3, 3)


def face_normals(triangles: Floats) -> Floats:
    return unit(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]))[:, None]


@lru_cache(maxsize=8)
def sphere(cuts: int) -> Floats:
    """A unit sphere: an icosahedron with each edge cut into that many parts."""
    return unit((face_pieces(cuts) @ icosahedron()[:, None]).reshape(-1, 3, 3))


@cache
def icosahedron() -> Floats:
    golden = (1 + math.sqrt(5)) / 2
    corners = [np.roll((0, a, b), shift) for a, b, shift in product((-1, 1), (-golden, golden), range(3))]
    faces = [
        (a, b, c) if np.dot(np.cross(b - a, c - a), a) > 0 else (a, c, b)
        for a, b, c in combinations(corners, 3)
        if max(math.dist(a, b), math.dist(b, c), math.dist(a, c)) < 2.1
    ]
    return np.array(faces)


def face_pieces(cuts: int) -> Floats:
    """The triangles that a face is cut into. Each of their corners is three weights, of the face's own corners."""
    places = np.indices((cuts, cuts), float).reshape(2, -1).T
    upright = places[places.sum(axis=1) < cuts, None] + ((0, 0), (1, 0), (0, 1))
    inverted = places[places.sum(axis=1) < cuts - 1, None] + ((1, 0), (1, 1), (0, 1))
    pieces = np.concatenate((upright, inverted))
    return np.concatenate((cuts - pieces[..., :1] - pieces[..., 1:], pieces), axis=2)


def _prism(ring: list[tuple[float, float]], taper: float) -> Floats:
    """A solid from y = -1 to 1 over an outline, whose top is `taper` times as wide."""
    low = [(x, -1.0, z) for x, z in ring]
    high = [(x * taper, 1.0, z * taper) for x, z in ring]
    triangles = [(low[i - 1], low[i], high[i]) for i in range(len(ring))]
    triangles += [(low[0], low[i + 1], low[i]) for i in range(1, len(ring) - 1)]
    if taper:
        triangles += [(low[i - 1], high[i], high[i - 1]) for i in range(len(ring))]
        triangles += [(high[0], high[i], high[i + 1]) for i in range(1, len(ring) - 1)]
    return np.array(triangles)


_SQUARE = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)]
_CIRCLE = [(math.sin(angle), math.cos(angle)) for angle in np.arange(CYLINDER_SIDES) * math.tau / CYLINDER_SIDES]


def mirror_signs(part: Part) -> Iterable[tuple[int, ...]]:
    """What X and Z are multiplied by, for a part and for each of its mirror images."""
    return product(*((1, -1) if axis in part.mirror else (1,) for axis in "xz"))


def mirrored_meshes(part: Part, tint_share: float, *, smooth: bool = False, fine: bool = False) -> Iterator[Floats]:
    if part.shape == "ball":
        model = sphere((2 if fine else 1) * (2 if max(part.size) > 0.4 else 1))
    elif part.shape == "wedge":
        model = _prism([(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0)], 1)[:, :, [1, 0, 2]] * (1, -1, 1)
    else:
        model = _prism(_SQUARE if part.shape == "box" else _CIRCLE, part.taper)
    glow = -1 if part.glow == "night" else float(part.glow)
    half = np.array(part.size) / 2
    rotation = matrix_of(glm.dquat(glm.radians(glm.dvec3(part.rotate))))
    triangles = (model * half) @ rotation + part.at
    normals = unit(model / half) @ rotation if smooth and part.shape == "ball" else face_normals(triangles)
    for x, z in mirror_signs(part):
        order = slice(None, None, x * z)  # a mirror image winds the other way
        mirrored = (array[:, order] * (x, 1, z) for array in (triangles, normals))
        yield vertices(next(mirrored), next(mirrored), np.array(linear(part.colour)), (tint_share, glow))


def unit(vectors: Floats) -> Floats:
    lengths: Floats = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return vectors / lengths
