"""Nodes that race for one name, one purse or one decision, and the players of a node that goes."""

import asyncio
from contextlib import contextmanager

import pytest
from pytest import approx

from tests.raw import SECRET, get
from tests.worlds import configure, heard, in_database, refused, running, teleport, until
from warpgarden_client import Refused
from warpgarden_server.handlers.joining import starting_points
from warpgarden_server.players import departures, last_position

pytestmark = pytest.mark.parametrize("database", ["cluster"], indirect=True)


@contextmanager
def held_up(*servers):
    """What those nodes send to others waits until the block's end."""
    waiting = []
    for server in servers:
        server.membership.links.send = lambda *message, links=server.membership.links: waiting.append((links, message))
    yield
    for server in servers:
        del server.membership.links.send
    for links, message in waiting:
        links.send(*message)


def silence(server):
    server.membership.links.bus.publish = lambda node, data: None


async def test_of_two_logins_that_know_nothing_of_each_other_the_later_keeps_the_avatar(world):
    await world.join("bob"), await world.join("eve")
    with held_up(*world.servers):
        older, newer = await world.join("ada", secret=SECRET), await world.join("ada", secret=SECRET)
    assert "somewhere else" in await until(lambda: older.ended)
    await world.run()
    assert [it.name for it in await newer.call("who")] == ["ada", "bob", "eve"]
    for server in world.servers:
        assert sorted(it.name for it in server.zones.live("lab").avatars.values()) == ["ada", "bob", "eve"]


async def test_a_player_moves_to_another_node_as_they_stand_and_counts_once(folder, monkeypatch):
    monkeypatch.setattr(last_position.LastPositions, "save", lambda *arguments: asyncio.sleep(0))
    configure(folder, "limits.players = 2")
    async with running(folder) as world:
        bob, ada = await world.join("bob"), await world.join("ada")
        await teleport(world, ada, "vault", 4, 0, 3)
        again = await world.join("ada")
        assert (again.zone, again.position) == ("vault", approx((4, 0, 3), abs=0.01))
        with refused("limit", "full"):
            await world.join("eve")
        assert "2 players" in (await get(world.address))[1] and "ada left." not in heard(bob)


async def test_the_players_of_a_dead_node_come_back_where_they_stood_or_are_said_to_have_left(world, monkeypatch):
    monkeypatch.setattr(departures, "GRACE_SECONDS", 60)
    ada, bob, _ = [await world.join(name) for name in ("ada", "bob", "cy")]
    await world.join("eve", reconnect=False)
    await teleport(world, bob, "vault", 4, 0, 3)
    store = world.server.player_store
    while (stored := (await asyncio.to_thread(store.account, "bob")).position) is None or stored.zone != "vault":
        await asyncio.sleep(0.05)
    await world.kill_node(1)
    await ada.say("meanwhile")
    await until(lambda: "meanwhile" in heard(bob) and not bob.interrupted)
    assert (bob.zone, bob.position) == ("vault", approx((4, 0, 3), abs=0.01))
    world.server.clock.ticks += 60 * 30
    await until(lambda: "eve left." in heard(ada))
    await world.run(0.1)
    assert [it for it in heard(ada) if "left" in it] == ["eve left."]


async def test_a_login_is_told_to_retry_while_its_zone_cannot_be_reached(world, monkeypatch):
    monkeypatch.setattr(last_position, "ANSWER_SECONDS", 0.05)
    _, bob = await world.join("ada"), await world.join("bob")
    await bob.command("/home")
    await world.servers[1].positions.save()
    monkeypatch.setattr(starting_points, "ZONE_SECONDS", 0.1)
    silence(world.servers[1])
    with refused("storage", "cannot be reached"):
        await world.join("bob")


async def test_a_login_starts_where_a_node_that_has_just_died_last_showed_the_player(world, monkeypatch):
    monkeypatch.setattr(last_position, "ANSWER_SECONDS", 0.05)
    monkeypatch.setattr(last_position.LastPositions, "save", lambda *arguments: asyncio.sleep(0))
    _, bob = await world.join("ada"), await world.join("bob")
    await teleport(world, bob, "lab", 4, 0, 3)
    silence(world.servers[1])
    assert (await world.join("bob")).position == approx((4, 0, 3), abs=0.05)


async def test_opposite_decisions_end_the_same_on_every_node_and_in_the_store(world):
    ada, bob, _ = [await world.join(name) for name in ("ada", "bob", "eve")]
    await world.order("/op ada"), await world.order("/op bob")
    with held_up(*world.servers):
        await bob.command("/mute eve")
        await ada.command("/unmute eve")
        await ada.command("/op eve")
        await bob.command("/deop eve")
    await world.run()
    for server in world.servers:
        for account in (
            await server.accounts.named("eve"),
            await asyncio.to_thread(server.player_store.account, "eve"),
        ):
            assert not (account.muted or account.admin)


async def test_what_a_dead_node_stored_and_never_told_of_takes_effect(world, folder):
    ada, bob, eve = [await world.join(name) for name in ("ada", "bob", "eve")]
    await world.order("/op bob")

    def pay():
        with in_database(folder) as db:
            db.execute("UPDATE players SET coins = 7 WHERE name = 'ada'")

    await asyncio.to_thread(pay)
    world.servers[1].nodes.send_to = lambda peers, message: None
    await bob.command("/ban eve")
    await world.kill_node(1)
    assert "banned" in await until(lambda: eve.ended)
    await until(lambda: ada.coins == 7)


async def test_coins_are_spent_once_when_two_keepers_race_for_them(world, folder):
    ada, twin = await world.join("ada"), await world.join("ada", avatar=False)
    await ada.command("/home")
    price = (await twin.place("chair", (5, 0, 5))).paid
    assert world.server.channel.keeps("home:ada") and not world.server.channel.keeps("lab")

    def leave_enough_for_three():
        with in_database(folder) as db:
            db.execute("UPDATE players SET coins = ?", [3 * price])

    await asyncio.to_thread(leave_enough_for_three)
    placing = (it.place("chair", (x, 0, -2)) for x in (-3, -1, 1, 3) for it in (ada, twin))
    outcomes = await asyncio.gather(*placing, return_exceptions=True)
    assert (
        sorted(it.code if isinstance(it, Refused) else "placed" for it in outcomes) == ["no_coins"] * 5 + ["placed"] * 3
    )
    await until(lambda: ada.coins == twin.coins == 0)
