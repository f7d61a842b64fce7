"""Draws a drop over each thirsty crop and a star over each ripe one, and the splash or the coins of one just tended."""

import math
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache

from warpgarden_shared.geometry import NO_TURN, UP, Pose, Vec
from warpgarden_shared.zones.catalogue import RIPE_STAGE, Kind
from warpgarden_shared.zones.zone import Zone

from ...session.world.gardens import CropLooks
from ..gl.gpu import blending
from ..gl.gpu_mesh import GpuMesh
from ..gl.instances import Instances, instance
from ..gl.program import Program
from ..meshes.mesh import GOLDEN_ANGLE, square_mesh
from ..meshes.pieces import CACHED_KINDS
from ..scene import Scene
from ..tending import Tending, tendings
from ..view_tree import RenderView

DROP, STAR, COIN = range(3)  # as `shape` in badge.frag
BADGE_METRES = 0.12  # half its height
BURST_SECONDS, PARTICLES, MAX_BURSTS = 1.1, 12, 8


class GardenPass:
    def __init__(self) -> None:
        self.animates = True
        self._program, self._gpu_mesh = cache(lambda: Program("badge")), GpuMesh(square_mesh())
        self._gardens: Mapping[str, CropLooks] = {}
        self._badges: dict[str, tuple[CropLooks, object, Instances]] = {}  # by zone, with what they were made from
        self._bursts: list[tuple[Tending, float]] = []  # with their ages

    def begin_frame(self, scene: Scene, seconds: float) -> None:
        aged = [(it, age + seconds) for it, age in self._bursts if 0 < seconds < BURST_SECONDS - age]
        new = [(it, 0.0) for it in tendings(self._gardens, scene)] if self.animates and seconds else []
        self._bursts, self._gardens = (aged + new)[-MAX_BURSTS:], scene.gardens
        self._badges = {zone: it for zone, it in self._badges.items() if it[0] is scene.gardens.get(zone)}

    def draw(self, view: RenderView, up: object, time: float) -> None:
        zone = view.zone
        if not ((looks := self._gardens.get(zone.name)) and zone.shape.curvature) or zone.cone:
            return
        if zone.name not in self._badges or self._badges[zone.name][1] is not zone.items:
            self._badges[zone.name] = looks, zone.items, b"".join(_badges(zone, looks))
        particles = (_particles(zone, it, age) for it, age in self._bursts if it.item.zone == zone.name)
        if instances := self._badges[zone.name][2] + b"".join(it for some in particles for it in some):
            self._program().use(up=up, time=time * self.animates)
            with blending():
                self._gpu_mesh.draw(instances)


def _badges(zone: Zone, looks: CropLooks) -> Iterator[Instances]:
    for id, (stage, is_wet, _) in looks.items():
        if stage == RIPE_STAGE or not is_wet:
            item = zone.items[id]
            position, rotation = item.pose
            over = position + rotation * UP * (_height(zone.catalogue[item.kind], stage) + 2 * BADGE_METRES)
            yield _sprite(over, STAR if stage == RIPE_STAGE else DROP, BADGE_METRES, bobs=True)


def _particles(zone: Zone, tending: Tending, age: float) -> Iterator[Instances]:
    """Coins leap up from a harvest, and drops fall on a watering."""
    (position, rotation), solid = tending.item.pose, zone.catalogue[tending.item.kind].solids[0]
    for number in range(PARTICLES):
        share = number / PARTICLES
        if 0 < (life := (age / BURST_SECONDS - 0.4 * (5 * share % 1)) / 0.6) < 1:
            aside = Vec(math.sin(number * GOLDEN_ANGLE), 0, math.cos(number * GOLDEN_ANGLE)) * math.sqrt(share + 0.1)
            if tending.is_harvest:
                offset, shape, size = aside * life + UP * (0.3 + 5.4 * life - 4.6 * life**2), COIN, 0.11
            else:
                offset, shape, size = aside * solid.size[0] * 0.55 * life + UP * (1.4 - 1.3 * life**2), DROP, 0.08
            yield _sprite(position + rotation * offset, shape, size * min(8 * life, 6 - 6 * life, 1))


def _sprite(point: Vec, shape: int, size: float, *, bobs: bool = False) -> Instances:
    return instance(Pose(point, NO_TURN), (shape, size, bobs))


@lru_cache(CACHED_KINDS)
def _height(kind: Kind, stage: int) -> float:
    return max((it.at[1] + it.size[1] / 2 for it in kind.parts if not it.stages or stage in it.stages), default=0)
