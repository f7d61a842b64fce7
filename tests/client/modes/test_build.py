"""Build mode's wires, settings and panels."""

from pytest import approx

from warpgarden_client.settings.hints_done import HINTS


async def test_two_clicks_make_a_wire_and_two_more_remove_it_even_from_an_open_door(player):
    me = player.session
    door, lever = await me.place("door", (2, 0, -2)), await me.place("lever", (-3, 0, -6))
    await me.place("crate", (0, 0, -5))
    await me.use(door.id)
    await player.until(lambda: me.items[door.id].on)
    player.game._preferences.change(hints_done=HINTS)  # their card would cover the top of the door
    player.press("B")
    await player.click_on("R  Wire")
    player.point_at(0, 0.5, -5)
    await player.shows("A crate gives no signal.")
    for words, wires in (("Wire the lever to the door", (lever.id,)), ("Remove the wire", ())):
        player.point_at(-3, 0.7, -6)
        player.click()
        player.point_at(0, 0.5, -5)
        await player.shows("A crate takes no wires.")
        assert not player.scene.pending_wire.allowed
        player.point_at(2, 2, -2)
        await player.shows(words)
        assert player.scene.show_wires and player.scene.pending_wire.source.id == lever.id
        player.click()
        await player.until(lambda wires=wires: me.items[door.id].wires == wires)


async def test_each_setting_is_one_step_of_undo_however_many_presses_it_took(player):
    me = player.session
    pad, lever = await me.place("launch_pad", (0, 0, -7)), await me.place("lever", (3, 0, -7))
    await me.wire(lever.id, pad.id)
    player.press("B")
    player.point_at(0, 0.1, -7)
    player.press("E", "DOWN", "RIGHT", "RIGHT", "RIGHT")
    await player.shows("18 m/s")
    await player.click_on("55°")
    player.game.text_input.type("500")
    player.press("ENTER")
    await player.shows("90°")
    await player.shows("Wire from the lever, 3 m away")
    await player.click_on("Remove")
    await player.until(lambda: not me.items[pad.id].wires)
    await player.click_on("18 m/s")  # and nothing is typed, which is no change
    player.press("ENTER")
    for state in ((18, 90, 1), (18, 55, 1), (15, 55, 1)):
        player.press("Z")
        await player.until(
            lambda state=state: (
                ((it := me.items[pad.id]).settings["speed"], it.settings["angle"], len(it.wires)) == state
            )
        )


async def test_a_new_sign_asks_for_its_text_and_keeps_it_as_typed(player):
    player.press("B", "F")
    player.game.text_input.type("sign courses")
    player.press("ENTER")
    player.point_at(0, 0, -8)
    player.click()
    (await player.until(lambda: player.game.text_input)).type("{menu} 你好 copy:1/lab")
    await player.click_on("Done")
    await player.until(
        lambda: [it.settings for it in player.session.items.values()] == [{"text": "{menu} 你好 copy:1/lab"}]
    )


async def test_a_drag_lays_panels_edge_to_edge_and_keeps_to_its_wall(player):
    me, game = player.session, player.game
    player.press("B", "F")
    game.text_input.type("dark_panel")
    player.press("ENTER")
    player.point_at(-6.2, 1.5, -20)
    player.frame()
    game.mouse.press("MOUSE_LEFT")
    for point in ((-3.7, 2.6, -20), (0.4, 0.8, -20), (0, 0, -12)):
        await player.until(lambda: not game.calls._pending)
        player.point_at(*point)
        game.mouse.drag(1, 1, with_right=False)
        player.frame()
    await player.until(lambda: not game.calls._pending)
    assert [it.position for it in me.items.values()] == [approx((x, 2, -20)) for x in (-6, -2, 2)]


async def test_a_gamepad_places_a_mechanism_and_changes_its_setting(player):
    me = player.session
    player.press_pad("back")
    while player.game.modes.build._state.hand.kind.category != "mechanisms":
        player.press_pad("down")
    while player.game.modes.build._state.hand.kind.name != "launch_pad":
        player.press_pad("right")
    player.press_pad("righttrigger")
    (id,) = await player.until(lambda: me.items)
    player.press_pad("x", "left", "left", "b")
    await player.until(lambda: me.items[id].settings["speed"] == 13)


async def test_a_picture_says_that_it_needs_a_wall_and_hangs_where_one_is_pointed_at(player):
    player.press("B", "F")
    player.game.text_input.type("picture")
    player.press("ENTER")
    player.point_at(0, 0, -8)
    await player.shows("The picture hangs on a wall. Point at one that has room for it.")
    player.point_at(2, 3, -20)
    player.click()
    (picture,) = await player.until(lambda: list(player.session.items.values()))
    assert picture.position == approx((2, 2.6, -19.96), abs=0.05)
