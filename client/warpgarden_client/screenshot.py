"""One picture of a zone, by the real renderer."""

from PIL import Image
from pyglet.math import Mat4
from pyglet.window import BaseWindow

from warpgarden_shared.geometry import UP, Vec
from warpgarden_shared.placement import spawn_point
from warpgarden_shared.refusal import Refused
from warpgarden_shared.zone import Zone

from .render.camera import Camera
from .render.gpu import picture
from .render.renderer import Renderer
from .render.scene import Scene
from .settings import Settings
from .ui.tags import NameTags


def camera_in(zone: Zone, eye: Vec | None, look: Vec | None) -> Camera:
    """A level camera. What is not given is chosen to show the spawn point."""
    shell = zone.shell
    if look is None:
        spawn = spawn_point(zone)
        look = spawn + shell.up(spawn)
    if eye is None:
        eye = shell.confine(look + shell.upright(look) * (UP * 4.5 + Vec(0, 0, 11)), side=0.5, headroom=0.5)
    if eye == look:
        raise Refused("invalid", "The eye is at the point that it should look at. Move one of them.")
    return Camera.looking(zone.name, eye, look, shell.upright(eye))


def screenshot(context: BaseWindow, scene: Scene, size: tuple[int, int], settings: Settings) -> Image.Image:
    context.projection = Mat4.orthogonal_projection(0, size[0], 0, size[1], -1, 1)
    renderer = Renderer(settings)
    return picture(size, lambda: NameTags().draw(scene, renderer.draw(scene, size), size)).convert("RGB")
