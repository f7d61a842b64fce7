"""Draws a scene: in 3D, as the map, or as a globe. This is where the rest of the client enters the package."""

import math

from pyglet import gl

from ..settings.quality import quality_of
from ..settings.settings import Settings
from .actors import ActorSet
from .avatars.animation import Animator
from .batch_cache import BatchCache
from .budget import Budget
from .cameras.map_camera import MapCamera
from .gl.gpu import clear, solid_drawing
from .gl.upscaler import Upscaler
from .map.map_pass import MapPass
from .map.markers import Marker, visible_markers
from .map.minimap import Minimap
from .passes.brush_pass import BrushPass
from .passes.globe_pass import GlobePass
from .passes.solids import Solids
from .passes.wire_pass import WirePass
from .scene import Scene
from .thumbnails import Thumbnails
from .view_drawing import ViewDrawing
from .view_tree import RenderView, ViewPlanner

OUTSIDE_COLOUR = (0.17, 0.2, 0.28, 1.0)  # around a room, for a camera that is beyond its walls
STILL_SECONDS = 10.0  # a still picture is drawn as if this long had passed, so that all has come to rest


class Renderer:
    def __init__(self, settings: Settings) -> None:
        self._budget = Budget()
        self._solids = solids = Solids(self._budget)
        self.models, self.thumbnails = solids.models, Thumbnails(solids)
        self.resolution_scale = 1.0  # of the 3D view and the map; the minimap is part of the interface
        self._batches = BatchCache(self._budget, self.models)
        wires, brush = WirePass(self._budget), BrushPass()
        self._views = ViewDrawing(settings, self._budget, solids, self._batches, wires, brush)
        self._map_pass = MapPass(solids, wires, brush, self._batches.get)
        self._minimap, self._globe = Minimap(self._map_pass, self._batches), GlobePass(solids)
        self._planner, self._animator, self._upscaler = ViewPlanner(), Animator(), Upscaler()
        self._time = 0.0  # for shaders. It wraps round, to keep its precision
        self._clock = 0.0  # for Python: it moves the parts of items, and ages what is cached
        self.apply_settings(settings)

    def apply_settings(self, settings: Settings) -> None:
        self._portal_depth, self._animator.bobs = settings.portal_depth, not settings.reduced_motion
        self._quality = quality_of(settings.quality, gl.gl_info.get_renderer())
        self._views.apply_settings(settings, self._quality)

    def draw(self, scene: Scene, size: tuple[int, int], seconds: float = 0.0) -> RenderView:
        """Draw in 3D into the current framebuffer, and return the view tree.

        `seconds` is the time since the last frame. With none it is a still, in which nothing is left for later, and
        nothing is taken from an earlier frame.
        """
        self._begin_frame(scene, seconds)
        scene = self._solids.costumes.begin_frame(scene, self._clock, self._quality.costume_faces)
        with self._upscaler.drawing(size, self.resolution_scale) as pixels, solid_drawing():
            clear(pixels, OUTSIDE_COLOUR)
            aspect, zone = size[0] / size[1], scene.atlas[scene.camera.zone]
            wanted = scene.atlas, scene.camera, aspect, self._portal_depth, scene.cutaway
            last_root = self._planner.unchanged(*wanted) if seconds else None
            has_dome = self._views.draw_dome_first(scene, last_root or RenderView(zone, scene.camera, aspect))
            gl.glFlush()  # so that a software renderer's threads have work while Python plans the frame
            root = last_root or self._planner.plan(*wanted)
            actor_set = ActorSet(scene, self._animator, seconds)
            self._views.draw(root, scene, actor_set, pixels, self._time, has_dome=has_dome)
        gl.glFlush()
        return root

    def draw_map(self, scene: Scene, camera: MapCamera, size: tuple[int, int], seconds: float = 0.0) -> list[Marker]:
        """Draw the map into the current framebuffer, and return the markers that it shows."""
        assert scene.cone
        self._begin_frame(scene, seconds)
        markers = visible_markers(scene, scene.cone)
        with self._upscaler.drawing(size, self.resolution_scale) as pixels, solid_drawing():
            gl.glViewport(0, 0, *pixels)
            self._map_pass.draw(scene, camera, markers, size, is_minimap=False)
        return markers

    def draw_globe(self, scene: Scene, size: tuple[int, int], seconds: float = 0.0) -> None:
        assert scene.globe
        self._begin_frame(scene, seconds)
        self._globe.draw(scene.globe, size)

    def draw_minimap(self, scene: Scene, span: float, area: tuple[int, ...], *, redraw: bool) -> None:
        """Show the round minimap in `area` (x, y, width, height). Without `redraw`, its last image is used again."""
        if redraw and scene.cone:
            side = area[2] * (2 if self._quality.samples else 1)  # supersampled if the window is multisampled
            with self.models.fetching(False):
                self._minimap.redraw(scene, span, side, self._clock)
        self._minimap.show(area)

    def _begin_frame(self, scene: Scene, seconds: float) -> None:
        self._time = (self._time + seconds) % (1000 * math.tau)
        self._clock += seconds or STILL_SECONDS
        self._budget.begin_frame(seconds)
        self.models.store.begin_frame(scene.meshes, self._clock)
        self._views.begin_frame(scene, seconds)
        self._batches.begin_frame(scene, self._clock, is_still=not seconds)
