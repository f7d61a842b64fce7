from tests.worlds import fire_at, teleport
from warpgarden_client.game.hints.portal_walls import best_wall
from warpgarden_client.settings.hints_done import HINTS, hints_left, switched
from warpgarden_client.settings.settings import read_settings
from warpgarden_shared.geometry import FORWARD


async def test_a_guest_is_led_from_walking_to_their_friends(player):
    ada, game = player.session, player.game
    await player.shows("Walk with W A S D")
    await ada.walk(0.2)
    game.hints.update(2)
    await player.shows("✓ Off you go!")
    await fire_at(ada, 1, (20, 2, 0))
    await fire_at(ada, 0, (-3, 0, 6))
    await player.shows("Aim at a wall, and fire with Left click")  # since one on the floor does not count
    await fire_at(ada, 0, (0, 2, -20))
    await player.shows("Walk in")
    await ada.walk(1.6, run=True)
    await player.shows("Press N to go there")
    player.press("N", "ENTER")
    await player.click_on("Later")
    await player.shows("Your crop")
    crop = (await ada.place("carrots", ada.replica.zone.shape.ground(ada.body.position + FORWARD * 2))).id
    await ada.use(crop)
    await player.shows("choose Wardrobe")
    player.press("BACKSPACE")
    await player.shows("Press C")
    player.press_pad("y")
    await player.shows("Press Pad ←")
    player.press_pad("rightstick")
    await player.shows("See who is here")
    player.press("TAB", "ESCAPE")
    await player.shows("That was the last hint")
    assert set(HINTS) <= set(read_settings().hints_done)


async def test_one_click_turns_the_hints_off(player):
    await player.click_on("No hints")
    await player.shows("brings the hints back")
    assert not any("Walk with" in it for it in player.frame()) and hints_left(read_settings().hints_done) == []


def test_the_hints_of_the_release_count_and_those_that_it_turned_off_stay_off():
    assert hints_left(("walk", "portals", "through", "home"))[0] == "planet"
    off = ("walk", "portals", "through", "home", "place", "save", "theme:1")
    assert hints_left(off) == [] and switched(off) == ("theme:1",)


async def test_the_marked_wall_is_the_nearest_that_a_shot_reaches(world):
    ada = await world.join("ada")
    await teleport(world, ada, "lab", 0, 0, 0)
    await ada.place("house_wall", (0, 0, -3))
    hidden, clear = [await ada.place("wall", (0, 0, z)) for z in (-6, 10)]
    for taken, z in (((), 10), ({clear.id}, -6)):
        assert round(best_wall(ada.replica.atlas, ada.body, taken, None).z) == z
    assert best_wall(ada.replica.atlas, ada.body, {hidden.id, clear.id}, None) is None
