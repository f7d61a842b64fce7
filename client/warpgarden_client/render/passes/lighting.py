"""Lighting each view of a plan: its sun or its room's light, its lamps, its shadows and its cover from the weather."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from pyglm import glm

from warpgarden_shared.geometry import FORWARD, Vec, flattened
from warpgarden_shared.zones.climate import Sky
from warpgarden_shared.zones.zone import Zone

from ...settings.quality import Quality
from ..actors import Cast
from ..gl.program import Program
from ..lights import daylight
from ..lights.daylight import Light
from ..lights.lamps import Lit
from ..lights.panoramas import Panorama
from ..scene import Scene
from ..view_tree import View
from ..zone_batch import Stage
from .depth_maps import CoverMap, ShadowMap
from .solids import UNWASHED, Solids, Variant
from .torch import Torch

SHADOWED_AREAS = (0.1, 0.3)  # of the screen's 4, between which a view's shadows fade in
COVER_MAPS = 4
FOCUS = 6.0  # metres before the camera, around which lamps and grass are chosen
ROOM_LAMPS = 0.3  # their strength where there is other light


@dataclass
class LitView:
    view: View
    stage: Stage
    sky: Sky
    light: Light
    time: float
    lamps: Lit | None
    shadows: ShadowMap | None = None
    shadow_strength: float = 0.0
    cover: CoverMap | None = None
    torch: Callable[[Vec], dict[str, object]] | None = None

    @cached_property
    def lens(self) -> dict[str, object]:
        return self.view.camera.lens(self.view.aspect, self.view.clip.numbers()) | {"time": self.time}

    def bind(self) -> dict[str, object]:
        """Bind its maps, and give all its uniforms."""
        eye, shape = self.view.camera.eye, self.stage.shape
        uniforms = {**self.lens, **self.light._asdict(), **UNWASHED, "curvature": shape.curvature}
        if room := self.stage.scenery.room:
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


class Lighting:
    def __init__(self, quality: Quality, solids: Solids, panoramas: Sequence[Panorama]) -> None:
        self._quality, self._solids, self._panoramas = quality, solids, panoramas
        self._torch = Torch()
        depth = Program("depth")
        self._shadows = [
            ShadowMap(quality.shadow_texels, quality.shadow_reach, depth) for _ in range(quality.shadow_views)
        ]
        self._covers = [CoverMap(depth) for _ in range(COVER_MAPS)]  # the longest unused first

    def light(
        self, root: View, scene: Scene, cast: Cast, staged: Callable[[Zone], Stage], time: float
    ) -> dict[View, LitView]:
        """Draws the maps that the largest views get."""
        lit, shadows, covers = {}, list(self._shadows), list[CoverMap]()
        for view in sorted(root.tree(), key=lambda view: (-view.rect.area, view.depth)):
            stage, sky, camera = staged(view.zone), scene.skies.get(view.zone.name, Sky()), view.camera
            indoors = stage.scenery.room is not None
            light = daylight.INDOORS if indoors else daylight.outdoors(sky, self._panoramas, camera.frame)
            strength = ROOM_LAMPS if indoors else light.dark**2
            if view.zone.cone:
                sky, strength = sky._replace(hour=0.0, night=1.0), ROOM_LAMPS
                light = daylight.DARKNESS._replace(up=light.up, wet=light.wet, snow=light.snow)
            lamps = stage.lamps.lighting(camera.eye, focus(view), self._quality.lamps, strength, time)
            it = lit[view] = LitView(view, stage, sky, light, time, lamps)
            if view.zone.cone:
                if scene.cone and (fan := scene.cone.fan_through(view.path)):
                    it.torch = partial(self._torch.bind, scene.cone, fan)
            elif shadows and view.rect.area > SHADOWED_AREAS[0]:
                it.shadows, it.shadow_strength = shadows.pop(), glm.smoothstep(*SHADOWED_AREAS, view.rect.area)
                middle = stage.shape.ground(focus(view, it.shadows.reach * 0.42))
                it.shadows.draw(stage, self._solids, cast, view, middle, Vec(*light.sun))
            if not indoors and (sky.rain or sky.snow):
                it.cover = self._cover(stage, stage.shape.ground(focus(view)), covers)
        return lit

    def program(self, vertex: str, lit: LitView) -> Program:
        taps, lamps = self._quality.shadow_taps * bool(lit.shadows), self._quality.lamps * bool(lit.lamps)
        has = (lit.light.snow, lit.stage.scenery.room, lit.torch)
        variant = Variant(taps, lamps, self._quality.fine_lamps, *map(bool, has))
        return self._solids.program(vertex, variant)

    def _cover(self, stage: Stage, ground: Vec, in_use: list[CoverMap]) -> CoverMap:
        cover = next((it for it in self._covers if it.serves(stage, ground)), self._covers[0])
        if cover not in in_use:  # with more views in the wet than maps, the smallest make do with another's
            if not cover.serves(stage, ground):
                cover.draw(stage, ground)
            in_use.append(cover)
            self._covers.sort(key=lambda it: it is cover)
        return cover


def focus(view: View, metres: float = FOCUS) -> Vec:
    camera = view.camera
    return camera.anchor + flattened(camera.rotation * FORWARD, view.zone.shape.up(camera.anchor)) * metres
