import asyncio
import time
from contextlib import AsyncExitStack

import pytest
from pytest import approx

from tests.processes import fail, succeed
from tests.worlds import across_nodes, heard, running, until
from warpgarden_client import Disconnected, connect
from warpgarden_server.folder import WorldFolder
from warpgarden_server.host import host


def cut(world, name):
    world.player(name).connection._websocket.transport.abort()


async def test_after_a_cut_a_player_is_back_where_they_were_and_sees_what_they_missed(world):
    ada, bob = await world.join("ada"), await world.join("bob")
    old = await bob.place("table", (8, 0, 8))
    await bob.say("before")
    await ada.walk(0.3)
    await until(lambda: ada.body.at_rest)
    await ada.command("/who")
    place = ada.position
    cut(world, "ada")
    await until(lambda: ada.interrupted)
    await bob.say("meanwhile")
    await bob.remove(old.id)
    new = await bob.place("chair", (5, 0, 5))
    await ada.walk(0.1, forward=0)  # which waits for the connection
    assert not ada.interrupted and ada.position == approx(place, abs=0.01)
    assert list(ada.items) == [new.id] and set(ada.players) == {"bob"}
    assert [heard(ada).count(text) for text in ("before", "meanwhile")] == [1, 1]


@pytest.mark.parametrize("same_world", [True, False])
async def test_a_session_outlasts_a_restart_but_gives_its_secret_to_no_other_world(folder, tmp_path, same_world):
    async with AsyncExitStack() as stack:
        async with host(WorldFolder(folder), "127.0.0.1", 0) as hosted:
            ada = await stack.enter_async_context(connect(hosted.addresses[0], name="ada"))
            await ada.command("/visit moon")
        assert await until(lambda: ada.interrupted) == "The server has stopped."
        port = int(hosted.addresses[0].rpartition(":")[2])
        async with running(folder if same_world else tmp_path / "other", port) as world:
            if same_world:
                assert (await ada.place("chair", (20, 0, 0))).zone == "moon"
            else:
                assert "Another world" in await until(lambda: ada.ended)
                assert await world.server.accounts.find("ada") is None


async def test_after_a_cut_the_sky_follows_a_server_whose_machine_has_slept(world, monkeypatch):
    ada = await world.join("ada")
    await ada.command("/visit moon")
    monkeypatch.setattr("warpgarden_server.clock.Clock.now", lambda self: time.time() - 300)
    cut(world, "ada")
    await until(lambda: ada.interrupted)
    bob = await world.join("bob")
    await bob.command("/visit moon")
    await ada.call("ping")
    assert ada.sky.hour == approx(bob.sky.hour, abs=0.01)


@across_nodes
async def test_a_session_that_was_cut_off_does_not_take_the_avatar_back_from_a_later_one(world):
    older = await world.join("ada")
    cut(world, "ada")
    newer = await world.join("ada")
    assert "somewhere else" in await until(lambda: older.ended)
    await newer.walk(0.1)
    with pytest.raises(Disconnected):
        await older.say("hello")


async def test_a_secret_is_carried_to_another_machine_and_reset_by_the_host(world, tmp_path):
    ada, where = await world.join("ada"), (world.address, "--name", "ada")
    laptop = {"WARPGARDEN_SAVES": tmp_path / "laptop"}
    secret = await asyncio.to_thread(succeed, "secret", "show", *where)
    assert "not ada's secret" in await asyncio.to_thread(fail, "secret", "set", *where, input="x" * 40, **laptop)
    assert "Nobody" in await asyncio.to_thread(fail, "secret", "set", world.address, "--name", "adda", input=secret)
    await asyncio.to_thread(succeed, "secret", "set", *where, input=secret, **laptop)
    assert await asyncio.to_thread(succeed, "secret", "show", *where, **laptop) == secret

    new = (await world.order("/resetsecret ada")).split()[-1]
    assert "reset your secret" in await until(lambda: ada.ended)
    with pytest.raises(Exception, match="is taken"):
        await world.join("ada")
    assert (await world.join("ada", secret=new)).name == "ada"
