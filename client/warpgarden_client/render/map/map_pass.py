"""Draws the map, over the whole window or as the minimap.

The stencil's high bit marks the map's area, and the other bits hold the number of the fan that lights a pixel.
"""

import math
from collections.abc import Callable
from functools import cache

from pyglet import gl

from warpgarden_shared.geometry import FORWARD, RIGHT, UP, Pose, Vec, rolled, xyz
from warpgarden_shared.visibility.line_of_sight import SightRegion
from warpgarden_shared.zones.zone import Zone

from ..cameras.map_camera import HEADROOM_METRES, MapCamera
from ..gl.gpu import blending
from ..gl.gpu_mesh import GpuMesh
from ..gl.instances import AT_ORIGIN, instance
from ..gl.program import Program
from ..meshes.mesh import linear
from ..meshes.planet.terrain import MIN_DEPTH_METRES
from ..passes import transparent
from ..passes.brush_pass import BrushPass
from ..passes.outline import draw_spread
from ..passes.solids import NO_OVERLAY, Solids
from ..passes.wire_pass import WirePass
from ..scene import Scene, ViewCone
from ..zone_batch import ZoneBatch
from . import map_meshes
from .map_meshes import NIGHT, PAPER, disc, flat_shape, piece_map_mesh
from .markers import Marker

FRAME_BIT = 0x80
OPEN_ZONE_DIMMING, DARK_ZONE_DIMMING = 0.48, 0.68  # opacity of the shade outside the view cone
MIN_MARKER_PIXELS_PER_METRE = 12  # so that markers stay readable when zoomed out
GROUND_FLATTENING = 0.5  # how far the ground's colours are mixed toward their mean
TERRAIN_FLATTENING = 0.1  # less, so that its surfaces can be told apart
CONTOUR_METRES = 0.5  # of altitude, between the lines on a hill
WATER = (0.27, 0.66, 0.86)  # sRGB
MIN_OVERHEAD_SQUARE_METRES = 1.7  # so that treetops and roofs are shown, but not beams
RIM_SHARE = 0.04  # of the minimap's radius
ANY_HEIGHT = (-1e6, 1e6)


