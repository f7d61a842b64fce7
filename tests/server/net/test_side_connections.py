"""Side connections, as a client written from the protocol's page meets them."""

import msgpack
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.raw import errors, side
from tests.worlds import configure, refused, running

UNKNOWN = "0" * 64


async def ask(websocket, message):
    await websocket.send(msgpack.packb(message))
    return msgpack.unpackb(await websocket.recv())[2:]


async def assert_is_void(world, ticket):
    with pytest.raises(InvalidStatus) as caught:
        await side(world, ticket)
    assert caught.value.response.status_code == 403 and b"used, or has expired" in caught.value.response.body


async def test_a_ticket_works_once_and_only_while_it_is_the_latest_and_fresh(world, monkeypatch):
    ada = await world.join("ada")
    older, ticket = [await ada.call("side_ticket", "download") for _ in range(2)]
    async with side(world, ticket) as websocket:
        assert (await ask(websocket, [UNKNOWN]))[0][0] == "not_found"
    monkeypatch.setattr("warpgarden_server.sides.tickets.TICKET_SECONDS", -1)
    for void in (ticket, older, "", await ada.call("side_ticket", "upload")):
        await assert_is_void(world, void)


@pytest.mark.parametrize("order", ["/kick ada", "/ban ada"])
async def test_a_kick_or_a_ban_ends_side_connections_and_tickets(world, order):
    ada = await world.join("ada")
    unused = await ada.call("side_ticket", "upload")
    async with side(world, await ada.call("side_ticket", "download")) as websocket:
        await world.order(order)
        with pytest.raises(ConnectionClosed):
            await websocket.recv()
    await assert_is_void(world, unused)


async def test_they_take_none_of_an_address_s_connections_and_a_session_has_one_for_a_purpose(folder):
    configure(folder, "limits.per_address = 2")
    async with running(folder) as world:
        ada = await world.join("ada")
        async with side(world, await ada.call("side_ticket", "download")) as first:
            await world.join("bob")
            async with side(world, await ada.call("side_ticket", "download")) as second:
                assert (await ask(second, [UNKNOWN]))[0][0] == "not_found"
                with pytest.raises(ConnectionClosed):
                    await first.recv()
                with refused("limit", "2 connections"):
                    await world.join("eve")


async def test_a_bad_message_or_a_flood_ends_only_the_side_connection(world, caplog, monkeypatch):
    ada = await world.join("ada")
    for message in ("text", b"\xc1", msgpack.packb(["../x"]), msgpack.packb([UNKNOWN] * 33), bytes(70_000)):
        async with side(world, await ada.call("side_ticket", "download")) as websocket:
            await websocket.send(message)
            with pytest.raises(ConnectionClosed):
                await websocket.recv()
    monkeypatch.setattr("warpgarden_server.net.side_connection.FRAMES_PER_SECOND", 2)
    monkeypatch.setattr("warpgarden_server.net.websocket.CLOSE_SECONDS", 0.1)
    async with side(world, await ada.call("side_ticket", "download")) as websocket:
        with pytest.raises(ConnectionClosed, match="2 frames"):
            while True:
                await (await websocket.ping())
    await ada.say("still here")
    assert not errors(caplog)


async def test_an_upload_is_refused_before_any_of_it_is_sent(world):
    ada, console = await world.join("ada"), await world.console()
    async with side(world, await ada.call("side_ticket", "upload")) as websocket:
        assert (await ask(websocket, ["bundle", 100]))[0][0] == "forbidden"
    async with side(world, await console.call("side_ticket", "upload")) as websocket:
        assert "51 MB, and the limit is 50 MB" in (await ask(websocket, ["bundle", 51_000_000]))[0][1]
        assert await ask(websocket, ["mesh", 2]) == [None, None]
        assert "do not add up" in (await ask(websocket, "too long"))[0][1]
