"""Hide-and-seek at home, gathering and sending home, the held hour, balls and fireworks."""

import math

import pytest
from pytest import approx

from tests.worlds import across_nodes, heard, refused, running, teleport, until

DEN = "room:ada/den"


@pytest.fixture
async def trio(world):
    return [await world.join(name) for name in ("ada", "bob", "eve")]


@across_nodes
async def test_a_place_is_dark_for_a_round_the_found_search_too_and_the_scores_add_up(world, trio):
    ada, bob, eve = trio
    await ada.command("/room den 40 5 40")
    # All face -Z: ada sees bob, and only bob is near enough to see eve.
    for player, z in zip(trio, (8, 1, -6), strict=True):
        await teleport(world, player, DEN, 0, 0, z)
    await until(lambda: set(eve.players) == {"ada", "bob"})
    with refused("forbidden", "Only ada"):
        await bob.command("/seek next")
    await ada.command("/seek")
    await until(lambda: eve.replica.zone.cone and not eve.players and not ada.players)
    with refused("forbidden", "Only the seeker"):
        await bob.command("/seek stop")
    world.tick(15.5)
    await until(lambda: "ada wins: everyone is found." in heard(eve))
    assert {"ada found bob! They join the search.", "bob found eve!"} <= set(heard(eve))
    await until(lambda: not eve.replica.zone.cone and set(eve.players) == {"ada", "bob"})
    assert eve.replica.round.scores == (("ada", 1), ("bob", 1), ("eve", 0))

    await teleport(world, eve, DEN, 15, 0, 15)
    await eve.command("/seek next")
    assert eve.replica.round.seeker == "bob"
    world.server.keepers[DEN]._hide_and_seek._game.search_ticks = 3
    world.tick(15.5)
    await until(lambda: dict(eve.replica.round.scores) == {"ada": 3, "bob": 1, "eve": 2})
    assert eve.replica.round.next_seeker == "eve"

    await bob.command("/seek next")
    await ada.command("/seek stop")
    assert "ada has stopped the round." in heard(ada) and not ada.replica.zone.cone
    assert await ada.place("chair", (5, 0, 5)) and not any(it.corrections for it in trio)


async def test_gathering_respects_blocking_closed_places_muting_and_its_rate(world, trio):
    ada, bob, eve = trio
    await eve.command("/block ada")
    assert await ada.command("/gather") == "You have invited 2 players."
    await until(lambda: bob.replica.gathering)
    await eve.call("ping")
    assert bob.replica.gathering.name == "ada" and eve.replica.gathering is None
    assert not any("asks you" in line for line in heard(eve))
    for line in ("/home", "/close", "/trust bob"):
        await ada.command(line)
    with refused("invalid", "Nobody else"):
        await ada.command("/gather")
    with refused("forbidden", "closed"):
        await ada.command("/gather eve")
    with refused("limit", "16 names"):
        await ada.command("/gather" + " bob" * 17)
    for _ in range(4):
        assert await ada.command("/gather BOB eve") == "You have invited 1 player. This place is closed to eve."
    with refused("limit", "many invitations"):
        await ada.command("/gather bob")
    await world.order("/mute bob")
    with refused("forbidden", "muted"):
        await bob.command("/gather")


async def test_only_the_owner_sends_a_guest_home_and_only_admins_announce(world, trio):
    ada, bob, eve = trio
    for guest in (bob, eve):
        await guest.command("/visit ada")
    with refused("forbidden", "no guest"):
        await eve.command("/sendhome bob")
    await ada.command("/sendhome bob")
    await until(lambda: bob.zone == "home:bob" and "ada has sent you home." in heard(bob))
    assert eve.zone == "planet:ada"
    with refused("forbidden", "Only admins"):
        await ada.command("/announce Cake")
    await world.order("/announce Cake at <b>nine</b>")
    await until(lambda: all("Announcement: Cake at <b>nine</b>" in heard(it) for it in trio))


async def test_a_held_hour_stays_when_it_is_set_and_after_a_restart(folder):
    async with running(folder) as world:
        ada = await world.join("ada")
        for line in ("/visit ada", "/time hold", "/time dusk"):
            await ada.command(line)
    async with running(folder) as world:
        ada = await world.join("ada")
        await ada.command("/visit ada")
        assert ada.sky.hour == 0.8
        await ada.command("/time run")
        assert ada.replica.skies.schedule(ada.zone).runs and ada.sky.hour == approx(0.8, abs=0.02)


async def test_a_player_has_one_ball_which_leaves_with_them(world, trio):
    ada, bob, _ = trio
    for player in (ada, bob):
        await player.command("/visit ada")
    with refused("forbidden", "where you may build"):
        await bob.command("/ball")
    for _ in range(2):
        await ada.command("/ball")
    (ball,) = ada.props.values()
    assert ball.kind == "ball" and math.dist(ball.position, ada.position) < 2.5
    await until(lambda: bob.props)
    await world.order("/kick ada")
    await until(lambda: not bob.props)


async def test_fireworks_reach_those_who_are_there_at_a_limited_rate(trio):
    ada, bob, eve = trio
    with refused("invalid", "open sky"):
        await ada.command("/fireworks")
    for player in (ada, bob):
        await player.command("/visit ada")
    for _ in range(3):
        await bob.command("/fireworks")
    with refused("limit", "full of fireworks"):
        await bob.command("/fireworks")
    await until(lambda: len(ada.replica.fireworks) == 3)
    assert [it for _, it in ada.replica.fireworks] == [it for _, it in bob.replica.fireworks]
    assert not eve.replica.fireworks
    await ada.command("/seek")
    with refused("forbidden", "dark"):
        await ada.command("/fireworks")
