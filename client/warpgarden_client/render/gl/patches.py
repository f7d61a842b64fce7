"""A large mesh on the GPU, in patches that are culled one by one."""

import numpy as np

from warpgarden_shared.visibility.projection import Floats

from ..culling import BoundingSpheres, Mask
from .gpu import Model
from .instances import AT_ORIGIN


class Patches:
    def __init__(self, mesh: Floats, across: int, curvature: float = 0.0) -> None:
        """Cut a mesh by a grid that is `across` cells wide. Pass a `curvature` for a planet's ground."""
        triangles = mesh.reshape(-1, 3, mesh.shape[1])
        middles = triangles[:, :, :3].mean(axis=1)
        cells = ((middles - middles.min(axis=0)) * (across - 0.01) / np.ptp(middles)).astype(int)
        keys = np.ravel_multi_index(tuple(cells.T), (across,) * 3)
        order = np.argsort(keys, kind="stable")
        mesh = triangles[order].reshape(mesh.shape)
        _, firsts, counts = np.unique(keys[order], return_index=True, return_counts=True)
        low, high = (extreme.reduceat(mesh[:, :3], firsts * 3) for extreme in (np.minimum, np.maximum))
        self.model, self._ranges = Model(mesh, [AT_ORIGIN]), np.array([firsts, counts]) * 3
        self.spheres = BoundingSpheres((low + high) / 2, np.linalg.norm(high - low, axis=1) / 2, curvature, ground=True)

    def draw(self, mask: Mask) -> None:
        self.model.draw_ranges(self._ranges[:, mask])
