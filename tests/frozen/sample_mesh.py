"""A mesh that uses every part of the format, with another value in each."""

from dataclasses import replace

import numpy as np

from tests.models import box_mesh
from warpgarden_shared.models.mesh import INFLUENCE, Clip


def sample_mesh():
    box = box_mesh(colour=(1, 2, 3, 204))
    for name, value in {"emission_shift": (0.25, 0.5), "emission": (5, 6, 7), "cutoff": 8}.items():
        box.vertices[name] = value
    box.vertices["layer"], box.vertices["emission_layer"] = 0, 1
    influences = np.zeros(len(box.vertices), INFLUENCE)
    influences["joints"], influences["weights"] = (1, 0, 0, 0), (200, 55, 0, 0)
    poses = (np.arange(2 * 2 * 3 * 4, dtype=np.float32) / 64).reshape(2, 2, 3, 4)
    return replace(
        box,
        opaque=box.opaque[:8],
        blended=box.opaque[8:],
        layers=np.arange(2 * 1 * 2 * 4, dtype=np.uint8).reshape(2, 1, 2, 4),
        is_smooth=False,
        influences=influences,
        clips={name: Clip(1.5 + at, poses + at) for at, name in enumerate(("idle", "walk", "run", "jump"))},
    )
