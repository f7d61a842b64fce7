"""Draws a scene: the camera's own view and, recursively through the stencil buffer, the view through each portal."""

import math
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from pyglet import gl
from pyglm import glm

from warpgarden_shared.zones.climate import Sky
from warpgarden_shared.zones.zone import Atlas, Zone

from ..settings.quality import quality_of
from ..settings.settings import Settings
from .actors import Actor, ActorSet
from .avatars import animation
from .budget import Budget
from .cameras.camera import Camera
from .cameras.map_camera import MapCamera
from .gl.avatar_instances import AvatarInstance
from .gl.camera_block import CameraBlock, packed_camera
from .gl.gpu import blending, clear, solid_drawing
from .gl.gpu_mesh import GpuMesh, IndexedGpuMesh
from .gl.inset import Inset
from .gl.program import Program
from .gl.upscaler import Upscaler
from .launches import launching
from .lights.daylight import NEUTRAL_LIGHT
from .map.map_pass import MapPass
from .map.markers import Marker, visible_markers
from .meshes.mesh import indexed, square_mesh
from .passes import transparent
from .passes.board_pass import BoardPass
from .passes.brush_pass import BrushPass
from .passes.firework_pass import FireworkPass
from .passes.garden_pass import GardenPass
from .passes.globe_pass import GlobePass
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
from .scene import Scene, ViewCone
from .thumbnails import Thumbnails
from .view_tree import RenderView, ViewPlanner
from .zone.item_states import PlacedPiece
from .zone_batch import ZoneBatch, blob_shadow_mesh

OWN_FADE_METRES = (0.8, 2.0)  # from the camera to the local player's eye; their avatar fades in between these
FINE_MESH_METRES = 12.0  # farther from the camera, an avatar has a quarter of its triangles
MAX_DETAIL_DEPTH = 1  # grass, wildlife, rain and snow are drawn through at most this many portals
REPLAY_OPACITY, REPLAY_OVERLAY = 0.6, (0.6, 1.3, 1.9, 0.55)
BLOB_BIAS_METRES = 0.12  # toward the eye, so that uneven ground does not cut into a blob shadow
OUTSIDE_COLOUR = (0.17, 0.2, 0.28, 1.0)  # around a room, for a camera that is beyond its walls
STILL_SECONDS = 10.0  # a still picture is drawn as if this long had passed, so that all has come to rest
BACKDROP_SECONDS = 1.0  # for which the minimap's ground is kept, since a large planet's gets finer by and by

_NO_SNOW = {"snow": 0.0}  # snow does not settle on props


class _DrawContext(NamedTuple):
    """What all the render views of one frame share."""

    scene: Scene
    actor_set: ActorSet
    lit: dict[RenderView, LitView]
    size: tuple[int, int]
    has_dome: bool  # whether the camera's own view has been given its sky already


