"""Which of many things a view can show. No GL here."""

import math

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from warpgarden_shared.chart import Floats
from warpgarden_shared.geometry import Vec
from warpgarden_shared.portals import HALF_HEIGHT, HALF_WIDTH
from warpgarden_shared.shell import Shell

from .planner import View

_OPENING_REACH = math.hypot(HALF_WIDTH, HALF_HEIGHT)


class Spheres:
    """Bounding spheres in a zone. Those of the `ground` itself never rise over a horizon."""

    def __init__(self, shell: Shell, centres: Floats, radii: Floats, *, ground: bool = False) -> None:
        self._centres, self._radii, self._curvature = centres, radii[:, None], shell.curvature
        distances = np.maximum(np.linalg.norm(centres, axis=1), 1e-6)
        self._directions = centres / distances[:, None]
        # The angle, at a planet's centre, by which each shows past a horizon.
        self._beyond = 1.1 * radii * shell.curvature
        if not ground:
            self._beyond = self._beyond + np.arccos(1 / np.maximum((distances + radii) * shell.curvature, 1))

    def near(self, point: Vec, reach: float) -> NDArray[np.bool]:
        near: NDArray[np.bool] = np.linalg.norm(self._centres - point.to_tuple(), axis=1) < reach + self._radii[:, 0]
        return near

    def seen_in(self, view: View) -> NDArray[np.bool]:
        planes = np.array([plane.numbers() for plane in view.bounds])
        seen: NDArray[np.bool] = (self._centres @ planes[:, :3].T + planes[:, 3] > -self._radii).all(axis=1)
        if not self._curvature:
            return seen
        # Whatever a portal shows is seen from some point of its exit.
        point, spread = (view.via.exit_pose.position, _OPENING_REACH) if view.via else (view.camera.eye, 0.0)
        height = (glm.length(point) + spread) * self._curvature
        if height < 1:  # from under the ground there is no horizon
            return seen
        horizon = math.acos(1 / height) + 1.1 * spread * self._curvature + 0.05
        angles = np.arccos(np.clip(self._directions @ glm.normalize(point).to_tuple(), -1, 1))
        seen &= angles < horizon + self._beyond
        return seen
