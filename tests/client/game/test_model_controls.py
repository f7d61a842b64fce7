"""Adding, listing, changing and removing models in the game."""

from unittest.mock import Mock

import pytest
from PIL import Image

from tests.client.playing import fail_once
from tests.models import add_box, write_block
from warpgarden_client.session.layouts import layout_files
from warpgarden_client.session.net.connection import LOST


@pytest.fixture
def downloads(player, tmp_path, monkeypatch):
    player.game._renderer.thumbnails.fitting_image = Mock(return_value=Image.new("RGBA", (4, 4)))
    (folder := tmp_path / "Downloads").mkdir()
    monkeypatch.setattr("platformdirs.user_downloads_path", lambda: folder)
    return folder


@pytest.fixture
async def admin(player, world, downloads):
    await world.order("/op ada")
    await player.until(lambda: player.session.builder.admin)
    return player


async def test_a_dropped_file_is_named_and_added_and_then_is_in_hand(admin, world, downloads):
    game, bob = admin.game, await world.join("bob")
    game.features.models.add([write_block(downloads / "Sofa.obj", (4, 2, 2)), downloads / "Sofa.mtl"])
    await admin.shows("0.95 m")
    admin.press("DOWN", "DOWN", "RIGHT")
    await admin.click_on("sofa")
    game.text_input.set_text("Crate")
    game.cursor = admin.frame()["Add"].middle
    admin.click()
    await admin.shows("“crate” already")
    admin.press("DOWN", "DOWN", "ENTER")
    game.text_input.set_text("My Sofa!")
    admin.click()
    await admin.until(lambda: game.mode is game.modes.build)
    admin.point_at(0, 0, -8)
    admin.click()
    await admin.until(lambda: [it.kind for it in bob.items.values()] == ["my sofa"])
    (model,) = await bob.models()
    assert (model.settings.height, model.settings.behaviour, model.adder) == (1, "seat", "ada")
    assert [it.name for it in game.modes.build._palette.listed] == ["my sofa"]


async def test_a_gamepad_adds_a_folder_at_one_scale_and_is_told_what_failed(admin, downloads):
    write_block(downloads / "pack/table.obj", (4, 2, 2))
    write_block(downloads / "pack/thing.obj", (1, 1, 1))
    (downloads / "pack/wreck.glb").write_bytes(b"glTF")
    admin.press_pad("back", "x")
    admin.game.mode._take(next(it for it in admin.game.mode._tools if it.label == "Add a model…"))
    await admin.shows("pack")
    admin.press_pad("a")
    await admin.shows("thing.obj")
    admin.press_pad("up", "up", "a")
    await admin.shows("Add 2 models")
    admin.press_pad("a")
    await admin.shows("“wreck”: The file is cut off")
    assert [it.settings.height for it in await admin.session.models()] == pytest.approx([0.8, 0.4])
    admin.press_pad("a")
    assert admin.game.modes.build._state.hand.kind.name == "table_2"


async def test_whoever_may_not_add_is_told_who_may_and_can_still_place(player, world, downloads):
    player.game.features.models.add([write_block(downloads / "idol.obj")])
    await player.shows("Only admins may add models")
    player.game.features.models.open_panel()
    await player.shows("Nobody has added")
    await add_box(await world.console(), "idol", credit="By Ann")
    await player.shows("Credit: By Ann")
    assert not {"Remove", "Add a model…"} & player.frame().keys()
    await player.click_on("Place")
    assert player.game.modes.build._state.hand.kind.name == "idol"


async def test_a_model_is_changed_left_out_of_a_layout_and_removed(admin, saves):
    me = admin.session
    await add_box(me, "idol")
    await me.place("idol", (0, 0, -8))
    admin.game.modes.show_layouts()
    await admin.click_on("With 1 model")
    await admin.click_on("Save this")
    await admin.until(layout_files.saved)
    assert not layout_files.read(*layout_files.saved()).models
    admin.game.features.models.open_panel()
    await admin.click_on("Change…")
    await admin.click_on("Solid")
    await admin.click_on("Save")
    await admin.until(lambda: not me.replica.catalogue["idol"].solid)
    await admin.click_on("Remove")
    await admin.click_on("Yes, rem")
    await admin.shows("It leaves 1 parcel.")
    assert await me.models() == []


async def test_build_mode_leads_to_the_model_in_hand_and_to_a_placed_one(admin):
    me, game = admin.session, admin.game
    await add_box(me, "idol", credit="By Ann")
    await add_box(me, "urn", credit="By Bo")
    await me.place("urn", (0, 0, -8))
    game.features.models.open_panel("urn")
    await admin.click_on("Place")
    await admin.click_on("This model…")
    await admin.shows("Credit: By Bo")
    admin.press("ESCAPE")
    await admin.click_on("E  Settings")
    admin.point_at(0, 0.5, -8)
    await admin.shows("Open the urn in Models")
    admin.click()
    await admin.shows("Credit: By Bo")


async def test_a_double_click_on_remove_keeps_the_model(admin):
    await add_box(admin.session, "idol")
    admin.game.features.models.open_panel()
    await admin.click_on("Remove")
    await admin.shows("Keep it")
    admin.click()
    await admin.shows("Change…")
    assert [it.name for it in await admin.session.models()] == ["idol"]


async def test_the_form_says_when_a_model_will_take_the_place_of_parcels(admin, downloads):
    await add_box(admin.session, "idol")
    await admin.session.place("idol", (0, 0, -8))
    await admin.session.remove_model("idol")
    admin.game.features.models.add([write_block(downloads / "idol.obj")])
    await admin.shows("takes the place of the parcels")


async def test_the_list_of_models_is_asked_for_again_after_a_cut(admin, monkeypatch):
    monkeypatch.setattr("warpgarden_client.modes.models.listing.REFRESH_SECONDS", 0.05)
    await add_box(admin.session, "idol")
    fail_once(monkeypatch, admin.session, "models")
    admin.game.features.models.open_panel()
    await admin.shows("Added by ada")
    assert LOST not in admin.frame()
