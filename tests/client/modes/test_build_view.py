"""The build camera and its storeys, worked by keys, buttons and a gamepad."""

from pyglm import glm
from pytest import approx

from tests.worlds import WORLD_TOML, running
from warpgarden_client.session.session import clock
from warpgarden_client.settings.settings import Preferences, Settings
from warpgarden_shared.geometry import xyz


def hold(player, key, frames=5):
    player.game.press(key)
    for _ in range(frames):
        player.frame()
    player.game.move_look.release(key)


def click_on(player, words):
    player.game.cursor = player.frame()[words].middle
    player.click()


def distance(player):
    player.frame()
    return glm.distance(player.scene.camera.eye, player.scene.camera.focus)


async def test_the_keys_move_the_camera_and_not_the_avatar_until_building_ends(player):
    controls = player.session.controls
    player.gui.fit((960, 540))
    player.press("B")
    assert distance(player) == approx(12)
    player.game.press("D")
    assert controls.command().right == 0
    hold(player, "D")
    hold(player, "UP")
    hold(player, "EQUAL")
    assert distance(player) < 11 and player.scene.camera.focus.x > 1
    click_on(player, "Back to me (Home)")
    player.frame()
    assert xyz(player.scene.camera.focus) == approx((0, 0, -2))
    player.press("B")
    player.game.press("D")
    player.frame()
    assert player.scene.camera.focus is None and (controls.command().right, controls.pitch) == (1, -23)


async def test_a_new_upper_floor_shows_and_a_gamepad_goes_down_from_it_and_zooms(player):
    me = player.session
    for kind, position in (("floor", (3, 0, -3)), ("house_wall", (3, 0.2, -4))):
        await me.place(kind, position, snap=True)
    player.gui.fit((960, 540))
    player.press_pad("back")
    assert "• Storey 1 open" in player.frame()
    upper = await me.place("floor", (3, 3.2, -3), snap=True)
    await player.until(lambda: "• Storey 2 open" in player.frame())
    assert not player.scene.cutaway.items
    player.press_pad("a", "down", "leftshoulder")
    assert distance(player) > 12 and player.scene.cutaway.items == {upper.id}
    player.press_pad("left")
    assert "Roofs on" in player.frame() and not player.scene.cutaway.items


async def test_it_glides_out_and_back_and_a_dark_zone_has_none(context, folder):
    from warpgarden_client.modes.camera.camera_control import CameraControl
    from warpgarden_client.modes.mode import Pointer

    (folder / "world.toml").write_text(f'{WORLD_TOML}\n[zones.maze]\nkind = "room"\nsight = "cone"')
    async with running(folder) as world:
        ada = await world.join("ada")
        control = CameraControl(ada, Preferences(Settings()))

        def heights(is_building):
            control.is_building = is_building
            return [control.scene(ada.viewpoint(clock()), Pointer(), 1 / 30).camera.eye.y for _ in range(16)]

        walking, rising, falling = heights(False)[-1], heights(True), heights(False)
        assert rising == sorted(rising) and rising[0] < walking + 0.2 and rising[-1] > 9
        assert falling == sorted(falling, reverse=True) and falling[0] > 8.8 and falling[-1] == approx(walking)
        await ada.command("/visit maze")
        assert max(heights(True)) < 4 and not control.has_build_camera
