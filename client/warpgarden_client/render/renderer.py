"""Drawing a scene: each view of its plan, through the stencil of the one before."""

import math
from functools import cache, partial
from typing import NamedTuple

from pyglet import gl
from pyglm import glm

from warpgarden_shared.zones.zone import Atlas, Zone

from ..settings.quality import quality_of
from ..settings.settings import Settings
from .actors import Actor, Cast
from .camera import Camera
from .gl.gpu import Model, blending, clear, solid_drawing
from .gl.inset import Inset
from .gl.program import Program
from .lights.daylight import STUDIO
from .map.map_pass import PlanPass
from .map.markers import Sighting, sightings
from .map_camera import PlanCamera
from .meshes import avatars
from .meshes.mesh import square_mesh
from .passes import transparent
from .passes.lighting import Lighting, LitView, focus
from .passes.portal_pass import PortalPass
from .passes.sky_pass import SkyPass
from .passes.solids import Solids
from .passes.weather_pass import WeatherPass
from .scene import Scene
from .thumbnails import Studio
from .view_tree import View, plan
from .zone_batch import Stage, blot_mesh

OWN_FADE = (0.8, 2.0)  # metres from the camera to one's own eye, between which the avatar fades in
FINE_WITHIN = 12.0  # metres from the camera, beyond which an avatar has a quarter of its facets
DETAILED_DEPTH = 1  # portals through which grass and drops are still drawn

_BARE = {"snow": 0.0}  # none settles on what moves


class _Frame(NamedTuple):
    scene: Scene
    cast: Cast
    lit: dict[View, LitView]
    size: tuple[int, int]


