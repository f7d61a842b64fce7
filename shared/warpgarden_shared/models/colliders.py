"""Fitting a few boxes to a shape.

The shape is turned into cells, and the box around them is cut up again and again, wherever that frees the most air.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

CELLS = 32  # along each axis
MAX_BOXES = 16
MAX_CUT_BOXES = 28  # since a cut goes right across, some of these can be joined again at no cost
MAX_SAMPLES = 600_000
LEAST_GAIN = CELLS**3 / 400  # the cells of air that are worth another box

Points = NDArray[np.float64]
Cells = NDArray[np.bool_]
Block = tuple[slice, ...]  # of cells, along each axis


class _Cut(NamedTuple):
    gain: float
    pieces: list[Block]


def fitted_boxes(triangles: Points) -> Points:
    """From corners as (triangles, 3, XYZ), to (boxes, low and high, XYZ) with the largest first."""
    low, size = triangles.min(axis=(0, 1)), np.maximum(np.ptp(triangles, axis=(0, 1)), 1e-6)
    points = _samples((triangles - low) / size * CELLS)
    cell_of = np.ravel_multi_index(tuple(points.astype(np.intp)), (CELLS,) * 3, mode="clip")
    lows, highs = np.full((3, CELLS**3), np.inf), np.full((3, CELLS**3), -np.inf)
    for axis in range(3):
        np.minimum.at(lows[axis], cell_of, points[axis])
        np.maximum.at(highs[axis], cell_of, points[axis])
    surface = np.isfinite(lows[0]).reshape((CELLS,) * 3)
    filled = ~_outside(surface)
    corners = np.indices(filled.shape)
    inside = filled & ~surface
    cell_lows = np.where(inside, corners, lows.reshape(corners.shape))
    cell_highs = np.where(inside, corners + 1, highs.reshape(corners.shape))
    boxes = np.array([_tight(it, filled, cell_lows, cell_highs) for it in _cut_up(filled)])
    return np.asarray(low + joined(boxes, LEAST_GAIN / 2) / CELLS * size)


def _samples(triangles: Points) -> Points:
    """Points all over the triangles as (XYZ, points), under a cell apart unless that would take too many."""
    sides = np.linalg.norm(np.roll(triangles, 1, axis=1) - np.roll(triangles, 2, axis=1), axis=2)
    order = (sides.argmin(axis=1)[:, None] + np.arange(3)) % 3  # so that a sliver is sampled along its length
    triangles = np.take_along_axis(triangles, order[:, :, None], axis=1)
    lengths = np.stack([sides.max(axis=1), sides.min(axis=1)], axis=1) * 1.3
    while True:
        steps = 2 ** np.ceil(np.log2(np.maximum(lengths, 1))).astype(np.intp)
        if (steps + 1).prod(axis=1).sum() <= MAX_SAMPLES + 4 * len(triangles):
            break
        lengths /= 2
    found, grids = [], steps @ (1024, 1)
    for grid in np.unique(grids):
        u, v = (it.ravel() for it in np.meshgrid(*(np.linspace(0, 1, count + 1) for count in divmod(grid, 1024))))
        found.append((triangles[grids == grid].transpose(2, 0, 1) @ np.stack([1 - u, u - u * v, u * v])).reshape(3, -1))
    return np.concatenate(found, axis=1)


def _outside(surface: Cells) -> Cells:
    """The air that can be reached from the sides or from above. Many models have no underside."""
    air = np.pad(~surface, ((1, 1), (0, 1), (1, 1)), constant_values=True)
    reached, count = np.pad(np.zeros_like(surface), ((1, 1), (0, 1), (1, 1)), constant_values=True), 0
    while count != (count := int(np.count_nonzero(reached))):
        for axis in range(3):
            along, is_air = reached.swapaxes(0, axis), air.swapaxes(0, axis)
            along[1:] |= along[:-1] & is_air[1:]
            along[:-1] |= along[1:] & is_air[:-1]
    return reached[1:-1, :-1, 1:-1]


def _cut_up(filled: Cells) -> list[Block]:
    whole = _shrunk(filled, (slice(0, CELLS),) * 3)
    blocks = [(whole, _best_cut(filled, whole))]
    while len(blocks) < MAX_CUT_BOXES:
        best = max(range(len(blocks)), key=lambda it: blocks[it][1].gain)
        if blocks[best][1].gain < LEAST_GAIN:
            break
        blocks += [(piece, _best_cut(filled, piece)) for piece in blocks.pop(best)[1].pieces]
    return [block for block, _ in blocks]


def _best_cut(filled: Cells, block: Block) -> _Cut:
    """One cut or two parallel ones, since no single cut frees the air under an arch."""
    gains = [_gains(np.moveaxis(filled[block], axis, 0)) for axis in range(3)]
    axis = int(np.argmax([it.max() for it in gains]))
    start, places = block[axis].start, np.unravel_index(gains[axis].argmax(), gains[axis].shape)
    spans = pairwise((start, *(start + int(it) for it in places), block[axis].stop))
    pieces = ((*block[:axis], slice(*span), *block[axis + 1 :]) for span in spans)
    return _Cut(gains[axis].max(), [_shrunk(filled, it) for it in pieces if filled[it].any()])


def _gains(cells: Cells) -> Points:
    """What cutting before the slices i and j would gain for each further box, as a table of i and j."""
    count, area = len(cells), cells[0].size
    sums = np.concatenate([[0], cells.sum(axis=(1, 2)).cumsum()])
    full, places = np.maximum(sums - sums[:, None], 0), np.arange(count + 1)
    volumes = np.ones(full.shape)  # of the box around what is in each run of slices
    for shadow in (np.diag(cells.any(axis=(1, 2))), cells.any(axis=1), cells.any(axis=2)):
        running = np.pad(shadow.cumsum(axis=0), ((1, 0), (0, 0)))
        seen = running > running[:, None]
        volumes *= (seen.shape[2] - seen[..., ::-1].argmax(axis=2) - seen.argmax(axis=2)) * (full > 0)
    # Parting full slices from empty ones counts too. It frees nothing yet in a hollow house, but leads to cuts that do.
    costs = volumes + 0.5 * full * (1 - full / np.maximum((places - places[:, None]) * area, 1))
    gains = costs[0, count] - (costs[0, :, None] + costs + costs[:, count])
    boxes = (full[0, :, None] > 0).astype(int) + (full > 0) + (full[:, count] > 0)
    return np.where((places >= places[:, None]) & (boxes > 1), gains / np.maximum(boxes - 1, 1) ** 0.5, 0.0)


def _shrunk(filled: Cells, block: Block) -> Block:
    used = (np.flatnonzero(filled[block].any(axis=others)) for others in ((1, 2), (0, 2), (0, 1)))
    return tuple(slice(span.start + it[0], span.start + it[-1] + 1) for span, it in zip(block, used, strict=True))


def _tight(block: Block, filled: Cells, lows: Points, highs: Points) -> Points:
    """The box around the shape itself, so that a table's top is exactly where it is drawn."""
    box = np.array([lows[:, *block].min(axis=(1, 2, 3)), highs[:, *block].max(axis=(1, 2, 3))])
    for axis in (0, 2):  # but it reaches its neighbours, or a floor would have cracks
        start, stop = block[axis].start, block[axis].stop
        for side, (edge, own, beyond) in enumerate(((start, start, start - 1), (stop, stop - 1, stop))):
            if 0 <= beyond < CELLS:
                mine, theirs = (filled[*block[:axis], it, *block[axis + 1 :]] for it in (own, beyond))
                if 2 * (mine & theirs).sum() > mine.sum():
                    box[side, axis] = edge
    return box


def joined(boxes: Points, least_air: float) -> Points:
    """Join the pairs that take in the least air, until few enough are left and each is worth having. Largest first."""
    while len(boxes) > 1:
        low, high = boxes[:, 0], boxes[:, 1]
        lows, highs, own = np.minimum(low, low[:, None]), np.maximum(high, high[:, None]), _volume(low, high)
        shared = _volume(np.maximum(low, low[:, None]), np.minimum(high, high[:, None]))
        costs = _volume(lows, highs) - own - own[:, None] + shared
        np.fill_diagonal(costs, np.inf)
        pair = np.unravel_index(costs.argmin(), costs.shape)
        if len(boxes) <= MAX_BOXES and costs[pair] > least_air:
            break
        boxes = np.concatenate([np.delete(boxes, pair, axis=0), [[lows[pair], highs[pair]]]])
    return boxes[np.argsort(-_volume(boxes[:, 0], boxes[:, 1]), kind="stable")]


def _volume(low: Points, high: Points) -> Points:
    return np.asarray(np.maximum(high - low, 0).prod(axis=-1))
