"""A large mesh on the GPU, in patches that are culled one by one. Each is built when it is first drawn."""

import numpy as np

from ..culling import BoundingSpheres, Mask
from ..meshes.patched_mesh import PatchedMesh
from .instances import AT_ORIGIN
from .model import PiecewiseModel


class Patches:
    def __init__(self, mesh: PatchedMesh, curvature: float = 0.0) -> None:
        """Pass a `curvature` for a planet's ground."""
        self.spheres = BoundingSpheres(mesh.centres, mesh.radii, curvature, tops=0.0)
        self._build, self._counts = mesh.build, mesh.vertex_counts.astype(np.int32)
        self._firsts, self._unbuilt = np.zeros_like(self._counts), np.ones(len(self._counts), bool)
        self._model = PiecewiseModel(AT_ORIGIN)

    def draw(self, mask: Mask) -> None:
        (new,) = (mask & self._unbuilt).nonzero()
        if len(new):
            counts = self._counts[new]
            self._firsts[new] = self._model.append(self._build(new)) + counts.cumsum() - counts
            self._unbuilt[new] = False
        self._model.draw_ranges(self._firsts[mask], self._counts[mask])

    def delete(self) -> None:
        self._model.delete()
