"""Chooses the light of each render view: sun or indoor light, lamps, shadow map, and cover from the weather."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial

from pyglm import glm

from warpgarden_shared.geometry import FORWARD, Vec, flattened
from warpgarden_shared.zones.climate import Sky
from warpgarden_shared.zones.zone import Zone

from ...settings.quality import Quality
from ..actors import ActorSet
from ..cameras.camera import FOCUS_METRES
from ..gl.program import Program
from ..lights import daylight
from ..lights.daylight import Light
from ..lights.lamps import ChosenLamps
from ..lights.panoramas import Panorama
from ..scene import Scene
from ..view_tree import RenderView
from ..water import sea_radius
from ..zone_batch import ZoneBatch
from .depth_maps import CoverMap, ShadowMap
from .solids import NO_OVERLAY, Solids, Variant
from .torch import Torch

SHADOW_FADE_AREAS = (0.1, 0.3)  # a view's shadows fade in between these areas; the whole screen is 4
COVER_MAPS = 4
COARSE_CURVATURE = 1 / 40  # a bare planet with less has facets too large to show where a roof keeps the snow off
INDOOR_LAMP_STRENGTH = 0.3  # weak, since a room has light of its own


@dataclass
class LitView:
    """A render view with everything that lights it."""

    view: RenderView
    batch: ZoneBatch
    sky: Sky
    light: Light
    time: float
    lamps: ChosenLamps | None
    shadows: ShadowMap | None = None
    shadow_strength: float = 0.0
    cover: CoverMap | None = None
    torch: Callable[[Vec], dict[str, object]] | None = None

    def bind(self) -> dict[str, object]:
        """Bind its textures, and return all its uniforms."""
        eye = self.view.camera.eye
        uniforms = {**self.view.cached(_steady_uniforms, self.light), "time": self.time}
        if room := self.batch.scenery.room:
            uniforms |= {"room_middle": tuple(room.centre - eye), "room_half": tuple(room.half)}
        if self.lamps:
            uniforms |= self.lamps.uniforms
        if self.shadows:
            uniforms |= {"to_shadow_map": self.shadows.bind(eye), "shadow_texel": self.shadows.texel}
            uniforms["shadow_strength"] = self.shadow_strength
        if self.cover:
            uniforms["to_cover_map"] = self.cover.bind(eye)
        if self.torch:
            uniforms |= self.torch(eye)
        return uniforms


def _steady_uniforms(view: RenderView, light: Light) -> dict[str, object]:
    shape = view.zone.shape
    is_coarse = 0 < shape.curvature < COARSE_CURVATURE and not shape.is_uneven
    radii = {"sea_radius": sea_radius(shape), "coarse_radius": 1 / shape.curvature if is_coarse else 0}
    return {**light._asdict(), **NO_OVERLAY, **radii, "curvature": shape.curvature}


class Lighting:
    def __init__(self, quality: Quality, solids: Solids, panoramas: Sequence[Panorama]) -> None:
        self._quality, self._solids = quality, solids
        self._daylight = lru_cache(8)(partial(daylight.outdoors, panoramas=panoramas))  # many views share a sky
        self._torch, self._program = Torch(), cache(self._program_with)
        depth, avatar_depth = Program("depth"), Program("avatar_depth", "depth")
        self._shadows = [
            ShadowMap(quality.shadow_texels, quality.shadow_metres, depth, avatar_depth)
            for _ in range(quality.shadow_views)
        ]
        self._covers = [CoverMap(depth) for _ in range(COVER_MAPS)]  # least recently used first

    def light(
        self, root: RenderView, scene: Scene, actor_set: ActorSet, batch_for: Callable[[Zone], ZoneBatch], time: float
    ) -> dict[RenderView, LitView]:
        """Light every view of a tree. This draws the depth maps, which go to the largest views first."""
        lit, shadows, covers = {}, list(self._shadows), list[CoverMap]()
        views = sorted(root.walk(), key=lambda view: (-view.rect.area, view.depth))
        zones = {zone: (batch_for(zone), sky_of(scene, zone)) for zone in dict.fromkeys(it.zone for it in views)}
        for view in views:
            (batch, sky), camera = zones[view.zone], view.camera
            indoors = batch.scenery.room is not None
            light = daylight.INDOORS if indoors else view.cached(self.outdoors, sky)
            strength = INDOOR_LAMP_STRENGTH if indoors else light.darkness**2
            if view.zone.cone:
                strength = INDOOR_LAMP_STRENGTH
                light = daylight.DARKNESS._replace(up=light.up, wetness=light.wetness, snow=light.snow)
            lamps = (
                batch.lamps.choose(camera.eye, focus(view), self._quality.lamps, strength, time, view.cutaway.items)
                if strength
                else None
            )
            it = lit[view] = LitView(view, batch, sky, light, time, lamps)
            if view.zone.cone:
                if scene.cone and (fan := scene.cone.fan_through(view.path)):
                    it.torch = partial(self._torch.bind, scene.cone, fan)
            elif shadows and view.rect.area > SHADOW_FADE_AREAS[0]:
                it.shadows, it.shadow_strength = shadows.pop(), glm.smoothstep(*SHADOW_FADE_AREAS, view.rect.area)
                middle = view.cached(_surface_ahead, it.shadows.reach * 0.42)
                it.shadows.draw(batch, self._solids, actor_set, view, middle, Vec(*light.sun))
            if not indoors and (sky.rain or sky.snow):
                it.cover = self._cover(batch, view.cached(_surface_ahead, FOCUS_METRES), covers)
        return lit

    def outdoors(self, view: RenderView, sky: Sky) -> Light:
        return self._daylight(sky).turned(view.camera.frame)

    def program(self, vertex: str, lit: LitView, *, patterned: bool = False) -> Program:
        """The shader variant with just the features that this view needs."""
        has = (lit.shadows, lit.lamps, lit.light.snow, lit.batch.scenery.room, lit.torch, patterned)
        return self._program(vertex, *map(bool, has))

    def _program_with(self, vertex: str, shadows: bool, lamps: bool, *switches: bool) -> Program:
        quality = self._quality
        variant = Variant(quality.shadow_taps * shadows, quality.lamps * lamps, quality.per_pixel_lamps, *switches)
        return self._solids.program(vertex, variant)

    def _cover(self, batch: ZoneBatch, ground: Vec, in_use: list[CoverMap]) -> CoverMap:
        cover = next((it for it in self._covers if it.is_valid_for(batch, ground)), self._covers[0])
        if cover not in in_use:  # if the maps run out, the smallest views share another's
            if not cover.is_valid_for(batch, ground):
                cover.draw(batch, ground)
            in_use.append(cover)
            self._covers.sort(key=lambda it: it is cover)
        return cover


def sky_of(scene: Scene, zone: Zone) -> Sky:
    """In a dark zone it is always night."""
    sky = scene.skies.get(zone.name) or Sky()
    return sky._replace(hour=0.0, night=1.0) if zone.cone else sky


def _surface_ahead(view: RenderView, metres: float) -> Vec:
    """The ground under a view's focus, or the water on that."""
    shape, point = view.zone.shape, focus(view, metres)
    return shape.ground(point) + shape.up(point) * shape.depth(point)


def focus(view: RenderView, metres: float = FOCUS_METRES) -> Vec:
    """The middle of a view's lamps, grass and shadows: what a builder looks at, or else the point that far ahead."""
    camera = view.camera
    if camera.focus is not None:
        return camera.focus
    return camera.anchor + flattened(camera.rotation * FORWARD, view.zone.shape.up(camera.anchor)) * metres