class MapPass:
    def __init__(
        self, solids: Solids, wires: WirePass, brush: BrushPass, batch_for: Callable[[Zone], ZoneBatch]
    ) -> None:
        self._solids, self._wires, self._brush, self._batch_for = solids, wires, brush, batch_for
        self._ground_program, self._shapes_program = Program("map", SHAPES=0), Program("map", SHAPES=1)
        self._terrain_program = Program("map_terrain")
        self._flat_program, self._scratch = Program("map_flat", "map"), GpuMesh(flat_shape(disc(1), None), AT_ORIGIN)
        self._marker_gpu_meshes = {name: GpuMesh(mesh) for name, mesh in map_meshes.marker_meshes().items()}
        self._portal = GpuMesh(map_meshes.portal_map_mesh())
        # These have a radius of 1, and are scaled as they are drawn.
        self._rim = GpuMesh(flat_shape(disc(1), PAPER), AT_ORIGIN)
        self._night = cache(lambda opacity: GpuMesh(flat_shape(disc(1, 64), NIGHT, opacity), AT_ORIGIN))
        self._shade = cache(lambda dimness: GpuMesh(map_meshes.shade_mesh(dimness), AT_ORIGIN))

    def draw(
        self, scene: Scene, camera: MapCamera, markers: list[Marker], size: tuple[int, int], *, is_minimap: bool
    ) -> None:
        """Fill the viewport, which is shown at `size`.

        The minimap is round, with a rim, and leaves out wires, and what a builder holds or points at.
        """
        assert scene.cone
        pixel = camera.span / size[1]
        reach = camera.span / 2 if is_minimap else math.hypot(*size) * pixel * 0.51
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT | gl.GL_STENCIL_BUFFER_BIT)
        gl.glEnable(gl.GL_STENCIL_TEST)
        for program in (self._ground_program, self._terrain_program, self._shapes_program, self._flat_program):
            program.use(map_to_screen=camera.map_to_screen(size))
        gl.glDisable(gl.GL_CULL_FACE)
        if is_minimap:
            self._write_stencil(self._rim, 0, within=0, scale=2 * reach)
            reach *= 1 - RIM_SHARE
        self._write_stencil(self._night(1.0), FRAME_BIT, within=0, scale=reach)
        self._draw_region(camera.region, reach)
        if not is_minimap:
            uniforms = _region_uniforms(camera.region) | {"map_to_screen": camera.map_to_screen(size)}
            wires = self._batch_for(camera.region.zone).wires
            self._wires.draw_on_map(scene, camera.region.zone, wires, camera.region.projection.origin, reach, uniforms)
        self._draw_cone(scene.cone, reach, pixel)
        gl.glStencilFunc(gl.GL_EQUAL, FRAME_BIT, FRAME_BIT)
        self._draw_portals(camera.region)
        if not is_minimap:
            self._draw_build_overlays(scene, camera.region)
            if scene.brush:
                self._brush.draw_on_map(scene.brush, camera.region.zone, pixel, uniforms)
        self._draw_markers(markers, pixel)

    def mark_minimap(self, camera: MapCamera, markers: list[Marker], size: tuple[int, int]) -> None:
        """Add markers to the picture of a minimap that was drawn with none."""
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT | gl.GL_STENCIL_BUFFER_BIT)
        gl.glEnable(gl.GL_STENCIL_TEST)
        gl.glDisable(gl.GL_CULL_FACE)
        self._flat_program.use(map_to_screen=camera.map_to_screen(size))
        gl.glColorMask(0, 0, 0, 0)
        self._write_stencil(self._night(1.0), FRAME_BIT, within=0, scale=camera.span / 2 * (1 - RIM_SHARE))
        gl.glColorMask(1, 1, 1, 1)
        self._draw_markers(markers, camera.span / size[1])

    def _draw_markers(self, markers: list[Marker], pixel: float) -> None:
        self._flat_program.use(scale=max(MIN_MARKER_PIXELS_PER_METRE * pixel, 1.0))
        for name, gpu_mesh in reversed(self._marker_gpu_meshes.items()):
            places = (
                (Vec(math.cos(it.angle), math.sin(it.angle), 0) * it.metres, it) for it in markers if it.kind == name
            )
            gpu_mesh.draw(
                b"".join(instance(Pose(place, rolled(math.degrees(it.facing))), it.tint) for place, it in places)
            )

    def _draw_cone(self, cone: ViewCone, reach: float, pixel: float) -> None:
        dimness = DARK_ZONE_DIMMING if cone.fans[0].region.zone.cone else OPEN_ZONE_DIMMING
        for number, fan in enumerate(cone.fans, start=FRAME_BIT + 1):
            gl.glColorMask(*[fan.region.parent is not None] * 4)  # blanks what the far zone will replace
            self._scratch.set_mesh(map_meshes.fan_mesh(fan))
            self._write_stencil(self._scratch, number, within=FRAME_BIT)
            gl.glColorMask(1, 1, 1, 1)
            if fan.region.parent:
                self._draw_region(fan.region, fan.region.reach)
                self._draw_portals(fan.region)
            self._paint(self._shade(dimness), fan.region.reach)
        gl.glStencilFunc(gl.GL_EQUAL, FRAME_BIT, 0xFF)
        self._paint(self._night(dimness), reach)
        gl.glStencilFunc(gl.GL_EQUAL, FRAME_BIT, FRAME_BIT)
        self._scratch.set_mesh(map_meshes.edges_mesh(cone.fans, max(0.07, 1.5 * pixel)))
        self._paint(self._scratch)

    def _draw_region(self, region: SightRegion, reach: float) -> None:
        batch, origin, overhead = self._batch_for(region.zone), region.projection.origin, region.level + HEADROOM_METRES
        gl.glDepthFunc(gl.GL_LESS)
        self._shapes_program.use(**_region_uniforms(region), bottom_range=(ANY_HEIGHT[0], overhead))
        batch.draw_on_map(items := batch.items_on_map(origin, reach + region.level, piece_map_mesh))
        if batch.scenery.room:
            self._scratch.set_mesh(map_meshes.walls_map_mesh(batch.scenery.room))
            self._scratch.draw()
        gl.glEnable(gl.GL_CULL_FACE)  # which leaves out a room's ceiling
        self._draw_ground(batch, region, reach)
        gl.glDisable(gl.GL_CULL_FACE)
        self._shapes_program.use(
            bottom_range=(overhead, ANY_HEIGHT[1]), min_area=MIN_OVERHEAD_SQUARE_METRES, opacity=0.45
        )
        with blending(writes_depth=True):
            batch.draw_on_map(items)
        gl.glDepthFunc(gl.GL_ALWAYS)

    def _draw_ground(self, batch: ZoneBatch, region: SightRegion, reach: float) -> None:
        flattening = TERRAIN_FLATTENING if batch.terrain else GROUND_FLATTENING
        uniforms = _region_uniforms(region) | {"overlay": (*batch.scenery.ground_colour, flattening)}
        if terrain := batch.terrain:
            water = ANY_HEIGHT[0] if terrain.planet.water is None else terrain.planet.water - MIN_DEPTH_METRES
            self._terrain_program.use(**uniforms, water=water, water_colour=WATER, contour_metres=CONTOUR_METRES)
            terrain.draw_near(region.projection.origin, reach)
        else:
            self._ground_program.use(**uniforms)
            batch.draw_ground_near(region.projection.origin, reach)

    def _draw_portals(self, region: SightRegion) -> None:
        self._shapes_program.use(**_region_uniforms(region), bottom_range=ANY_HEIGHT)
        self._portal.draw(b"".join(instance(it.pose, linear(it.portal.colour)) for it in region.zone.openings))

    def _draw_build_overlays(self, scene: Scene, region: SightRegion) -> None:
        zone, ghost = region.zone, scene.ghost
        if ghost and ghost.allowed and len(ghost.items) <= transparent.MAX_OUTLINED_ITEMS:
            self._shapes_program.use(overlay=transparent.ALLOWED_OUTLINE, opacity=0.7)
            with blending():
                draw_spread(lambda: self._solids.draw_items(zone, ghost.items, piece_map_mesh))
        for items, overlay in (
            (scene.selected, transparent.SELECTED_OVERLAY),
            ([scene.hovered] if scene.hovered else (), transparent.HOVERED_OVERLAY),
            (
                ghost.items if ghost else (),
                transparent.ALLOWED_OVERLAY if ghost and ghost.allowed else transparent.BLOCKED_OVERLAY,
            ),
        ):
            self._shapes_program.use(overlay=(*overlay[:3], 0.6), opacity=0.6)
            with blending():
                self._solids.draw_items(zone, items, piece_map_mesh)

    def _write_stencil(self, gpu_mesh: GpuMesh, number: int, within: int, scale: float = 1.0) -> None:
        """Draw a shape, set its stencil to `number` and reset its depth, and confine later drawing to it."""
        gl.glDepthFunc(gl.GL_ALWAYS)
        gl.glStencilFunc(gl.GL_EQUAL, number, within)
        gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, gl.GL_REPLACE)
        self._flat_program.use(scale=scale)
        gpu_mesh.draw()
        gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, gl.GL_KEEP)
        gl.glStencilFunc(gl.GL_EQUAL, number, 0xFF)

    def _paint(self, gpu_mesh: GpuMesh, scale: float = 1.0) -> None:
        self._flat_program.use(scale=scale)
        with blending():
            gpu_mesh.draw()


def _region_uniforms(region: SightRegion) -> dict[str, object]:
    projection = region.projection
    axes = [value for axis in (RIGHT, FORWARD, UP) for value in projection.frame * axis]
    return {
        **NO_OVERLAY,
        "min_area": -1.0,
        "map_axes": axes,
        "map_centre": xyz(projection.origin),
        "curvature": projection.curvature,
    }
