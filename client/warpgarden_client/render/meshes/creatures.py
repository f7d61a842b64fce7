"""The meshes of wildlife: a few flat triangles each, facing -Z. No GL here.

A vertex's normal is how far it moves at the top of a beat of the wings or the tail. Its colour shades its creature's.
"""

import numpy as np

from warpgarden_shared.visibility.projection import Floats

from .mesh import square_mesh, vertices

Corner = tuple[float, float, float]


def creature_meshes() -> dict[str, Floats]:
    return {"bird": _bird(), "butterfly": _butterfly(), "firefly": square_mesh(), "fish": _fish()}


def _bird() -> Floats:
    beak, tail, back, belly, side = (0, 0, -0.3), (0, 0, 0.2), (0, 0.07, -0.1), (0, -0.08, -0.08), (0.08, 0, -0.1)
    body = _fan(side, [beak, back, tail, belly, beak], 0.9)
    fork = _fan((0, 0, 0.1), [(0.12, 0, 0.42), (0, 0, 0.3)], 0.5)
    inner = _fan((0, 0, -0.16), [(0.28, 0.03, -0.18), (0.28, 0.03, 0.02), (0, 0, 0.08)], 1.0)
    outer = _fan((0.28, 0.03, -0.18), [(0.62, 0, 0.1), (0.28, 0.03, 0.02)], 0.45)
    mesh = np.concatenate((body, fork, inner, outer))
    mesh[:, 4] = np.maximum(mesh[:, 0] - 0.12, 0) * 0.55
    mesh[:, :6] *= 1.4  # larger than life, since it is only seen from afar
    return _with_mirror_image(mesh)


def _butterfly() -> Floats:
    fore = _fan((0, 0, 0), [(0.05, 0.03, -0.11), (0.14, 0.08, -0.12), (0.13, 0.07, -0.01)], 1.0)
    hind = _fan((0, 0, 0), [(0.11, 0.06, 0), (0.1, 0.05, 0.08), (0.03, 0.02, 0.09)], 0.62)
    wings = np.concatenate((fore, hind))
    wings[:, 3], wings[:, 4] = -0.35 * wings[:, 0], 0.75 * wings[:, 0]
    return _with_mirror_image(
        np.concatenate((wings, _fan((0.014, 0.004, -0.02), [(0, 0.01, -0.08), (0, 0.01, 0.07)], 0.03)))
    )


def _fish() -> Floats:
    nose, tail, back, belly, side = (0, 0, -0.24), (0, 0, 0.16), (0, 0.08, -0.08), (0, -0.07, -0.08), (0.08, 0, -0.09)
    upper, lower = _fan(side, [nose, back, tail], 1.0), _fan(side, [tail, belly, nose], 0.7)
    fins = (
        _fan((0, 0, 0.12), [(0.09, 0.06, 0.3), (0, 0, 0.25)], 0.75),
        _fan(side, [(0.16, 0, 0.02), (0.05, 0, 0)], 0.75),
    )
    mesh = _with_mirror_image(np.concatenate((upper, lower, *fins)))
    mesh[:, 3] = np.maximum(mesh[:, 2], 0) * 0.3
    return mesh


def _fan(hub: Corner, rim: list[Corner], shade: float) -> Floats:
    triangles = np.array([(hub, *rim[at : at + 2]) for at in range(len(rim) - 1)], float)
    return vertices(triangles, np.zeros(3), np.full(3, shade))


def _with_mirror_image(mesh: Floats) -> Floats:
    image = mesh.copy()
    image[:, [0, 3]] *= -1
    return np.concatenate((mesh, image))
