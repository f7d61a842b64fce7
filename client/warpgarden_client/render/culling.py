"""Frustum and horizon culling of many bounding spheres at once.

Each test is a row and each sphere a column, so that one matrix product runs them all.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from warpgarden_shared.geometry import Quat, Vec
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones.portals import HALF_HEIGHT, HALF_WIDTH

from .view_tree import MAX_VIEWS, Plane, RenderView

_OPENING_RADIUS_METRES = math.hypot(HALF_WIDTH, HALF_HEIGHT)
_MAX_HORIZON_RADIANS = 1.0  # something that shows from this far past the horizon is never culled by it

Mask = NDArray[np.bool]  # one flag for each sphere


class BoundingSpheres:
    """Spheres in a zone of that curvature. Pass `ground` for pieces of the ground, which never rise over a horizon."""

    def __init__(self, centres: Floats, radii: Floats, curvature: float = 0.0, *, ground: bool = False) -> None:
        self._squares = (centres * centres).sum(axis=1)
        distances = np.maximum(np.sqrt(self._squares), 1e-6)
        # How far past the horizon each can be and still show, as an angle at the planet's centre.
        beyond = 1.1 * radii * curvature
        if not ground:
            beyond = beyond + np.arccos(1 / np.maximum((distances + radii) * curvature, 1))
        sinks = beyond < _MAX_HORIZON_RADIANS
        beyond = np.where(sinks, beyond, math.pi / 2)
        directions = centres.T * (sinks / distances)
        self._table = np.array([*centres.T, np.ones(len(radii)), radii, *directions, np.cos(beyond), np.sin(beyond)])

    def __len__(self) -> int:
        return len(self._squares)

    def near(self, point: Vec, reach: float) -> Mask:
        squares = self._squares - tuple(2 * point) @ self._table[:3] + glm.length2(point)
        near: Mask = squares < (reach + self._table[4]) ** 2
        return near

    def seen_in(self, view: RenderView) -> Mask:
        return self._passing(_tests(view))

    def seen_in_sky(self, view: RenderView, frame: Quat) -> Mask:
        """As `seen_in`, for spheres whose centres are relative to the eye and rotated by `frame`."""
        return self._passing(np.array([_plane_test(Plane(it.normal * frame, 0)) for it in view.frustum[:4]]))

    def shadow_casters(self, view: RenderView, sun: Vec) -> Mask:
        """Those that may cast a shadow on something that a view shows."""
        return self._passing(_shadow_caster_tests(view, tuple(sun)))

    def _passing(self, tests: Floats) -> Mask:
        passing: Mask = (tests @ self._table).min(axis=0, initial=1) > 0
        return passing


def _plane_test(plane: Plane) -> tuple[float, ...]:
    return (*plane.normal, plane.offset, 1, 0, 0, 0, 0, 0)


@lru_cache(MAX_VIEWS + 1)
def _tests(view: RenderView) -> Floats:
    tests, curvature = [*map(_plane_test, view.frustum)], view.zone.shape.curvature
    # Whatever a portal shows is seen from some point of its exit.
    point, spread = (view.via.exit_pose.position, _OPENING_RADIUS_METRES) if view.via else (view.camera.eye, 0.0)
    if (height := (glm.length(point) + spread) * curvature) >= 1:  # from under the ground there is no horizon
        horizon = math.acos(1 / height) + 1.1 * spread * curvature + 0.05
        # Tests cos(angle to the sphere) > cos(horizon + beyond), with the right side expanded so that it is linear.
        tests.append((0, 0, 0, 0, 0, *glm.normalize(point), -math.cos(horizon), math.sin(horizon)))
    return np.array(tests)


@lru_cache(1)
def _shadow_caster_tests(view: RenderView, toward_sun: tuple[float, ...]) -> Floats:
    """The planes around a view's frustum after it has been swept toward the sun."""
    sun, sides = Vec(*toward_sun), [plane.normal for plane in view.frustum[:4]]
    planes = [plane for plane in view.frustum if glm.dot(plane.normal, sun) >= 0]
    for first in sides[:2]:
        for second in sides[2:]:  # the edge between a side that faces the sun and one that does not is swept
            a, b = glm.dot(first, sun), glm.dot(second, sun)
            if a * b < 0:
                planes.append(Plane.through(view.camera.eye, glm.normalize(first * abs(b) + second * abs(a))))
    return np.array([*map(_plane_test, planes)]).reshape(-1, 10)
