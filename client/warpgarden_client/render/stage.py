"""A zone on the GPU: its scenery, its items and their shadows."""

from collections import defaultdict
from functools import cache

import numpy as np

from warpgarden_shared.catalogue import Kind
from warpgarden_shared.geometry import XYZ, ZERO, Pose, Quat
from warpgarden_shared.zone import Zone

from .gpu import Instance, Model, instance
from .mesh import Floats, mesh_of, vertices
from .scenery import scenery_of

AT_ORIGIN = instance(Pose(ZERO, Quat()))


class Stage:
    def __init__(self, zone: Zone) -> None:
        self.shell = zone.shell
        self.scenery = scenery_of(zone.shell)
        self.shadows = Model(shadow_mesh())
        self._ground = Model(self.scenery.mesh, [AT_ORIGIN])
        self._kinds: dict[str, Model] = {}
        self._zone: Zone | None = None

    def update(self, zone: Zone) -> None:
        if zone is self._zone:
            return
        self._zone = zone
        placed: defaultdict[str, list[Instance]] = defaultdict(list)
        blots: dict[str, XYZ] = {}
        shadows = []
        for item in zone.items.values():
            kind = zone.catalogue[item.kind]
            if kind.name not in self._kinds:
                self._kinds[kind.name] = Model(kind_mesh(kind))
            if kind.name not in blots:
                blots[kind.name] = _blot(kind)
            placed[kind.name].append((*item.position, *item.rotation, 1, 1, 1))
            shadows.append((*item.position, *item.rotation, *blots[kind.name]))
        for name, model in self._kinds.items():
            model.place(placed[name])
        self.shadows.place(shadows)

    def draw(self) -> None:
        for model in (*self._kinds.values(), self._ground):  # the ground last, since items hide some of it
            model.draw()

    def delete(self) -> None:
        for model in (*self._kinds.values(), self._ground, self.shadows):
            model.delete()


@cache
def kind_mesh(kind: Kind) -> Floats:
    return mesh_of(kind.parts)


def shadow_mesh() -> Floats:
    """A square from -1 to 1, cut up so that it can bend."""
    corners = np.array([(0, 0, 0), (0, 0, 1), (1, 0, 1), (0, 0, 0), (1, 0, 1), (1, 0, 0)])
    cells = np.array([(x, 0, z) for x in range(-2, 2) for z in range(-2, 2)])
    return vertices((cells[:, None] + corners).reshape(-1, 3, 3) / 2, np.zeros(3), np.zeros(3))


def _blot(kind: Kind) -> XYZ:
    width, depth = (max(abs(it.at[axis]) + it.size[axis] / 2 for it in kind.solids) for axis in (0, 2))
    return (width * 1.3 + 0.25, depth * 1.3 + 0.25, 0.3)
