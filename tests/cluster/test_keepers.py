"""Zones whose keeper is on another node, and what becomes of them when that node goes."""

import asyncio
import time

import pytest

from tests.worlds import configure, fire_at, in_database, refused, running, until
from warpgarden_server.keeper_channel.keeper_requests import SetLinks

pytestmark = pytest.mark.parametrize("database", ["cluster"], indirect=True)


def kinds(session):
    return sorted(item.kind for item in session.items.values())


@pytest.mark.parametrize("ending", ["stop_node", "kill_node"])
async def test_a_zone_gets_a_new_keeper_and_its_players_come_back_where_they_stood(world, ending):
    ada, bob = await world.join("ada"), await world.join("bob")
    await ada.place("chair", (5, 0, 5))
    await bob.place("table", (-5, 0, 5))
    assert world.servers[1].channel.keeps("lab")
    await getattr(world, ending)(1)
    await until(lambda: world.server.channel.keeps("lab") and world.server.players.find("bob"))
    await ada.place("bed", (5, 0, -5))
    await until(lambda: kinds(ada) == kinds(bob) == ["bed", "chair", "table"])
    assert sorted(it.name for it in world.server.zones.live("lab").avatars.values()) == ["ada", "bob"]


async def test_a_copy_that_has_missed_a_change_is_loaded_again(world, monkeypatch):
    ada, bob = await world.join("ada"), await world.join("bob")
    with monkeypatch.context() as patched:
        patched.setattr(world.servers[1].nodes, "send_to", lambda peers, message: None)
        await bob.place("chair", (5, 0, 5))
    await ada.call("ping")
    assert kinds(ada) == []
    await bob.place("table", (-5, 0, 5))
    await until(lambda: kinds(ada) == ["chair", "table"])


async def test_a_node_whose_lease_has_run_out_commits_nothing(world, folder):
    await world.join("ada")
    bob = await world.join("bob")

    def expire():
        with in_database(folder) as db:
            db.execute("UPDATE nodes SET expires = now() WHERE id = ?", [world.servers[1].nodes.id])

    await asyncio.to_thread(expire)
    with refused("storage", "lease"):
        await bob.place("chair", (5, 0, 5))
    assert await asyncio.to_thread(world.server.zone_store.items, "lab") == ()


async def linked_gates(world):
    """The second node keeps both their zones."""
    ada = await world.join("ada")
    near = await ada.place("gate", (0, 0, -6))
    await ada.command("/visit moon")
    far = await ada.place("gate", (0, 19.2, -5.6))
    await ada.link(near.id, far.id)
    await ada.command("/visit lab")
    return ada, near


async def test_gates_end_up_linked_as_the_store_has_them_whoever_tells_late_or_not_at_all(world):
    _, gate = await linked_gates(world)
    teller, keeper = world.servers
    with (lab := keeper.zones.live("lab")).kept_loaded():
        number = lab.number
        teller.channel.tell("lab", SetLinks(()))  # what it read before they were linked
        await until(lambda: lab.number > number and lab.links)
        await asyncio.to_thread(teller.zone_store.unlink, gate.id)
        await world.kill_node(0)
        await until(lambda: not lab.links)


async def test_an_undo_that_is_refused_while_nats_is_away_loses_no_link(world, monkeypatch):
    ada, gate = await linked_gates(world)
    await ada.remove(gate.id)
    while world.server.zones.find("moon"):
        await world.run(0.5)
    with monkeypatch.context() as patched, refused("storage"):
        patched.setattr(type(world.server.membership.links.bus), "is_connected", False)
        await ada.command("/undo")
    await ada.command("/undo")
    assert await asyncio.to_thread(world.server.zone_store.links, "lab")


async def test_a_decision_that_is_stored_while_nats_is_away_is_not_refused(world, monkeypatch):
    ada, bob = await world.join("ada"), await world.join("bob")
    await bob.command("/visit home:ada")
    await fire_at(bob, 0, (0, 10, 0))
    with monkeypatch.context() as patched:
        patched.setattr(type(world.server.membership.links.bus), "is_connected", False)
        assert "Only you" in await ada.command("/portals forbid")
    await until(lambda: not [it for it in bob.portals.values() if it.owner == "bob"])


async def test_of_two_nodes_that_have_given_each_other_up_one_starts_anew(folder, monkeypatch):
    configure(folder, "cluster.lease_seconds = 3")
    async with running(folder) as world:
        first, second = (it.membership for it in world.servers)
        with monkeypatch.context() as patched:
            patched.setattr(type(first.links.bus), "is_connected", False)
            patched.setattr("warpgarden_server.messaging.links.MAX_UNACKED_BYTES", -1)
            world.tick()
        await until(second.lost.is_set)
        assert not first.lost.is_set()


async def test_the_nodes_clocks_follow_the_databases_when_that_is_set(folder, monkeypatch):
    configure(folder, "cluster.lease_seconds = 3")
    async with running(folder) as world:
        renew = (database := type(world.server.membership.database)).renew

        def a_minute_back(*arguments, **options):
            return (members := renew(*arguments, **options))._replace(now=members.now - 60)

        monkeypatch.setattr(database, "renew", a_minute_back)
        await until(lambda: all(abs(it.clock.now() + 60 - time.time()) < 1 for it in world.servers))
