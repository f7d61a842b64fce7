"""A large mesh on the GPU, in patches that are culled one by one. Each is built when it is first drawn."""

import numpy as np
from numpy.typing import NDArray

from ..culling import BoundingSpheres, Mask
from ..meshes.patched_mesh import PatchedMesh
from ..view_tree import RenderView
from .gpu_mesh import PiecewiseGpuMesh
from .instances import AT_ORIGIN

Ranges = tuple[NDArray[np.int32], NDArray[np.int32]]  # the first vertex of each of some patches, and their counts


class Patches:
    def __init__(self, mesh: PatchedMesh, curvature: float = 0.0) -> None:
        """Pass a `curvature` for a planet's ground."""
        self.spheres = BoundingSpheres(mesh.centres, mesh.radii, curvature, tops=0.0)
        self._build, self._counts = mesh.build, mesh.vertex_counts.astype(np.int32)
        self._firsts, self._unbuilt = np.zeros_like(self._counts), np.ones(len(self._counts), bool)
        self._gpu_mesh = PiecewiseGpuMesh(AT_ORIGIN)

    def draw(self, ranges: Ranges) -> None:
        self._gpu_mesh.draw_ranges(*ranges)

    def seen_in(self, view: RenderView) -> Ranges:
        return self.ranges(self.spheres.seen_in(view))

    def ranges(self, mask: Mask) -> Ranges:
        """Where the patches that a mask selects are. It builds those that are missing."""
        (new,) = (mask & self._unbuilt).nonzero()
        if len(new):
            counts = self._counts[new]
            self._firsts[new] = self._gpu_mesh.append(self._build(new)) + counts.cumsum() - counts
            self._unbuilt[new] = False
        return self._firsts[mask], self._counts[mask]

    def delete(self) -> None:
        self._gpu_mesh.delete()
