"""Side connections, models, rooms and courses, when nodes race or one of them goes."""

import asyncio

import pytest
from pytest import approx

from tests.models import add_box, box_mesh
from tests.raw import side
from tests.server.courses.test_courses import COURSE, built
from tests.server.models.test_live_kinds import top_of
from tests.server.voice.test_relay import line, say
from tests.worlds import heard, teleport, until
from warpgarden_client import Refused
from warpgarden_server.models.kind_updates import KIND
from warpgarden_shared.models.kinds import ModelSettings
from warpgarden_shared.models.mesh import pack

pytestmark = pytest.mark.parametrize("database", ["cluster"], indirect=True)


async def test_a_relayed_side_connection_ends_with_its_sessions_node(world):
    ada = await world.join("ada")
    async with side(world, await ada.call("side_ticket", "voice"), world.nodes[1].hosted.addresses[0]) as websocket:
        assert await websocket.recv()
        await world.kill_node(0)
        await until(lambda: websocket.close_code)


async def test_speech_goes_only_to_a_node_that_has_someone_to_hear_it(world):
    ada, bob = await line(world, "ada"), await line(world, "bob", "vault", 0, 0, 0)
    await say(ada)
    assert not world.servers[1].voice._peers.speakers
    await teleport(world, bob.session, "lab", 2, 0, 0)
    await say(ada)
    assert await bob.names() == {"ada"}


async def test_a_copy_that_was_loaded_just_after_its_keeper_refitted_follows_all_the_same(world):
    ada, bob, keeper = await world.join("ada"), await world.join("bob"), world.servers[1]
    await world.order("/op bob")
    await add_box(bob, "idol", 1)
    await bob.command("/visit vault")
    await asyncio.to_thread(keeper.zone_store.models.remove, ["idol"])
    await keeper.rereads.now(KIND, "idol", [keeper.nodes.id])
    await ada.command("/visit vault")
    assert "idol" in world.server.zones["vault"].catalogue
    await keeper.kind_updates.announce("idol")
    await until(lambda: "idol" not in world.server.zones["vault"].catalogue)


async def test_of_two_nodes_that_add_a_name_one_wins_on_both(world):
    hosts = await world.join("ada"), await world.join("bob")
    for host in hosts:
        await world.order(f"/op {host.name}")
    hash = await hosts[0].upload_mesh(pack(box_mesh()))
    adding = (host.add_mesh(hash, ModelSettings("idol", height)) for height, host in enumerate(hosts, 1))
    won, lost = sorted(await asyncio.gather(*adding, return_exceptions=True), key=lambda it: isinstance(it, Refused))
    assert lost.code == "name_taken"
    assert {it.zones.catalogue["idol"].solids[0].size[1] for it in world.servers} == {won.settings.height}


async def test_a_model_that_a_node_stored_just_before_it_died_reaches_the_copies_that_it_kept(world):
    ada, bob = await world.join("ada"), await world.join("bob")
    await world.order("/op bob")
    await add_box(bob, "idol", 1)
    idol = await ada.place("idol", (0, 0, -4))
    await asyncio.to_thread(world.servers[1].zone_store.models.remove, ["idol"])
    await world.kill_node(1)
    await until(lambda: world.server.channel.keeps("lab") and not world.server.zones.live("lab").is_stale)
    await until(lambda: "idol" not in world.server.zones["lab"].catalogue and top_of(ada, idol) == approx(0.7))


async def test_a_room_whose_keeper_renamed_it_and_died_is_emptied_all_the_same(world):
    ada, bob = await world.join("ada"), await world.join("bob")
    await bob.command("/room den")
    await ada.command("/visit room:bob/den")
    await asyncio.to_thread(world.servers[1].zone_store.rooms.rename, "room:bob/den", "room:bob/nook")
    await world.kill_node(1)
    await until(lambda: "room:bob/den has been renamed or deleted, so you are in home:bob." in heard(ada))
    await until(lambda: ada.zone == "home:bob" and "room:bob/den" not in world.server.zones)


async def test_a_player_whose_runs_node_goes_is_put_back_where_they_came_from(world):
    ada, bob = await built(world), await world.join("bob")
    await teleport(world, bob, "lab", 7, 0, 7)
    await ada.command(f"/play {COURSE} bob")
    await bob.command(f"/play {COURSE} ada")
    copy = bob.zone
    await world.kill_node(0)
    await until(lambda: bob.zone == "lab" and any("ends your attempt" in it for it in heard(bob)))
    assert (bob.position, bob.course) == (approx((7, 0, 7), abs=0.1), None)
    await until(lambda: copy not in world.server.zones)
