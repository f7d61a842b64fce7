"""Drawing the 2D view, as the whole picture or as a minimap.

The stencil's high bit marks the picture's frame, and the rest holds the number of the fan that lights a pixel.
"""

import math
from collections.abc import Callable
from functools import cache

import numpy as np
from pyglet import gl

from warpgarden_shared.geometry import FORWARD, RIGHT, UP, Pose, Vec, rolled, xyz
from warpgarden_shared.visibility.line_of_sight import SightRegion
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones.zone import Zone

from ..gl.gpu import Model, blending
from ..gl.instances import AT_ORIGIN, instance
from ..gl.program import Program
from ..map_camera import HEADROOM, PlanCamera
from ..meshes.mesh import linear
from ..passes import transparent
from ..passes.solids import UNWASHED, Solids
from ..scene import Scene, ViewCone
from ..zone_batch import Stage
from . import map_meshes
from .map_meshes import NIGHT, PAPER, disc, kind_plan, sketch
from .markers import Sighting

FRAME = 0x80
DIM, DARK = 0.48, 0.68  # how much of the night lies over the map, in an open zone and in a dark one
LEAST_TOKEN_PIXELS = 12  # for each metre, so that a token stays readable from far above
CALM = 0.5  # how much of the ground's own pattern is taken out
BROAD = 1.7  # m² from which something overhead is shown, so that crowns and roofs are, but beams not
RIM = 0.04  # of a minimap's radius
ANYWHERE = (-1e6, 1e6)


