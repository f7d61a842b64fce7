"""Walking about: the mouse turns the camera."""

from pyglet.window import key

from ..render.camera import Orbit
from .mode import Mode


class WalkMode(Mode):
    def __init__(self, orbit: Orbit) -> None:
        self._orbit = orbit

    @property
    def keys(self) -> str:
        mouse = "Esc frees the mouse" if self.captures_mouse else "Click to look around"
        return f"WASD walk · Shift run · Space jump · B build · F5 camera · Enter chat · {mouse}"

    def press(self, symbol: int) -> bool:
        if symbol == key.ESCAPE:
            self.captures_mouse = False
        return symbol == key.ESCAPE

    def click(self) -> None:
        self.captures_mouse = True

    def scroll(self, notches: float) -> None:
        self._orbit.zoom(notches)
