"""A zone on the GPU: its scenery, its items, their lamps, and the dark blot that grounds each."""

from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from warpgarden_shared.catalogue import Kind
from warpgarden_shared.chart import Floats
from warpgarden_shared.estates import theme_of
from warpgarden_shared.geometry import XYZ, Vec
from warpgarden_shared.zone import Zone

from .culling import Spheres
from .gpu import Model
from .grass import Grass
from .instances import AT_ORIGIN, INSTANCE_LAYOUT, instance, item_instance
from .lamps import Lamps
from .mesh import Look, kind_mesh, vertices
from .planner import View
from .portal_meshes import skirt_mesh
from .scenery import scenery_of

PATCHES_ACROSS = 8  # of the ground, each of which is culled by itself


class Stage:
    def __init__(self, zone: Zone) -> None:
        self.shell = shell = zone.shell
        self.scenery = scenery_of(shell, theme_of(zone.name))
        self.grass, self._blot = Grass(), Model(blot_mesh())
        mesh, self._patch_ranges, centres, radii = _in_patches(self.scenery.mesh)
        self._patches = Spheres(shell, centres, radii, ground=True)
        self.ground_colour = mesh[mesh[:, 4] > 0.5, 6:9].mean(axis=0).tolist()
        self._ground = Model(mesh, [AT_ORIGIN])
        self._skirts = Model(skirt_mesh(1 / shell.curvature)) if shell.curvature else None
        self._models: dict[tuple[str, Look], Model] = {}
        self.zone = zone
        self._place_items(zone)
        self._place_portals(zone)

    def update(self, zone: Zone) -> None:
        was, self.zone = self.zone, zone
        if zone.items is not was.items:
            self._place_items(zone)
        if zone is not was:
            self._place_portals(zone)

    def _place_portals(self, zone: Zone) -> None:
        self.lamps.add_portals(zone)
        if self._skirts:
            self._skirts.place([instance(opening.pose) for opening in zone.openings if opening.plinth])

    def _place_items(self, zone: Zone) -> None:
        self.lamps = Lamps(zone)
        items = sorted(zone.items.values(), key=lambda item: zone.catalogue[item.kind].index)
        self._instances = np.array([*map(item_instance, items)], dtype=np.float32).reshape(-1, sum(INSTANCE_LAYOUT))
        self._blots = self._instances.copy()
        self._runs: list[tuple[Kind, slice]] = []
        radii, start = np.zeros(len(items)), 0
        for name, same in groupby(items, key=lambda item: zone.catalogue[item.kind].name):
            kind, run = zone.catalogue[name], slice(start, start := start + len(list(same)))
            self._runs.append((kind, run))
            blot = self._blots[run, _EXTRA] = _blot(kind)
            radii[run] = max(np.linalg.norm(kind_mesh(kind)[:, :3], axis=1).max(), np.hypot(*blot[:2]))
        self._spheres = Spheres(self.shell, self._instances[:, :3], radii)

    def draw(self, view: View) -> None:
        """Draw what a view shows, and make ready its blots."""
        seen = self._spheres.seen_in(view)
        self._draw_items(seen)
        self._blot.place(self._blots[seen])
        if self._skirts:
            self._skirts.draw()
        self._ground.draw_ranges(self._patch_ranges[:, self._patches.seen_in(view)])  # last, since items hide some

    def draw_items_near(self, point: Vec, reach: float, look: Look = kind_mesh) -> None:
        self._draw_items(self._spheres.near(point, reach), look)

    def draw_ground_near(self, point: Vec, reach: float) -> None:
        self._ground.draw_ranges(self._patch_ranges[:, self._patches.near(point, reach)])

    def draw_blots(self) -> None:
        self._blot.draw()

    def _draw_items(self, chosen: NDArray[np.bool], look: Look = kind_mesh) -> None:
        for kind, run in self._runs:
            if chosen[run].any():
                if (model := self._models.get((kind.name, look))) is None:
                    model = self._models[kind.name, look] = Model(look(kind))
                model.place(self._instances[run][chosen[run]])
                model.draw()

    def delete(self) -> None:
        self.grass.delete()
        for model in filter(None, (*self._models.values(), self._ground, self._blot, self._skirts)):
            model.delete()


_EXTRA = slice(sum(INSTANCE_LAYOUT[:2]), sum(INSTANCE_LAYOUT[:3]))


def blot_mesh() -> Floats:
    """A square from -1 to 1, cut up so that it can bend."""
    corners = np.array([(0, 0, 0), (0, 0, 1), (1, 0, 1), (0, 0, 0), (1, 0, 1), (1, 0, 0)])
    cells = np.array([(x, 0, z) for x in range(-2, 2) for z in range(-2, 2)])
    return vertices((cells[:, None] + corners).reshape(-1, 3, 3) / 2, np.zeros(3), np.zeros(3))


def _blot(kind: Kind) -> XYZ:
    width, depth = (max(abs(it.at[axis]) + it.size[axis] / 2 for it in kind.solids) for axis in (0, 2))
    return (width * 1.3 + 0.25, depth * 1.3 + 0.25, 0.3 * kind.casts_shadow)


def _in_patches(mesh: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """A mesh sorted into patches; the first vertex and the vertex count of each; and their centres and radii."""
    triangles = mesh.reshape(-1, 3, mesh.shape[1])
    middles = triangles[:, :, :3].mean(axis=1)
    cells = ((middles - middles.min(axis=0)) * (PATCHES_ACROSS - 0.01) / np.ptp(middles)).astype(int)
    keys = np.ravel_multi_index(tuple(cells.T), (PATCHES_ACROSS,) * 3)
    order = np.argsort(keys, kind="stable")
    mesh = triangles[order].reshape(mesh.shape)
    _, firsts, counts = np.unique(keys[order], return_index=True, return_counts=True)
    low, high = (extreme.reduceat(mesh[:, :3], firsts * 3) for extreme in (np.minimum, np.maximum))
    return mesh, np.array([firsts, counts]) * 3, (low + high) / 2, np.linalg.norm(high - low, axis=1) / 2
