"""A planet's terrain as arrays, for whatever reads or changes many corners at once. `core/terrain.py` has the format.

Every change gives a corner a value that depends only on its direction. So the patches that share one agree on it, and
there is no seam.
"""

import math
from collections.abc import Iterable
from functools import cache
from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from ..core.terrain import MAX_LEVEL, PATCH_CELLS, PATCH_SIDE, RELIEF

MAX_ACROSS = 16  # patches along a face. Past a radius of 160 m, cells grow instead
MAX_PATCHES = 6 * MAX_ACROSS**2
PATCH_BYTES = 2 * PATCH_SIDE**2

GroundSurface = Literal["natural", "grass", "sand", "soil", "stone", "snow"]  # the first has the theme's colours
SURFACES: tuple[GroundSurface, ...] = get_args(GroundSurface)

Terrain = tuple[bytes, ...]  # each patch, which is empty if it is untouched; or nothing, if they all are
Patches = tuple[tuple[int, bytes], ...]  # some, each after its number
Floats = NDArray[np.floating]
Ints = NDArray[np.integer]

_BLANK = bytes(PATCH_BYTES)


def patches_across(radius: float) -> int:
    """So that a cell is about a metre wide."""
    return min(max(math.ceil(radius * math.pi / 2 / PATCH_CELLS - 0.25), 1), MAX_ACROSS)


def patch_count(radius: float) -> int:
    return 6 * patches_across(radius) ** 2


def cell_metres(radius: float) -> float:
    return radius * math.pi / 2 / (patches_across(radius) * PATCH_CELLS)


def level_metres(radius: float) -> float:
    return radius * RELIEF / MAX_LEVEL


def corners_of(patches: Iterable[bytes]) -> Ints:
    """Shaped (patch, row, column)."""
    return np.frombuffer(b"".join(it or _BLANK for it in patches), "<i2").reshape(-1, PATCH_SIDE, PATCH_SIDE)


def levels_of(corners: Ints) -> Ints:
    return corners >> 3


def surfaces_of(corners: Ints) -> Ints:
    """As places in `SURFACES`. One that only a later version knows is natural."""
    return np.where(corners & 7 < len(SURFACES), corners & 7, 0)


def packed(levels: Floats | Ints, surfaces: Ints) -> list[bytes]:
    corners = (np.clip(np.rint(levels), -MAX_LEVEL, MAX_LEVEL) * 8 + surfaces).astype("<i2")
    return [b"" if data == _BLANK else data for data in (patch.tobytes() for patch in corners)]


def patched(terrain: Terrain, count: int, patches: Iterable[tuple[int, bytes]]) -> Terrain:
    """With some patches replaced. If it does not have that `count` of them, it starts untouched."""
    result = list(terrain) if len(terrain) == count else [b""] * count
    for number, patch in patches:
        result[number] = patch
    return tuple(result) if any(result) else ()


def directions(across: int, patches: Ints, step: int = 1) -> Floats:
    """The unit vector to each corner of some patches, or to every `step`th, shaped (patch, row, column, 3)."""
    return _directions(across, patches, np.arange(0, PATCH_SIDE, step))


def triangles(across: int, patch: int) -> Ints:
    """Those of a patch, as places among its corners, anticlockwise from above."""
    first = (np.arange(PATCH_CELLS)[:, None] * PATCH_SIDE + np.arange(PATCH_CELLS)).reshape(-1, 1, 1)
    both: Ints = (first + np.array([(0, PATCH_SIDE, PATCH_SIDE + 1), (0, PATCH_SIDE + 1, 1)])).reshape(-1, 3)
    return both[:, ::-1] if patch // across**2 % 2 else both


def patches_near(across: int, direction: Floats, radians: float) -> Ints:
    """Every patch that comes within an angle of a unit vector, and some that are farther."""
    middles, spread = _middles(across)
    return np.flatnonzero(middles @ direction >= math.cos(min(radians + spread, math.pi)))


def sampled(corners: Ints, points: Floats) -> tuple[Floats, Ints]:
    """The level of a whole terrain's `corners` in the direction of each point, and the nearest corner's surface."""
    across = math.isqrt(len(corners) // 6)
    axis = np.abs(points).argmax(axis=-1)
    major, first, second = (np.take_along_axis(points, (axis[..., None] + it) % 3, -1)[..., 0] for it in range(3))
    u, v = (_evened(it / np.maximum(np.abs(major), 1e-30)) * across * PATCH_CELLS for it in (first, second))
    i, j = u.astype(int), v.astype(int)
    patch = ((2 * axis + (major < 0)) * across + i // PATCH_CELLS) * across + j // PATCH_CELLS
    u, v, i, j = u - i, v - j, i % PATCH_CELLS, j % PATCH_CELLS
    near, between, far = (
        levels_of(corners[patch, i + down, j + right]) for down, right in ((0, 0), (u >= v, u < v), (1, 1))
    )
    levels = near + (between - near) * np.maximum(u, v) + (far - between) * np.minimum(u, v)
    return levels, surfaces_of(corners[patch, i + (u > 0.5), j + (v > 0.5)])


def resampled(terrain: Terrain, across: int) -> Terrain:
    """The same ground on a grid of any size. This also closes any seam that a file or a client has left."""
    if not terrain:
        return ()
    corners, faces = corners_of(terrain), np.arange(6 * across**2).reshape(6, -1)
    patches = (patch for face in faces for patch in packed(*sampled(corners, directions(across, face))))
    return patched((), faces.size, enumerate(patches))


def _directions(across: int, patches: Ints, steps: Ints) -> Floats:
    face, place = np.divmod(patches, across**2)
    rows, columns = (
        _spread((it[:, None] * PATCH_CELLS + steps) * 2 / (across * PATCH_CELLS) - 1) for it in np.divmod(place, across)
    )
    points, each = np.empty((len(patches), len(steps), len(steps), 3)), np.arange(len(patches))
    points[each, :, :, face // 2] = (1 - 2 * (face % 2))[:, None, None]
    points[each, :, :, (face // 2 + 1) % 3] = rows[:, :, None]
    points[each, :, :, (face // 2 + 2) % 3] = columns[:, None, :]
    units: Floats = points / np.linalg.norm(points, axis=-1, keepdims=True)
    return units


@cache
def _middles(across: int) -> tuple[Floats, float]:
    """The direction of each patch's middle, and the widest angle from one to a corner of its patch."""
    points = _directions(across, np.arange(6 * across**2), np.array([0, PATCH_CELLS // 2, PATCH_CELLS]))
    middles = points[:, 1, 1]
    return middles, math.acos(np.vecdot(points, middles[:, None, None]).min())


def _evened(slopes: Floats) -> Floats:
    shares: Floats = np.minimum((1 + np.sign(slopes) * (np.sqrt(1 + 3 * np.abs(slopes)) - 1)) / 2, 1 - 1e-14)
    return shares


def _spread(halves: Floats) -> Floats:
    """The inverse of `_evened`, but from -1..1."""
    slopes: Floats = np.sign(halves) * ((1 + np.abs(halves)) ** 2 - 1) / 3
    return slopes
