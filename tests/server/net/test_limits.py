import asyncio
import time
from collections import Counter, defaultdict
from types import SimpleNamespace

import msgpack
import pytest
from websockets.exceptions import ConnectionClosed

from tests.processes import PATIENCE
from tests.raw import SECRET, call, raw
from tests.worlds import configure, refused, running, until
from warpgarden_client import connect
from warpgarden_server.net import connection, rate_limits
from warpgarden_server.net import websocket as wire
from warpgarden_server.usage import Usage
from warpgarden_server.workers import Workers
from warpgarden_shared.core.token_bucket import TokenBucket


def test_a_bucket_gives_its_burst_and_then_its_rate():
    bucket = TokenBucket(rate=2, capacity=4, now=0)
    assert [sum(bucket.take(now) for _ in range(10)) for now in (0, 0.25, 0.5, 1.5, 100)] == [4, 0, 1, 2, 4]


@pytest.mark.parametrize(
    ("budget", "request_"),
    [
        ("chat", ("say", "hi")),
        ("chat", ("slash", "/w eve hi")),
        ("edits", ("undo",)),
        ("shots", ("fire", 0, 0, 0, 0)),
        ("commands", ("slash", "/who")),
    ],
)
async def test_what_comes_too_fast_is_refused_with_the_rate_and_unstuck_still_works(folder, budget, request_):
    configure(folder, f"limits.{budget}_per_second = 1")
    async with running(folder) as world, raw(world, "eve") as websocket:
        refusals = [(await call(websocket, *request_))[0] for _ in range(8)]
        assert all(it is None or it[0] != "limit" for it in refusals[:2])
        assert any(it and it[0] == "limit" and "1 a second" in it[1] for it in refusals)
        assert (await call(websocket, "slash", "/unstuck"))[0] is None


async def test_a_session_slows_a_fast_script_down_instead(folder):
    configure(folder, "limits.edits_per_second = 10")
    async with running(folder) as world:
        ada = await world.join("ada")
        await asyncio.gather(*(ada.place("chair", (x - 12, 0, 9)) for x in range(25)))
        assert len(ada.items) == 25


async def test_a_flood_costs_its_sender_the_connection(world):
    ada = await world.join("ada")
    async with raw(world, "eve", close_timeout=0) as websocket:
        with pytest.raises(ConnectionClosed, match="Too many messages"):
            for number in range(1, 2000):
                await websocket.send(msgpack.packb([2, "step", [number, [0, 0, 0, 0, False, False]]]))
            while True:
                await websocket.recv()
    assert await ada.command("/who") == "ada in lab"


async def test_a_stranger_may_send_little_and_must_soon_log_in(world, monkeypatch):
    async with raw(world) as websocket:
        with pytest.raises(ConnectionClosed, match="too big"):
            await call(websocket, "hello", 1, "x" * 3000, SECRET)
    monkeypatch.setattr(connection, "HELLO_SECONDS", 0.1)
    async with raw(world) as websocket:
        with pytest.raises(ConnectionClosed, match="No hello"):
            await websocket.recv()


@pytest.mark.lone_server  # each node counts for itself
async def test_one_address_gets_so_many_connections_and_new_names(folder):
    configure(folder, "limits = { per_address = 2, new_names_per_hour = 2 }")
    async with running(folder) as world:
        await world.join("ada")
        async with connect(world.address, name="bob"):
            with refused("limit", "2 connections"):
                await world.join("eve")
            assert "bob" in await world.order("/who")
        await until(lambda: len(world.server.players.playing) == 1)
        with refused("limit", "2 new names"):
            await world.join("eve")
        await world.join("bob")


async def test_a_client_that_stops_reading_is_dropped_and_nobody_else_notices(world, monkeypatch):
    assert wire.PING_SECONDS + wire.PONG_SECONDS < 15
    ada = await world.join("ada")
    monkeypatch.setattr(wire, "PING_SECONDS", 0.1)
    monkeypatch.setattr(wire, "PONG_SECONDS", 0.5)
    async with raw(world, "eve", close_timeout=0) as websocket, asyncio.timeout(PATIENCE):
        websocket.transport.pause_reading()
        while "eve" in world.server.players.playing:
            await ada.walk(0.1)
        assert (ada.corrections, ada.interrupted) == (0, None)


