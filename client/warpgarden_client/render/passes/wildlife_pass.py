"""Draws the wildlife near a viewer, with one call for each species that is out."""

import math
from functools import cache
from typing import NamedTuple

from pyglet import gl

from warpgarden_shared.geometry import Vec
from warpgarden_shared.zones.climate import Sky
from warpgarden_shared.zones.zone import Zone

from ..gl.gpu import blending
from ..gl.gpu_mesh import GpuMesh
from ..gl.instances import Instances
from ..gl.program import Program
from ..lights.daylight import Light
from ..meshes.creatures import creature_meshes
from ..view_tree import RenderView
from ..zone.wildlife import BIRD, FIREFLY, FISH, Species, abundances, creatures
from .lighting import LitView

PERIOD_SECONDS = 200 * math.tau  # every rate in wildlife.vert is a multiple of 0.01, so all is as it was after this
SPOT_METRES = 4.0  # how far a viewer may move before the creatures near them are listed again
BIRD_REACH = 1.5  # times that of the others
STALE_SECONDS = 2.0  # for which a list outlasts an edit, so that building does not remake it in every frame
KEPT_LISTS = 32


class _Listed(NamedTuple):
    zone: Zone
    time: float
    instances: Instances


class WildlifePass:
    def __init__(self) -> None:
        self._program = cache(lambda it: Program("wildlife", GLOWS=it is FIREFLY, LEAPS=it is FISH))
        self._gpu_meshes = {name: GpuMesh(mesh) for name, mesh in creature_meshes().items()}
        self._lists: dict[tuple[object, ...], _Listed] = {}  # the oldest first

    def draw(self, lit: LitView, time: float, metres: float) -> None:
        """`time` is the server's."""
        view = lit.view
        gl.glDisable(gl.GL_CULL_FACE)
        for species, spot, reach, uniforms in view.cached(_species_out, lit.sky, lit.light, metres):
            if instances := self._near(view.zone, species, spot, reach, time):
                self._program(species).use(**uniforms, time=time % PERIOD_SECONDS)
                with blending(additive=True, writes_depth=species is not FIREFLY):
                    self._gpu_meshes[species.name].draw(instances)
        gl.glEnable(gl.GL_CULL_FACE)

    def _near(self, zone: Zone, species: Species, spot: tuple[int, ...], reach: float, time: float) -> Instances:
        listed = self._lists.get(key := (zone.name, species.name, spot, reach))
        is_same = listed and listed.zone.items is zone.items and listed.zone.shape is zone.shape
        if listed is None or not (is_same or abs(time - listed.time) < STALE_SECONDS):
            found = creatures(zone, species, Vec(*spot) * SPOT_METRES, reach + SPOT_METRES)
            listed = self._lists[key] = _Listed(zone, time, found)
            if len(self._lists) > KEPT_LISTS:
                del self._lists[next(iter(self._lists))]
        return listed.instances


def _species_out(
    view: RenderView, sky: Sky, light: Light, metres: float
) -> list[tuple[Species, tuple[int, ...], float, dict[str, object]]]:
    """The species that are out, each with the spot and the reach within which it is drawn, and its uniforms."""
    anchor, found = view.camera.anchor.to_tuple(), []
    spot = tuple([round(it / SPOT_METRES) for it in anchor])
    shade = (Vec(*light.sky_light) + Vec(*light.sun_light) * 0.7).to_tuple()
    for species, abundance in abundances(sky).items():
        if abundance:
            reach = metres * (BIRD_REACH if species is BIRD else 1)
            uniforms: dict[str, object] = {
                "shade": shade,
                "abundance": abundance,
                "area": (*anchor, reach),
                "course": (species.orbit, species.lift, species.pace, species.wander),
                "beat": species.beat,
            }
            found.append((species, spot, reach, uniforms))
    return found
