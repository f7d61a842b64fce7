"""Names over heads, also of those who are seen through one portal; and over gates, where they lead."""

from pyglm import glm

from warpgarden_shared.collision import HEIGHT
from warpgarden_shared.geometry import UP, Vec
from warpgarden_shared.portals import HALF_HEIGHT, Portal
from warpgarden_shared.tracing import Trace, trace

from ..render.overhead import PlanCamera
from ..render.planner import View
from ..render.scene import Scene
from ..render.sightings import Sighting
from .widgets import Layer, Note

READING_DISTANCE = 60.0  # metres
SIGN_DISTANCE = 25.0


class NameTags:
    def __init__(self) -> None:
        self._layer = Layer()
        self._notes: dict[tuple[str, int], Note] = {}  # by name, and the id of the portal that it is seen through

    def draw(self, scene: Scene, root: View, size: tuple[int, int]) -> None:
        pixels = {}
        for view in (root, *filter(None, root.portals.values())):
            for figure in scene.figures:
                zone, (centre, rotation), _, _ = figure.motion
                if figure.own or zone != view.zone.name:
                    continue
                head = centre + rotation * UP * (HEIGHT / 2 - 0.1)
                pixel = view.camera.project(head + rotation * UP * 0.3, size)
                if pixel and _in_sight(scene, root, view, head):
                    pixels[figure.name, view.via.portal.id if view.via else 0] = pixel
        for opening in root.portals:
            portal, lintel = opening.portal, opening.point(Vec(0, HALF_HEIGHT - 0.7, 0.05))
            is_near = glm.distance(root.camera.eye, lintel) < SIGN_DISTANCE
            pixel = root.camera.project(lintel, size) if portal.slot is None and is_near else None
            if pixel and _in_sight(scene, root, root, lintel):
                pixels[_sign(portal), portal.id] = pixel
        self._place(pixels)

    def draw_in_plan(self, camera: PlanCamera, seen: list[Sighting], size: tuple[int, int]) -> None:
        rise, pixels = max(0.6 * size[1] / camera.span, 8), dict[tuple[str, int], tuple[float, float]]()
        for number, it in enumerate(it for it in seen if it.name):
            x, y = camera.pixel(it.angle, it.metres, size)
            pixels[it.name, number * any(name == it.name for name, _ in pixels)] = (x, y + rise)
        for opening in camera.outlook.zone.openings:
            angle, metres = camera.outlook.chart.polar_of(opening.pose.position - opening.normal * 0.5)
            if opening.portal.slot is None and max(metres, camera.span / 2) < SIGN_DISTANCE:
                x, y = camera.pixel(angle, metres, size)
                pixels[_sign(opening.portal), opening.portal.id] = (x, y + rise)
        self._place(pixels)

    def _place(self, pixels: dict[tuple[str, int], tuple[float, float]]) -> None:
        for key in self._notes.keys() - pixels.keys():
            self._notes.pop(key).delete()
        for key, pixel in pixels.items():
            if key not in self._notes:
                self._notes[key] = Note(self._layer)
                self._notes[key].write(key[0])
            self._notes[key].put(*pixel, across=0.5)
        self._layer.draw()


def _sign(gate: Portal) -> str:
    return f"to {gate.leads_to}" if gate.leads_to else "closed"


def _in_sight(scene: Scene, root: View, view: View, point: Vec) -> bool:
    offset = root.camera.rotation * (glm.conjugate(view.camera.rotation) * (point - view.camera.eye))
    if glm.length(offset) > READING_DISTANCE:
        return False
    line = trace(scene.atlas, Trace(root.zone, root.camera.eye), offset)
    return line.hit is None and [opening for opening, _ in line.passed] == [*filter(None, [view.via])]