async def test_what_waits_for_a_client_is_bounded(world, monkeypatch):
    monkeypatch.setattr(wire, "PONG_SECONDS", 3600)  # so that only the bound can drop it
    async with raw(world, "eve", close_timeout=0) as websocket:
        websocket.transport.pause_reading()
        eve = world.server.players.named("eve")
        eve.connection._websocket.write(bytes(15 * 2**20))
        await asyncio.sleep(0.2)
        assert eve.present
        eve.connection._websocket.write(bytes(3 * 2**20))
        await until(lambda: not eve.present)


@pytest.mark.lone_server  # each node counts for itself
@pytest.mark.parametrize(
    ("request_", "burst"), [(("say", "hi"), 2), (("slash", "/undo"), 2), (("slash", "/unstuck"), 4)]
)
async def test_rates_are_for_each_player_over_all_their_connections(folder, monkeypatch, request_, burst):
    configure(folder, "limits = { chat_per_second = 1, edits_per_second = 1 }")
    monkeypatch.setattr(rate_limits, "monotonic", lambda: 1000.0)
    async with running(folder) as world:
        taken = Counter()
        for name in ["eve"] * 6 + ["ada"]:
            async with raw(world, name) as websocket:
                error, _ = await call(websocket, *request_)
                taken[name] += error is None or error[0] != "limit"
    assert taken == {"eve": burst, "ada": 1}


@pytest.mark.lone_server  # each node counts for itself
async def test_large_messages_are_counted_over_all_of_a_players_connections(world, monkeypatch):
    monkeypatch.setattr(rate_limits, "monotonic", lambda: 1000.0)
    codes = []
    for _ in range(2):
        async with raw(world, "eve") as websocket:
            codes += [(await call(websocket, "nothing", bytes(250_000)))[0][0] for _ in range(30)]
            assert (await call(websocket, "ping"))[0] is None
    assert codes == ["not_found"] * 50 + ["limit"] * 10


async def test_whoever_has_used_up_their_share_of_the_processor_waits_and_nobody_else_does(world):
    eve, ada = await world.join("eve"), await world.join("ada")
    usage = world.server.players.named("eve").connection._limits.usage
    usage.loop.borrow(time.monotonic(), 1000)
    waiting = asyncio.create_task(eve.say("late"))
    for _ in range(5):
        await ada.say("early")
    assert not waiting.done()
    usage.loop.borrow(time.monotonic(), -1000)
    await waiting


async def test_a_request_is_charged_for_its_time_on_the_loop_and_on_a_worker_but_not_for_waiting():
    def spin():
        start = time.thread_time()
        while time.thread_time() < start + 0.05:
            pass

    async def request():
        spin()
        await asyncio.sleep(0.3)
        await workers.run(spin)
        return "done"

    usage, workers, charges = Usage(), Workers("test"), defaultdict(float)
    for name in ("loop", "workers"):
        setattr(
            usage,
            name,
            SimpleNamespace(borrow=lambda now, seconds, name=name: charges.update({name: charges[name] + seconds})),
        )
    assert await usage.charge(request()) == "done"
    workers.close()
    assert charges == pytest.approx({"loop": 0.06, "workers": 0.06}, abs=0.02)


async def test_two_sessions_of_one_player_share_its_rates_and_neither_is_refused(folder):
    configure(folder, "limits.edits_per_second = 10")
    async with running(folder) as world:
        sessions = [await world.join("ada", avatar=False) for _ in range(3)]
        await asyncio.gather(
            *(me.place("chair", (x, 0, 3 + 3 * z)) for x in range(10) for z, me in enumerate(sessions))
        )
        await sessions[0].call("ping")
        assert len(sessions[0].items) == 30