class PlanPass:
    def __init__(self, solids: Solids, staged: Callable[[Zone], Stage]) -> None:
        self._solids, self._staged = solids, staged
        self._ground, self._shapes = Program("plan", SHAPES=0), Program("plan", SHAPES=1)
        self._sketch, self._paper = Program("sketch", "plan"), Model(sketch(disc(1), None), [AT_ORIGIN])
        self._tokens = {name: Model(mesh) for name, mesh in map_meshes.tokens().items()}
        self._portal, self._shade = Model(map_meshes.portal_plan()), cache(map_meshes.shade_mesh)

    def draw(
        self, scene: Scene, camera: PlanCamera, seen: list[Sighting], size: tuple[int, int], *, inset: bool
    ) -> None:
        """An `inset` is round, with a rim, and leaves out what a builder holds or points at."""
        assert scene.cone
        pixel = camera.span / size[1]
        reach = camera.span / 2 if inset else math.hypot(*size) * pixel * 0.51
        gl.glViewport(0, 0, *size)
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT | gl.GL_STENCIL_BUFFER_BIT)
        for program in (self._ground, self._shapes, self._sketch):
            program.use(onto_screen=camera.onto_screen(size), magnified=1.0)
        gl.glDisable(gl.GL_CULL_FACE)
        if inset:
            self._mark(sketch(disc(2 * reach), PAPER), 0, within=0)
            reach *= 1 - RIM
        self._mark(sketch(disc(reach, 64), NIGHT), FRAME, within=0)
        self._draw_map(camera.region, reach)
        self._draw_cone(scene.cone, reach, pixel)
        gl.glStencilFunc(gl.GL_EQUAL, FRAME, FRAME)
        self._draw_portals(camera.region)
        if not inset:
            self._draw_building(scene, camera.region)
        self._sketch.use(magnified=max(LEAST_TOKEN_PIXELS * pixel, 1.0))
        for name, model in reversed(self._tokens.items()):
            places = (
                (Vec(math.cos(it.angle), math.sin(it.angle), 0) * it.metres, it) for it in seen if it.token == name
            )
            model.place([instance(Pose(place, rolled(math.degrees(it.facing))), it.tint) for place, it in places])
            model.draw()

    def _draw_cone(self, cone: ViewCone, reach: float, pixel: float) -> None:
        dimness = DARK if cone.fans[0].region.zone.cone else DIM
        for number, fan in enumerate(cone.fans, start=FRAME + 1):
            gl.glColorMask(*[fan.region.parent is not None] * 4)  # beyond a portal, another map takes this one's place
            self._mark(map_meshes.fan_mesh(fan), number, within=FRAME)
            gl.glColorMask(1, 1, 1, 1)
            if fan.region.parent:
                self._draw_map(fan.region, fan.region.reach)
                self._draw_portals(fan.region)
            self._paint(self._shade(fan.region.reach, dimness))
        gl.glStencilFunc(gl.GL_EQUAL, FRAME, 0xFF)
        self._paint(sketch(disc(reach, 64), NIGHT, dimness))
        gl.glStencilFunc(gl.GL_EQUAL, FRAME, FRAME)
        self._paint(np.concatenate([map_meshes.edges_mesh(fan, max(0.07, 1.5 * pixel)) for fan in cone.fans]))

    def _draw_map(self, region: SightRegion, reach: float) -> None:
        stage, origin, overhead = self._staged(region.zone), region.projection.origin, region.level + HEADROOM
        gl.glDepthFunc(gl.GL_LESS)
        self._shapes.use(**_lens(region), bottoms=(ANYWHERE[0], overhead))
        stage.draw_items_near(origin, reach + region.level, kind_plan)
        if stage.scenery.room:
            self._paper.shape(map_meshes.walls_plan(stage.scenery.room))
            self._paper.draw()
        self._ground.use(**_lens(region) | {"wash": (*stage.ground_colour, CALM)})
        gl.glEnable(gl.GL_CULL_FACE)  # which leaves out a room's ceiling
        stage.draw_ground_near(origin, reach)
        gl.glDisable(gl.GL_CULL_FACE)
        self._shapes.use(bottoms=(overhead, ANYWHERE[1]), least_area=BROAD, opacity=0.45)
        with blending(writes_depth=True):
            stage.draw_items_near(origin, reach + region.level, kind_plan)
        gl.glDepthFunc(gl.GL_ALWAYS)

    def _draw_portals(self, region: SightRegion) -> None:
        self._shapes.use(**_lens(region), bottoms=ANYWHERE)
        self._portal.place([instance(it.pose, linear(it.portal.colour)) for it in region.zone.openings])
        self._portal.draw()

    def _draw_building(self, scene: Scene, region: SightRegion) -> None:
        zone, ghost = region.zone, scene.ghost
        for items, wash in (
            (scene.selected, transparent.SELECTED_WASH),
            ([scene.hovered] if scene.hovered else (), transparent.HOVERED_WASH),
            (ghost.items if ghost else (), transparent.WHITE_WASH if ghost and ghost.allowed else transparent.RED_WASH),
        ):
            self._shapes.use(wash=(*wash[:3], 0.6), opacity=0.6)
            with blending():
                self._solids.draw_items(zone.catalogue, (it for it in items if it.zone == zone.name), kind_plan)

    def _mark(self, mesh: Floats, number: int, within: int) -> None:
        """Give the pixels of a shape a number and no depth, and draw only on those from now on."""
        gl.glDepthFunc(gl.GL_ALWAYS)
        gl.glStencilFunc(gl.GL_EQUAL, number, within)
        gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, gl.GL_REPLACE)
        self._sketch.use()
        self._paper.shape(mesh)
        self._paper.draw()
        gl.glStencilOp(gl.GL_KEEP, gl.GL_KEEP, gl.GL_KEEP)
        gl.glStencilFunc(gl.GL_EQUAL, number, 0xFF)

    def _paint(self, mesh: Floats) -> None:
        self._sketch.use()
        self._paper.shape(mesh)
        with blending():
            self._paper.draw()


def _lens(region: SightRegion) -> dict[str, object]:
    projection = region.projection
    axes = [value for axis in (RIGHT, FORWARD, UP) for value in projection.frame * axis]
    return {
        **UNWASHED,
        "least_area": -1.0,
        "chart": axes,
        "eye": xyz(projection.origin),
        "curvature": projection.curvature,
    }
