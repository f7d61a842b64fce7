"""Protocol 2 grows without breaking anyone, and protocol 1 never changes. `tests/released` has protocol 1's bytes."""

import asyncio
from contextlib import asynccontextmanager

import msgpack
import pytest
from websockets.asyncio.client import connect as open_websocket
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from tests.raw import SECRET, call, raw
from tests.scenes import CATALOGUE
from tests.worlds import configure, fire_at, heard, refused, running, until
from warpgarden_client import connect
from warpgarden_server.net.protocol1 import UPDATE_NOTICE
from warpgarden_shared.protocol.notifications import Chat, Closing
from warpgarden_shared.zones.catalogue import Kind

AS_A_PAGE = {"subprotocols": ["warpgarden"]}


def grown(value, depth):
    """As a later server might send it: every map has another key, and every array of unlike fields another field."""
    if isinstance(value, dict):
        return {key: grown(it, 1) for key, it in value.items()} | {"later": [1, {}]}
    if not isinstance(value, list):
        return value
    is_record = depth == 0 or len({type(it) for it in value} - {int, float}) > 1
    return [*(grown(it, depth + 1) for it in value), *["later"] * is_record]


@asynccontextmanager
async def later_server(world):
    """A proxy that makes today's server look like a later one."""

    async def relay(client):
        async def upstream():
            async for frame in client:
                await server.send(frame)

        async with open_websocket(world.address, proxy=None, **AS_A_PAGE) as server:
            task = asyncio.create_task(upstream())
            task.add_done_callback(lambda _: server.transport.abort())
            try:
                async for frame in server:
                    *head, body = msgpack.unpackb(frame)
                    if head[0] == 1 and head[2]:
                        head[2] = [*head[2], "later"]
                    await client.send(msgpack.packb([2, "later", [1, 2]]))
                    await client.send(msgpack.packb([*head, grown(body, 0 if head[0] == 2 else 1)]))
            except ConnectionClosed:
                task.cancel()

    async with serve(relay, "127.0.0.1", 0, **AS_A_PAGE) as proxy:
        yield f"ws://127.0.0.1:{proxy.sockets[0].getsockname()[1]}"


async def test_a_session_ignores_what_a_later_server_adds_at_every_depth(world):
    bob = await world.join("bob")
    async with later_server(world) as address, connect(address, name="ada") as ada:
        coins, chair = ada.coins, await ada.place("chair", (5, 0, 5))
        assert (ada.items[chair.id], ada.coins) == (chair, coins - chair.paid)
        assert ada.replica.catalogue["lamp"] == bob.replica.catalogue["lamp"]
        await fire_at(ada, 0, (0, 2, -20))
        assert (await fire_at(ada, 1, (20, 2, 0))).exit.position == (0, 2, -20)
        await ada.walk(0.3)
        await bob.say("hello")
        await until(lambda: "hello" in heard(ada) and "bob" in ada.players)
        with refused("not_found", "no command"):
            await ada.command("/nothing")
        assert [name for name, _, _ in await ada.call("who")] == ["ada", "bob"]
        assert (ada.corrections, ada.ended, ada.interrupted) == (0, None, None)


@pytest.mark.parametrize("version", [1, 2])
async def test_only_protocol_2_ignores_what_a_later_client_adds(world, version):
    async with raw(world) as websocket:
        assert (await call(websocket, "hello", version, "ada", SECRET))[0] is None
        error, _ = await call(websocket, "say", "hi", "later")
        assert (error and error[0]) == ("invalid" if version == 1 else None)
        await websocket.send(msgpack.packb([2, "later", []]))
        if version == 1:
            await asyncio.wait_for(websocket.wait_closed(), 30)
        else:
            await websocket.send(msgpack.packb([2, "step", [1, [1, 0, 0, 0, False, False, False, "later"], "later"]]))
            await until(lambda: world.server.players.named("ada").avatar.steps.done == 1)


@pytest.mark.parametrize(
    ("version", "words"),
    [(1, ["There is no command /x. /help lists them."]), (2, ["There is no command /x.", "/help lists them."])],
)
async def test_a_refusal_has_its_cause_and_its_remedy_apart_in_protocol_2(world, version, words):
    async with raw(world) as websocket:
        await call(websocket, "hello", version, "ada", SECRET)
        assert (await call(websocket, "slash", "/x"))[0] == ["not_found", *words]


@pytest.mark.lone_server  # each node counts for itself
async def test_a_web_page_reads_the_worlds_id_and_why_it_is_kept_out_inside_the_websocket(folder):
    configure(folder, 'limits.per_address = 1\nnetwork.origins = ["https://garden.example"]')
    page = AS_A_PAGE | {"origin": "https://garden.example"}

    async def turned_away():
        async with raw(world, **page) as websocket:
            frames = [msgpack.unpackb(await websocket.recv())]
            await websocket.wait_closed()
            return frames, websocket.close_code

    async with running(folder) as world:
        async with raw(world, **page) as websocket:
            assert msgpack.unpackb(await websocket.recv()) == [2, "world", [world.server.id]]
            limit = ["limit", "This world takes 1 connections from one address.", "Close one first."]
            assert await turned_away() == ([[2, "closing", limit]], 1008)
        await world.order(f"/ban 127.0.0.1 {'é' * 200}")
        ban = ["forbidden", f"You are banned from this world: {'é' * 200}", ""]
        assert await turned_away() == ([[2, "closing", ban]], 1008)


async def test_a_long_reason_reaches_a_session_whole(world):
    ada = await world.join("ada")
    await world.order(f"/kick ada {'é' * 200}")
    assert await until(lambda: ada.ended) == f"An admin kicked you out: {'é' * 200}"


async def test_a_new_client_says_that_an_old_servers_host_must_update():
    def name_world(websocket, request, response):
        response.headers["Warpgarden-World"] = "0" * 32

    async with serve(lambda websocket: websocket.wait_closed(), "127.0.0.1", 0, process_response=name_world) as old:
        with refused("version", "host must update"):
            async with connect(f"ws://127.0.0.1:{old.sockets[0].getsockname()[1]}", name="ada"):
                pass


async def test_protocol_1_is_told_once_of_an_update_and_gets_nothing_that_was_added_since(world, monkeypatch):
    compact = Kind.compact.func
    later = property(lambda kind: (it := compact(kind)) | {"later": 1, "solids": [it["solids"][0] | {"later": 1}]})
    monkeypatch.setattr(Kind, "compact", later)
    async with raw(world) as websocket:
        _, welcome = await call(websocket, "hello", 1, "ada", SECRET)
        assert "later" not in str(welcome["catalogue"])
        outbox = world.server.players.named("ada").connection._outbox
        outbox.send(Closing("invalid", "Protocol 1 has no such message."))
        await websocket.send(msgpack.packb([0, 1, "say", ["hi"]]))
        frames = []
        while (frame := msgpack.unpackb(await websocket.recv()))[0] == 2:
            frames.append(frame)
    assert [Chat(*params).text for _, name, params in frames if name == "chat"] == [UPDATE_NOTICE, "hi"]
    assert "closing" not in [name for _, name, _ in frames]


async def test_protocol_1_gets_only_the_parts_that_show_at_rest(world):
    async with raw(world) as websocket:
        _, welcome = await call(websocket, "hello", 1, "ada", SECRET)
    (bridge,) = (kind for kind in welcome["catalogue"] if kind["name"] == "bridge")
    assert len(bridge["parts"]) == sum(part.when != "off" for part in CATALOGUE["bridge"].parts) > 1
