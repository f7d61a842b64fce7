"""The grass and flowers near a viewer. Their meshes are built cell by cell, so a planet of any size costs the same."""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from warpgarden_shared.geometry import NO_TURN, Box, Vec
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones import terrain
from warpgarden_shared.zones.player_zones import theme_of
from warpgarden_shared.zones.shape import Planet
from warpgarden_shared.zones.zone import Zone

from ..culling import BoundingSpheres, horizon_curvature
from ..gl.gpu_mesh import GpuMesh
from ..gl.instances import AT_ORIGIN
from ..meshes.mesh import unit
from ..meshes.planet.plants import CELL_METRES, Cell, plants_meshes
from ..meshes.planet.terrain_bounds import differing_patches
from ..view_tree import RenderView

MAX_CACHED_CELLS, MAX_CACHED_SPOTS = 400, 8
RESELECT_METRES = 1.0  # how far a viewer may move before the nearby cells are listed again
PLANT_METRES = 0.5  # more than any is tall
_CELL_RADIUS_METRES = CELL_METRES * 0.87 + PLANT_METRES  # from a cell's centre to its farthest plant
_LATTICE = np.array([*product(np.linspace(-0.5, 0.5, 4), repeat=3)]) * CELL_METRES


class _Plants(NamedTuple):
    """The plants of one cell."""

    zone: Zone  # the latest value of the zone that `paved` was checked against
    paved: list[Box]
    gpu_mesh: GpuMesh


class _Nearby(NamedTuple):
    """The cells around a viewer."""

    cells: NDArray[np.int64]
    spheres: BoundingSpheres
    centres: Floats  # of a box around the ground of each
    halves: Floats


class Grass:
    def __init__(self) -> None:
        self._cells: dict[Cell, _Plants] = {}  # least recently drawn first
        self._nearby: dict[tuple[float, ...], _Nearby] = {}  # by spot and reach, oldest first
        self._planet: Planet | None = None
        self._deletions = 0  # counts deleted meshes, so that no view draws one from its cache

    def draw(self, view: RenderView, middle: Vec, reach: float) -> None:
        planet = view.zone.shape
        assert isinstance(planet, Planet)
        if planet is not self._planet:
            self._set_planet(planet)
        for gpu_mesh in view.cached(self._gpu_meshes_in, planet, middle, reach, version=self._deletions):
            gpu_mesh.draw()
        while len(self._cells) > MAX_CACHED_CELLS:
            self._forget(next(iter(self._cells)))

    def delete(self) -> None:
        for plants in self._cells.values():
            plants.gpu_mesh.delete()

    def _gpu_meshes_in(self, view: RenderView, planet: Planet, middle: Vec, reach: float) -> list[GpuMesh]:
        spot = tuple(round(it / RESELECT_METRES) for it in middle)
        if (key := (*spot, reach)) not in self._nearby:
            self._nearby[key] = _cells_near(planet, Vec(*spot) * RESELECT_METRES, reach + RESELECT_METRES * 0.87)
            if len(self._nearby) > MAX_CACHED_SPOTS:
                del self._nearby[next(iter(self._nearby))]
        nearby = self._nearby[key]
        (seen,) = nearby.spheres.seen_in(view).nonzero()
        cells = dict(zip(map(tuple, nearby.cells[seen].tolist()), seen.tolist(), strict=True))
        self._update(view.zone, planet, cells, nearby)
        for cell in cells:
            self._cells[cell] = self._cells.pop(cell)
        return [self._cells[cell].gpu_mesh for cell in cells]

    def _forget(self, cell: Cell) -> None:
        self._cells.pop(cell).gpu_mesh.delete()
        self._deletions += 1

    def _set_planet(self, planet: Planet) -> None:
        """Forget the cells whose ground has changed."""
        was, self._planet, self._nearby = self._planet, planet, {}
        if was is None or not self._cells:
            return
        cells = [*self._cells]
        if (was.theme, was.water) == (planet.theme, planet.water):
            cells = [*map(tuple, _changed(np.array(cells), was, planet).tolist())]
        for cell in cells:
            self._forget(cell)

    def _update(self, zone: Zone, planet: Planet, cells: dict[Cell, int], nearby: _Nearby) -> None:
        """Build the cells that are new, and those in which the items or portals that cover the ground have changed."""
        stale = {}
        for cell, row in cells.items():
            if (
                (plants := self._cells.get(cell))
                and plants.zone.items is zone.items
                and plants.zone.openings is zone.openings
            ):
                continue
            paved = _paved(zone, Box(Vec(*nearby.centres[row]), Vec(*nearby.halves[row]), NO_TURN))
            if plants and plants.paved == paved:
                self._cells[cell] = plants._replace(zone=zone)
            else:
                stale[cell] = paved
        meshes = plants_meshes(planet, theme_of(zone.name, planet), stale) if stale else []
        for (cell, paved), mesh in zip(stale.items(), meshes, strict=True):
            if cell in self._cells:
                self._forget(cell)
            self._cells[cell] = _Plants(zone, paved, GpuMesh(mesh, AT_ORIGIN))


