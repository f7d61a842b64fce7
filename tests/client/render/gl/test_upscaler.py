"""The scene at a lower resolution scale."""

import numpy as np
import pytest
from PIL import Image

from tests.client.maps import LAB, avatar, scene_of
from tests.client.pictures import differing, looking
from tests.scenes import at, end, linked
from warpgarden_client.render.scene import Scene
from warpgarden_client.settings.settings import Settings

SIZE = (400, 240)
ATLAS = linked(LAB, end(LAB, (2, 2, -11), (0, 0, 1), (0, 1, 0)), end(LAB, (-3, 2, 11), (0, 0, -1), (0, 1, 0)))
BOB = (avatar("bob", "lab", 1, 0.9, -5),)
PORTALS = Scene(ATLAS, looking("lab", (2, 1.6, -2), (2, 1.8, -11)), BOB)


@pytest.fixture(scope="module")
def picture(context):
    """Draws as the game does, into a framebuffer with that many samples."""
    from warpgarden_client.game.draw import draw_minimap, draw_scene
    from warpgarden_client.render.gl.gpu import _framebuffer, read_pixels, render_to_image
    from warpgarden_client.render.renderer import Renderer
    from warpgarden_client.ui.gui import Gui

    renderer, gui = Renderer(Settings()), Gui(context)

    def picture(scene, scale, size=SIZE, multisampled=False, interface=False):
        def draw():
            draw_scene(renderer, gui, scene, {})
            if interface:
                draw_minimap(renderer, gui, scene, 0, redraw=True)
                gui.text("Sharp", 20, 20, background=(0, 0, 0, 255))
            gui.draw()

        renderer.resolution_scale = scale
        gui.fit(size)
        if multisampled:
            return np.asarray(render_to_image(size, draw))[..., :3].astype(int)
        with _framebuffer(size, samples=0):
            draw()
            return np.asarray(read_pixels(size))[..., :3].astype(int)

    return picture


@pytest.mark.parametrize("multisampled", [False, True])
def test_it_is_the_picture_of_a_smaller_window_stretched_whatever_size_came_before(picture, multisampled):
    scene = Scene(ATLAS, PORTALS.camera)
    for width, height in (SIZE, (300, 500), SIZE):
        small = Image.fromarray(picture(scene, 1, (width // 2, height // 2), multisampled).astype(np.uint8))
        stretched = np.asarray(small.resize((width, height), Image.Resampling.BILINEAR))
        assert differing(picture(scene, 0.5, (width, height), multisampled), stretched, 3) == 0


@pytest.mark.parametrize("scale", [0.8, 0.5])
def test_all_stays_where_a_pick_expects_it_in_3d_and_in_the_map(picture, scale):
    for scene in (PORTALS, scene_of(ATLAS, at(LAB, 2, 0, -2), BOB)):
        full, scaled = picture(scene, 1), picture(scene, scale)
        assert 0 < differing(full, scaled) < 0.05
        assert all(
            abs(scaled - full).mean() < abs(np.roll(scaled, by, axis) - full).mean()
            for by in (-1, 1)
            for axis in (0, 1)
        )


def test_the_interface_and_the_minimap_stay_sharp(picture):
    scene = Scene(ATLAS, PORTALS.camera, cone=scene_of(ATLAS, at(LAB, 2, 0, -2)).cone)
    full, scaled = (picture(scene, it, interface=True) for it in (1, 0.5))
    for part in (np.s_[213:223, 19:49], np.s_[187:219, 347:379]):
        assert (full[part] == scaled[part]).all() and np.ptp(full[part]) > 100
    assert differing(full, scaled) > 0
