"""Lays blob shadows on hillsides. No GL here."""

import numpy as np

from warpgarden_shared.visibility.arrays import axes_of, cross
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones.shape import Shape

from ..meshes.mesh import unit
from ..meshes.pieces import product

ON_GROUND_METRES = 0.1  # a shadow that is higher over the ground lies on a floor


def laid_on_slopes(shape: Shape, shadows: Floats) -> Floats:
    """Rows of instances, each tilted to the ground at the ends of its two axes, unless it lies on a floor."""
    positions, rotations, axes = shadows[:, :3], shadows[:, 3:7], axes_of(shadows[:, 3:7])
    spans = axes[:, ::2] * shadows[:, 7:9, None] * 0.6
    points = positions[:, None] + np.concatenate((spans, -spans, 0 * spans[:, :1]), axis=1)
    ground = unit(points) * (1 / shape.curvature + shape.ground_altitudes(points))[..., None]
    normals = unit(cross(ground[:, 1] - ground[:, 3], ground[:, 0] - ground[:, 2]))
    # The shortest turn from its up to that normal, as a quaternion, and then its product with the rotation.
    turns = unit(np.column_stack((cross(axes[:, 1], normals), 1 + np.vecdot(axes[:, 1], normals))))
    laid, lies = shadows.copy(), np.linalg.norm(ground[:, 4] - positions, axis=1) < ON_GROUND_METRES
    laid[lies, 3:7] = product(turns, rotations)[lies]
    return laid
