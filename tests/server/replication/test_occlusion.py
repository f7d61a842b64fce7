"""Sight that the server enforces, and hide-and-seek."""

import asyncio
import json
import math

import pytest
from pytest import approx

from tests.worlds import fire_at, refused, running, teleport, until
from warpgarden_client.settings.settings import read_settings

WORLD = """
spawn = "lab"

[zones.lab]
size = [40, 6, 40]
build = "everyone"

[zones.cellar]
size = [40, 6, 40]
build = "everyone"
layout = "wall.json"
sight = "cone"
cone = { angle = 60, distance = 12 }
seek = { count = 1, seconds = 2 }
props = [{ kind = "cube", position = [0, 0.3, -9] }, { kind = "ball", position = [8, 0.3, -5] }]
"""


@pytest.fixture
def folder(folder):
    (folder / "world.toml").write_text(WORLD)
    (folder / "wall.json").write_text(json.dumps({"savePlace": [{"name": "wall", "pos": {"x": 0, "y": 0, "z": 6}}]}))
    return folder


@pytest.fixture
async def pair(world):
    ada, bob = await world.join("ada"), await world.join("bob")
    await teleport(world, ada, "cellar", 0, 0, 0)
    await teleport(world, bob, "cellar", 0, 0, 15)
    return ada, bob


async def settled(session):
    """Long enough for what went out of sight to be forgotten."""
    await session.walk(0.35, forward=0)
    await session.call("ping")
    return session


def said(session):
    return " ".join(line.text for line in session.chat)


async def test_a_client_is_told_only_of_whom_it_can_see(world, pair):
    ada, bob = pair
    for place, seen in (
        ((0, -4), True),
        ((0, -6.7), False),  # just behind the wall
        ((4.6, -10), True),  # past its end
        ((6, -4), False),  # beside the cone
        ((0, 1.8), True),  # close behind her
        ((0, 3), False),
        ((6, -13), False),  # too far
    ):
        await teleport(world, bob, "cellar", place[0], 0, place[1])
        assert ("bob" in (await settled(ada)).players) == seen, place
    assert not ada.props
    ada.look_at((8, 0, -5))
    assert [prop.kind for prop in (await settled(ada)).props.values()] == ["ball"]
    assert "ada" not in (await settled(bob)).players


async def test_nobody_learns_where_someone_went_once_they_were_hidden(world, pair):
    ada, bob = pair
    await teleport(world, bob, "cellar", 0, 0, -4)
    seen = await until(lambda: ada.players.get("bob"))
    await teleport(world, bob, "cellar", 15, 0, 15)
    await until(lambda: "bob" not in ada.players)
    assert seen.position == approx((0, 0, -4), abs=0.01)


async def test_the_same_holds_through_a_portal_and_for_who_only_watches(world, pair):
    ada, bob = pair
    await fire_at(ada, 0, (0, 2, 20))
    await teleport(world, ada, "lab", 0, 0, -17)
    await fire_at(ada, 1, (0, 2, -20))
    assert "bob" in (await settled(ada)).players
    await teleport(world, bob, "cellar", 6, 0, 18)
    assert "bob" not in (await settled(ada)).players

    spy, console = await world.join("spy", avatar=False), await world.console()
    for watcher in (spy, console):
        await watcher.command("/visit cellar")
    assert "bob" in console.players and "bob" not in spy.players and not spy.props


async def test_the_seeker_waits_blind_and_then_wins_by_sight(world, pair):
    ada, bob = pair
    crate = await bob.place("crate", (5, 0, 15))
    await fire_at(bob, 0, (0, 2, 20))
    await teleport(world, bob, "cellar", 0, 0, -3)
    await ada.command("/seek")
    await ada.walk(0.4)
    assert ada.position == (0, 0, 0) and not ada.players and not ada.corrections and not bob.portals
    for forbidden in (bob.fire_portal(0), bob.remove(crate.id), bob.place("crate", (9, 0, 9)), bob.undo()):
        with refused("forbidden", "hide-and-seek"):
            await forbidden
    with refused("blocked", "already"):
        await bob.command("/seek")
    assert bob.replica.round[:2] == ("ada", True) and "found" not in said(ada)
    await until(lambda: "ada wins" in said(bob) and bob.replica.round.seeker is None)
    await bob.undo()
    assert crate.id not in bob.items


