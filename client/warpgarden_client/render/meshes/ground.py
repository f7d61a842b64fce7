"""A planet's ground: its colours, and the grass and flowers that grow on it. No GL here."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from warpgarden_shared.geometry import Box, xyz
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones.player_zones import Theme

from .mesh import linear, matrix_of, particle_mesh, sphere, vertices

CELL_METRES = 8.0  # the side of a cube of space whose plants are one mesh
PLANTS_PER_SQUARE_METRE = 2.3  # where they grow best
PETAL_COLOURS = ("#fffaf0", "#fffaf0", "#ffd66e", "#ffb3c7", "#c9b3f5")


def ground_mesh(radius: float, theme: Theme, cuts: int | None = None) -> Floats:
    # With this many cuts, the facets sag about 1 cm under the true sphere at any radius.
    ups = sphere(cuts or math.ceil(5 * math.sqrt(radius)))
    facets = np.random.default_rng(7).uniform(-1, 1, (len(ups), 1, 1)) * min(0.8 / radius, 0.04) + 1
    return vertices(ups * radius, ups, _colours(ups * radius, theme) * facets)


def plants_mesh(radius: float, theme: Theme, cell: tuple[int, ...], paved: Sequence[Box]) -> Floats:
    """The plants of one cell, except under `paved`. A vertex's position is its root, and its normal the offset."""
    random = np.random.default_rng([index + 1000 for index in cell])
    # The points of the cell that are in a shell 1 m thick lie evenly on the sphere, however it cuts the cell.
    points = (cell + random.random((round(PLANTS_PER_SQUARE_METRE * CELL_METRES**3), 3))) * CELL_METRES
    points = points[abs(np.linalg.norm(points, axis=1) - radius) < 0.5]
    ups = points / np.linalg.norm(points, axis=1, keepdims=True)
    roots = ups * (radius - 0.015)
    sideways = np.cross(ups, random.normal(size=ups.shape))
    sideways /= np.linalg.norm(sideways, axis=1, keepdims=True)
    axes = np.stack((sideways, ups, np.cross(sideways, ups)), axis=1) * random.uniform(0.7, 1.25, (len(ups), 1, 1))
    chance, bloom = random.random((2, len(roots)))
    grows = chance < (0.55 + 0.4 * _noise(roots, 3, 5)) * (1 - _bareness(roots))
    for box in paved:
        local = (roots + 0.12 * ups - xyz(box.centre)) @ matrix_of(box.rotation).T
        grows &= (abs(local) > xyz(box.half + 0.2)).any(axis=1)
    flowers = bloom < 0.07 + 0.3 * np.clip(_noise(roots, 2.5, 6) - 0.8, 0, 1)

    def planted(chosen: Floats, shape: Floats, colours: Floats) -> Floats:
        growth = np.einsum("tvc,pcx->ptvx", shape, axes[chosen])
        return particle_mesh(roots[chosen][:, None, None], growth, colours)

    tufts, flowers = grows & ~flowers, grows & flowers
    greens = _colours(roots, theme)[:, None, None]
    petals = np.array([linear(it) for it in PETAL_COLOURS])[
        (_noise(roots[flowers], 6, 8) * 2).astype(int) % len(PETAL_COLOURS)
    ]
    return np.concatenate(
        [
            planted(tufts, _TUFT, greens[tufts] * np.array([[0.55, 0.66, 0.62], [0.55, 0.66, 0.62], [1.35, 1.25, 1]])),
            planted(flowers, _TUFT * (0.7, 0.8, 0.7), greens[flowers] * 0.75),
            planted(flowers, _fan(5, 0.11, 0.25, 0.29, 0.8), petals[:, None, None]),
            planted(flowers, _fan(4, 0.035, 0.29, 0.275, 1), np.array(linear("#f2a93c"))),
        ]
    )


def _noise(points: Floats, wavelength: float, seed: int) -> Floats:
    """Smooth noise around 0, as a sum of sine waves in random directions."""
    waves, phases = _waves(wavelength, seed)
    field: Floats = np.sin(points.reshape(-1, 3).astype(np.float32) @ waves + phases) @ np.full(8, 0.5, np.float32)
    return field.reshape(points.shape[:-1])


@cache
def _waves(wavelength: float, seed: int) -> tuple[Floats, Floats]:
    """In single precision, whose sines are ten times as quick."""
    random = np.random.default_rng(seed)
    waves = random.normal(size=(3, 8)) * math.pi / wavelength / 1.7
    return waves.astype(np.float32), random.uniform(0, math.tau, 8).astype(np.float32)


def _bareness(points: Floats) -> Floats:
    return np.clip((_noise(points, 9, 2) - 1.35) * 3.5, 0, 1)


def _colours(points: Floats, theme: Theme) -> Floats:
    lush, dry, bare = (np.array(linear(colour)) for colour in theme.ground)
    dryness = np.clip(0.4 + 0.3 * _noise(points, 5, 1) + 0.17 * _noise(points, 1.8, 3), 0, 1)
    green = lush + (dry - lush) * dryness[..., None]
    colours: Floats = green + (bare - green) * _bareness(points)[..., None]
    return colours


def _fan(count: int, radius: float, middle: float, rim: float, fullness: float) -> Floats:
    angles = (np.arange(count)[:, None] + (0, 0, fullness)) * math.tau / count
    radii = np.array((0, radius, radius))
    return np.stack(np.broadcast_arrays(np.sin(angles) * radii, (middle, rim, rim), np.cos(angles) * radii), axis=2)


_TUFT = np.array(
    [
        [(-0.045, 0, 0), (0.045, 0, 0), (0.01, 0.27, 0.02)],
        [(0.02, 0, -0.04), (0.06, 0, 0.04), (0.14, 0.19, -0.02)],
        [(-0.07, 0, 0.04), (-0.01, 0, -0.04), (-0.12, 0.21, 0.05)],
    ]
)
