"""Blob shadows, the soft dark patches under things: their mesh, and how they lie on hillsides. No GL here."""

import numpy as np

from warpgarden_shared.visibility.arrays import axes_of, cross
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones.shape import Shape

from ..gl.instances import EXTRA, POSITION, ROTATION
from ..meshes.mesh import unit, vertices
from ..meshes.quaternions import product

ON_GROUND_METRES = 0.1  # a shadow that is higher over the ground lies on a floor


def blob_shadow_mesh() -> Floats:
    """A square from -1 to 1, subdivided so that it can bend with a planet."""
    corners = np.array([(0, 0, 0), (0, 0, 1), (1, 0, 1), (0, 0, 0), (1, 0, 1), (1, 0, 0)])
    cells = np.array([(x, 0, z) for x in range(-2, 2) for z in range(-2, 2)])
    return vertices((cells[:, None] + corners).reshape(-1, 3, 3) / 2, np.zeros(3), np.zeros(3))


def laid_on_slopes(shape: Shape, shadows: Floats) -> Floats:
    """Rows of instances, each tilted to the ground at the ends of its two axes, unless it lies on a floor."""
    positions, rotations, axes = shadows[:, POSITION], shadows[:, ROTATION], axes_of(shadows[:, ROTATION])
    spans = axes[:, ::2] * shadows[:, EXTRA][:, :2, None] * 0.6
    points = positions[:, None] + np.concatenate((spans, -spans, 0 * spans[:, :1]), axis=1)
    ground = unit(points) * (1 / shape.curvature + shape.ground_altitudes(points))[..., None]
    normals = unit(cross(ground[:, 1] - ground[:, 3], ground[:, 0] - ground[:, 2]))
    # The shortest turn from its up to that normal, as a quaternion, and then its product with the rotation.
    turns = unit(np.column_stack((cross(axes[:, 1], normals), 1 + np.vecdot(axes[:, 1], normals))))
    laid, lies = shadows.copy(), np.linalg.norm(ground[:, 4] - positions, axis=1) < ON_GROUND_METRES
    laid[lies, ROTATION] = product(turns, rotations)[lies]
    return laid
