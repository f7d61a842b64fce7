"""The palette and its colour picker, in the game."""

from warpgarden_client.settings.settings import read_settings


async def test_the_palette_is_under_a_fifth_of_a_small_window_and_its_drawer_has_the_categories(player):
    player.press("B")
    await player.click_on("All kinds")
    await player.click_on("Mechanisms")
    assert {kind.category for kind in player.game.modes.build._palette.listed} == {"mechanisms"}
    assert "Nature" not in player.frame()
    player.gui.fit((960, 540))
    assert max(area.top for words, area in player.frame().items() if words == "Colour…") < 540 / 5
    assert player.game.modes.build.bottom_margin < 540 / 5


async def test_a_colour_is_typed_or_slid_to_and_is_kept_for_next_time(player, saves):
    me, game = player.session, player.game
    player.press("B")
    await player.click_on("Colour…")
    await player.click_on("#ef6f61")
    game.text_input.type("reddish")
    player.press("ENTER")
    await player.shows("Like #3fbfb0")
    game.text_input.set_text(" F00")
    player.press("ENTER")
    await player.shows("#ff0000")
    hue = await player.shows("Hue")
    game.cursor = (hue.x + 150, hue.middle[1])
    game.mouse.press("MOUSE_LEFT")
    assert "#ff0000" not in player.frame()
    game.cursor = (0, 0)
    game.mouse.drag(-1, 0, with_right=False)
    game.mouse.release("MOUSE_LEFT")
    await player.click_on("Paint with it")
    player.point_at(0, 0, -8)
    player.click()
    await player.until(lambda: [it.tint for it in me.items.values()] == ["#ff0000"])
    assert read_settings().recent_colours == ("#ff0000",)


async def test_a_gamepad_mixes_a_colour(player, saves):
    player.press_pad("back", "x", "a", "down", *["right"] * 12, "down", *["right"] * 6, "down", "right")
    player.press_pad("down", "down", "a")
    assert player.game.modes.build._state.tint == "#00ff19"  # the red paint, a third of the way round, at its strongest
