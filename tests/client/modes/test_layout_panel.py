import pytest


async def test_an_open_gallery_shows_what_is_shared_and_offers_a_stamp_only_where_one_may_build(
    world, player, monkeypatch
):
    monkeypatch.setattr("warpgarden_client.modes.sharing.shelves.REFRESH_SECONDS", 0.05)
    ada, bob = player.session, await world.join("bob")
    player.press("B", "O")
    await player.click_on("Gallery")
    await player.shows("Nobody has shared")
    await bob.command("/share picnic")
    await player.click_on("items, by bob")
    await bob.command("/share snug")
    await player.until(lambda: {"• picnic", "snug"} <= player.frame().keys())
    await player.shows("Put it down anywhere")
    await ada.command("/visit bob")
    await player.shows("Go to a place of your own")
    await bob.command("/unshare picnic")
    await player.shows("Choose a layout to put it down")


@pytest.mark.parametrize(("yaw", "ahead"), [(0, -1), (180, 1)])
async def test_the_house_is_held_with_its_door_to_the_player(player, yaw, ahead):
    player.session.controls.aim(yaw, 0)
    player.press("B", "O")
    await player.click_on("house")
    await player.shows("Put it down anywhere")
    await player.click_on("Stamp")
    player.point_at(0, 0, 6 * ahead)
    await player.until(lambda: player.scene.ghost)
    far = {it.kind: it.position[2] * ahead for it in player.scene.ghost.items}
    assert far["doorway"] < far["bed"]
