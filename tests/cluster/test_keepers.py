"""Zones whose keeper is on another node, and what becomes of them when that node goes."""

import asyncio

import pytest

from tests.worlds import in_database, refused, until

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
