"""A mesh on the GPU whose parts are replaced one by one, as the patches of ground that a brush changes are."""

from collections import defaultdict

import numpy as np

from warpgarden_shared.zones.terrain import Floats, Ints

from ..meshes.mesh import VERTEX_LAYOUT
from .gpu_mesh import PiecewiseGpuMesh
from .instances import AT_ORIGIN

GRAIN = 96  # vertices. Space is allocated in multiples of this, so that freed space is soon used again


class SlottedMesh:
    """Each slot holds the same number of blocks, which are runs of vertices that can be drawn alone."""

    def __init__(self, slots: int, blocks: int) -> None:
        self.counts, self._firsts = np.zeros((2, slots, blocks), np.int32)
        self._spaces: dict[int, tuple[int, int]] = {}  # by slot: its first vertex, and its capacity
        self._free: defaultdict[int, list[int]] = defaultdict(list)  # the first vertices of freed spaces, by capacity
        self._gpu_mesh = PiecewiseGpuMesh(AT_ORIGIN)

    def fill(self, slots: Ints, mesh: Floats, counts: Ints) -> None:
        """`mesh` has the vertices of one slot after another, and `counts` how many are in each of their blocks."""
        start, starts = 0, np.zeros(len(slots), int)
        for number, (slot, count) in enumerate(zip(slots.tolist(), counts.sum(axis=1).tolist(), strict=True)):
            self.clear(slot)
            if count:
                self._spaces[slot] = starts[number], _ = self._stored(mesh[start : (start := start + count)])
        self.counts[slots], self._firsts[slots] = counts, starts[:, None] + counts.cumsum(axis=1) - counts

    def clear(self, slot: int) -> None:
        if space := self._spaces.pop(slot, None):
            self._free[space[1]].append(space[0])
            self.counts[slot] = 0

    def draw(self, slots: Ints, blocks: Ints) -> None:
        firsts, counts = self._firsts[slots, blocks], self.counts[slots, blocks]
        firsts, counts = firsts[counts > 0], counts[counts > 0]
        if len(firsts):  # blocks that follow each other are drawn as one, since a software renderer pays for each
            (runs,) = np.append(True, firsts[1:] != firsts[:-1] + counts[:-1]).nonzero()
            self._gpu_mesh.draw_ranges(firsts[runs], np.add.reduceat(counts, runs, dtype=np.int32))

    def delete(self) -> None:
        self._gpu_mesh.delete()

    def _stored(self, mesh: Floats) -> tuple[int, int]:
        size = -(-len(mesh) // GRAIN) * GRAIN
        if self._free[size]:
            self._gpu_mesh.overwrite(first := self._free[size].pop(), mesh)
            return first, size
        padding = np.zeros((size - len(mesh), sum(VERTEX_LAYOUT)), np.float32)
        return self._gpu_mesh.append(np.concatenate((mesh, padding))), size
