"""A shaped planet's ground and water on the GPU. A patch is built when it is first seen, coarsely if from afar."""

import math

import numpy as np

from warpgarden_shared.geometry import Vec, xyz
from warpgarden_shared.zones import terrain
from warpgarden_shared.zones.player_zones import Theme
from warpgarden_shared.zones.shape import Planet
from warpgarden_shared.zones.terrain import Floats, Ints

from ..budget import Budget
from ..culling import BoundingSpheres, Mask, horizon_curvature
from ..gl.slotted_mesh import SlottedMesh
from ..meshes.planet.terrain import terrain_meshes
from ..meshes.planet.terrain_bounds import block_bounds, blocks_across, differing_patches
from ..view_tree import RenderView

STEPS = (1, 2, 4)  # cells along a facet, at each level of detail
LEVEL_CELLS = (40, 85)  # from the eye, at which the next level takes over
URGENT_CELLS = 8  # nearer than this, a patch gets its detail at once
MAX_FINE_PATCHES = 128  # that are kept
PATCHES_AT_ONCE = 3  # that are built between two checks of the budget
_COARSEST = len(STEPS) - 1


class TerrainPatches:
    """A *slot* is one patch at one level of detail."""

    def __init__(self, planet: Planet, theme: Theme, budget: Budget) -> None:
        self.planet, self._theme, self._budget = planet, theme, budget
        self.builds = 0  # how many patches it has built, for measuring
        self._count, self._blocks = len(planet.patches), blocks_across(planet)
        self._has_levels = self._count > MAX_FINE_PATCHES
        self._ground, self._water = (SlottedMesh(len(STEPS) * self._count, self._blocks**2) for _ in range(2))
        self._is_built = np.zeros((len(STEPS), self._count), bool)
        self._was_built = self._is_built.copy()  # before a stroke
        self._bounds = block_bounds(planet, np.arange(self._count))
        self._find_spheres()

    def update(self, planet: Planet, theme: Theme) -> None:
        """Catch up with a planet of the same radius, forgetting only the patches that look different."""
        changed, is_flooded_anew = differing_patches(self.planet, planet), planet.water != self.planet.water
        stale = np.arange(self._count) if is_flooded_anew or theme != self._theme else changed
        self.planet, self._theme = planet, theme
        self._was_built[:, changed] |= self._is_built[:, changed]
        self._is_built[:, stale] = False
        if len(moved := stale if is_flooded_anew else changed):
            for column, values in zip(self._bounds, block_bounds(planet, moved), strict=True):
                column[moved] = values
            self._find_spheres()

    def draw(self, view: RenderView) -> None:
        self._ground.draw(*self._chosen(view.cached(self._spheres.seen_in), view.camera.eye))

    def water_in(self, view: RenderView) -> tuple[SlottedMesh, Ints, Ints] | None:
        """The water's mesh, with the slots and the blocks of it that a view shows."""
        if self.planet.water is None:
            return None
        slots, blocks = self._chosen(view.cached(self._spheres.seen_in), view.camera.eye)
        return (self._water, slots, blocks) if self._water.counts[slots, blocks].any() else None

    def draw_shadow_casters(self, view: RenderView, sun: Vec, point: Vec, reach: float) -> None:
        """Draw the blocks that may have a slope that is turned from the sun. By day few do."""
        slopes = self._bounds.slopes.ravel()
        sun_heights = np.arcsin(np.clip(self._bounds.ups.reshape(-1, 3) @ xyz(sun), -1, 1))
        casters = (slopes > 0.1) & (abs(sun_heights) < slopes + self._bounds.spreads.ravel())
        casters &= self._spheres.near(point, reach) & self._spheres.shadow_casters(view, sun)
        self._ground.draw(*self._chosen(casters, view.camera.eye))

    def draw_near(self, point: Vec, reach: float) -> None:
        """Draw what is within `reach` of a point on the map, at any altitude."""
        angles = np.minimum(reach / self.planet.radius + self._bounds.spreads, math.pi)
        near = self._bounds.ups @ xyz(self.planet.up(point)) >= np.cos(angles)
        self._ground.draw(*self._chosen(near.ravel(), self.planet.ground(point)))

    def delete(self) -> None:
        self._ground.delete()
        self._water.delete()

    def _find_spheres(self) -> None:
        _, _, centres, radii, tops, _ = self._bounds
        curvature = horizon_curvature(self.planet)
        self._spheres = BoundingSpheres(centres.reshape(-1, 3), radii.ravel(), curvature, tops=tops.ravel())

    def _chosen(self, mask: Mask, eye: Vec) -> tuple[Ints, Ints]:
        """The slot and the block to draw for each block that a mask selects. It builds those that are missing."""
        patches, blocks = np.divmod(mask.nonzero()[0], self._blocks**2)
        if not self._has_levels:
            if len(missing := patches[~self._is_built[0, patches]]):
                self._build(0, np.unique(missing))
            return patches, blocks
        gaps = np.linalg.norm(self._bounds.centres - xyz(eye), axis=2) - self._bounds.radii
        cells = gaps.min(axis=1) / terrain.cell_metres(self.planet.radius)
        levels = np.searchsorted(LEVEL_CELLS, cells)
        if len(missing := patches[~self._is_built[levels[patches], patches]]):
            self._catch_up(np.unique(missing), levels, cells)
        return levels[patches] * self._count + patches, blocks

    def _catch_up(self, missing: Ints, levels: Ints, cells: Floats) -> None:
        """Build what there is time for, nearest first. The `levels` of the rest are set to ones that are built."""
        if self._is_built[0].sum() > MAX_FINE_PATCHES:
            for patch in np.flatnonzero(self._is_built[0] & (levels > 0)).tolist():
                self._is_built[0, patch] = False
                self._ground.clear(patch)
                self._water.clear(patch)
        is_urgent = (cells[missing] < URGENT_CELLS) | self._was_built[levels[missing], missing]
        self._build_each(missing[is_urgent], levels)
        waiting = missing[~is_urgent & (levels[missing] < _COARSEST)]
        waiting = waiting[cells[waiting].argsort()]
        while len(waiting) and self._budget.has_time:
            with self._budget.spending():
                self._build_each(waiting[:PATCHES_AT_ONCE], levels)
            waiting = waiting[PATCHES_AT_ONCE:]
        missing = missing[~self._is_built[levels[missing], missing]]
        built = self._is_built[:, missing]
        levels[missing] = np.where(built.any(axis=0), built.argmax(axis=0), _COARSEST)
        self._build_each(missing[~built.any(axis=0)], levels)

    def _build_each(self, patches: Ints, levels: Ints) -> None:
        for level in set(levels[patches].tolist()):
            self._build(level, patches[levels[patches] == level])

    def _build(self, level: int, patches: Ints) -> None:
        meshes = terrain_meshes(self.planet, self._theme, patches, STEPS[level], self._blocks)
        for gpu_mesh, (mesh, counts) in zip((self._ground, self._water), meshes, strict=True):
            gpu_mesh.fill(level * self._count + patches, mesh, counts)
        self._is_built[level, patches], self._was_built[level, patches] = True, False
        self.builds += len(patches)
