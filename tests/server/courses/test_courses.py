import asyncio

import pytest

from tests.raw import errors
from tests.worlds import across_nodes, fire_at, heard, refused, running, until
from warpgarden_shared.geometry import xyz

COURSE = "room:ada/run"


async def built(world):
    """Ada, in her room with a start, and a finish 4 m ahead of it."""
    ada = await world.join("ada")
    await ada.command("/room run 12 5 16")
    await ada.place("start", (0, 0, 0))
    await ada.place("finish", (0, 0, -4))
    return ada


async def finish(session, *, run=True, wait=0):
    await asyncio.sleep(wait)
    await session.walk(0.35 if run else 0.8, run=run)
    await until(lambda: session.course.finished)
    return session.course.seconds


async def published(world):
    ada = await built(world)
    await ada.command(f"/play {COURSE}")
    await finish(ada)
    await ada.command("/publish Dash")
    await ada.command("/giveup")
    return ada


async def test_a_course_is_published_only_as_its_maker_has_finished_it(world):
    ada, bob = await built(world), await world.join("bob")
    with refused("invalid", "not a course"):
        await bob.command("/play lab")
    with refused("forbidden", "not been published"):
        await bob.command(f"/play {COURSE}")
    with refused("blocked", "not finished"):
        await ada.command("/publish")
    assert ada.course is None
    await ada.command(f"/play {COURSE}")
    assert (ada.course.zone, ada.course.finished, ada.course.is_test) == (COURSE, False, True)
    await finish(ada)
    await ada.command("/giveup")
    assert ada.course is None and ada.zone == COURSE
    chair = await ada.place("chair", (4, 0, 4))
    with refused("blocked", "not finished"):
        await ada.command("/publish")
    await ada.undo()
    await ada.command("/publish Dash")
    await ada.redo()
    await bob.command(f"/visit {COURSE}")
    with refused("forbidden", "makers"):
        await bob.command("/unpublish")
    await bob.command(f"/play {COURSE}")
    assert chair.id not in bob.items and bob.course.title == "Dash"
    await ada.command("/unpublish")
    with refused("forbidden", "not been published"):
        await bob.command("/restart")


async def test_strangers_race_in_copies_of_their_own_against_the_best_runs_ghost(folder, caplog):
    async with running(folder) as world:
        await published(world)
        bob, eve = await world.join("bob"), await world.join("eve")
        for session in (bob, eve):
            await session.command(f"/play {COURSE}")
        assert bob.zone != eve.zone and not bob.players and bob.replica.ghost is None
        slow, quick = await asyncio.gather(finish(bob, wait=0.5), finish(eve))
        assert 0.2 < quick < slow - 0.3
        assert await bob.best_times(COURSE) == [("eve", quick), ("bob", slow)]
        await bob.command("/restart")
        assert bob.course.seconds < 0.3 and not bob.course.finished and bob.course.best == quick
        ghost = bob.replica.ghost
        assert (ghost.name, ghost.zone, ghost.at(quick + 1)) == ("eve", bob.zone, None)
        assert xyz(ghost.at(0).pose.position) == pytest.approx((0, 1, 0), abs=0.01)
        assert ghost.rows[-1].pose.position.z < -1
        await finish(bob, wait=slow)
        await until(lambda: sum(zone.startswith("copy:") for it in world.servers for zone in it.zones) == 2)
    async with running(folder) as world:
        bob = await world.join("bob")
        assert bob.zone == "lab" and await bob.best_times(COURSE) == [("eve", quick), ("bob", slow)]
        assert await bob.call("courses") == ((COURSE, "Dash", "ada", 3, ("eve", quick), slow, 0),)
        assert {it.kind for it in (await bob.call("course_preview", COURSE)).items} == {"start", "finish"}
        await bob.command(f"/play {COURSE}")
        await finish(bob)
    assert not errors(caplog)


async def test_times_begin_anew_only_when_a_changed_course_is_published_and_follow_a_renamed_room(world):
    ada = await published(world)
    await ada.command(f"/play {COURSE}")
    seconds = await finish(ada)
    await ada.command("/publish Again")
    await ada.command("/giveup")
    await ada.command("/renameroom run sprint")
    assert await ada.best_times("room:ada/sprint") == [("ada", seconds)]
    await ada.place("chair", (4, 0, 4))
    await ada.command("/play room:ada/sprint")
    await finish(ada)
    assert await ada.best_times("room:ada/sprint") == [("ada", seconds)]
    assert "begin anew" in await ada.command("/publish")
    assert await ada.best_times("room:ada/sprint") == []


