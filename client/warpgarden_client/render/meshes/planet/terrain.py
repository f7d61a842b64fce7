"""The ground and the water of a shaped planet, as meshes of the triangles that the rules use. No GL here.

A patch's mesh depends on no other patch, so a stroke leaves the neighbours alone. Its triangles are in the order of its
*blocks*, which are squares of cells that are culled one by one.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from warpgarden_shared.core.terrain import PATCH_CELLS
from warpgarden_shared.visibility.arrays import cross
from warpgarden_shared.visibility.occluders import Bools
from warpgarden_shared.zones import terrain
from warpgarden_shared.zones.player_zones import Theme
from warpgarden_shared.zones.shape import Planet
from warpgarden_shared.zones.terrain import Floats, Ints

from ..mesh import unit, vertices
from . import surfaces

SLOPE_EMPHASIS = 1.2  # a facet is lit as if it were this much steeper again, or a gentle hill would look flat
MIN_DEPTH_METRES = 0.005  # shallower water is not drawn, since it would flicker with the ground
BORDER_SMOOTHING_CELLS = 1.5


class BlockMesh(NamedTuple):
    vertices: Floats
    counts: Ints  # of vertices, by patch and block


class TerrainMeshes(NamedTuple):
    ground: BlockMesh
    water: BlockMesh  # a vertex's normal holds the water's depth, and about how far it is from the shore


class _Corners(NamedTuple):
    """The corners of some patches, with a row for each corner."""

    ups: Floats
    altitudes: Floats
    points: Floats
    painted: Ints
    shown: Ints


class _Triangles(NamedTuple):
    """Triangles of one surface each."""

    points: Floats
    surfaces: Ints
    facets: Ints  # the facet of the ground that each is lit as


def terrain_meshes(planet: Planet, theme: Theme, patches: Ints, step: int = 1, blocks: int = 1) -> TerrainMeshes:
    """Mesh some patches from every `step`th corner. A patch is `blocks` blocks wide."""
    side, packed = PATCH_CELLS // step + 1, terrain.corners_of(planet.patches[it] for it in patches)[:, ::step, ::step]
    ups, painted = terrain.directions(planet.across, patches, step).reshape(-1, 3), terrain.surfaces_of(packed).ravel()
    altitudes = terrain.levels_of(packed).ravel() * terrain.level_metres(planet.radius)
    points, shown = ups * (planet.radius + altitudes[:, None]), surfaces.shown_surfaces(planet, painted, altitudes)
    corners, (triangles, block_of) = _Corners(ups, altitudes, points, painted, shown), _triangles(side, blocks)
    each, is_mirrored = np.arange(len(patches))[:, None], patches[:, None, None] // planet.across**2 % 2 == 1
    facets = (np.where(is_mirrored, triangles[:, ::-1], triangles) + each[..., None] * side**2).reshape(-1, 3)
    block_of = (each * blocks**2 + block_of).ravel()

    def counts(chosen: Ints) -> Ints:
        return 3 * np.bincount(block_of[chosen], minlength=len(patches) * blocks**2).reshape(len(patches), -1)

    cell_metres = step * terrain.cell_metres(planet.radius)
    parts = _cut_at_borders(planet, corners, facets, side)
    if step > 1:
        parts += _skirts(corners, facets, side, cell_metres)
    pieces = _Triangles(*map(np.concatenate, zip(*parts, strict=True)))
    order = np.argsort(pieces.facets, kind="stable")
    pieces = _Triangles(pieces.points[order], pieces.surfaces[order], pieces.facets[order])
    water, flooded = _water(planet, corners, facets, side, cell_metres)
    ground = BlockMesh(_ground(planet, theme, corners, facets, pieces), counts(pieces.facets))
    return TerrainMeshes(ground, BlockMesh(water, counts(flooded)))


def whole_planet_mesh(planet: Planet, theme: Theme) -> Floats:
    """A whole planet for a small picture, so it is coarse, and its water is opaque."""
    step = 1 if planet.across <= 2 else 2 if planet.across <= 4 else 4 if planet.across <= 8 else 8
    ground, water = terrain_meshes(planet, theme, np.arange(len(planet.patches)), step)
    points, depths = water.vertices[:, :3], water.vertices[:, 3:4]
    colours = surfaces.under_water(np.array(surfaces.SHALLOW_WATER), depths)
    return np.concatenate((ground.vertices, vertices(points, unit(points), colours)))


@cache
def _triangles(side: int, blocks: int) -> tuple[Ints, Ints]:
    """The triangles of a patch with `side` corners along it, sorted by block, and the block of each."""
    rows, columns = np.indices((side - 1, side - 1)).reshape(2, -1)
    block_of = rows * blocks // (side - 1) * blocks + columns * blocks // (side - 1)
    order = np.argsort(block_of, kind="stable")
    firsts = (rows * side + columns)[order, None, None]
    return (firsts + np.array([(0, side, side + 1), (0, side + 1, 1)])).reshape(-1, 3), block_of[order].repeat(2)


def _cut_at_borders(planet: Planet, corners: _Corners, facets: Ints, side: int) -> list[_Triangles]:
    """A facet whose corners differ is cut along the border between them, which thus stays sharp at any distance."""
    shown = corners.shown[facets]
    is_cut = shown != np.roll(shown, -1, axis=1)  # for each edge
    (whole,), (mixed,) = (~is_cut.any(axis=1)).nonzero(), is_cut.any(axis=1).nonzero()
    parts = [_Triangles(corners.points[facets[whole]], shown[whole, 0], whole)]
    if len(mixed):
        starts, shown, is_cut = facets[mixed], shown[mixed], is_cut[mixed]
        ends, weights = np.roll(starts, -1, axis=1), _weights(corners.shown.reshape(-1, side, side))
        is_shared = _on_rim(starts, ends, side)  # the neighbour must cut those alike, so they are cut in half
        near, far = np.where(is_shared, 1, weights[starts]), np.where(is_shared, 1, weights[ends])
        if (is_beach := is_cut & (corners.painted[starts] == corners.painted[ends])).any():  # it follows a contour
            rises = abs(corners.altitudes - surfaces.beach_altitude(planet))
            near, far = np.where(is_beach, rises[starts], near), np.where(is_beach, rises[ends], far)
        first = corners.points[starts]
        cuts = first + (corners.points[ends] - first) * (is_cut * near / (near + far))[..., None]
        tips = np.stack((first, cuts, np.roll(cuts, 1, axis=1)), axis=2)
        parts.append(_Triangles(tips[is_cut], shown[is_cut], mixed[is_cut.nonzero()[0]]))
        parts.append(_Triangles(cuts, np.where(is_cut[:, 1], shown[:, 0], shown[:, 1]), mixed))
    return parts


def _weights(shown: Ints) -> Floats:
    """How far each corner pushes a border away: more, the more of its neighbours are like it. That rounds the steps."""
    kinds = shown == np.unique(shown)[:, None, None, None]
    blur = _blur(shown.shape[1])
    alike = (blur @ kinds.astype(float) @ blur.T * kinds).sum(axis=0)
    weights: Floats = np.maximum(alike - 0.5, 0.02).ravel()
    return weights


@cache
def _blur(side: int) -> Floats:
    """The matrix that takes a row of corners to the means around each."""
    places = np.arange(side)
    shares = np.exp(-(((places[:, None] - places) / BORDER_SMOOTHING_CELLS) ** 2))
    blur: Floats = shares / shares.sum(axis=1, keepdims=True)
    return blur


def _on_rim(starts: Ints, ends: Ints, side: int) -> Bools:
    """Which edges a patch shares with its neighbours."""
    row, column = (
        (start == end) & (start % (side - 1) == 0)
        for start, end in ((starts // side % side, ends // side % side), (starts % side, ends % side))
    )
    on_rim: Bools = row | column
    return on_rim


def _skirts(corners: _Corners, facets: Ints, side: int, metres: float) -> list[_Triangles]:
    """A strip that hangs from a coarse patch's rim, and closes the gap to a finer neighbour."""
    ends = np.roll(facets, -1, axis=1)
    is_rim = _on_rim(facets, ends, side)
    starts, ends, owners = facets[is_rim], ends[is_rim], is_rim.nonzero()[0]
    high, low = corners.points, corners.points - corners.ups * metres
    halves = ((high[ends], high[starts], low[starts]), (high[ends], low[starts], low[ends]))
    return [_Triangles(np.stack(it, axis=1), corners.shown[starts], owners) for it in halves]


