"""An arrow that stands over a point of the scene or, while that is out of view, shows which way to turn."""

import math
from functools import lru_cache, partial

from PIL import Image, ImageDraw
from pyglm import glm

from warpgarden_shared.geometry import Vec

from ...render.scene import Scene
from ...session.session import clock
from ..canvas import Area
from ..gui import Gui
from ..theme import GOLD, INK

SIDE, BOB, EDGE = 48, 5, 60
ORBIT = (0.3, 0.22)  # of the window's width and height: how far from its middle the arrow waits, clear of the HUD
TURN_STEP_DEGREES = 10  # coarse, since each direction needs a new picture
OUTLINE = ((0.95, 0), (0, 0.75), (0, 0.32), (-0.8, 0.32), (-0.8, -0.32), (0, -0.32), (0, -0.75))  # pointing right


def declare_waypoint(gui: Gui, scene: Scene, zone: str, point: Vec, label: str, *, is_still: bool) -> None:
    if zone != (scene.map_camera.region.zone.name if scene.map_camera else scene.camera.zone):
        return  # the camera is still on the other side of a portal
    (width, height), pixel = gui.size, scene.pixel_of(point, gui.size)
    if pixel and Area(0, 0, width, height).grown(-EDGE).contains(*pixel):
        angle, x, y = -math.pi / 2, pixel[0], pixel[1] + SIDE * 0.75
    else:
        if pixel:
            angle = math.atan2(pixel[1] - height / 2, pixel[0] - width / 2)
        else:  # it is behind the camera
            angle = math.pi * ((glm.conjugate(scene.camera.rotation) * (point - scene.camera.eye)).x < 0)
        x, y = width * (0.5 + ORBIT[0] * math.cos(angle)), height * (0.5 + ORBIT[1] * math.sin(angle))
    gui.text(label, x, y + SIDE / 2 + BOB, anchor_x=0.5, ink=INK, background=GOLD)
    bob = 0.0 if is_still else BOB * math.sin(5 * clock())
    area = Area(x + bob * math.cos(angle) - SIDE / 2, y + bob * math.sin(angle) - SIDE / 2, SIDE, SIDE)
    gui.picture(partial(_arrow, round(math.degrees(angle) / TURN_STEP_DEGREES) * TURN_STEP_DEGREES), area)
    gui.raise_layer()


@lru_cache(64)
def _arrow(degrees: int, size: tuple[int, int]) -> Image.Image:
    half = 2 * size[0]  # it is drawn large and then shrunk, which smooths its edges
    image = Image.new("RGBA", (2 * half, 2 * half))
    corners = [(half * (1 + x), half * (1 + y)) for x, y in OUTLINE]
    ImageDraw.Draw(image).polygon(corners, fill=GOLD, outline=INK, width=half // 10)
    return image.rotate(degrees).resize(size, Image.Resampling.LANCZOS)