def _paved(zone: Zone, ground: Box) -> list[Box]:
    """The boxes that may cover some of a cell's ground."""
    near = max(ground.half) + CELL_METRES / 2
    plinths = (box for it in zone.openings for box in it.plinth if max(abs(box.centre - ground.centre)) < near)
    return [*zone.around(ground), *plinths]


def _changed(cells: NDArray[np.int64], was: Planet, planet: Planet) -> NDArray[np.int64]:
    """The cells that are near a corner of the terrain that has changed."""
    patches, is_near = differing_patches(was, planet), np.zeros(len(cells), bool)
    before, after = (terrain.corners_of(it.patches[patch] for patch in patches) for it in (was, planet))
    centres, margin = (cells + 0.5) * CELL_METRES, CELL_METRES / 2 + 2 * terrain.cell_metres(planet.radius)
    for ups, differs in zip(terrain.directions(planet.across, patches), before != after, strict=True):
        points = ups[differs] * planet.radius
        is_near |= ((centres > points.min(axis=0) - margin) & (centres < points.max(axis=0) + margin)).all(axis=1)
    return cells[is_near]


def _cells_near(planet: Planet, middle: Vec, reach: float) -> _Nearby:
    """The cells that have ground within `reach` of a viewer."""
    if planet.terrain:  # cells lie at altitude 0, so over a hollow they are farther apart than their ground is
        reach *= max(planet.radius / (planet.radius + planet.ground_altitude(middle)), 1)
        middle = planet.base(middle)
    span, spot = int(reach // CELL_METRES) + 1, np.array(middle)
    cells = np.indices((2 * span + 1,) * 3).reshape(3, -1).T - span + np.floor_divide(spot, CELL_METRES).astype(int)
    centres = (cells + 0.5) * CELL_METRES
    nearest, farthest = (np.linalg.norm(np.maximum(abs(centres) + it * CELL_METRES, 0), axis=1) for it in (-0.5, 0.5))
    wanted = (nearest - 0.5 < planet.radius) & (farthest + 0.5 > planet.radius)
    wanted &= np.linalg.norm(np.maximum(abs(centres - spot) - CELL_METRES / 2, 0), axis=1) < reach
    cells, centres, curvature = cells[wanted], centres[wanted], horizon_curvature(planet)
    if not planet.terrain:
        spheres = BoundingSpheres(centres, np.full(len(cells), _CELL_RADIUS_METRES), curvature, tops=planet.radius)
        return _Nearby(cells, spheres, centres, np.full(centres.shape, CELL_METRES / 2 - 0.01))
    # The ground of a cell is known from the points of a lattice in it that are near altitude 0.
    points = centres[:, None] + _LATTICE
    gaps = abs(np.linalg.norm(points, axis=2) - planet.radius)
    points = np.take_along_axis(points, gaps.argsort(axis=1)[..., None], axis=1)
    points = np.where(np.sort(gaps, axis=1)[..., None] < CELL_METRES / 3, points, points[:, :1])
    distances = planet.radius + planet.ground_altitudes(points)
    ground = unit(points) * distances[..., None]
    low, high, margin = ground.min(axis=1), ground.max(axis=1), 2 * PLANT_METRES
    centres, tops = (low + high) / 2, distances.max(axis=1) + PLANT_METRES
    radii = np.linalg.norm(ground - centres[:, None], axis=2).max(axis=1) + margin
    return _Nearby(cells, BoundingSpheres(centres, radii, curvature, tops=tops), centres, (high - low) / 2 + margin)
