"""One zone on the GPU: its ground or walls, and its items with their lamps, blob shadows, wires and boards."""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from warpgarden_shared.geometry import XYZ, Vec
from warpgarden_shared.visibility.arrays import axes_of
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones.catalogue import Kind
from warpgarden_shared.zones.player_zones import theme_of
from warpgarden_shared.zones.shape import Planet, Shape
from warpgarden_shared.zones.zone import Item, Zone

from .budget import Budget
from .cameras.cutaway import STUB_METRES
from .culling import BoundingSpheres, Mask, horizon_curvature
from .gl.gpu_mesh import GpuMesh, IndexedGpuMesh
from .gl.instances import CLIP, EXTRA, INSTANCE_BYTES, POSITION, ROTATION, Instances, instance
from .gl.patches import Patches
from .lights.lamps import Lamps
from .meshes.mesh import unit
from .meshes.pieces import CACHED_KINDS, Mesher, Piece, indexed_piece_mesh, piece_mesh, piece_shadow_mesh, swept_points
from .meshes.portal_meshes import skirt_mesh
from .meshes.scenery import scenery_of
from .models.model_drawing import ModelDrawing, Purpose
from .view_tree import RenderView
from .zone.blob_shadows import laid_on_slopes
from .zone.boards import Boards
from .zone.foundations import foundations
from .zone.grass import Grass
from .zone.item_states import ItemStates, PlacedPiece, Run, runs_of
from .zone.terrain_patches import TerrainPatches
from .zone.wires import Wires


class Draws(NamedTuple):
    """Some selected pieces, as draw calls."""

    plain: list[tuple[GpuMesh, Instances]]
    imported: list[PlacedPiece]  # which are looked up as they are drawn, since their meshes come and go
    mesher: Mesher


