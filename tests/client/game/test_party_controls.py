from unittest.mock import Mock

import pytest

from tests.worlds import WORLD_TOML, teleport


@pytest.fixture
def maze(folder):
    (folder / "world.toml").write_text(WORLD_TOML + '[zones.maze]\nkind = "room"\nsight = "cone"\n')


async def test_the_panel_invites_sends_home_and_holds_the_hour(world, player):
    ada, bob = player.session, await world.join("bob")
    await ada.command("/visit ada")
    player.game.features.party.open_panel(Mock())
    await player.click_on("Hold the hour")
    await player.shows("• Hold the hour")
    await player.click_on("Gather everyone here")
    await player.until(lambda: bob.replica.gathering)
    await bob.command("/meet ada")
    await player.click_on("Light fireworks")
    await player.until(lambda: player.scene.fireworks)
    player.game.features.party.open_panel(Mock())
    await player.click_on("Send home")
    await player.until(lambda: bob.zone == "home:bob")


async def test_gathering_everyone_takes_as_many_lines_as_their_names_need(world, player, monkeypatch):
    monkeypatch.setattr("warpgarden_client.modes.party.panel.MAX_LINE_LENGTH", 20)
    guests = [await world.join(name) for name in ("anne-marie", "bartholomew")]
    await player.session.command("/visit ada")
    player.game.features.party.open_panel(Mock())
    await player.click_on("Gather everyone here")
    await player.shows("You have invited 1 player. You have invited 1 player.")
    await player.until(lambda: all(it.replica.gathering for it in guests))


async def test_a_gamepad_takes_up_an_invitation_and_a_sign_starts_a_round(world, player):
    ada, bob = player.session, await world.join("bob")
    for line in ("/room den 20 5 20", "/trust ada", "/gather ada"):
        await bob.command(line)
    await bob.place("seek_sign", (5, 0, -2))
    await player.shows("bob asks you to join them")
    player.press_pad("right")
    await player.until(lambda: ada.zone == bob.zone)
    await teleport(world, ada, bob.zone, 5, 0, 0)
    ada.look_at((5, 1.3, -2))
    await player.shows("Play hide-and-seek")
    player.press_pad("x")
    await player.shows("ada · seeks")
    await bob.command("/seek stop")
    await player.shows("Next round: bob seeks")
    player.press_pad("right")
    await player.until(lambda: ada.replica.round.seeker == "bob")


async def test_photo_mode_hides_the_interface_and_has_no_free_camera_in_a_round(world, player):
    ada, bob, game, take_picture = player.session, await world.join("bob"), player.game, Mock()
    for session in (ada, bob):
        await session.command("/visit bob")

    def frame():
        game.draw(1 / 30, (0, 0), (0, 0), "", paused=False)
        return game._renderer.draw.call_args.args[0]

    game.features.party.open_panel(take_picture)
    await player.click_on("Photo mode")
    game._gui.text = Mock()
    game.mouse.press("MOUSE_LEFT")
    assert frame().camera.focus is not None and take_picture.call_count == 1 and not game._gui.text.called
    await bob.command("/seek")
    await ada.call("ping")
    assert frame().camera.focus is None and not game.has_build_camera


async def test_a_dark_zone_with_no_sign_offers_a_round_to_click_on(maze, world, player):
    ada, bob = player.session, await world.join("bob")
    for it in (ada, bob):
        await it.command("/visit maze")
    await player.click_on("Play hide-and-seek")
    await player.until(lambda: ada.replica.round.seeker == "ada")


async def test_a_request_to_link_is_a_card_that_waits_behind_a_panel_and_goes_with_its_sender(world, player):
    bob, eve = await world.join("bob"), await world.join("eve")
    player.game.features.party.open_panel(Mock())
    for friend in (bob, eve):
        await friend.command("/link ada")
    await player.click_on("Close")
    await player.click_on("Link with bob")
    await player.until(lambda: any("leads to ada's" in text for _, text in bob.chat))
    await player.shows("Link with eve")
    await world.order("/kick eve")
    await player.until(lambda: not player.game.features.party.has_something_to_show)


async def test_hearing_friends_anywhere_says_what_it_takes(world, player):
    await world.join("bob")
    player.game.features.party.open_panel(Mock())
    await player.click_on("Hear friends")
    assert any("each friend who chooses it too" in words for words in player.frame())
