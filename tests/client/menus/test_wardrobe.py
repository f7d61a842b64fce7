"""The wardrobe and the wheel of gestures, against a real server."""

from unittest.mock import Mock

import pytest
from PIL import Image

from tests.figures import add, robot
from tests.worlds import until
from warpgarden_client.settings.settings import read_settings


@pytest.fixture
def thumbnails(game):
    def blank(*arguments, **_):
        return Image.new("RGBA", arguments[-1])

    game._renderer.thumbnails = Mock(avatar_image=blank, piece_image=blank, gesture_image=blank, costume_image=blank)
    return game._renderer.thumbnails


@pytest.mark.parametrize("size", [(1280, 720), (480, 360)])
async def test_the_arrows_alone_dress_a_player_and_the_outfit_is_kept(game, thumbnails, saves, size):
    from warpgarden_client.menus.avatar.wardrobe import WardrobeMenu
    from warpgarden_client.menus.menu import Menus

    gui, session = game._gui, game.session
    gui.fit(size)
    await session.dress(top="coat", top_colour="#ef6f61")
    menus = Menus(gui, game._preferences)
    menus.show(menu := WardrobeMenu(menus, thumbnails, session.replica.outfit, game.wear))
    for key in ("DOWN", "RIGHT", "DOWN", "RIGHT", "DOWN", "RIGHT"):  # the next slot, its next piece, the next colour
        menu.declare(gui)
        gui.draw()
        gui.navigate(key)
    menu.press("ESCAPE")
    await until(lambda: (session.outfit["top"], session.outfit["top_colour"]) == ("t_shirt", "#f2994a"))
    assert read_settings().outfit_for("someone else")._asdict() == session.outfit


@pytest.mark.parametrize("size", [(1280, 720), (480, 360)])
async def test_the_arrows_choose_a_model_and_one_of_another_world_is_not_forgotten(
    game, world, thumbnails, saves, size
):
    from warpgarden_client.menus.avatar.model_picker import ModelPicker
    from warpgarden_client.menus.avatar.wardrobe import WardrobeMenu
    from warpgarden_client.menus.menu import Menus

    gui, session = game._gui, game.session
    gui.fit(size)
    game._preferences.change(hat_model="teapot")
    await add(await world.console(), robot=robot())
    await until(lambda: "robot" in session.replica.catalogue)
    menus, models = Menus(gui, game._preferences), ModelPicker(session, thumbnails, game.wear_model)
    menus.show(menu := WardrobeMenu(menus, thumbnails, session.replica.outfit, game.wear, models))
    for key in ("DOWN", *["RIGHT"] * 4, "DOWN", "RIGHT", "DOWN", "RIGHT"):  # the models, as a body, the first
        menu.declare(gui)
        gui.draw()
        gui.navigate(key)
    menu.press("ESCAPE")
    await until(lambda: session.wearing == {"body": "robot"})
    assert read_settings().costume == ("teapot", "robot")


async def test_a_stick_or_the_mouse_chooses_from_the_wheel(game, thumbnails):
    gui, replica = game._gui, game.session.replica
    game.pad.press("rightshoulder")
    game.mode.declare(gui)
    gui.draw()
    game.mode.tilt((0, 0), (0, -1))
    game.pad.press("a")
    await until(lambda: replica.appearance.gesture == "clap")
    gui.draw()

    game.mouse.press("MOUSE_MIDDLE")
    game.cursor = (100, 360)
    game.mouse.press("MOUSE_LEFT")
    await until(lambda: replica.appearance.gesture == "shrug")
    assert game.mode is game.modes.walk