class ZoneBatch:
    """It has an instance row for each piece of each item. Rows are sorted by piece, so a piece is one draw call."""

    def __init__(self, zone: Zone, budget: Budget | None = None, models: ModelDrawing | None = None) -> None:
        self._models, self._meshes_version = models or ModelDrawing(), 0
        self.shape, self._budget = zone.shape, budget or Budget()
        self.terrain: TerrainPatches | None = None  # which is drawn instead of the bare ground
        self.wires, self.boards, self.grass = Wires(zone), Boards(zone), Grass()
        self._build_ground(zone)
        self._update_terrain(zone)
        self._runs: list[Run] | None = None
        self._skirts: GpuMesh | None = None
        self._gpu_meshes: dict[tuple[Piece, Mesher], GpuMesh] = {}
        self.zone = zone
        self._place_items(zone)
        self._place_portals(zone)

    @property
    def version(self) -> object:
        """A value that changes whenever any item would be drawn differently."""
        return self.zone, self.states.changes

    def can_update_to(self, shape: Shape) -> bool:
        """Whether `update` can reach that shape without a new batch: a planet may change in all but its size."""
        return shape.curvature == self.shape.curvature if shape.curvature else shape == self.shape

    def update(self, zone: Zone) -> None:
        """Catch up with a newer value of the same zone, rebuilding only what has changed."""
        was, self.zone = self.zone, zone
        if self._has_models and self._meshes_version != self._models.store.version:
            self._meshes_version, self.states.shelter = self._models.store.version, object()
        if zone is was:
            return
        self.shape, is_reshaped = zone.shape, zone.shape is not was.shape
        if is_reshaped:
            if theme_of(zone.name, zone.shape) != theme_of(zone.name, was.shape):
                self._ground.delete()
                self._build_ground(zone)
            self._update_terrain(zone)
        has_new_kinds = zone.catalogue is not was.catalogue and any(
            zone.catalogue[it] != was.catalogue[it] for it in self._kinds
        )
        if has_new_kinds:
            self.wires = Wires(zone)
            while self._gpu_meshes:
                self._gpu_meshes.popitem()[1].delete()
        if is_edited := is_reshaped or has_new_kinds or zone.items is not was.items:
            self._place_items(zone)
            self.wires.update(zone)
        if is_edited or zone.openings is not was.openings:
            self._place_portals(zone)
        if is_reshaped or has_new_kinds or zone.mechanisms is not was.mechanisms:
            self.boards = Boards(zone)
        if zone.flipped is not was.flipped:
            self.states.switch(zone.flipped)
            self.lamps.switch(zone)

    def _build_ground(self, zone: Zone) -> None:
        self.scenery = scenery_of(zone.shape, theme_of(zone.name, zone.shape))
        self._ground = Patches(self.scenery.mesh, zone.shape.curvature)

    def _update_terrain(self, zone: Zone) -> None:
        if isinstance(planet := zone.shape, Planet) and planet.is_uneven:
            self.terrain = self.terrain or TerrainPatches(planet, theme_of(zone.name, planet), self._budget)
            self.terrain.update(planet, theme_of(zone.name, planet))
        elif self.terrain:
            self.terrain.delete()
            self.terrain = None

    def _place_portals(self, zone: Zone) -> None:
        self.lamps.add_portals(zone)
        skirts = b"".join(instance(opening.pose) for opening in zone.openings if opening.plinth)
        if skirts or self._skirts:
            self._skirts = self._skirts or GpuMesh(skirt_mesh(1 / self.shape.curvature))
            self._skirts.set_instances(skirts)

    def _place_items(self, zone: Zone) -> None:
        by_kind: defaultdict[str, list[Item]] = defaultdict(list)
        names = {kind: zone.catalogue[kind].name for kind in set(map(attrgetter("kind"), zone.items.values()))}
        for item in sorted(zone.items.values(), key=attrgetter("id")):
            by_kind[names[item.kind]].append(item)
        kinds = [(zone.catalogue[name], items) for name, items in sorted(by_kind.items())]
        self._kinds, self._has_models = list(names), any(kind.mesh for kind, _ in kinds)
        kinds += foundations(zone.shape, kinds)
        self.lamps = Lamps(kinds)
        self.lamps.switch(zone)
        runs = [run for kind, items in kinds for run in runs_of(kind, items)]
        if (moved := _moved(self._runs, runs)) is None:
            self._make_rows(zone, runs)
        elif moved:
            self.states.move(moved)
        self._runs = runs
        self._find_bounds()

    def _make_rows(self, zone: Zone, runs: list[Run]) -> None:
        self.states, self._pieces = ItemStates(runs, zone.flipped), [piece for piece, _ in runs]
        lengths, resting = [len(items) for _, items in runs], self.states.resting
        self._starts = np.cumsum([0, *lengths])
        self._ids = np.array([item.id for _, items in runs for item in items], np.int64)

        blobs, middles = np.zeros((len(resting), 3)), np.zeros((len(resting), 1, 3))
        radii, reaches = np.zeros((2, len(resting)))
        for piece, (start, end) in zip(self._pieces, pairwise(self._starts), strict=True):
            run = slice(start, end)
            blobs[run], middles[run], radii[run], reaches[run] = _extent(piece.kind)
        self._extents = blobs, middles, radii, reaches
        self._has_blob_shadow = np.repeat(
            np.array([it.is_body and it.kind.casts_shadow for it in self._pieces], np.bool), lengths
        )
        self._is_opaque = np.repeat(np.array([it.is_opaque for it in self._pieces], np.bool), lengths)
        self._has_see_through = not self._is_opaque.all()

    def _find_bounds(self) -> None:
        resting, (blobs, middles, radii, reaches) = self.states.resting, self._extents
        origins, self._blob_shadows = resting[:, POSITION], resting.copy()
        self._blob_shadows[:, EXTRA] = blobs
        centres = origins + (middles @ axes_of(resting[:, ROTATION]))[:, 0]
        self._spheres = BoundingSpheres(centres, radii, horizon_curvature(self.shape))
        # A blob shadow sinks under the horizon long before its item does.
        widths, tops = blobs[:, :2].max(axis=1), np.linalg.norm(origins, axis=1)
        tops += 0.02 + widths * bool(self.terrain) / 2
        self._blob_spheres = BoundingSpheres(origins, widths, horizon_curvature(self.shape), tops=tops)
        self._reaches = self._on_map = BoundingSpheres(origins, reaches)
        self._ground_altitudes = self.shape.ground_altitudes(origins)
        if self.terrain:
            shadows = self._has_blob_shadow
            self._blob_shadows[shadows] = laid_on_slopes(self.shape, self._blob_shadows[shadows])
            self._on_map = BoundingSpheres(origins - unit(origins) * self._ground_altitudes[:, None], reaches)

    def draw(self, view: RenderView) -> Instances:
        """Draw what is opaque of what a view shows, and return the blob shadows of those items."""
        draws, blob_shadows = view.cached(self._opaque_in, version=self.version)
        self._draw(draws)
        if self._skirts:
            self._skirts.draw()
        if not self.scenery.has_pictures:
            self.draw_ground(view)  # last, so that the depth test skips what items cover
        return blob_shadows

    def draw_ground(self, view: RenderView) -> None:
        if self.terrain:
            self.terrain.draw(view)
        else:
            self._ground.draw(view.cached(self._ground.seen_in))

    def see_through(self, view: RenderView) -> list[PlacedPiece]:
        return view.cached(self._see_through_in, version=self.version) if self._has_see_through else []

    def models_in(self, view: RenderView) -> list[PlacedPiece]:
        return view.cached(self._opaque_in, version=self.version)[0].imported if self._has_models else []

    def draw_some(self, view: RenderView, items: Iterable[int]) -> None:
        """Draw what is opaque of some items, even if they are cut away."""
        self._draw_placed(self._placed(self._rows_of(items) & self._spheres.seen_in(view) & self._is_opaque))

    def draw_stubs(self, view: RenderView) -> None:
        """Draw the feet of the walls that are cut away."""
        rows = self._rows_of(view.cutaway.stubs) & self._spheres.seen_in(view) & self._is_opaque
        instances, resting = self.states.instances.copy(), self.states.resting[rows]
        ups = axes_of(resting[:, ROTATION])[:, 1]
        instances[rows, CLIP] = np.column_stack((-ups, np.vecdot(ups, resting[:, POSITION]) + STUB_METRES))
        self._draw_placed(self._placed(rows, instances))

    def items_on_map(self, point: Vec, reach: float, mesher: Mesher) -> Draws:
        """Select the items near a `point` at altitude 0, for `draw_on_map`.

        The map's shaders read the altitude of the ground under each item from the last float of its clip plane.
        """
        rows = self.states.instances.copy()
        rows[:, -1] += self._ground_altitudes
        return self._draws(self._placed(self._on_map.near(point, reach), rows), mesher)

    def draw_on_map(self, items: Draws) -> None:
        self._draw(items, "map")

    def draw_shelter_near(self, point: Vec, reach: float) -> None:
        self._draw_placed(self._placed(self._reaches.near(point, reach) & self._is_opaque), purpose="shelter")

    def draw_shadow_casters(self, view: RenderView, sun: Vec, point: Vec, reach: float) -> None:
        self._draw(view.cached(self._shadow_casters, sun, point, reach, version=self.version), "shadow")

    def draw_ground_near(self, point: Vec, reach: float) -> None:
        self._ground.draw(self._ground.ranges(self._ground.spheres.near(point, reach)))

    def _opaque_in(self, view: RenderView) -> tuple[Draws, Instances]:
        seen = self._uncut(view.cached(self._spheres.seen_in), view)
        draws = self._draws(self._placed(seen & self._is_opaque))
        (rows,) = (seen & self._has_blob_shadow & self.states.shown).nonzero()
        if self.shape.curvature and len(rows):
            rows = rows[self._blob_spheres.subset(rows).seen_in(view)]
        return draws, self._blob_shadows.take(rows, axis=0).tobytes()

    def _see_through_in(self, view: RenderView) -> list[PlacedPiece]:
        return self._placed(self._uncut(view.cached(self._spheres.seen_in), view) & ~self._is_opaque)

    def _shadow_casters(self, view: RenderView, sun: Vec, point: Vec, reach: float) -> Draws:
        casters = self._reaches.near(point, reach) & self._spheres.shadow_casters(view, sun)
        casters = casters if view.cutaway.casts_shadows else self._uncut(casters, view)
        return self._draws(self._placed(casters & self._is_opaque), piece_shadow_mesh)

    def _rows_of(self, items: Iterable[int]) -> Mask:
        return np.isin(self._ids, list(items))

    def _uncut(self, mask: Mask, view: RenderView) -> Mask:
        return mask & ~self._rows_of(view.cutaway.items) if view.cutaway.items else mask

    def _draw_placed(self, placed: list[PlacedPiece], purpose: Purpose = "solid") -> None:
        self._draw(self._draws(placed), purpose)

    def _draws(self, placed: list[PlacedPiece], mesher: Mesher = piece_mesh) -> Draws:
        plain = [(self._gpu_mesh(piece, mesher), instances) for piece, instances in placed if not piece.model]
        return Draws(plain, [it for it in placed if it[0].model] if self._has_models else [], mesher)

    def _draw(self, draws: Draws, purpose: Purpose = "solid") -> None:
        for gpu_mesh, instances in draws.plain:
            gpu_mesh.draw(instances)
        if self.zone.catalogue.has_models:
            self._models.prepare()
        if draws.imported:
            for piece, instances in self._models.draw(draws.imported, purpose):
                # A pack brings dozens of kinds at once, so their boxes are built as each frame has time.
                if (piece, draws.mesher) not in self._gpu_meshes and self._budget.has_time:
                    with self._budget.spending():
                        self._gpu_mesh(piece, draws.mesher)
                if stand_in := self._gpu_meshes.get((piece, draws.mesher)):
                    stand_in.draw(instances)

    def _gpu_mesh(self, piece: Piece, mesher: Mesher) -> GpuMesh:
        if (gpu_mesh := self._gpu_meshes.get((piece, mesher))) is None:
            gpu_mesh = self._gpu_meshes[piece, mesher] = IndexedGpuMesh(indexed_piece_mesh(piece, mesher))
        return gpu_mesh

    def _placed(self, mask: Mask, rows: Floats | None = None) -> list[PlacedPiece]:
        """The rows that a mask selects, without those that their item's state hides."""
        (indices,) = (mask & self.states.shown).nonzero()
        instances = (self.states.instances if rows is None else rows).take(indices, axis=0).tobytes()
        cuts = (indices.searchsorted(self._starts) * INSTANCE_BYTES).tolist()
        return [
            (piece, instances[start:end])
            for piece, (start, end) in zip(self._pieces, pairwise(cuts), strict=True)
            if start < end
        ]

    def delete(self) -> None:
        self.grass.delete()
        self._ground.delete()
        for gpu_mesh in filter(None, (*self._gpu_meshes.values(), self._skirts, self.terrain)):
            gpu_mesh.delete()


