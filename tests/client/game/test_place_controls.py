from unittest.mock import Mock

import pytest
from PIL import Image

from tests.worlds import heard


@pytest.fixture
def ada(player):
    player.game._renderer.thumbnails.place_image = Mock(return_value=Image.new("RGBA", (4, 4), "green"))
    return player.session


async def test_clicks_befriend_trust_link_whisper_and_rename(world, player, ada):
    bob = await world.join("bob")
    player.press("TAB")
    await player.click_on("☆")
    await player.until(lambda: any(it and it.zone == "planet:bob" for it in player.scene.sky_planets))
    await player.click_on("Rename")
    player.game.text_input.type("Dell")
    player.press("ENTER")
    await player.shows("Places and friends")
    assert "Dell" in [it.title for it in await bob.places()]
    await bob.command("/link ada")
    player.press("TAB", "TAB")
    await player.click_on("Asks to link")
    for label in (
        "Agree to link",
        "Unlink our planets",
        "Trust to build",
        "Stop trusting",
        "Whisper",
        "Hello!",
    ):
        await player.click_on(label)
    player.press("ENTER")
    await player.until(lambda: "Hello!" in heard(bob))


async def test_a_page_answers_in_plain_words_and_the_list_follows_a_new_title(world, player, ada):
    bob = await world.join("bob")
    await bob.command("/link ada")
    player.press("TAB")
    await player.click_on("Plane")
    await player.until(lambda: "bob's planet" in player.frame() and "planet:bob" in ada.replica.titles)
    await bob.call("set_title", "planet:bob", "Dell")
    await player.shows("Dell")
    for label in ("Asks to link", "Agree to link"):
        await player.click_on(label)
    await player.until(lambda: "A gate on your planet leads to bob's." in player.frame())
    for label in ("Write a letter", "Hello!", "Send"):
        await player.click_on(label)
    await player.shows("You left bob a letter.")
    assert "A gate on your planet leads to bob's." not in player.frame()


async def test_a_gamepad_opens_the_panel_and_goes_to_someone(world, player, ada):
    bob = await world.join("bob")
    await bob.command("/visit moon")
    player.press_pad("down")
    await player.shows("Moon")
    await player.shows("bob")
    player.press_pad("down", "left", "a")
    await player.until(lambda: ada.zone == "moon" and player.game.mode is player.game.modes.walk)


async def test_only_the_tabs_that_list_planets_fetch_more_of_them(player, ada):
    player.press("TAB")
    listing = player.game.mode._listing
    await player.until(lambda: not listing.has_more)
    listing.load_more = Mock()
    for tab, fetches in (("Mine", False), ("World", False), ("Plane", True)):
        await player.click_on(tab)
        listing.load_more.reset_mock()
        player.frame()
        assert listing.load_more.called == fetches
