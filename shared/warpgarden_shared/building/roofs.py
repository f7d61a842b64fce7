"""A gabled roof over a rectangle of squares."""

from collections.abc import Iterator

from ..geometry import Pose
from ..zones.catalogue import LATTICE, Catalogue, Kind
from .pieces import ROOF_RISE, built_in
from .sheet import Sheet


def ridged(middle: Sheet, columns: int, rows: int) -> tuple[Sheet, int, int]:
    """The same rectangle, turned so that a ridge runs along X. Slopes meet best across an even number of squares."""
    is_turned = (columns % 2, columns) < (rows % 2, rows) and rows > 1
    return (middle.moved(0, 0, 90), rows, columns) if is_turned else (middle, columns, rows)


def slopes(catalogue: Catalogue, roof: Kind, middle: Sheet, columns: int, rows: int) -> Iterator[tuple[Kind, Pose]]:
    cap = built_in(catalogue, "roof_ridge")
    for z, level in _rows(rows):
        if kind := roof if z or rows == 1 else cap:
            for column in range(columns):
                x = (column - (columns - 1) / 2) * LATTICE
                yield kind, middle.pose(x, z, 180 * (z < 0), level * ROOF_RISE)


def gables(catalogue: Catalogue, middle: Sheet, columns: int, rows: int) -> Iterator[list[tuple[Kind, Pose]]]:
    """The pieces that close the roof's two ends, in stacks from the bottom up."""
    wall, gable, cap = (built_in(catalogue, name) for name in ("half_wall", "gable", "gable_peak"))
    for x in (-columns * LATTICE / 2, columns * LATTICE / 2):
        for z, level in _rows(rows):
            stack = [*[wall] * level, gable if z or rows == 1 else cap]
            turn = -90 if z < 0 else 90
            yield [(kind, middle.pose(x, z, turn, number * ROOF_RISE)) for number, kind in enumerate(stack) if kind]


def _rows(rows: int) -> list[tuple[float, int]]:
    """Each row's distance from the ridge, and how many rows are between it and the eave."""
    return [((row - (rows - 1) / 2) * LATTICE, min(row, rows - 1 - row)) for row in range(rows)]
