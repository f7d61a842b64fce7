"""Draws the views of a tree, each by running the passes in order: solids, portals, and then what is transparent.

The view through a portal is drawn recursively, confined to that portal by the stencil buffer.
"""

from functools import cache
from typing import NamedTuple

from pyglet import gl
from pyglm import glm

from warpgarden_shared.zones.climate import Sky

from ..settings.quality import Quality
from ..settings.settings import Settings
from .actors import Actor, ActorSet
from .batch_cache import BatchCache
from .budget import Budget
from .cameras.camera import Camera
from .gl.avatar_instances import AvatarInstance
from .gl.camera_block import CameraBlock, packed_camera
from .gl.gpu import blending
from .gl.gpu_mesh import GpuMesh, IndexedGpuMesh
from .gl.program import Program
from .lights.daylight import NEUTRAL_LIGHT
from .meshes.mesh import indexed, square_mesh
from .passes import transparent
from .passes.board_pass import BoardPass
from .passes.brush_pass import BrushPass
from .passes.firework_pass import FireworkPass
from .passes.garden_pass import GardenPass
from .passes.lighting import Lighting, LitView, focus, sky_of
from .passes.pane_pass import OUTSIDE_CURVATURE, PanePass, sky_outside
from .passes.portal_pass import PortalPass
from .passes.room_textures import RoomTextures
from .passes.sky_pass import SkyPass
from .passes.solids import Solids
from .passes.water_pass import WaterPass
from .passes.weather_pass import WeatherPass
from .passes.wildlife_pass import WildlifePass
from .passes.wire_pass import WirePass
from .scene import Scene
from .view_tree import RenderView
from .zone.blob_shadows import blob_shadow_mesh
from .zone.item_states import PlacedPiece

OWN_FADE_METRES = (0.8, 2.0)  # from the camera to the local player's eye; their avatar fades in between these
FINE_MESH_METRES = 12.0  # farther from the camera, an avatar has a quarter of its triangles
MAX_DETAIL_DEPTH = 1  # grass, wildlife, rain and snow are drawn through at most this many portals
REPLAY_OPACITY, REPLAY_OVERLAY = 0.6, (0.6, 1.3, 1.9, 0.55)
BLOB_BIAS_METRES = 0.12  # toward the eye, so that uneven ground does not cut into a blob shadow

_NO_SNOW = {"snow": 0.0}  # snow does not settle on props


class _DrawContext(NamedTuple):
    """What all the render views of one frame share."""

    scene: Scene
    actor_set: ActorSet
    lit: dict[RenderView, LitView]
    size: tuple[int, int]
    has_dome: bool  # whether the root view's sky has been drawn already


