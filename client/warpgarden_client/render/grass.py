"""The plants near a viewer, on the GPU. They are grown cell by cell, so a planet of any size costs the same."""

import numpy as np

from warpgarden_shared.estates import theme_of
from warpgarden_shared.geometry import NO_TURN, Box, Vec, xyz
from warpgarden_shared.zone import Zone

from .culling import Spheres
from .gpu import Model
from .instances import AT_ORIGIN
from .meadow import CELL, plants_mesh
from .planner import View

KEPT_CELLS = 400
_CELL_REACH = CELL * 0.87 + 0.5  # metres from a cell's centre to the farthest of its plants


class Grass:
    def __init__(self) -> None:
        self._cells: dict[tuple[int, ...], tuple[Zone, list[Box], Model]] = {}  # the longest unseen first

    def draw(self, view: View, middle: Vec, reach: float) -> None:
        shell, span = view.zone.shell, int(reach // CELL) + 1
        cells = np.indices((2 * span + 1,) * 3).reshape(3, -1).T - span + np.floor_divide(xyz(middle), CELL).astype(int)
        centres = (cells + 0.5) * CELL
        nearest, farthest = (np.linalg.norm(np.maximum(abs(centres) + it * CELL, 0), axis=1) for it in (-0.5, 0.5))
        wanted = (nearest - 0.5 < 1 / shell.curvature) & (farthest + 0.5 > 1 / shell.curvature)
        wanted &= np.linalg.norm(np.maximum(abs(centres - xyz(middle)) - CELL / 2, 0), axis=1) < reach
        spheres = Spheres(shell, centres[wanted], np.full(wanted.sum(), _CELL_REACH), ground=True)
        for cell in cells[wanted][spheres.seen_in(view)].tolist():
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
                model = Model(plants_mesh(1 / zone.shell.curvature, theme_of(zone.name), cell, paved), [AT_ORIGIN])
        self._cells[cell] = (zone, paved, model)
        return model
