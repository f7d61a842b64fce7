"""The grass and flowers near a viewer. Their meshes are built cell by cell, so a planet of any size costs the same."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from warpgarden_shared.geometry import NO_TURN, Box, Vec
from warpgarden_shared.zones.player_zones import theme_of
from warpgarden_shared.zones.zone import Zone

from .culling import BoundingSpheres
from .gl.gpu import Model
from .gl.instances import AT_ORIGIN
from .meshes.ground import CELL_METRES, plants_mesh
from .view_tree import RenderView

MAX_CACHED_CELLS = 400
RESELECT_METRES = 1.0  # how far a viewer may move before the nearby cells are listed again
_CELL_RADIUS_METRES = CELL_METRES * 0.87 + 0.5  # from a cell's centre to its farthest plant


class Grass:
    def __init__(self) -> None:
        self._cells: dict[tuple[int, ...], tuple[Zone, list[Box], Model]] = {}  # least recently drawn first

    def draw(self, view: RenderView, middle: Vec, reach: float) -> None:
        cells, spheres = _cells_near(
            view.zone.shape.curvature, tuple(round(it / RESELECT_METRES) for it in middle), reach
        )
        for cell in cells[spheres.seen_in(view)].tolist():
            self._cell_model(view.zone, tuple(cell)).draw()
        while len(self._cells) > MAX_CACHED_CELLS:
            self._cells.pop(next(iter(self._cells)))[2].delete()

    def delete(self) -> None:
        for _, _, model in self._cells.values():
            model.delete()

    def _cell_model(self, zone: Zone, cell: tuple[int, ...]) -> Model:
        """Return a cell's plants, rebuilt if the items or portals that cover its ground have changed."""
        was, paved, model = self._cells.pop(cell, (None, [], None))
        if was is not zone or model is None:
            centre, before = (Vec(*cell) + 0.5) * CELL_METRES, paved
            paved = zone.around(Box(centre, Vec(CELL_METRES / 2 - 0.01), NO_TURN))
            plinths = (box for it in zone.openings for box in it.plinth)
            paved += [box for box in plinths if max(abs(box.centre - centre)) < CELL_METRES]
            if model is None or paved != before:
                if model:
                    model.delete()
                model = Model(plants_mesh(1 / zone.shape.curvature, theme_of(zone.name), cell, paved), [AT_ORIGIN])
        self._cells[cell] = (zone, paved, model)
        return model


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
