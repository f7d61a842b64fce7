import json
from pathlib import Path

import pytest

import warpgarden_assets
from tests.client.playing import fail_once
from warpgarden_client.session.net.connection import LOST
from warpgarden_shared.zones.player_zones import MEADOW, theme_of


async def test_an_open_gallery_shows_what_is_shared_and_offers_a_stamp_only_where_one_may_build(
    world, player, monkeypatch
):
    monkeypatch.setattr("warpgarden_client.modes.layouts.lists.REFRESH_SECONDS", 0.05)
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


async def test_only_the_picture_of_a_players_planet_is_in_their_colours(player, tmp_path, monkeypatch):
    from warpgarden_client.modes.layouts.previews import Previews  # here, since it needs GL

    monkeypatch.setattr("warpgarden_client.modes.layouts.previews.whole_planet_mesh", lambda shape, theme: theme)
    ada, previews = player.session, Previews(player.session, player.game.calls.submit, None)
    await ada.command("/visit ada")
    await ada.save_layout(own := tmp_path / "own.json")
    commons = Path(warpgarden_assets.__file__).parent / "layouts/commons.json"
    surface = json.loads(own.read_text(encoding="utf-8"))["surface"]
    borrowed = json.loads(commons.read_text(encoding="utf-8")) | {"author": "ada", "surface": surface}
    (other := tmp_path / "other.json").write_text(json.dumps(borrowed), encoding="utf-8")
    await player.until(lambda: previews.of(own).ground and previews.of(other).ground)
    assert previews.of(own).ground == theme_of("planet:ada") != MEADOW == previews.of(other).ground


async def test_an_open_gallery_is_still_kept_fresh_after_a_cut(world, player, monkeypatch):
    monkeypatch.setattr("warpgarden_client.modes.layouts.lists.REFRESH_SECONDS", 0.05)
    player.press("B", "O")
    await player.click_on("Gallery")
    await player.shows("Nobody has shared")
    fail_once(monkeypatch, player.session, "gallery")
    await player.shows("was lost")
    await (await world.join("bob")).command("/share picnic")
    await player.shows("items, by bob")
    assert LOST not in player.frame()
