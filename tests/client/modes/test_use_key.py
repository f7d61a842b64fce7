"""The use key and its prompt. The player stands at the origin, and looks along -Z."""

from tests.worlds import fire_at, teleport


async def test_a_door_is_opened_and_shut_again_though_nothing_solid_is_left_to_aim_at(player):
    me = player.session
    door = await me.place("door", (0, 0, -2))
    await me.place("lever", (0, 0, -3))  # which the open door has behind it
    me.look_at((0, 1.2, -2))
    player.press("F5")
    for words, is_open in (("E  Open the door", True), ("E  Shut the door", False)):
        await player.shows(words)
        player.press("E")
        await player.until(lambda is_open=is_open: me.items[door.id].on == is_open)


async def test_standing_before_a_button_is_enough_in_3d_and_in_the_map_and_with_a_pad(player):
    me = player.session
    button = await me.place("button", (0.8, 0, -1.8))
    await player.shows("E  Press the button")
    assert player.scene.hovered.id == button.id
    player.game.cursor = (240, 300)
    player.press("M")
    await player.shows("E  Press the button")
    player.game.cursor = (240, 60)
    await player.until(lambda: "E  Press the button" not in player.frame())
    player.game.cursor = (240, 300)
    player.press_pad("x")
    await player.shows("X  Press the button")
    await player.until(lambda: me.items[button.id].on)


async def test_the_prompt_says_why_a_door_cannot_be_opened(player, world):
    console = await world.console()
    door = await console.place("door", (0, 0, -2))
    await console.configure(door.id, locked=True)
    await player.shows("That door is locked.")
    await console.wire((await console.place("lever", (8, 0, 8))).id, door.id)
    await player.shows("That door is worked by its wires.")
    assert not any(it.startswith("E  ") for it in player.frame())


async def test_a_lever_is_pulled_through_a_portal(player, world):
    me = player.session
    await fire_at(me, 1, (20, 1.5, 0))
    await fire_at(me, 0, (0, 1.5, -20))
    lever = await me.place("lever", (18.3, 0, 0))
    await teleport(world, me, "lab", 0, 0, -19.2)
    me.look_at((0, 1.5, -20))
    await player.shows("E  Pull the lever")
    player.press("E")
    await player.until(lambda: me.items[lever.id].on)


async def test_a_seat_and_a_prop_come_before_a_lamp_that_is_not_aimed_at(player, world):
    await player.session.place("candle", (0.5, 0, -1.5))
    await player.shows("E  Put out the candle")
    await player.session.place("chair", (1.1, 0, 0))
    await player.shows("E  Sit on the chair")
    await world.order("/prop lab cube -0.5 0.3 -2")
    await player.shows("E  Pick up the cube")
    player.press("E")
    await player.until(lambda: player.session.carrying)
