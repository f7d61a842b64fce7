"""Draws a scene, in 3D or as the map, with its name tags and the minimap."""

from warpgarden_shared.gameplay.titles import default_title

from ..render.renderer import Renderer
from ..render.scene import Scene
from ..ui.canvas import Area
from ..ui.gui import Gui
from ..ui.hud.tags import Speech, TitleOf, declare_map_badges, declare_map_tags, declare_tags
from ..ui.theme import MARGIN

MINIMAP_SHARE = 0.24  # of the window's shorter side
MINIMAP_SPAN_METRES = 24.0
OVER_MINIMAP_ROOM = 170  # for two rows of buttons, and the keys' hints at the top


def draw_scene(
    renderer: Renderer,
    gui: Gui,
    scene: Scene,
    speech: Speech,
    seconds: float = 0.0,
    minimap: Area | None = None,
    title_of: TitleOf = default_title,
) -> set[str]:
    """Return the names of those whose tags show that they talk."""
    lit = set[str]()
    if scene.globe:
        renderer.draw_globe(scene, gui.pixels, seconds)
    elif scene.map_camera:
        markers = renderer.draw_map(scene, scene.map_camera, gui.pixels, seconds)
        if (zone := scene.map_camera.region.zone).name in scene.gardens and zone.shape.curvature and not zone.cone:
            declare_map_badges(gui, scene.map_camera, scene.gardens[zone.name])
        lit = declare_map_tags(gui, scene.map_camera, markers, speech, title_of, scene.voices)
    else:
        lit = declare_tags(gui, scene, renderer.draw(scene, gui.pixels, seconds), speech, title_of, minimap)
    gui.raise_layer()
    return lit


def minimap_area(gui: Gui, bottom_margin: int) -> Area:
    side = min(gui.size) * MINIMAP_SHARE
    return Area(gui.size[0] - MARGIN - side, bottom_margin + MARGIN, side, side)


def over_minimap(gui: Gui, bottom_margin: int, *, is_shown: bool) -> tuple[float, float] | None:
    """The bottom right corner of some buttons that go over the minimap, unless the window is too low for them."""
    bottom = bottom_margin + MARGIN + (min(gui.size) * MINIMAP_SHARE + MARGIN) * is_shown
    return (gui.size[0] - MARGIN, bottom) if bottom + OVER_MINIMAP_ROOM < gui.size[1] else None


def draw_minimap(renderer: Renderer, gui: Gui, scene: Scene, bottom_margin: int, *, redraw: bool) -> None:
    """Show the minimap at the bottom right, unless the map or a globe fills the window."""
    if not (scene.map_camera or scene.globe):
        side = round(min(gui.pixels) * MINIMAP_SHARE)
        left, bottom = round(gui.pixels[0] - side - MARGIN * gui.scale), round((bottom_margin + MARGIN) * gui.scale)
        renderer.draw_minimap(scene, MINIMAP_SPAN_METRES, (left, bottom, side, side), redraw=redraw)
