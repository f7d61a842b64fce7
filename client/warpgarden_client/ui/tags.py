"""Names over heads."""

from pyglm import glm

from warpgarden_shared.collision import HEIGHT
from warpgarden_shared.geometry import UP, Vec

from ..render.scene import Scene
from .widgets import Layer, Note

READING_DISTANCE = 60.0  # metres


class NameTags:
    def __init__(self) -> None:
        self._layer = Layer()
        self._notes: dict[str, Note] = {}

    def draw(self, scene: Scene, size: tuple[int, int]) -> None:
        pixels = {}
        for figure in scene.figures:
            feet, rotation = figure.motion.pose
            head = feet + rotation * UP * (HEIGHT + 0.2)
            pixel = scene.camera.project(head, size) if figure.tagged else None
            if pixel and _in_sight(scene, head - rotation * UP * 0.3):
                pixels[figure.name] = pixel
        for name in self._notes.keys() - pixels.keys():
            self._notes.pop(name).delete()
        for name, pixel in pixels.items():
            if name not in self._notes:
                self._notes[name] = Note(self._layer)
                self._notes[name].write(name)
            self._notes[name].put(*pixel, across=0.5)
        self._layer.draw()


def _in_sight(scene: Scene, point: Vec) -> bool:
    eye = scene.camera.eye
    distance = glm.distance(eye, point)
    return 0 < distance < READING_DISTANCE and scene.zone.ray(eye, (point - eye) / distance, distance) is None
