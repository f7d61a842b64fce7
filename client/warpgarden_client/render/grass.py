"""The grass and flowers near a viewer. Their meshes are built cell by cell, so a planet of any size costs the same."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from warpgarden_shared.geometry import NO_TURN, Box, Vec
from warpgarden_shared.zones.player_zones import theme_of
from warpgarden_shared.zones.zone import Zone

from .culling import BoundingSpheres
from .gl.instances import AT_ORIGIN
from .gl.model import Model
from .meshes.plants import CELL_METRES, Cell, plants_meshes
from .view_tree import RenderView

MAX_CACHED_CELLS = 400
RESELECT_METRES = 1.0  # how far a viewer may move before the nearby cells are listed again
_CELL_RADIUS_METRES = CELL_METRES * 0.87 + 0.5  # from a cell's centre to its farthest plant


class _Plants(NamedTuple):
    """Those of one cell."""

    zone: Zone  # the latest that they are known to fit
    paved: list[Box]
    model: Model


class Grass:
    def __init__(self) -> None:
        self._cells: dict[Cell, _Plants] = {}  # least recently drawn first

    def draw(self, view: RenderView, middle: Vec, reach: float) -> None:
        near, spheres = _cells_near(
            view.zone.shape.curvature, tuple(round(it / RESELECT_METRES) for it in middle), reach
        )
        cells = [*map(tuple, near[spheres.seen_in(view)].tolist())]
        self._update(view.zone, cells)
        for cell in cells:
            plants = self._cells[cell] = self._cells.pop(cell)
            plants.model.draw()
        while len(self._cells) > MAX_CACHED_CELLS:
            self._cells.pop(next(iter(self._cells))).model.delete()

    def delete(self) -> None:
        for plants in self._cells.values():
            plants.model.delete()

    def _update(self, zone: Zone, cells: list[Cell]) -> None:
        """Build the cells that are new, and those in which the items or portals that cover the ground have changed."""
        stale = {}
        for cell in cells:
            if (
                (plants := self._cells.get(cell))
                and plants.zone.items is zone.items
                and plants.zone.openings is zone.openings
            ):
                continue
            paved = _paved(zone, cell)
            if plants and plants.paved == paved:
                self._cells[cell] = plants._replace(zone=zone)
            else:
                stale[cell] = paved
        meshes = plants_meshes(1 / zone.shape.curvature, theme_of(zone.name, zone.shape), stale) if stale else []
        for (cell, paved), mesh in zip(stale.items(), meshes, strict=True):
            if plants := self._cells.get(cell):
                plants.model.delete()
            self._cells[cell] = _Plants(zone, paved, Model(mesh, AT_ORIGIN))


def _paved(zone: Zone, cell: Cell) -> list[Box]:
    """The boxes that may cover some of a cell's ground."""
    centre = (Vec(*cell) + 0.5) * CELL_METRES
    plinths = (box for it in zone.openings for box in it.plinth if max(abs(box.centre - centre)) < CELL_METRES)
    return [*zone.around(Box(centre, Vec(CELL_METRES / 2 - 0.01), NO_TURN)), *plinths]


@lru_cache(8)
def _cells_near(curvature: float, spot: tuple[int, ...], reach: float) -> tuple[NDArray[np.int64], BoundingSpheres]:
    """The cells that touch the ground within `reach` of a viewer. `spot` is in units of `RESELECT_METRES`."""
    middle, reach = np.multiply(spot, RESELECT_METRES), reach + RESELECT_METRES * 0.87
    span = int(reach // CELL_METRES) + 1
    cells = np.indices((2 * span + 1,) * 3).reshape(3, -1).T - span + np.floor_divide(middle, CELL_METRES).astype(int)
    centres = (cells + 0.5) * CELL_METRES
    nearest, farthest = (np.linalg.norm(np.maximum(abs(centres) + it * CELL_METRES, 0), axis=1) for it in (-0.5, 0.5))
    wanted = (nearest - 0.5 < 1 / curvature) & (farthest + 0.5 > 1 / curvature)
    wanted &= np.linalg.norm(np.maximum(abs(centres - middle) - CELL_METRES / 2, 0), axis=1) < reach
    return cells[wanted], BoundingSpheres(
        centres[wanted], np.full(wanted.sum(), _CELL_RADIUS_METRES), curvature, ground=True
    )
