"""Geometry on arrays of vectors."""

import numpy as np

from .projection import Floats


def cross(a: Floats, b: Floats) -> Floats:
    """Cross products along the last axis. `np.cross` takes several times as long on small arrays."""
    (ax, ay, az), (bx, by, bz) = (a[..., 0], a[..., 1], a[..., 2]), (b[..., 0], b[..., 1], b[..., 2])
    return np.stack((ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx), axis=-1)


def axes_of(rotations: Floats) -> Floats:
    """For each quaternion (x, y, z, w), the X, Y and Z axes as it turns them."""
    vector, scalar, unturned = rotations[:, None, :3], rotations[:, None, 3:], np.eye(3)
    return unturned + 2 * cross(vector, cross(vector, unturned) + scalar * unturned)