async def test_who_stays_out_of_the_cone_wins_however_near(world, pair):
    ada, bob = pair
    await teleport(world, bob, "cellar", 0, 0, 1.5)
    await ada.command("/seek")
    await until(lambda: "never found bob" in said(ada))


@pytest.mark.parametrize(("leaver", "news"), [(0, "ada has left"), (1, "Nobody is hiding")])
async def test_a_round_ends_when_one_side_leaves(pair, leaver, news):
    await pair[0].command("/seek")
    await pair[leaver].command("/visit lab")
    await until(lambda: news in said(pair[1 - leaver]) and not any(it.replica.round.seeker for it in pair))
    start = pair[0].position
    await pair[0].walk(0.3)
    await asyncio.sleep(0.3)
    assert math.dist(pair[0].position, start) > 1 and not pair[0].corrections


async def test_seek_says_what_it_needs(world):
    ada = await world.join("ada")
    with refused("invalid", "/visit cellar"):
        await ada.command("/seek")
    await ada.command("/visit cellar")
    with refused("invalid", "nobody to seek"):
        await ada.command("/seek")


async def test_view_cone_is_an_outline_on_the_ground(pair):
    ada, _ = pair
    apex, *rim = ada.view_cone()
    assert apex == approx((0, 0, 0)) and rim[0] == approx((50**0.5, 0, -(50**0.5)))
    assert all(z == approx(-5.8, abs=0.01) for x, _, z in rim if abs(x) < 1.9)
    assert all(math.hypot(*point) == approx(3) for point in ada.view_cone(360, 3))
    for name, value in (("angle", 361), ("angle", math.nan), ("distance", 0), ("distance", "far")):
        with refused("invalid", name):
            ada.view_cone(**{name: value})


@pytest.mark.parametrize("setting", ["angle = 0", "angle = 400", "distance = 101", "rays = 1", "rays = 2.5"])
async def test_a_cone_out_of_range_is_refused_by_name(saves, folder, setting):
    saves.mkdir()
    (saves / "settings.toml").write_text(f"[cone]\n{setting}")
    with refused("invalid", f"cone.{setting.split()[0]}"):
        read_settings()
    (folder / "world.toml").write_text(f"[zones.moon.cone]\n{setting}")
    with refused("invalid", f"zones.moon.cone.{setting.split()[0]}"):
        async with running(folder):
            pass


async def test_standing_on_something_tall_hides_nobody_but_a_wall_to_the_ceiling_does(world, pair):
    ada, bob = pair
    await ada.place("wardrobe", (0, 0, -3))
    await ada.place("wardrobe", (0, 0, -7.5))
    for z, seen in ((-3, True), (-7.5, False)):
        await teleport(world, bob, "cellar", 0, 2.1, z)
        assert ("bob" in (await settled(ada)).players) == seen


async def test_a_hider_who_teleports_is_out(pair):
    ada, bob = pair
    await ada.command("/seek")
    await until(lambda: "Ready or not" in said(bob))
    await bob.walk(0.1, forward=0)
    await bob.command("/unstuck")
    await until(lambda: "bob has left, and is out" in said(ada))


async def test_a_watcher_sees_in_the_dark_only_while_an_admin(world, pair):
    spy = await world.join("spy", avatar=False)
    await spy.command("/visit cellar")
    await world.order("/op spy")
    await until(lambda: "bob" in spy.players)
    await world.order("/deop spy")
    await until(lambda: not spy.players)


async def test_who_comes_back_to_the_dark_is_not_shown_whom_they_saw_last_time(world, pair):
    ada, bob = pair
    await teleport(world, bob, "cellar", 0, 0, -4)
    await until(lambda: "bob" in ada.players)
    await ada.command("/visit lab")
    await teleport(world, bob, "cellar", 15, 0, 15)
    await ada.command("/visit cellar")
    assert "bob" not in ada.players
