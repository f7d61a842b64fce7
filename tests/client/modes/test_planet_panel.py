import pytest

from warpgarden_client.settings.settings import read_settings
from warpgarden_shared.zones.player_zones import theme_name


@pytest.fixture(autouse=True)
def no_delay(context, monkeypatch):
    monkeypatch.setattr("warpgarden_client.game.features.planet_controls.CHOOSER_DELAY_SECONDS", 0)


async def in_panel(player):
    await player.session.command("/visit ada")
    player.game.features.planets.open_panel(player.game.modes.walk)
    await player.shows("Radius")
    return player.session, player.session.replica.zone


async def slide(player, label, x):
    """Press on the middle of a slider, and drag to an x."""
    area = await player.shows(label)
    player.game.cursor = (area.x + 130, area.middle[1])
    player.game.mouse.press("MOUSE_LEFT")
    player.game.cursor = (x, 0)
    player.game.mouse.drag(1, 0, with_right=False)
    player.release()


async def test_a_gamepad_previews_theme_radius_and_water_and_applies_them_as_one_edit(player):
    player.game._preferences.on_pad = True
    ada, start = await in_panel(player)
    assert (theme_name("planet:ada"), start.shape.radius) == ("autumn", 20)
    player.press_pad("right", "down", *["right"] * 5, "down", "down", "a")
    await player.shows("Costs 1,125 coins")
    await player.until(lambda: player.scene.globe.zone.shape.water is None)
    shown = player.scene.globe.zone
    assert ada.replica.zone is start and "palm" in {it.kind for it in shown.items.values()}
    player.press_pad("down", "a")
    await player.shows("The planet has changed")
    planet = ada.replica.zone.shape
    assert (planet.theme, planet.radius, planet.water, ada.coins) == ("desert", 25, None, 8_875)
    assert (planet, ada.replica.zone.items) == (shown.shape, shown.items)
    player.game.features.planets.open_panel(player.game.modes.walk)
    player.press_pad("down", "left")
    await player.shows("Pays back 245 coins")
    await ada.undo()
    assert (ada.replica.zone.shape, ada.coins) == (start.shape, 10_000)


async def test_the_panel_shows_what_would_be_refused_and_changes_nothing(player):
    ada, start = await in_panel(player)
    await slide(player, "Radius", 1000)
    await player.shows("That costs 198,000 coins, and you have 10,000")
    assert player.scene.globe.zone.shape.radius == 200
    await slide(player, "Radius", 0)
    await slide(player, "Water", 1000)
    await player.shows("would flood the way into the cottage")
    await player.click_on("Apply")
    await player.until(lambda: player.game.mode._error)
    await player.shows("would flood the way into the cottage")
    player.press("ESCAPE")
    player.frame()
    assert ada.replica.zone is start and player.scene.globe is None


async def test_a_newcomer_goes_to_their_planet_tries_a_theme_and_keeps_it(player):
    ada = player.session
    player.press("N", "ENTER")
    await player.click_on("Snow")
    await player.until(lambda: player.scene.atlas["planet:ada"].shape.theme == "snow")
    assert ada.replica.zone.shape.theme is None
    await player.click_on("Keep snow")
    await player.until(lambda: player.game.mode is player.game.modes.walk)
    assert ada.replica.zone.shape.theme == "snow" and f"theme:{ada.world_id}" not in read_settings().hints_done
    await ada.command("/visit moon")
    player.press("N", "ENTER")
    await player.shows("Radius")


async def test_the_chooser_gives_way_to_building_and_does_not_ask_again(player):
    player.game._preferences.change(hints_done=("theme", "theme:another-world"))
    await player.session.command("/visit ada")
    await player.shows("How should it look?")
    player.press("B")
    await player.click_on("Ground")
    await player.shows("Strength")
    player.press("B", "W", "W", "W")
    assert (
        player.game.mode is player.game.modes.walk and f"theme:{player.session.world_id}" in read_settings().hints_done
    )
    assert player.session.replica.zone.shape.theme is None