async def test_no_teleport_no_building_and_no_portal_from_outside_earns_a_time_even_for_an_admin(world):
    await published(world)
    bob, eve = await world.join("bob"), await world.join("eve")
    await world.order("/op bob")
    await fire_at(bob, 0, (0, 2, -20))
    await bob.command(f"/play {COURSE}")
    assert not bob.portals
    with refused("forbidden", "cannot be changed"):
        await bob.place("platform", (0, 0, 4))
    with refused("forbidden", "cannot be changed"):
        await bob.command("/time noon")
    with refused("forbidden", "playing a course"):
        await eve.command("/meet bob")
    for line in (f"/visit {bob.zone}", f"/tp bob {bob.zone} 0 0 -4", f"/prop {bob.zone} cube 0 1 0"):
        with refused("not_found"):
            await bob.command(line)
    await bob.command("/unstuck")
    await finish(bob)
    assert not bob.course.is_timed and "earns no time" in heard(bob)[-1]
    await bob.command("/restart")
    await fire_at(bob, 0, (0, 2, -8))
    await bob.command(f"/tp bob {COURSE} 0 0.1 -4")
    world.tick(0.2)
    assert bob.course is None and not bob.portals and await bob.best_times(COURSE) == []


@across_nodes
async def test_friends_enter_together_and_finish_when_all_have_arrived(world):
    ada, bob, eve = await built(world), await world.join("bob"), await world.join("eve")
    await ada.command(f"/play {COURSE} bob")
    assert await bob.call("parties") == (("ada", COURSE, "run"),) and await eve.call("parties") == ()
    with refused("forbidden"):
        await eve.command(f"/play {COURSE} ada")
    await bob.command(f"/play {COURSE} ada")
    await until(lambda: ada.zone == bob.zone and ada.course.party == ("ada", "bob"))
    await ada.walk(0.8)
    await until(lambda: bob.course.arrived == ("ada",))
    assert not ada.course.finished
    bob.look_at((0, 1.6, -4))
    assert await finish(bob, run=False) == (await until(lambda: ada.course.finished and ada.course)).seconds
    await ada.command("/publish")


async def test_a_hazard_in_a_course_costs_only_time_and_each_copy_has_its_own_doors_and_cubes(world):
    ada = await built(world)
    await ada.place("hazard", (0, 0, 4))
    door, _ = await ada.place("door", (2.5, 0, 0), 90), await ada.place("dispenser", (-3, 0, 0))
    await ada.use(door.id)
    await ada.command(f"/play {COURSE}")
    assert not ada.items[door.id].on
    (cube,) = await until(lambda: list(ada.props))
    await ada.use(door.id)
    await ada.walk(0.45, forward=-1)
    await until(lambda: ada.position[2] < 0.5)
    await finish(ada)
    assert ada.course.is_timed
    await ada.command("/restart")
    await until(lambda: ada.props and cube not in ada.props)
    assert not ada.items[door.id].on


@pytest.mark.lone_server  # each node has a limit of its own
async def test_a_closed_place_keeps_its_courses_and_copies_have_a_limit(world, monkeypatch):
    monkeypatch.setattr("warpgarden_server.courses.runs.MAX_COPIES", 1)
    ada, bob, eve = await published(world), await world.join("bob"), await world.join("eve")
    await bob.command(f"/play {COURSE}")
    await bob.command("/restart")
    with refused("limit", "being played"):
        await eve.command(f"/play {COURSE}")
    await bob.command("/giveup")
    await ada.command("/close")
    with refused("forbidden", "closed"):
        await eve.command(f"/play {COURSE}")


@pytest.mark.parametrize("leaving", ["/giveup", "/restart"])
async def test_a_party_earns_no_time_by_losing_whoever_has_not_arrived(world, leaving):
    ada, bob = await published(world), await world.join("bob")
    await ada.command(f"/play {COURSE} bob")
    await bob.command(f"/play {COURSE} ada")
    await until(lambda: ada.zone == bob.zone)
    await ada.walk(0.8)
    await until(lambda: bob.course.arrived)
    await bob.command(leaving)
    await until(lambda: ada.course.finished if leaving == "/giveup" else not ada.course.arrived)
    assert await ada.best_times(COURSE) == []
