"""A scene as the player is shown it: in 3D with its minimap, or from above; and with names over it."""

from pyglet import gl

from .render.overhead import PlanCamera
from .render.renderer import Renderer
from .render.scene import Scene
from .settings import Settings
from .ui.tags import NameTags
from .ui.widgets import MARGIN

MINIMAP_SHARE = 0.24  # of the window's shorter side
MINIMAP_SPAN = 24.0  # metres


class Picture:
    def __init__(self, settings: Settings) -> None:
        self.renderer, self._tags = Renderer(settings), NameTags()

    def draw(self, scene: Scene, size: tuple[int, int], pixels: tuple[int, int], seconds: float = 0.0) -> None:
        """`size` is in the interface's units, and `pixels` in the framebuffer's."""
        if scene.plan:
            self._tags.draw_in_plan(scene.plan, self.renderer.draw_plan(scene, scene.plan, (0, 0, *pixels)), size)
        else:
            self._tags.draw(scene, self.renderer.draw(scene, pixels, seconds), size)

    def draw_minimap(self, scene: Scene, size: tuple[int, int], pixels: tuple[int, int], floor: int) -> None:
        if scene.cone and not scene.plan:
            side, scale = round(min(pixels) * MINIMAP_SHARE), pixels[1] / size[1]
            area = (round(pixels[0] - side - MARGIN * scale), round((floor + MARGIN) * scale), side, side)
            camera = PlanCamera(scene.cone.fans[0].outlook, scene.cone.yaw, MINIMAP_SPAN)
            self.renderer.draw_plan(scene, camera, area, inset=True)
            gl.glViewport(0, 0, *pixels)
