"""Testing, publishing and racing a course without typing a command."""

import pytest

from tests.worlds import until


@pytest.fixture(autouse=True)
def quick_card(context, monkeypatch):
    monkeypatch.setattr("warpgarden_client.game.features.course_controls.CARD_DELAY_SECONDS", 0.05)


async def build_course(session, zone=None):
    if zone:
        await session.command(f"/room {zone}")
    await session.place("start", (5, 0, -2))
    await session.place("finish", (5, 0, -4.1))


async def finish(session):
    await until(lambda: session.course and not session.course.finished)
    session.look_at((5, 1.6, -8))
    await session.walk(0.35, run=True)


async def published_by_bob(world, *rooms):
    bob = await world.join("bob")
    for room in rooms:
        await build_course(bob, room)
        await bob.command(f"/play {bob.zone}")
        await finish(bob)
        await until(lambda: bob.course.finished)
        await bob.command(f"/publish Race {room}")
    await bob.command("/giveup")
    return bob


async def test_a_maker_tests_publishes_races_and_unpublishes(player, ask):
    me = player.session
    await build_course(me)
    player.press("B")
    await player.click_on("P  Test this course")
    await player.shows("Test run")
    player.press("B")
    await player.shows("cannot be changed while it is played. L leaves it.")
    await finish(me)
    (await player.until(lambda: player.game.text_input)).type("Two steps")
    await player.click_on("Publish")
    await player.click_on("Race it")
    await player.shows("No best time yet")
    assert "Two steps" in player.frame() and not any("copy:" in it for it in player.frame())
    await finish(me)
    await player.shows("A new record!")
    await player.shows("1.  ada (you)")
    await player.click_on("Leave")
    await player.shows("P  Test or play Two steps")
    player.press("C")
    await player.shows("By ada · 1 play")
    await player.shows("Your time 0:0")
    await player.click_on("Unpublish")
    ask.call_args.args[2]["Unpublish"]()
    await player.shows("No course has been published")


async def test_a_gamepad_plays_restarts_goes_on_to_the_next_course_and_gives_up(player, world):
    me = player.session
    await published_by_bob(world, "a", "b")
    player.press_pad("left")
    await player.shows("Race b")
    assert "Unpublish" not in player.frame()
    player.press_pad("a")
    await player.shows("Pad ↑  Restart")
    await me.command("/unstuck")
    await player.shows("No time: teleport")
    player.press_pad("up")
    await player.shows("No best time yet")
    await finish(me)
    await player.shows("Next course")
    player.press_pad("right", "a")
    await player.until(lambda: me.course and me.course.title == "Race b")
    player.press_pad("down")
    await player.until(lambda: me.zone == "lab")


async def test_friends_ask_each_other_and_see_who_has_arrived(player, world):
    me, bob = player.session, await published_by_bob(world, "a")
    await bob.command("/play room:bob/a ada")
    await player.shows("bob asks you to play Race a.\nJ  Join")
    player.press("TAB")
    await player.shows("2 playing")
    await player.shows("Race a")  # as bob's zone
    player.press("TAB", "J")
    await player.shows("… bob")
    await finish(me)
    await player.shows("✓ ada")
    player.press("L")
    await player.until(lambda: me.zone == "lab")
    player.press("C")
    await player.click_on("Play with…")
    await player.shows("anew together")
    await player.until(lambda: "bob" in player.frame())
    player.press("DOWN", "ENTER")
    await player.shows("You have asked bob")
    assert await bob.call("parties") == (("ada", "room:bob/a", "Race a"),)


async def test_a_scoreboard_is_set_to_a_course_by_its_title_and_leads_to_it(player, world):
    me = player.session
    await published_by_bob(world, "a")
    await me.place("scoreboard", (0, 0, -4))
    await player.shows("A course needs a start and a finish.")
    player.press("B")
    player.point_at(0, 2, -4)
    player.press("E")
    await player.until(lambda: player.game._courses.listed)
    player.press("DOWN", "RIGHT", "B")
    await player.shows("E  Play Race a")
    player.press("E")
    await player.until(lambda: me.course and me.course.zone == "room:bob/a")