def _moved(was: list[Run] | None, runs: list[Run]) -> dict[int, Item] | None:
    """The rows whose items are somewhere else, as after a stroke of the brush; or None, if more has changed."""
    if was is None or [(piece, len(items)) for piece, items in was] != [(piece, len(items)) for piece, items in runs]:
        return None
    pairs = zip(*((item for _, items in it for item in items) for it in (was, runs)), strict=True)
    changed = {row: (old, new) for row, (old, new) in enumerate(pairs) if old is not new and old != new}
    if any(old._replace(position=new.position, rotation=new.rotation) != new for old, new in changed.values()):
        return None
    return {row: new for row, (_, new) in changed.items()}


class _Extent(NamedTuple):
    """The bounds of a kind's mesh, wherever its pieces move, and of its blob shadow."""

    blob_shadow: XYZ  # half width, half depth and darkness
    middle: Floats
    radius: float  # around that middle
    reach: float  # around its origin


@lru_cache(CACHED_KINDS)
def _extent(kind: Kind) -> _Extent:
    width, depth = (1.3 * max(abs(it.at[axis]) + it.size[axis] / 2 for it in kind.solids) + 0.25 for axis in (0, 2))
    mesh, turns = swept_points(kind), np.linspace(0, math.tau, 33)
    points = np.concatenate((mesh, np.column_stack((np.cos(turns) * width, 0 * turns, np.sin(turns) * depth))))
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    radius = np.linalg.norm(points - middle, axis=1).max()
    reach = max(np.linalg.norm(mesh, axis=1).max(), math.hypot(width, depth))
    return _Extent((width, depth, 0.3), middle, radius, reach)
