"""The static geometry of one zone on the GPU: its ground or walls, its items, their lamps and their blob shadows."""

import math
from collections import defaultdict
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from warpgarden_shared.geometry import XYZ, Vec
from warpgarden_shared.visibility.arrays import axes_of
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones.catalogue import Kind
from warpgarden_shared.zones.player_zones import theme_of
from warpgarden_shared.zones.zone import Item, Zone

from .culling import BoundingSpheres, Mask
from .gl.instances import INSTANCE_BYTES, INSTANCE_LAYOUT, Instances, instance, item_instance
from .gl.model import IndexedModel, Model
from .gl.patches import Patches
from .grass import Grass
from .lights.lamps import Lamps
from .meshes.mesh import KindMesher, indexed_kind_mesh, kind_mesh, kind_shadow_mesh, vertices
from .meshes.portal_meshes import skirt_mesh
from .meshes.scenery import scenery_of
from .view_tree import RenderView

_POSITION, _ROTATION, _EXTRA = slice(0, 3), slice(3, 7), slice(7, 10)  # of an instance's floats


class ZoneBatch:
    """Items are sorted by kind, so that each kind is one instanced draw call."""

    def __init__(self, zone: Zone) -> None:
        self.shape = shape = zone.shape
        self.scenery, self.grass = scenery_of(shape, theme_of(zone.name)), Grass()
        self._ground = Patches(self.scenery.mesh, shape.curvature)
        self._skirts: Model | None = None
        self._models: dict[tuple[str, KindMesher], Model] = {}
        self.zone = zone
        self._place_items(zone)
        self._place_portals(zone)

    def update(self, zone: Zone) -> None:
        """Catch up with a newer value of the same zone, rebuilding only what has changed."""
        was, self.zone = self.zone, zone
        if zone.items is not was.items:
            self._place_items(zone)
        if zone is not was:
            self._place_portals(zone)

    def _place_portals(self, zone: Zone) -> None:
        self.lamps.add_portals(zone)
        skirts = b"".join(instance(opening.pose) for opening in zone.openings if opening.plinth)
        if skirts or self._skirts:
            self._skirts = self._skirts or Model(skirt_mesh(1 / self.shape.curvature))
            self._skirts.set_instances(skirts)

    def _place_items(self, zone: Zone) -> None:
        by_kind: defaultdict[str, list[Item]] = defaultdict(list)
        for item in zone.items.values():
            by_kind[zone.catalogue[item.kind].name].append(item)
        runs = [(zone.catalogue[name], items) for name, items in sorted(by_kind.items())]
        self.lamps, self._kinds = Lamps(runs), [kind for kind, _ in runs]
        self._starts = np.cumsum([0, *(len(items) for _, items in runs)])
        packed = b"".join([item_instance(item) for _, items in runs for item in items])
        self._instances = np.frombuffer(packed, np.float32).reshape(-1, sum(INSTANCE_LAYOUT))

        count = len(self._instances)
        self._blob_shadows, middles, (radii, reaches) = (
            self._instances.copy(),
            np.zeros((count, 1, 3)),
            np.zeros((2, count)),
        )
        for kind, (start, end) in zip(self._kinds, pairwise(self._starts), strict=True):
            run = slice(start, end)
            self._blob_shadows[run, _EXTRA], middles[run], radii[run], reaches[run] = _extent(kind)
        origins = self._instances[:, _POSITION]
        centres = origins + (middles @ axes_of(self._instances[:, _ROTATION]))[:, 0]
        self._spheres = BoundingSpheres(centres, radii, self.shape.curvature)
        self._reaches = BoundingSpheres(origins, reaches)

    def draw(self, view: RenderView) -> Instances:
        """Draw what a view shows, and return the blob shadows of those items."""
        indices = self._draw_items(self._spheres.seen_in(view))
        if self._skirts:
            self._skirts.draw()
        self._ground.draw(self._ground.spheres.seen_in(view))  # last, so that the depth test skips what items cover
        return self._blob_shadows.take(indices, axis=0).tobytes()

    def draw_items_near(self, point: Vec, reach: float, mesher: KindMesher = kind_mesh) -> None:
        self._draw_items(self._reaches.near(point, reach), mesher)

    def draw_shadow_casters(self, view: RenderView, sun: Vec, point: Vec, reach: float) -> None:
        self._draw_items(self._reaches.near(point, reach) & self._spheres.shadow_casters(view, sun), kind_shadow_mesh)

    def draw_ground_near(self, point: Vec, reach: float) -> None:
        self._ground.draw(self._ground.spheres.near(point, reach))

    def _draw_items(self, mask: Mask, mesher: KindMesher = kind_mesh) -> NDArray[np.intp]:
        """Draw the items that a mask selects, and return their indices."""
        (indices,) = mask.nonzero()
        instances, cuts = self._instances.take(indices, axis=0).tobytes(), indices.searchsorted(self._starts).tolist()
        for kind, (start, end) in zip(self._kinds, pairwise(cuts), strict=True):
            if start < end:
                if (model := self._models.get((kind.name, mesher))) is None:
                    model = self._models[kind.name, mesher] = IndexedModel(indexed_kind_mesh(kind, mesher))
                model.draw(instances[start * INSTANCE_BYTES : end * INSTANCE_BYTES])
        return indices

    def delete(self) -> None:
        self.grass.delete()
        self._ground.delete()
        for model in filter(None, (*self._models.values(), self._skirts)):
            model.delete()


def blob_shadow_mesh() -> Floats:
    """A square from -1 to 1, subdivided so that it can bend with a planet."""
    corners = np.array([(0, 0, 0), (0, 0, 1), (1, 0, 1), (0, 0, 0), (1, 0, 1), (1, 0, 0)])
    cells = np.array([(x, 0, z) for x in range(-2, 2) for z in range(-2, 2)])
    return vertices((cells[:, None] + corners).reshape(-1, 3, 3) / 2, np.zeros(3), np.zeros(3))


class _Extent(NamedTuple):
    """The room that a kind's mesh and its blob shadow take."""

    blob_shadow: XYZ  # half width, half depth and darkness
    middle: Floats
    radius: float  # around that middle
    reach: float  # around its origin


@cache
def _extent(kind: Kind) -> _Extent:
    width, depth = (1.3 * max(abs(it.at[axis]) + it.size[axis] / 2 for it in kind.solids) + 0.25 for axis in (0, 2))
    mesh, turns = kind_mesh(kind)[:, :3], np.linspace(0, math.tau, 33)
    points = np.concatenate((mesh, np.column_stack((np.cos(turns) * width, 0 * turns, np.sin(turns) * depth))))
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    radius = np.linalg.norm(points - middle, axis=1).max()
    reach = max(np.linalg.norm(mesh, axis=1).max(), math.hypot(width, depth))
    return _Extent((width, depth, 0.3 * kind.casts_shadow), middle, radius, reach)
