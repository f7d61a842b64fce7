from warpgarden_shared.geometry import FORWARD


def shown(player):
    player.frame()
    return player.scene.atlas[player.session.zone].shape


async def test_choices_are_previewed_and_then_made_as_one_edit_by_gamepad(player):
    me = player.session
    player.press("B")
    assert "Walls and floor" not in player.frame()  # in a room that is nobody's
    await me.command("/room den")
    plain = me.replica.zone.shape
    await player.click_on("Walls and floor")
    await player.click_on("Ceiling")
    player.press("DOWN", "DOWN", "RIGHT")
    assert shown(player).ceiling == "plain" and (player.scene.camera.rotation * FORWARD).y > 0
    await player.click_on("Cancel")
    assert shown(player) == plain

    player.press_pad("x", "down", "down", "down", "a", "down", "right", "right", "down", "right", "right")
    player.press_pad("up", "up", "right", "down", "left")
    wanted = plain.changed(wallpaper="stripes", wallpaper_colour="#ef6f61", floor="carpet")
    assert shown(player) == wanted and me.replica.zone.shape == plain
    player.press_pad("b")
    await player.until(lambda: me.replica.zone.shape == wanted and player.game.mode is player.game.modes.build)
    await me.undo()
    assert me.replica.zone.shape == plain