class Renderer:
    def __init__(self, settings: Settings) -> None:
        self._budget = Budget()
        self._solids = solids = Solids(self._budget)
        self.models = solids.models
        self._camera, self._planner = CameraBlock(), ViewPlanner()
        self.thumbnails = Thumbnails(solids)
        self._sky, self._portals = SkyPass(settings), PortalPass()
        self._water = WaterPass(self._sky)
        self._passes = cache(lambda it: (Lighting(it, solids, self._sky.panoramas), WeatherPass(it.drops)))
        self._blob_shadow_program, self._blob_shadows = (
            Program("blob_shadow"),
            IndexedGpuMesh(indexed(blob_shadow_mesh())),
        )
        self._halo_program, self._halos = Program("halo"), GpuMesh(square_mesh())
        self._room_textures, self._panes = RoomTextures(), PanePass(solids)
        self._wires, self._boards = WirePass(self._budget), BoardPass(self._budget)
        self._brush, self.globe = BrushPass(), GlobePass(solids, self._camera)
        self._map_pass = MapPass(solids, self._wires, self._brush, self._batch_for)
        self._garden, self._wildlife = GardenPass(), WildlifePass()
        self._fireworks = FireworkPass()
        self._inset, self._upscaler = Inset(), Upscaler()
        self._backdrop: tuple[ViewCone | None, object] = (None, None)  # what that of the minimap was drawn from
        self.resolution_scale = 1.0  # of the 3D view and the map; the minimap is part of the interface
        self._animator = animation.Animator()
        self._batches: dict[str, ZoneBatch] = {}
        self._arriving: set[str] | None = None  # the zones whose batches were made in this frame, unless it is a still
        self._time = 0.0  # of the shaders, which wraps round
        self._clock = 0.0  # by which the parts of items move
        self.apply_settings(settings)

    def apply_settings(self, settings: Settings) -> None:
        self._portal_depth, self._animator.bobs = settings.portal_depth, not settings.reduced_motion
        self._garden.animates = self._has_wildlife = not settings.reduced_motion
        self._fireworks.is_still = settings.reduced_motion
        self._quality = quality_of(settings.quality, gl.gl_info.get_renderer())
        self._lighting, self._weather = self._passes(self._quality)

    def draw(self, scene: Scene, size: tuple[int, int], seconds: float = 0.0) -> RenderView:
        """Draw in 3D into the current framebuffer, and return the view tree.

        `seconds` is the time since the last frame. With none it is a still, in which nothing is left for later, and
        nothing is taken from an earlier frame.
        """
        self._begin_frame(scene, seconds)
        scene = self._solids.costumes.begin_frame(scene, self._clock, self._quality.costume_faces)
        with self._upscaler.drawing(size, self.resolution_scale) as pixels, solid_drawing():
            clear(pixels, OUTSIDE_COLOUR)
            aspect = size[0] / size[1]
            wanted = scene.atlas, scene.camera, aspect, self._portal_depth, scene.cutaway
            kept = self._planner.unchanged(*wanted) if seconds else None
            has_dome = self._draw_dome_first(
                scene, kept or RenderView(scene.atlas[scene.camera.zone], scene.camera, aspect)
            )
            gl.glFlush()  # so that a software renderer's threads have work while Python plans the frame
            root = kept or self._planner.plan(*wanted)
            actor_set = ActorSet(scene, self._animator, seconds)
            lit = self._lighting.light(root, scene, actor_set, self._batch_for, self._time)
            gl.glViewport(0, 0, *pixels)
            self._draw_view(_DrawContext(scene, actor_set, lit, pixels, has_dome), root)
        gl.glFlush()
        return root

    def draw_map(
        self, scene: Scene, camera: MapCamera, size: tuple[int, int], seconds: float = 0.0, *, inset: bool = False
    ) -> list[Marker]:
        """Draw the map into the current framebuffer, and return the markers that it shows."""
        assert scene.cone
        if inset:
            self._free_unused_batches(scene.atlas)
        else:
            self._begin_frame(scene, seconds)
        markers = visible_markers(scene, scene.cone)
        with self._upscaler.drawing(size, 1 if inset else self.resolution_scale) as pixels, solid_drawing():
            gl.glViewport(0, 0, *pixels)
            gl.glEnable(gl.GL_STENCIL_TEST)
            with self.models.fetching(not inset):
                self._map_pass.draw(scene, camera, markers, size, inset=inset)
        return markers

    def draw_globe(self, scene: Scene, size: tuple[int, int], seconds: float = 0.0) -> None:
        assert scene.globe
        self._begin_frame(scene, seconds)
        self.globe.draw(scene.globe, size)

    def draw_minimap(self, scene: Scene, span: float, area: tuple[int, ...], *, redraw: bool) -> None:
        """Show the round minimap in `area` (x, y, width, height). Without `redraw`, its last image is used again."""
        if redraw and scene.cone:
            camera = MapCamera(scene.cone.fans[0].region, scene.cone.yaw, span)
            side = area[2] * (2 if self._quality.samples else 1)  # supersampled if the window is multisampled
            self._free_unused_batches(scene.atlas)
            versions = [self._batch_for(fan.region.zone).version for fan in scene.cone.fans]
            shown = side, span, versions, self._clock // BACKDROP_SECONDS
            if scene.cone is not self._backdrop[0] or shown != self._backdrop[1]:
                self._backdrop = scene.cone, shown
                with self._inset.drawing_backdrop(side):
                    self.draw_map(replace(scene, avatars=(), props={}), camera, (side, side), inset=True)
            with self._inset.drawing(side), solid_drawing():
                self._map_pass.mark_inset(camera, visible_markers(scene, scene.cone), (side, side))
        self._inset.show(area)

    def _begin_frame(self, scene: Scene, seconds: float) -> None:
        self._time = (self._time + seconds) % (1000 * math.tau)
        self._clock += seconds or STILL_SECONDS
        self._budget.begin_frame(seconds)
        self.models.store.begin_frame(scene.meshes, self._clock)
        self._arriving = set() if seconds else None
        self._boards.begin_frame()
        self._sky.set_planets(scene.sky_planets)
        self._garden.begin_frame(scene, seconds)
        self._free_unused_batches(scene.atlas)
        for zone, pad in launching(scene):
            if zone in self._batches:
                self._batch_for(scene.atlas[zone]).states.kick(pad)

    def _draw_dome_first(self, scene: Scene, view: RenderView) -> bool:
        """Some of it will be covered. But it needs no planning, so it fills time in which the driver would be idle."""
        if not view.zone.shape.curvature:
            return False
        self._camera.set(view.cached(_packed_camera))
        gl.glDisable(gl.GL_DEPTH_TEST)
        self._sky.draw_dome(view, sky_of(scene, view.zone))
        gl.glEnable(gl.GL_DEPTH_TEST)
        return True

    def _draw_view(self, context: _DrawContext, view: RenderView) -> None:
        lit, actors = context.lit[view], context.actor_set.seen_in(view)
        camera = view.cached(_packed_camera)

        def draw_beyond(beyond: RenderView) -> None:
            self._draw_view(context, beyond)
            self._camera.set(camera)

        self._camera.set(camera)
        if not view.via:  # in smaller views it would cost more than it saves
            self._portals.mask(view)
        self._draw_solids(lit, actors, has_dome=context.has_dome and not view.via)
        see_through = lit.batch.see_through(view)
        if panes := [it for it in see_through if it[0].pane == "sky"]:
            self._draw_sky_in(panes, lit, sky_outside(context.scene, lit))
        if view.depth <= MAX_DETAIL_DEPTH:
            gl.glFlush()  # so that the driver fills these pixels while Python gets on with the rest
        self._portals.draw(view, context.size, lit.time, draw_beyond)
        self._draw_transparent(context.scene, lit, actors, see_through)

    def _draw_solids(self, lit: LitView, actors: list[Actor], *, has_dome: bool) -> None:
        view, batch, uniforms = lit.view, lit.batch, lit.bind()
        near: list[AvatarInstance] = []
        far: list[AvatarInstance] = []
        eye = view.camera.eye
        for actor in actors:
            if (avatar_instance := actor.avatar_instance) and (
                actor.own_eye is None or _opacity(actor, view.camera) == 1
            ):
                (near if glm.distance(actor.centre, eye) < FINE_MESH_METRES else far).append(avatar_instance)
        if near or far:
            self._lighting.program("avatar", lit).use(**uniforms)
            self._solids.avatars.draw(near, far)
        if wearers := [it.wearer for it in actors if it.wearer and _opacity(it, view.camera) == 1]:
            self._lighting.program("avatar", lit).use(**uniforms)
            self._solids.costumes.draw(wearers, fine=not view.via)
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
            gl.glFlush()
        if not batch.scenery.room:
            if self._has_time_for_life(view):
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

    def _draw_sky_in(self, panes: list[PlacedPiece], lit: LitView, sky: Sky) -> None:
        uniforms = lit.bind() | self._lighting.outdoors(lit.view, sky)._asdict()
        with self._panes.opened(panes, lit, sky):
            self._sky.draw_dome(lit.view, sky, OUTSIDE_CURVATURE)
            self._sky.draw_bodies(lit.view, sky, uniforms, OUTSIDE_CURVATURE)

    def _draw_transparent(self, scene: Scene, lit: LitView, actors: list[Actor], pieces: list[PlacedPiece]) -> None:
        view, batch = lit.view, lit.batch
        is_alive = self._has_wildlife and view.zone.shape.curvature and not view.zone.cone
        if is_alive and scene.time is not None and self._has_time_for_life(view):
            self._wildlife.draw(lit, scene.time, self._quality.wildlife_metres)
        self._water.draw(lit, actors)  # after the fish, which show through it
        if view.zone.mechanisms.items:
            self._garden.draw(view, lit.light.up, lit.time)
            self._boards.draw(scene, view, batch.boards)
            self._wires.draw(scene, view, batch.wires, lit.light, lit.time)
        if (models := batch.models_in(view)) and (blended := self.models.blended(models)):
            self._lighting.program("solid", lit).use(**lit.bind())
            self.models.draw_blended(blended)
        if wearers := [it.wearer for it in actors if it.wearer and _opacity(it, view.camera) == 1]:
            self._lighting.program("avatar", lit).use(**lit.bind())
            self._solids.costumes.draw_blended(wearers, fine=not view.via)
        if shimmers := [it for it in pieces if not it[0].pane]:
            self._solids.draw_see_through(shimmers, lit.time)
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

    def _has_time_for_life(self, view: RenderView) -> bool:
        """Whether a view gets grass and wildlife. A zone's first frame has its items to build, so those wait one."""
        return view.depth <= MAX_DETAIL_DEPTH and view.zone.name not in (self._arriving or ())

    def _in_fixed_light(self, program: Program, lit: LitView, **uniforms: object) -> Program:
        """For what must be as clear by night as by day."""
        light = NEUTRAL_LIGHT._replace(up=lit.light.up, sun=lit.light.sun)
        program.use(**light._asdict(), curvature=0, **uniforms)
        return program

    def _batch_for(self, zone: Zone) -> ZoneBatch:
        if zone.name not in self._batches:
            self._batches[zone.name] = ZoneBatch(zone, self._budget, self.models)
            if self._arriving is not None:
                self._arriving.add(zone.name)
        (batch := self._batches[zone.name]).update(zone)
        batch.states.advance(self._clock)
        batch.states.grow(self._garden.looks(zone.name))
        return batch

    def _free_unused_batches(self, atlas: Atlas) -> None:
        """Free the GPU data of zones that have left the atlas, or whose size has changed."""
        for name, batch in list(self._batches.items()):
            zone = atlas.get(name)
            if not zone or not batch.can_follow(zone.shape):
                self._batches.pop(name).delete()


def _packed_camera(view: RenderView) -> bytes:
    return packed_camera(view.camera.projection(view.aspect), view.camera.eye, view.clip)


def _opacity(actor: Actor, camera: Camera) -> float:
    if actor.own_eye is None:
        return 1.0
    fade: float = glm.smoothstep(*OWN_FADE_METRES, glm.distance(actor.own_eye, camera.eye))
    return fade * REPLAY_OPACITY if actor.is_replay else fade