class Renderer:
    def __init__(self, settings: Settings) -> None:
        self._solids = solids = Solids()
        self.studio = Studio(solids)
        self._sky, self._portals = SkyPass(settings, solids), PortalPass()
        self._passes = cache(lambda it: (Lighting(it, solids, self._sky.panoramas), WeatherPass(it.drops)))
        self._blot, self._actor_blots = Program("blot"), Model(blot_mesh())
        self._halo, self._halos = Program("halo"), Model(square_mesh())
        self._plan = PlanPass(solids, self._staged)
        self._inset = Inset()
        self._gait = avatars.Gait()
        self._stages: dict[str, Stage] = {}
        self._time = 0.0
        self.follow(settings)

    def follow(self, settings: Settings) -> None:
        self._portal_depth, self._gait.bobs = settings.portal_depth, not settings.reduced_motion
        self._quality = quality_of(settings.quality, gl.gl_info.get_renderer())
        self._lighting, self._weather = self._passes(self._quality)

    def draw(self, scene: Scene, size: tuple[int, int], seconds: float = 0.0) -> View:
        """Fill the current framebuffer, and return the plan. `seconds` have passed since the last picture."""
        self._time = (self._time + seconds) % (1000 * math.tau)
        self._strike(scene.atlas)
        root = plan(scene.atlas, scene.camera, size[0] / size[1], self._portal_depth)
        cast = Cast(scene, self._gait, seconds)
        with solid_drawing():
            lit = self._lighting.light(root, scene, cast, self._staged, self._time)
            clear(size)
            gl.glEnable(gl.GL_STENCIL_TEST)
            gl.glEnable(gl.GL_SCISSOR_TEST)
            self._draw_view(_Frame(scene, cast, lit, size), root)
        gl.glFlush()
        return root

    def draw_plan(
        self, scene: Scene, camera: PlanCamera, size: tuple[int, int], *, inset: bool = False
    ) -> list[Sighting]:
        """Fill the current framebuffer with the 2D view, and return whom it shows."""
        assert scene.cone
        self._strike(scene.atlas)
        seen = sightings(scene, scene.cone)
        with solid_drawing():
            gl.glEnable(gl.GL_STENCIL_TEST)
            self._plan.draw(scene, camera, seen, size, inset=inset)
        return seen

    def draw_minimap(self, scene: Scene, span: float, area: tuple[int, ...], *, anew: bool) -> None:
        """Show the 2D view in the circle in an area: drawn `anew`, or as it was."""
        if anew and scene.cone:
            camera = PlanCamera(scene.cone.fans[0].region, scene.cone.yaw, span)
            side = area[2] * (2 if self._quality.samples else 1)  # which smooths its edges as the window's are
            with self._inset.drawing(side):
                self.draw_plan(scene, camera, (side, side), inset=True)
        self._inset.show(area)

    def _draw_view(self, frame: _Frame, view: View) -> None:
        lit, actors = frame.lit[view], frame.cast.seen_in(view)
        self._portals.confine_to(view, frame.size)
        self._draw_solids(lit, actors)
        if view.depth <= DETAILED_DEPTH:
            gl.glFlush()  # so that the driver fills these pixels while Python gets on with the rest
        self._portals.draw(view, frame.size, lit.lens, partial(self._draw_view, frame))
        self._draw_see_through(frame.scene, lit, actors)

    def _draw_solids(self, lit: LitView, actors: list[Actor]) -> None:
        view, stage, uniforms = lit.view, lit.stage, lit.bind()
        (program := self._lighting.program("solid", lit)).use(**uniforms | _BARE)
        opaque = [actor for actor in actors if _opacity(actor, view.camera) == 1]
        near = [actor for actor in opaque if glm.distance(actor.centre, view.camera.eye) < FINE_WITHIN]
        self._solids.draw_actors(near)
        self._solids.draw_actors((actor for actor in opaque if actor not in near), fine=False)
        program.use(snow=lit.light.snow)
        stage.draw(view)
        if not view.via:
            gl.glFlush()
        if not stage.scenery.room:
            if view.depth <= DETAILED_DEPTH:
                middle, reach = focus(view), self._quality.grass_reach
                self._lighting.program("grass", lit).use(**uniforms, meadow=(*middle, reach))
                gl.glDisable(gl.GL_CULL_FACE)
                stage.grass.draw(view, middle, reach)
                gl.glEnable(gl.GL_CULL_FACE)
            self._sky.draw(view, lit.sky, uniforms)  # last, so that it fills only what is left
        with blending():
            self._blot.use(**lit.lens, curvature=stage.shape.curvature, blot_strength=1 - 0.6 * lit.shadow_strength)
            stage.draw_blots()
            self._actor_blots.place([actor.blot for actor in actors if actor.blot])
            self._actor_blots.draw()

    def _draw_see_through(self, scene: Scene, lit: LitView, actors: list[Actor]) -> None:
        view = lit.view
        if lit.lamps:
            self._halo.use(**lit.lens, up=lit.light.up)
            self._halos.place(lit.lamps.halos)
            with blending(adds=True):
                self._halos.draw()
        if lit.cover and view.depth <= DETAILED_DEPTH:
            self._weather.draw(view.camera, lit.sky, lit.light, lit.bind())
        for actor in actors:
            if 0 < (opacity := _opacity(actor, view.camera)) < 1:
                (program := self._lighting.program("solid", lit)).use(**lit.bind() | _BARE)
                transparent.draw_faint(self._solids, program, actor, opacity)
        if scene.ghost or scene.hovered or scene.selected:  # in a light of their own, to be as clear by night
            light = STUDIO._replace(up=lit.light.up, sun=lit.light.sun)
            self._solids.plain.use(**lit.lens, **light._asdict(), curvature=0)
            transparent.draw_building(self._solids, self._solids.plain, scene, view.zone)

    def _staged(self, zone: Zone) -> Stage:
        if zone.name not in self._stages:
            self._stages[zone.name] = Stage(zone)
        self._stages[zone.name].update(zone)
        return self._stages[zone.name]

    def _strike(self, atlas: Atlas) -> None:
        """Free the stages of zones that are no longer held."""
        for name, stage in list(self._stages.items()):
            zone = atlas.get(name)
            if not zone or zone.catalogue is not stage.zone.catalogue or zone.shape != stage.shape:
                self._stages.pop(name).delete()


def _opacity(actor: Actor, camera: Camera) -> float:
    return 1.0 if actor.own_eye is None else glm.smoothstep(*OWN_FADE, glm.distance(actor.own_eye, camera.eye))
