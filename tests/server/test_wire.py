"""The server as a client written from docs/protocol.md meets it."""

import asyncio
import logging
from contextlib import asynccontextmanager
from random import Random

import msgpack
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tests.worlds import until
from warpgarden_server.net.addresses import urls, worth_giving
from warpgarden_server.world.interest import Figure, Figures, Interest, Sight
from warpgarden_shared.geometry import Vec
from warpgarden_shared.protocol import METHODS

SECRET = "s" * 32


async def call(websocket, method, *params):
    await websocket.send(msgpack.packb([0, 7, method, params]))
    while (message := msgpack.unpackb(await websocket.recv()))[:2] != [1, 7]:
        pass
    return message[2:]


@asynccontextmanager
async def raw(world, name=None):
    async with connect(world.address, proxy=None, max_queue=None) as websocket:
        if name:
            assert (await call(websocket, "hello", 1, name, SECRET))[0] is None
        yield websocket


async def test_the_handshake_names_the_world_and_hello_comes_first(world):
    async with raw(world) as websocket:
        assert websocket.response.headers["Warpgarden-World"] == world.state.id
        assert (await call(websocket, "say", "hi"))[0][0] == "forbidden"
        assert (await call(websocket, "hello", 1, "ada", "short"))[0][0] == "invalid"
        error, welcome = await call(websocket, "hello", 1, "ada", SECRET)
        assert error is None and "chair" in [kind["name"] for kind in welcome["catalogue"]]
        assert (await call(websocket, "hello", 1, "bob", SECRET))[0][0] == "forbidden"


@pytest.mark.parametrize(("hello", "remedy"), [((0, "ada", SECRET), "your Warpgarden"), ((2, {}), "the server")])
async def test_another_protocol_version_is_told_which_side_to_update(world, hello, remedy):
    async with raw(world) as websocket:
        (code, message), _ = await call(websocket, "hello", *hello)
        assert code == "version" and f"Update {remedy}" in message


@pytest.mark.parametrize("name", [None, "mallory"])
@pytest.mark.parametrize(
    "frame",
    [
        "text",
        b"",
        b"\xc1",
        b"\x91" * 5000 + b"\x00",
        b"\x81\x90\x00",
        b"\xdd\xff\xff\xff\xff",
        b"\x00" * 300_000,
        msgpack.packb([1, 1, None, None]),
        msgpack.packb([0, "id", "ping", []]),
        msgpack.packb([2, "step", [1, [float("nan"), 0, 0, 0, False, False]]]),
        msgpack.packb([2, "step", [1, [50, 0, 0, 0, False, False]]]),
        msgpack.packb([2, "é" * 200, []]),
    ],
    ids=lambda frame: repr(frame)[:20],
)
async def test_a_malformed_message_costs_only_its_sender(world, caplog, name, frame):
    ada = await world.join("ada")
    async with raw(world, name) as websocket:
        with pytest.raises(ConnectionClosed):
            await websocket.send(frame)
            while True:
                await websocket.recv()
    await until(lambda: list(world.state.playing) == ["ada"])
    assert (await ada.place("chair", (5, 0, 5))).id in ada.items
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]


async def test_generated_requests_are_each_answered_and_break_nothing(world, caplog):
    random = Random(1)
    atoms = [None, True, 0, 1, -1, 2**63, 0.5, 1e308, float("nan"), "", "chair", "lab", "\x00", b"x", {"kind": 1}]

    def junk(depth):
        return random.choice(atoms) if random.random() < 0.3 * depth else [junk(depth + 1) for _ in range(3)]

    async with raw(world, "mallory") as websocket:
        for _ in range(1500):
            error, _ = await call(
                websocket, random.choice(list(METHODS)), *(junk(2) for _ in range(random.randrange(5)))
            )
            assert error is None or error[0] in ("invalid", "forbidden", "not_found", "blocked", "version")
    assert not [record for record in caplog.records if record.levelno >= logging.ERROR]


async def test_a_still_world_sends_nothing(world):
    await world.join("ada")
    async with raw(world, "bob") as websocket:
        await call(websocket, "ping")
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(websocket.recv(), 0.5)


def test_a_snapshot_holds_the_nearest_64_then_only_changes_and_names_who_left():
    here, beyond, interest = Figures(), Figures(), Interest()
    for number in range(100):
        here.show(number, Figure(f"p{number}", Vec(number, 0, 0), bytes([number])))
    sights = [Sight("here", here, Figures(), Vec()), Sight("beyond", beyond, Figures(), Vec(900, 0, 0), distance=30)]
    interest.choose(sights, but=0)
    assert sorted(interest.snapshot(sights).rows[0].players) == list(range(1, 65))
    assert interest.snapshot(sights) is None
    here.show(3, Figure("p3", Vec(500, 0, 0), b"far"))
    here.show(4, Figure("p4", Vec(4, 0, 1), b"\xff"))
    beyond.show(200, Figure("near the exit", Vec(930, 0, 0), b"a"))
    beyond.show(201, Figure("far from it", Vec(940, 0, 0), b"b"))
    interest.choose(sights, but=0)
    rows = (("here", b"\xff", b""), ("beyond", b"a", b""))
    assert interest.snapshot(sights) == (rows, ((200, "near the exit"),), (3,))


def test_friends_are_given_the_addresses_that_another_machine_could_use():
    found = ["fe80::1", "2001:db8::5", "127.0.0.1", "::1", "192.0.2.7", "169.254.3.3"]
    assert urls(worth_giving(found, {4, 6}), 7) == ["ws://127.0.0.1:7", "ws://192.0.2.7:7", "ws://[2001:db8::5]:7"]
    assert worth_giving(found, {4}) == ["127.0.0.1", "192.0.2.7"]
