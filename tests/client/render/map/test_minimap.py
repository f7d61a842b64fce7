"""The minimap, which is kept between frames, and the cone that is kept with it."""

from dataclasses import replace

import numpy as np
from pytest import approx

from tests.client.pictures import differing
from tests.client.render.map.test_map_pass import LAB, SIZE, SPAN, at_metres, avatar, scene_of
from tests.scenes import at
from tests.worlds import WORLD_TOML, running
from warpgarden_client.session.session import clock
from warpgarden_client.settings.settings import Preferences, Settings

FRAME = 1 / 100  # seconds


def camera_control_of(session):
    """The session's cameras, and a function that gives their scene after that many seconds."""
    from warpgarden_client.modes.camera_control import CameraControl
    from warpgarden_client.modes.mode import Pointer

    camera_control = CameraControl(session, Preferences(Settings()))
    return camera_control, lambda seconds=FRAME: camera_control.scene(session.viewpoint(clock()), Pointer(), seconds)


def test_it_shows_the_2d_view_in_a_circle_and_keeps_it_until_it_is_drawn_anew(context):
    from warpgarden_client.render.gl.gpu import clear, render_to_image
    from warpgarden_client.render.renderer import Renderer

    renderer, empty = Renderer(Settings(quality="medium")), scene_of(LAB, at(LAB, 0, 0, 0))
    visited = replace(empty, avatars=(avatar("bob", "lab", 1, 0.9, -5),))

    def shown(scene, redraw, area=(0, 0, *SIZE)):
        def draw():
            clear(SIZE, (0, 0, 1, 1))
            renderer.draw_minimap(scene, SPAN, area, redraw=redraw)

        return np.asarray(render_to_image(SIZE, draw))[..., :3].astype(int)

    assert (shown(empty, redraw=False) == (0, 0, 255)).all()
    first = shown(empty, redraw=True)
    whole = np.asarray(render_to_image(SIZE, lambda: renderer.draw_map(empty, empty.map_camera, SIZE)))
    assert differing(first[45:195, 45:195], whole[45:195, 45:195, :3]) < 0.01
    assert list(first[30, 30]) == [0, 0, 255] and first[120, 3] == approx((255, 248, 234), abs=4)
    assert (shown(visited, redraw=False) == first).all()
    assert abs(at_metres(shown(visited, redraw=True) - first, 1, 5)).max() > 40

    corner = shown(empty, redraw=True, area=(120, 0, 120, 120))
    assert (corner[:120] == (0, 0, 255)).all() and (corner[:, :120] == (0, 0, 255)).all()
    assert corner[165, 185] == approx(at_metres(first, 1, 3), abs=6)


async def test_it_is_due_every_few_frames_and_at_once_after_the_2d_view(context, world):
    camera_control, scene = camera_control_of(await world.join("ada"))
    assert scene(0) and camera_control.minimap_is_due  # for a key, which draws nothing
    assert [scene() and camera_control.minimap_is_due for _ in range(9)] == [True, False, False, False] * 2 + [True]
    camera_control.toggle_map()
    assert all(scene().map_camera for _ in range(5))
    camera_control.toggle_map()
    assert not scene().map_camera and camera_control.minimap_is_due


async def test_the_torch_of_a_dark_zone_is_not_kept_after_leaving_it(context, folder):
    (folder / "world.toml").write_text(f'{WORLD_TOML}\n[zones.maze]\nkind = "room"\nsight = "cone"')
    async with running(folder) as world:
        ada = await world.join("ada")
        _, scene = camera_control_of(ada)
        for zone in ("maze", "lab"):
            await ada.command(f"/visit {zone}")
            assert scene().cone.fans[0].region.zone.name == zone
