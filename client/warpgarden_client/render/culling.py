"""Frustum and horizon culling of many bounding spheres at once.

Each test is a row and each sphere a column, so that one matrix product runs them all.
"""

import math
import struct

import numpy as np
from numpy.typing import NDArray
from pyglm import glm

from warpgarden_shared.geometry import Quat, Vec
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones.portals import HALF_HEIGHT, HALF_WIDTH
from warpgarden_shared.zones.shape import Shape

from .view_tree import Plane, RenderView
from .water import sea_radius

_OPENING_RADIUS_METRES = math.hypot(HALF_WIDTH, HALF_HEIGHT)
_MAX_HORIZON_RADIANS = 1.0  # something that shows from this far past the horizon is never culled by it
_SAG_METRES = 0.1  # more than the ground's facets are under its true sphere
_SAG_RADIANS = 0.045  # by which that lets level ground show past the horizon
_pack_row = struct.Struct("10f").pack  # several times as quick as making an array from tuples

Mask = NDArray[np.bool]  # one flag for each sphere


def horizon_curvature(shape: Shape) -> float:
    """The curvature of the largest ball that surely hides what is behind it: up to the deepest hollow, or the sea."""
    if not shape.is_uneven:
        return shape.curvature
    return 1 / max(1 / shape.curvature + shape.relief[0], sea_radius(shape))


class BoundingSpheres:
    """Spheres in a zone with that `horizon_curvature`.

    A piece of the ground is much flatter than its sphere. So pass `tops`: how far each is, at most, from the centre.
    """

    def __init__(
        self, centres: Floats, radii: Floats, curvature: float = 0.0, *, tops: Floats | float | None = None
    ) -> None:
        squares = np.vecdot(centres, centres)
        self._squares = (squares - radii**2).astype(np.float32)
        distances = np.maximum(np.sqrt(squares), 1e-6)
        # How far past the horizon each can be and still show, as an angle at the planet's centre.
        # It shows while it reaches over the plane that touches the planet at the horizon.
        beyond = np.full(len(radii), math.pi)
        if curvature:
            beyond = np.arccos(((1 / curvature - _SAG_METRES - radii) / distances).clip(-1, 1))
        if curvature and tops is not None:
            rises = np.arccos(1 / np.maximum(tops * curvature, 1)) + _SAG_RADIANS
            beyond = np.minimum(beyond, 1.1 * radii * curvature + rises)
        sinks = beyond < _MAX_HORIZON_RADIANS
        beyond = np.where(sinks, beyond, math.pi / 2)
        table = self._table = np.empty((10, len(radii)), np.float32)
        table[:3], table[3], table[4] = centres.T, 1, radii
        table[5:8], table[8], table[9] = centres.T * (sinks / distances), np.cos(beyond), np.sin(beyond)

    def __len__(self) -> int:
        return len(self._squares)

    def subset(self, indices: NDArray[np.intp]) -> "BoundingSpheres":
        """The spheres at those indices, so that a further test costs less."""
        part = object.__new__(BoundingSpheres)
        part._squares, part._table = self._squares[indices], self._table.take(indices, axis=1)
        return part

    def near(self, point: Vec, reach: float) -> Mask:
        # |centre - point|² < (reach + radius)², expanded so that it is one product.
        row = np.array((*(2 * point).to_tuple(), reach**2 - glm.length2(point), 2 * reach), np.float32)
        near: Mask = row @ self._table[:5] > self._squares
        return near

    def seen_in(self, view: RenderView) -> Mask:
        return self._passing(view.cached(_tests))

    def seen_in_sky(self, view: RenderView, frame: Quat) -> Mask:
        """As `seen_in`, for pieces of a unit sphere around the eye, which is rotated by `frame`."""
        tests = [_plane_test(it.normal * frame, 0) for it in view.frustum[:4]]
        eye, curvature = view.camera.eye, horizon_curvature(view.zone.shape)
        if not view.via and (height := glm.length(eye) * curvature) > 1:
            below = math.sqrt(1 - ((1 - _SAG_METRES * curvature) / height) ** 2)  # the sine of the horizon's dip
            tests.append(_plane_test(glm.normalize(eye) * frame, below))
        return self._passing(_rows(tests))

    def shadow_casters(self, view: RenderView, sun: Vec) -> Mask:
        """The spheres that may cast a shadow on something that a view shows."""
        return self._passing(view.cached(_shadow_caster_tests, sun))

    def _passing(self, tests: Floats) -> Mask:
        passing: Mask = np.minimum.reduce(tests.dot(self._table), initial=1) > 0
        return passing


def _plane_test(normal: Vec, offset: float) -> bytes:
    return _pack_row(*normal.to_tuple(), offset, 1, 0, 0, 0, 0, 0)


def _rows(tests: list[bytes]) -> Floats:
    return np.frombuffer(b"".join(tests), np.float32).reshape(-1, 10)


def _tests(view: RenderView) -> Floats:
    tests = [_pack_row(normal.x, normal.y, normal.z, offset, 1, 0, 0, 0, 0, 0) for normal, offset in view.frustum]
    if horizon := _horizon(view):
        tests.append(_horizon_test(*horizon))
    return _rows(tests)


def _horizon(view: RenderView) -> tuple[Vec, float] | None:
    """The view's up, and the angle from there to its horizon. From under the ground there is none."""
    (point, spread), curvature = _horizon_seen_from(view), horizon_curvature(view.zone.shape)
    if (height := (glm.length(point) + spread) * curvature) < 1:
        return None
    return glm.normalize(point), math.acos((1 - _SAG_METRES * curvature) / height) + 1.1 * spread * curvature


def _horizon_test(up: Vec, horizon: float) -> bytes:
    """Tests cos(angle to the sphere) > cos(horizon + beyond), with the right side expanded so that it is linear."""
    return _pack_row(0, 0, 0, 0, 0, *up.to_tuple(), -math.cos(horizon), math.sin(horizon))


def _horizon_seen_from(view: RenderView) -> tuple[Vec, float]:
    """The centre and radius of a sphere that stands in for the eye. What no point of it can see, the view cannot."""
    eye, curvature = view.camera.eye, horizon_curvature(view.zone.shape)
    if not (view.via and curvature):
        return eye, 0.0
    # The ground behind a portal's exit is not drawn, so the eye's own horizon holds only if it lies beyond the exit.
    exit = view.via.exit_pose.position
    if (glm.distance(eye, exit) + _OPENING_RADIUS_METRES) ** 2 < glm.length2(eye) - curvature**-2:
        return eye, 0.0
    return exit, _OPENING_RADIUS_METRES


def _shadow_caster_tests(view: RenderView, sun: Vec) -> Floats:
    """The planes around a view's frustum after it has been swept toward the sun."""
    sides = [plane.normal for plane in view.frustum[:4]]
    planes = [plane for plane in view.frustum if glm.dot(plane.normal, sun) >= 0]
    for first in sides[:2]:
        for second in sides[2:]:  # the edge between a side that faces the sun and one that does not is swept
            a, b = glm.dot(first, sun), glm.dot(second, sun)
            if a * b < 0:
                planes.append(Plane.through(view.camera.eye, glm.normalize(first * abs(b) + second * abs(a))))
    tests = [_plane_test(*it) for it in planes]
    # Under a sun that is higher than the horizon dips, what is behind the planet has its shadow there too.
    if not view.via and (horizon := _horizon(view)) and glm.dot(sun, horizon[0]) > math.sin(horizon[1]):
        tests.append(_horizon_test(*horizon))
    return _rows(tests)
