"""Draws wires: in play as dotted trails that light up, and for a builder as arcs with arrowheads."""

from functools import cache

from pyglet import gl

from warpgarden_shared.geometry import XYZ, Vec, xyz
from warpgarden_shared.zones.zone import Zone

from ..budget import Budget
from ..culling import Mask
from ..gl.gpu import blending
from ..gl.gpu_mesh import GpuMesh
from ..gl.instances import Instances
from ..gl.program import Program
from ..lights.daylight import Light
from ..meshes.mesh import linear, square_mesh
from ..scene import Scene
from ..view_tree import RenderView
from ..zone.wires import Wires, arc, terminal

TRAIL_REACH_METRES, ARC_REACH_METRES = 45.0, 90.0
ON, OFF, ALLOWED, BLOCKED = map(linear, ("#ffcf4d", "#58b4ea", "#7dff8c", "#ff4a3d"))
MIN_TRAIL_LIGHT = 0.12  # a trail that is off dims with the sky, but no further
HIDDEN_ARC_OPACITY = 0.3  # behind a wall

_Ribbon = tuple[Instances, XYZ, bool]  # with its colour, and whether it carries a signal


class WirePass:
    def __init__(self, budget: Budget) -> None:
        self._budget, self._stretches = budget, GpuMesh(square_mesh())
        self._program = cache(lambda arcs, on_map: Program("wire", ARC=arcs, MAP=on_map))

    def draw(self, scene: Scene, view: RenderView, wires: Wires, light: Light, time: float) -> None:
        if not (wires or scene.pending_wire):
            return
        arcs, eye = _shows_arcs(scene), view.camera.eye
        reach = ARC_REACH_METRES if arcs else TRAIL_REACH_METRES
        off = OFF if arcs else xyz(Vec(*OFF) * max(*light.sky_light, MIN_TRAIL_LIGHT))
        mask = wires.spheres.seen_in(view) & wires.spheres.near(eye, reach)
        ribbons = self._ribbons(scene, view.zone, wires, mask, eye, off)
        (program := self._program(arcs, False)).use(reach=reach)
        gl.glDisable(gl.GL_CULL_FACE)
        if arcs:
            gl.glDepthFunc(gl.GL_GREATER)
            self._paint(program, ribbons, time, HIDDEN_ARC_OPACITY, arcs=arcs)
            gl.glDepthFunc(gl.GL_LEQUAL)
        self._paint(program, ribbons, time, 1, arcs=arcs)
        gl.glEnable(gl.GL_CULL_FACE)

    def draw_on_map(
        self, scene: Scene, zone: Zone, wires: Wires, middle: Vec, reach: float, uniforms: dict[str, object]
    ) -> None:
        if wires or scene.pending_wire:
            arcs = _shows_arcs(scene)
            (program := self._program(arcs, True)).use(**uniforms, reach=1)
            ribbons = self._ribbons(scene, zone, wires, wires.spheres.near(middle, reach), middle, OFF)
            self._paint(program, ribbons, 0, 1, arcs=arcs)

    def _ribbons(self, scene: Scene, zone: Zone, wires: Wires, mask: Mask, eye: Vec, off: XYZ) -> list[_Ribbon]:
        unlit, lit = wires.ribbons(zone, mask, eye, self._budget, arcs=_shows_arcs(scene))
        ribbons = [(unlit, off, False), (lit, ON, True)]
        if (pending := scene.pending_wire) and pending.zone == zone.name:
            path = arc(zone.shape, terminal(zone, pending.source), pending.end)
            ribbons.append((path, ALLOWED if pending.allowed else BLOCKED, False))
        return ribbons

    def _paint(self, program: Program, ribbons: list[_Ribbon], time: float, opacity: float, *, arcs: bool) -> None:
        with blending():
            for instances, colour, is_on in ribbons:
                if instances:
                    program.use(colour=colour, opacity=opacity, flow=time % 1, pulse=0.45 * (is_on and not arcs))
                    self._stretches.draw(instances)


def _shows_arcs(scene: Scene) -> bool:
    return scene.show_wires or scene.pending_wire is not None
