"""The plants near a viewer, on the GPU. They are grown cell by cell, so a planet of any size costs the same."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from warpgarden_shared.geometry import NO_TURN, Box, Vec
from warpgarden_shared.zones.player_zones import theme_of
from warpgarden_shared.zones.zone import Zone

from .culling import Spheres
from .gl.gpu import Model
from .gl.instances import AT_ORIGIN
from .meshes.ground import CELL, plants_mesh
from .view_tree import View

KEPT_CELLS = 400
STRAY = 1.0  # metres that a viewer may move before the cells are chosen anew
_CELL_REACH = CELL * 0.87 + 0.5  # metres from a cell's centre to the farthest of its plants


class Grass:
    def __init__(self) -> None:
        self._cells: dict[tuple[int, ...], tuple[Zone, list[Box], Model]] = {}  # the longest unseen first

    def draw(self, view: View, middle: Vec, reach: float) -> None:
        cells, spheres = _cells_near(view.zone.shape.curvature, tuple(round(it / STRAY) for it in middle), reach)
        for cell in cells[spheres.seen_in(view)].tolist():
            self._grown(view.zone, tuple(cell)).draw()
        while len(self._cells) > KEPT_CELLS:
            self._cells.pop(next(iter(self._cells)))[2].delete()

    def delete(self) -> None:
        for _, _, model in self._cells.values():
            model.delete()

    def _grown(self, zone: Zone, cell: tuple[int, ...]) -> Model:
        was, paved, model = self._cells.pop(cell, (None, [], None))
        if was is not zone or model is None:
            centre, before = (Vec(*cell) + 0.5) * CELL, paved
            paved = zone.around(Box(centre, Vec(CELL / 2 - 0.01), NO_TURN))
            lids = (box for it in zone.openings for box in it.plinth)
            paved += [box for box in lids if max(abs(box.centre - centre)) < CELL]
            if model is None or paved != before:
                if model:
                    model.delete()
                model = Model(plants_mesh(1 / zone.shape.curvature, theme_of(zone.name), cell, paved), [AT_ORIGIN])
        self._cells[cell] = (zone, paved, model)
        return model


@lru_cache(8)
def _cells_near(curvature: float, spot: tuple[int, ...], reach: float) -> tuple[NDArray[np.int64], Spheres]:
    """Those on the ground that a viewer at about that spot may see plants of."""
    middle, reach = np.multiply(spot, STRAY), reach + STRAY * 0.87
    span = int(reach // CELL) + 1
    cells = np.indices((2 * span + 1,) * 3).reshape(3, -1).T - span + np.floor_divide(middle, CELL).astype(int)
    centres = (cells + 0.5) * CELL
    nearest, farthest = (np.linalg.norm(np.maximum(abs(centres) + it * CELL, 0), axis=1) for it in (-0.5, 0.5))
    wanted = (nearest - 0.5 < 1 / curvature) & (farthest + 0.5 > 1 / curvature)
    wanted &= np.linalg.norm(np.maximum(abs(centres - middle) - CELL / 2, 0), axis=1) < reach
    return cells[wanted], Spheres(centres[wanted], np.full(wanted.sum(), _CELL_REACH), curvature, ground=True)
