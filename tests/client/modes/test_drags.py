"""Dragging and picking in build mode."""

from pytest import approx


async def test_a_drag_shows_its_price_is_cancelled_by_esc_and_is_one_undo(player):
    me = player.session
    await me.place("rock", (0, 0, -9))
    player.press("B")
    player.choose("floor building")
    player.drag((-2, 0, -7), (2, 0, -9))
    await player.shows("4 × 6 m · 5 items · 20 coins\n1 skipped. The rock is in the way.")
    player.press("ESCAPE")
    player.release()
    await player.until(lambda: not player.game.calls._pending)
    await me.call("ping")
    assert len(me.items) == 1 and player.game.modes.build._state.hand
    player.drag((-2, 0, -7), (2, 0, -9))
    ghost = player.scene.ghost.items
    player.release()
    await player.until(lambda: len(me.items) == 6)
    assert [it.position for it in me.items.values()][1:] == [approx(it.position) for it in ghost]
    player.press("Z")
    await player.until(lambda: len(me.items) == 1)


async def test_a_rectangle_selects_my_items_and_a_key_picks_a_kind_with_its_paint_and_turn(player, world):
    me = player.session
    await (await world.join("bob")).place("stool", (0, 0, -8))
    chairs = [(await me.place("chair", (x, 0, -8), 45, tint="#56aee8")).id for x in (-2, 2, 6)]
    player.press("B", "Q")
    player.drag((-3, 0, -7), (4, 0, -14))
    player.release()
    player.frame()
    assert [it.id for it in player.scene.selected] == chairs[:2]
    player.point_at(6, 0.4, -8)
    player.press("I")
    player.point_at(-5, 0, -9)
    player.click()
    await player.until(lambda: len(me.items) == 5)
    new, old = max(me.items.values()), me.items[chairs[2]]
    assert (new.kind, new.tint, new.rotation) == ("chair", "#56aee8", approx(old.rotation))


async def test_the_key_hints_take_one_line_of_a_window_that_is_960_wide(player):
    player.gui.fit((960, 540))
    player.press("B")
    for words in ("floor building", "house_wall", "flowers", "chair", None):
        player.choose(words) if words else player.press("Q")
        (area,) = (area for text, area in player.frame().items() if "undo" in text)
        assert area.height < 30 and area.width < 800, words


async def test_a_drag_works_in_the_map_and_with_a_gamepad(player):
    me, game = player.session, player.game
    player.press("B")
    player.choose("fence")
    player.press_pad("righttrigger")
    game.mouse.pan(0.4, 0)
    await player.shows("coins")
    await player.until(lambda: len(player.scene.ghost.items) > 1)
    count = len(player.scene.ghost.items)
    game.pad.release("righttrigger")
    await player.until(lambda: len(me.items) == count)
    player.press_pad("b")
    await player.until(lambda: not me.items)

    game._preferences.on_pad = False
    me.controls.aim(0, 0)
    player.press("M")
    player.drag((-9, 0, -6), (-3, 0, -6))
    player.release()
    await player.until(lambda: me.items)
    assert [it.position for it in me.items.values()] == [approx((x, 0, -6), abs=0.01) for x in (-8, -6, -4)]
