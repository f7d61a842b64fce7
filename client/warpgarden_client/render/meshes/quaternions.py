"""Arithmetic on many quaternions at once, as rows of (x, y, z, w). No GL here."""

import numpy as np

from warpgarden_shared.visibility.arrays import cross
from warpgarden_shared.visibility.projection import Floats


def rotated(rotations: Floats, vectors: Floats) -> Floats:
    axes, scalars = rotations[:, :3], rotations[:, 3:]
    return vectors + 2 * cross(axes, cross(axes, vectors) + scalars * vectors)


def product(first: Floats, second: Floats) -> Floats:
    """The rotation by `second`, and then by `first`."""
    a, a_scalar, b, b_scalar = first[:, :3], first[:, 3:], second[:, :3], second[:, 3:]
    return np.hstack((a_scalar * b + b_scalar * a + cross(a, b), a_scalar * b_scalar - np.vecdot(a, b)[:, None]))