def _ground(planet: Planet, theme: Theme, corners: _Corners, facets: Ints, pieces: _Triangles) -> Floats:
    first, second, third = (corners.points[it] for it in facets.T)
    normals, middles = unit(cross(second - first, third - first)), unit(corners.ups[facets].sum(axis=1))
    cosines = np.vecdot(normals, middles)
    tilts = (normals - middles * cosines[:, None]) * (1 + SLOPE_EMPHASIS * cosines**4)[:, None]
    chance = np.sin(middles @ (1273.1, 3117.7, 747.3)) * 437.585 % 1 * 2 - 1
    cosines, tilts, chance = cosines[pieces.facets], tilts[pieces.facets], chance[pieces.facets]
    rock = surfaces.rockiness(cosines)

    distances = np.linalg.norm(pieces.points, axis=2, keepdims=True)
    colours = surfaces.surface_colours(planet, theme, pieces.points, pieces.surfaces)
    colours = surfaces.with_rock(colours, distances - planet.radius, cosines)
    if planet.water is not None:
        colours = surfaces.under_water(colours, planet.radius + planet.water - distances)
    roughness = np.clip(0.8 / planet.radius, 0.02, 0.04) + 0.08 * np.maximum(rock, pieces.surfaces == surfaces.STONE)
    shades = (1 + chance * roughness) * (1 - 0.3 * (1 - rock) * np.sqrt(np.maximum(1 - cosines**2, 0)))
    # Level ground is lit as the round planet that it is, and only a slope shows its facets.
    lit_as = unit(pieces.points / distances * cosines[:, None, None] + tilts[:, None])
    return vertices(pieces.points, lit_as, colours * shades[:, None, None])


def _water(planet: Planet, corners: _Corners, facets: Ints, side: int, cell_metres: float) -> tuple[Floats, Ints]:
    """The water's mesh, and the facets that it lies over."""
    depths = (-np.inf if planet.water is None else planet.water) - corners.altitudes
    (flooded,) = (depths[facets].max(axis=1) > MIN_DEPTH_METRES).nonzero()
    if planet.water is None or not len(flooded):
        return vertices(np.zeros((0, 3, 3)), np.zeros(3), np.zeros(3)), flooded
    slopes = np.hypot(*np.gradient(depths.reshape(-1, side, side), cell_metres, axis=(1, 2))).ravel()
    shallows = np.column_stack((depths, depths / np.clip(slopes, 0.002, 0.8), 0 * depths))
    shallows[:, 1] = np.clip(shallows[:, 1], -2 * cell_metres, 2 * cell_metres)
    chosen = facets[flooded]
    return vertices(corners.ups[chosen] * (planet.radius + planet.water), shallows[chosen], np.zeros(3)), flooded