class ViewDrawing:
    """Call `apply_settings` before the first frame."""

    def __init__(
        self, settings: Settings, budget: Budget, solids: Solids, batches: BatchCache, wires: WirePass, brush: BrushPass
    ) -> None:
        self._solids, self._batches, self._wires, self._brush = solids, batches, wires, brush
        self._camera, self._portals = CameraBlock(), PortalPass()
        self._sky = SkyPass(settings)
        self._water = WaterPass(self._sky)
        self._passes_for = cache(lambda it: (Lighting(it, solids, self._sky.panoramas), WeatherPass(it.drops)))
        self._blob_shadow_program = Program("blob_shadow")
        self._blob_shadows = IndexedGpuMesh(indexed(blob_shadow_mesh()))
        self._halo_program, self._halos = Program("halo"), GpuMesh(square_mesh())
        self._room_textures, self._panes, self._boards = RoomTextures(), PanePass(solids), BoardPass(budget)
        self._garden, self._wildlife, self._fireworks = GardenPass(), WildlifePass(), FireworkPass()

    def apply_settings(self, settings: Settings, quality: Quality) -> None:
        self._garden.animates = self._has_wildlife = not settings.reduced_motion
        self._fireworks.is_still = settings.reduced_motion
        self._quality = quality
        self._lighting, self._weather = self._passes_for(quality)

    def begin_frame(self, scene: Scene, seconds: float) -> None:
        self._boards.begin_frame()
        self._sky.set_planets(scene.sky_planets)
        self._garden.begin_frame(scene, seconds)

    def draw_dome_first(self, scene: Scene, view: RenderView) -> bool:
        """Draw the root view's sky, and return whether it has one.

        Some of it will be covered. But it needs no view tree, so a software renderer fills it while Python builds that.
        """
        if not view.zone.shape.curvature:
            return False
        self._camera.set(view.cached(_packed_camera))
        gl.glDisable(gl.GL_DEPTH_TEST)
        self._sky.draw_dome(view, sky_of(scene, view.zone))
        gl.glEnable(gl.GL_DEPTH_TEST)
        return True

    def draw(
        self, root: RenderView, scene: Scene, actor_set: ActorSet, size: tuple[int, int], time: float, *, has_dome: bool
    ) -> None:
        """Draw a tree's depth maps, and then its views. `has_dome` is what `draw_dome_first` returned."""
        lit = self._lighting.light(root, scene, actor_set, self._batches.get, time)
        gl.glViewport(0, 0, *size)
        self._draw_view(_DrawContext(scene, actor_set, lit, size, has_dome), root)

    def _draw_view(self, context: _DrawContext, view: RenderView) -> None:
        lit, actors = context.lit[view], context.actor_set.seen_in(view)
        camera = view.cached(_packed_camera)

        def draw_beyond(beyond: RenderView) -> None:
            self._draw_view(context, beyond)
            self._camera.set(camera)

        self._camera.set(camera)
        if not view.via:  # in the smaller views through portals, masking would cost more than it saves
            self._portals.mask(view)
        self._draw_solids(lit, actors, has_dome=context.has_dome and not view.via)
        see_through = lit.batch.see_through(view)
        if panes := [it for it in see_through if it[0].pane == "sky"]:
            self._draw_sky_in_panes(panes, lit, sky_outside(context.scene, lit))
        if view.depth <= MAX_DETAIL_DEPTH:
            gl.glFlush()  # so that the driver fills these pixels while Python gets on with the rest
        self._portals.draw(view, context.size, lit.time, draw_beyond)
        self._draw_transparent(context.scene, lit, actors, see_through)

    def _draw_solids(self, lit: LitView, actors: list[Actor], *, has_dome: bool) -> None:
        view, batch, uniforms = lit.view, lit.batch, lit.bind()
        self._draw_avatars(lit, actors, uniforms)
        (program := self._lighting.program("solid", lit)).use(**uniforms | _NO_SNOW)
        self._solids.draw_props(actors)
        if lit.light.snow:
            program.use(snow=lit.light.snow)
        if view.cutaway.stubs:
            gl.glDisable(gl.GL_CULL_FACE)  # a cut leaves a wall open at the top, and its inside then looks like a lid
            batch.draw_stubs(view)
            gl.glEnable(gl.GL_CULL_FACE)
        blob_shadows = batch.draw(view) + b"".join([actor.blob_shadow for actor in actors])
        if batch.scenery.has_pictures:
            self._lighting.program("solid", lit, patterned=True).use(**uniforms, **self._room_textures.bind(view.zone))
            batch.draw_ground(view)
        if not view.via:
            gl.glFlush()  # as in `_draw_view`
        if not batch.scenery.room:
            if self._shows_detail(view):
                middle, reach = view.cached(focus), self._quality.grass_metres
                self._lighting.program("grass", lit).use(**uniforms, grass_area=(*middle, reach))
                gl.glDisable(gl.GL_CULL_FACE)
                batch.grass.draw(view, middle, reach)
                gl.glEnable(gl.GL_CULL_FACE)
            if not has_dome:
                self._sky.draw_dome(view, lit.sky)  # last, so that it shades only the uncovered pixels
            self._sky.draw_bodies(view, lit.sky, uniforms)
        if blob_shadows:
            strength = 1 - 0.6 * lit.shadow_strength
            bias = BLOB_BIAS_METRES * bool(batch.terrain)
            self._blob_shadow_program.use(curvature=batch.shape.curvature, blob_shadow_strength=strength, bias=bias)
            with blending():
                self._blob_shadows.draw(blob_shadows)

    def _draw_avatars(self, lit: LitView, actors: list[Actor], uniforms: dict[str, object]) -> None:
        """Draw those that are opaque. One that has faded is drawn with what is transparent."""
        camera, near, far = lit.view.camera, list[AvatarInstance](), list[AvatarInstance]()
        opaque = [it for it in actors if it.own_eye is None or _opacity(it, camera) == 1]
        for actor in opaque:
            if instance := actor.avatar_instance:
                (near if glm.distance(actor.centre, camera.eye) < FINE_MESH_METRES else far).append(instance)
        if near or far:
            self._lighting.program("avatar", lit).use(**uniforms)
            self._solids.avatars.draw(near, far)
        if wearers := [it.wearer for it in opaque if it.wearer]:
            self._lighting.program("avatar", lit).use(**uniforms)
            self._solids.costumes.draw(wearers, fine=not lit.view.via)

    def _draw_sky_in_panes(self, panes: list[PlacedPiece], lit: LitView, sky: Sky) -> None:
        uniforms = lit.bind() | self._lighting.outdoors(lit.view, sky)._asdict()
        with self._panes.opened(panes, lit, sky):
            self._sky.draw_dome(lit.view, sky, OUTSIDE_CURVATURE)
            self._sky.draw_bodies(lit.view, sky, uniforms, OUTSIDE_CURVATURE)

    def _draw_transparent(self, scene: Scene, lit: LitView, actors: list[Actor], pieces: list[PlacedPiece]) -> None:
        view, batch = lit.view, lit.batch
        has_wildlife = self._has_wildlife and view.zone.shape.curvature and not view.zone.cone
        if has_wildlife and scene.time is not None and self._shows_detail(view):
            self._wildlife.draw(lit, scene.time, self._quality.wildlife_metres)
        self._water.draw(lit, actors)  # after the fish, which show through it
        if view.zone.mechanisms.items:
            self._garden.draw(view, lit.light.up, lit.time)
            self._boards.draw(scene, view, batch.boards)
            self._wires.draw(scene, view, batch.wires, lit.light, lit.time)
        if (models := batch.models_in(view)) and (blended := self._solids.models.blended(models)):
            self._lighting.program("solid", lit).use(**lit.bind())
            self._solids.models.draw_blended(blended)
        if wearers := [it.wearer for it in actors if it.wearer and _opacity(it, view.camera) == 1]:
            self._lighting.program("avatar", lit).use(**lit.bind())
            self._solids.costumes.draw_blended(wearers, fine=not view.via)
        if see_through := [it for it in pieces if not it[0].pane]:
            self._solids.draw_see_through(see_through, lit.time)
        if panes := [it for it in pieces if it[0].pane == "clear"]:
            self._panes.draw_glass(panes, lit.light.darkness)
        if lit.lamps and lit.lamps.halos:
            self._halo_program.use(up=lit.light.up)
            with blending(additive=True):
                self._halos.draw(lit.lamps.halos)
        if scene.fireworks:
            self._fireworks.draw(scene, lit)
        if lit.cover and view.depth <= MAX_DETAIL_DEPTH:
            self._weather.draw(view.camera, lit.sky, lit.light, lit.bind())
        for actor in actors:
            if actor.own_eye is not None and 0 < (opacity := _opacity(actor, view.camera)) < 1:
                if actor.is_replay:
                    program = self._in_fixed_light(self._solids.plain_avatar, lit, overlay=REPLAY_OVERLAY)
                else:
                    (program := self._lighting.program("avatar", lit)).use(**lit.bind())
                transparent.draw_faded_actor(self._solids, program, actor, opacity)
        if any(view.cutaway.opacities.values()):
            (program := self._lighting.program("solid", lit)).use(**lit.bind())
            transparent.draw_fading_items(batch, program, view)
        if scene.ghost or scene.hovered or scene.selected:
            transparent.draw_build_overlays(self._solids, self._in_fixed_light(self._solids.plain, lit), scene, view)
        if scene.brush:
            self._brush.draw(scene.brush, view)

    def _shows_detail(self, view: RenderView) -> bool:
        """Whether a view gets grass and wildlife. A zone's first frame has its items to build, so those wait one."""
        return view.depth <= MAX_DETAIL_DEPTH and view.zone.name not in self._batches.new

    def _in_fixed_light(self, program: Program, lit: LitView, **uniforms: object) -> Program:
        """For what must be as clear by night as by day."""
        light = NEUTRAL_LIGHT._replace(up=lit.light.up, sun=lit.light.sun)
        program.use(**light._asdict(), curvature=0, **uniforms)
        return program


def _packed_camera(view: RenderView) -> bytes:
    return packed_camera(view.camera.projection(view.aspect), view.camera.eye, view.clip)


def _opacity(actor: Actor, camera: Camera) -> float:
    if actor.own_eye is None:
        return 1.0
    fade: float = glm.smoothstep(*OWN_FADE_METRES, glm.distance(actor.own_eye, camera.eye))
    return fade * REPLAY_OPACITY if actor.is_replay else fade
