"""The grass and flowers that grow on a planet's ground. No GL here."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from warpgarden_shared.geometry import Box, xyzw
from warpgarden_shared.visibility.arrays import axes_of, cross
from warpgarden_shared.visibility.occluders import Bools
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones.player_zones import Theme
from warpgarden_shared.zones.shape import Planet
from warpgarden_shared.zones.terrain import Ints

from ..mesh import linear, particle_mesh, unit
from ..patched_mesh import split_at
from . import surfaces
from .ground import bareness, noise

CELL_METRES = 8.0  # the side of a cube of space whose plants are one mesh
PLANTS_PER_SQUARE_METRE = 2.3  # where they grow best
PETAL_COLOURS = ("#fffaf0", "#fffaf0", "#ffd66e", "#ffb3c7", "#c9b3f5")
ROOT_DEPTH_METRES = 0.015
VERGE_METRES = 0.3  # that plants keep from water and from ground that is not theirs
MAX_CACHED_SEEDS = 64  # cells, since a brush has the same few replanted again and again
MAX_SLOPE = 0.8  # rise over run

Cell = tuple[int, ...]


def plants_meshes(planet: Planet, theme: Theme, paved: Mapping[Cell, Sequence[Box]]) -> list[Floats]:
    """The plants of each cell, except under its boxes. A vertex's position is its root, and its normal the offset.

    Cells are those of the planet as it would be with no hills. Many at once take much less time than one by one.
    """
    seeds = [_seeds(planet.radius, cell) for cell in paved]
    cell_of = np.arange(len(seeds)).repeat([len(it) for it in seeds])
    ups, headings, sizes, chance, bloom = np.split(np.concatenate(seeds), (3, 6, 7, 8), axis=1)
    bases, sideways = ups * (planet.radius - ROOT_DEPTH_METRES), unit(cross(ups, headings))
    axes = np.stack((sideways, ups, cross(sideways, ups)), axis=1)
    altitudes, covers, grows = _soil(planet, bases, axes)
    roots, axes = bases + ups * altitudes[:, None], axes * sizes[..., None]
    grows &= chance[:, 0] < (0.55 + 0.4 * noise(bases, 3, 5)) * (1 - bareness(bases) * (covers == surfaces.NATURAL))
    for number, boxes in enumerate(paved.values()):
        if boxes and len(here := np.flatnonzero(grows & (cell_of == number))):
            grows[here] = _are_clear(roots[here] + ups[here] * 0.12, boxes)
    blooms = bloom[:, 0] < 0.07 + 0.3 * np.clip(noise(bases, 2.5, 6) - 0.8, 0, 1)

    def planted(chosen: Bools, shape: Floats, colours: Floats) -> list[Floats]:
        growth = (shape.reshape(-1, 3) @ axes[chosen]).reshape(-1, *shape.shape)
        mesh = particle_mesh(roots[chosen][:, None, None], growth, colours)
        return split_at(mesh, cell_of[chosen].searchsorted(np.arange(len(seeds))) * 3 * len(shape))

    tufts, flowers = grows & ~blooms, grows & blooms
    greens = surfaces.surface_colours(planet, theme, roots[:, None], covers)[:, None]
    petals = np.array([linear(it) for it in PETAL_COLOURS])[
        (noise(bases[flowers], 6, 8) * 2).astype(int) % len(PETAL_COLOURS)
    ]
    parts = (
        planted(tufts, _TUFT, greens[tufts] * np.array([[0.55, 0.66, 0.62], [0.55, 0.66, 0.62], [1.35, 1.25, 1]])),
        planted(flowers, _TUFT * (0.7, 0.8, 0.7), greens[flowers] * 0.75),
        planted(flowers, _fan(5, 0.11, 0.25, 0.29, 0.8), petals[:, None, None]),
        planted(flowers, _fan(4, 0.035, 0.29, 0.275, 1), np.array(linear("#f2a93c"))),
    )
    return [np.concatenate(of_cell) for of_cell in zip(*parts, strict=True)]


def _soil(planet: Planet, bases: Floats, axes: Floats) -> tuple[Floats, Ints, Bools]:
    """The ground's altitude and its surface at each place, and whether anything can grow there."""
    if not planet.is_uneven:
        return np.zeros(len(bases)), np.full(len(bases), surfaces.NATURAL), np.ones(len(bases), bool)
    aside = axes[:, ::2] * VERGE_METRES
    altitudes, covers = surfaces.ground_under(planet, bases[:, None] + np.hstack((0 * aside[:, :1], aside, -aside)))
    run = 2 * VERGE_METRES * (1 + altitudes[:, 0] / planet.radius)
    is_fertile = np.hypot(*(altitudes[:, 1:3] - altitudes[:, 3:]).T) < MAX_SLOPE * run
    is_fertile &= ((covers == surfaces.NATURAL) | (covers == surfaces.GRASS)).all(axis=1)
    if planet.water is not None:
        is_fertile &= altitudes.min(axis=1) >= planet.water
    return altitudes[:, 0], covers[:, 0], is_fertile


@lru_cache(MAX_CACHED_SEEDS)
def _seeds(radius: float, cell: Cell) -> Floats:
    """A row for each place in a cell where a plant may grow: its up, a random direction, its size, and two chances."""
    random = np.random.default_rng([index + 1000 for index in cell])
    # The points of the cell that are in a shell 1 m thick lie evenly on the sphere, however it cuts the cell.
    points = (cell + random.random((round(PLANTS_PER_SQUARE_METRE * CELL_METRES**3), 3))) * CELL_METRES
    ups = unit(points[abs(np.sqrt(np.vecdot(points, points)) - radius) < 0.5])
    return np.column_stack(
        (ups, random.normal(size=ups.shape), random.uniform(0.7, 1.25, len(ups)), *random.random((2, len(ups))))
    )


def _are_clear(points: Floats, boxes: Sequence[Box]) -> Bools:
    rows = np.array([(*it.centre.to_tuple(), *it.half.to_tuple(), *xyzw(it.rotation)) for it in boxes])
    axes = axes_of(rows[:, 6:])
    local = axes @ points.T - axes @ rows[:, :3, None]  # by box, axis and point
    clear: Bools = np.logical_and.reduce((abs(local) > rows[:, 3:6, None] + 0.2).any(axis=1))
    return clear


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
