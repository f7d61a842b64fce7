import asyncio
import socket
import struct
from contextlib import ExitStack

from tests.raw import get
from tests.worlds import configure, refused, running


def connect_and_reset(port):
    with socket.create_connection(("127.0.0.1", port)) as connection:
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("HH", 1, 0))


async def test_connections_that_reset_leave_the_listener_open_and_the_log_quiet(world, caplog):
    for _ in range(20):
        connect_and_reset(world.port)  # before the loop can accept it
        await asyncio.sleep(0.01)
    await asyncio.to_thread(lambda: [connect_and_reset(world.port) for _ in range(100)])
    assert await (await world.join("ada")).command("/who") == "ada in lab"
    assert not caplog.records


async def test_it_takes_more_sockets_than_select_does(folder, monkeypatch):
    monkeypatch.setattr("warpgarden_server.net.listener.HANDSHAKE_SECONDS", 100)
    configure(folder, "limits = { per_address = 0, players = 1000 }")
    async with running(folder) as world:
        with ExitStack() as stack:
            streams = [await asyncio.open_connection("127.0.0.1", world.port) for _ in range(600)]
            for _, writer in streams:
                stack.callback(writer.close)
            assert await get(f"{world.address}/healthz")
            for _, writer in streams:
                writer.write(b"GET /healthz HTTP/1.1\r\nHost: test\r\n\r\n")
            assert {(await reader.readline())[:8] for reader, _ in streams} == {b"HTTP/1.1"}


async def test_small_messages_are_not_held_back(world):
    await world.join("ada")
    accepted = world.server.players.named("ada").connection._websocket.transport.get_extra_info("socket")
    assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


async def test_a_port_that_is_in_use_is_named(world, tmp_path):
    with refused("blocked", "already in use"):
        async with running(tmp_path / "other", world.port):
            pass
