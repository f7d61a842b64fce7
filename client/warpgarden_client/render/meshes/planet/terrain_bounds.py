"""Where each block of a shaped planet's ground is, which is known long before its mesh is needed. No GL here."""

from itertools import product
from typing import NamedTuple

import numpy as np

from warpgarden_shared.core.terrain import PATCH_CELLS
from warpgarden_shared.zones import terrain
from warpgarden_shared.zones.shape import Planet
from warpgarden_shared.zones.terrain import Floats, Ints

SMALLEST_CELL = 0.7  # as a share of the usual one


class BlockBounds(NamedTuple):
    """Each array is indexed by patch and block. The bounds enclose the water too."""

    ups: Floats  # of its middle
    spreads: Floats  # radians from there to its farthest corner
    centres: Floats
    radii: Floats
    tops: Floats  # from the planet's centre
    slopes: Floats  # radians; no facet is steeper


def blocks_across(planet: Planet) -> int:
    """A small planet's patch reaches far round it, so it is culled in parts."""
    return 4 if planet.across <= 4 else 2 if planet.across <= 8 else 1


def block_bounds(planet: Planet, patches: Ints) -> BlockBounds:
    blocks, metres = blocks_across(planet), terrain.level_metres(planet.radius)
    cells, levels = PATCH_CELLS // blocks, terrain.levels_of(terrain.corners_of(planet.patches[it] for it in patches))
    directions, columns = terrain.directions(planet.across, patches, cells // 2), []
    for row, column in product(range(blocks), repeat=2):
        block = levels[:, row * cells :, column * cells :][:, : cells + 1, : cells + 1]
        around = directions[:, 2 * row : 2 * row + 3, 2 * column : 2 * column + 3].reshape(-1, 9, 3)
        rises = (abs(np.diff(block, axis=axis)).max(axis=(1, 2)) for axis in (1, 2))
        columns.append((around, block.min(axis=(1, 2)), block.max(axis=(1, 2)), np.hypot(*rises, dtype=float)))
    around, lowest, highest, rise = (np.stack(it, axis=1) for it in zip(*columns, strict=True))
    ups, low, high = around[:, :, 4], planet.radius + lowest * metres, planet.radius + highest * metres
    if planet.water is not None:
        high = np.maximum(high, planet.radius + planet.water)
    cosines, middle = np.vecdot(around, ups[:, :, None]).min(axis=2), (low + high) / 2
    radii = np.sqrt(((high - low) / 2) ** 2 + 2 * high * middle * (1 - cosines))
    run = SMALLEST_CELL * terrain.cell_metres(planet.radius) * low / planet.radius
    return BlockBounds(ups, np.arccos(cosines), ups * middle[..., None], radii, high, np.arctan2(rise * metres, run))


def differing_patches(old: Planet, new: Planet) -> Ints:
    """The patches that differ between two planets of one radius."""
    return np.flatnonzero([was != now for was, now in zip(old.patches, new.patches, strict=True)])
