"""The static geometry of one zone on the GPU: its ground or walls, its items, their lamps and their blob shadows."""

from functools import cache
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from warpgarden_shared.geometry import XYZ, Vec
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones.catalogue import Kind
from warpgarden_shared.zones.player_zones import theme_of
from warpgarden_shared.zones.zone import Zone

from .culling import BoundingSpheres, Mask
from .gl.gpu import Model
from .gl.instances import INSTANCE_LAYOUT, instance, item_instance
from .gl.patches import Patches
from .grass import Grass
from .lights.lamps import Lamps
from .meshes.mesh import KindMesher, kind_mesh, kind_shadow_mesh, vertices
from .meshes.portal_meshes import skirt_mesh
from .meshes.scenery import scenery_of
from .view_tree import RenderView

PATCHES_ACROSS = 12  # the ground is cut into a grid this wide, and each patch is culled by itself


class ZoneBatch:
    """Items are sorted by kind, so that each kind is one instanced draw call."""

    def __init__(self, zone: Zone) -> None:
        self.shape = shape = zone.shape
        self.scenery = scenery_of(shape, theme_of(zone.name))
        self.grass, self._blob_shadow = Grass(), Model(blob_shadow_mesh())
        mesh = self.scenery.mesh
        self._ground = Patches(mesh, PATCHES_ACROSS, shape.curvature)
        self.ground_colour = mesh[mesh[:, 4] > 0.5, 6:9].mean(axis=0).tolist()
        self._skirts = Model(skirt_mesh(1 / shape.curvature)) if shape.curvature else None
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
        if self._skirts:
            self._skirts.set_instances([instance(opening.pose) for opening in zone.openings if opening.plinth])

    def _place_items(self, zone: Zone) -> None:
        self.lamps = Lamps(zone)
        items = sorted(zone.items.values(), key=lambda item: zone.catalogue[item.kind].name)
        self._instances = np.array([*map(item_instance, items)], dtype=np.float32).reshape(-1, sum(INSTANCE_LAYOUT))
        self._blob_shadows = self._instances.copy()
        self._kinds: list[Kind] = []
        radii, starts = np.zeros(len(items)), [0]
        for name, same in groupby(items, key=lambda item: zone.catalogue[item.kind].name):
            starts.append(starts[-1] + len(list(same)))
            self._kinds.append(kind := zone.catalogue[name])
            run = slice(*starts[-2:])
            self._blob_shadows[run, _EXTRA], radii[run] = _shadow_and_radius(kind)
        self._starts = np.array(starts)
        self._spheres = BoundingSpheres(self._instances[:, :3], radii, self.shape.curvature)

    def draw(self, view: RenderView) -> None:
        """Draw what a view shows, and keep those items for `draw_blob_shadows`."""
        self._blob_shadow.set_instances(self._blob_shadows[self._draw_items(self._spheres.seen_in(view))])
        if self._skirts:
            self._skirts.draw()
        self._ground.draw(self._ground.spheres.seen_in(view))  # last, so that the depth test skips what items cover

    def draw_items_near(self, point: Vec, reach: float, mesher: KindMesher = kind_mesh) -> None:
        self._draw_items(self._spheres.near(point, reach), mesher)

    def draw_shadow_casters(self, view: RenderView, sun: Vec, point: Vec, reach: float) -> None:
        self._draw_items(self._spheres.near(point, reach) & self._spheres.shadow_casters(view, sun), kind_shadow_mesh)

    def draw_ground_near(self, point: Vec, reach: float) -> None:
        self._ground.draw(self._ground.spheres.near(point, reach))

    def draw_blob_shadows(self) -> None:
        self._blob_shadow.draw()

    def _draw_items(self, mask: Mask, mesher: KindMesher = kind_mesh) -> NDArray[np.intp]:
        """Draw the items that a mask selects, and return their indices."""
        (indices,) = mask.nonzero()
        instances, cuts = self._instances[indices], indices.searchsorted(self._starts).tolist()
        for kind, (start, end) in zip(self._kinds, pairwise(cuts), strict=True):
            if start < end:
                if (model := self._models.get((kind.name, mesher))) is None:
                    model = self._models[kind.name, mesher] = Model(mesher(kind))
                model.set_instances(instances[start:end])
                model.draw()
        return indices

    def delete(self) -> None:
        self.grass.delete()
        for model in filter(None, (*self._models.values(), self._ground.model, self._blob_shadow, self._skirts)):
            model.delete()


_EXTRA = slice(sum(INSTANCE_LAYOUT[:2]), sum(INSTANCE_LAYOUT[:3]))


def blob_shadow_mesh() -> Floats:
    """A square from -1 to 1, subdivided so that it can bend with a planet."""
    corners = np.array([(0, 0, 0), (0, 0, 1), (1, 0, 1), (0, 0, 0), (1, 0, 1), (1, 0, 0)])
    cells = np.array([(x, 0, z) for x in range(-2, 2) for z in range(-2, 2)])
    return vertices((cells[:, None] + corners).reshape(-1, 3, 3) / 2, np.zeros(3), np.zeros(3))


@cache
def _shadow_and_radius(kind: Kind) -> tuple[XYZ, float]:
    """A kind's blob shadow (half width, half depth, darkness), and a radius that bounds its mesh and shadow."""
    width, depth = (1.3 * max(abs(it.at[axis]) + it.size[axis] / 2 for it in kind.solids) + 0.25 for axis in (0, 2))
    radius = max(np.linalg.norm(kind_mesh(kind)[:, :3], axis=1).max(), np.hypot(width, depth))
    return (width, depth, 0.3 * kind.casts_shadow), radius
