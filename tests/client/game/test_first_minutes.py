"""What a newcomer meets before they have read anything."""

from warpgarden_client.game.hints.key_line import KeyLine
from warpgarden_client.settings.settings import Preferences, Settings


async def test_both_first_shots_land_although_the_crosshair_is_over_the_horizon(player):
    game, ada = player.game, player.session
    await ada.command("/visit moon")
    ada.controls.aim(0, -10)
    player.frame()
    assert game._camera.aim(game._camera.viewpoint(0, 0)) is None
    for count, action in enumerate(("first_portal", "second_portal"), 1):
        game.act("", action)
        await player.until(lambda count=count: len(ada.portals) == count)
    ada.controls.aim(0, 40)
    game.act("", "first_portal")
    await player.shows("Aim at the ground or a wall.")


async def test_help_opens_on_a_players_commands_and_a_click_opens_ones_form(player, world):
    await (await world.console()).command("/op ada")
    player.game.features.chat.run_command("/help")
    await player.click_on("For admins")
    await player.shows("/op NAME")
    await player.click_on("For everyone")
    assert "/op NAME" not in player.frame()
    await player.click_on("/visit ZONE")
    await player.shows("Typed, this is /visit")


async def test_the_chat_keeps_out_of_the_middle_third(player):
    player.gui.fit((1280, 720))
    player.game.chat.add(line := "a long line " * 20)
    assert player.frame()[f"· {line}"].right <= 1280 / 3


def test_the_key_line_fades_to_its_last_key_only_once_the_basics_are_learnt():
    line = "W walk · F1 keys"
    assert KeyLine(Preferences(Settings())).shown(line, 600) == (line, 1)
    keys = KeyLine(Preferences(Settings(hints_done=("walk", "portals"))))
    assert [keys.shown(line, it) for it in (12, 0.75, 1)] == [(line, 1), (line, 0.5), ("F1 keys", 1)]
    assert keys.shown("E drop · F1 keys", 1) == ("E drop · F1 keys", 1)
