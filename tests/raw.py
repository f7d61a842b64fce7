"""The server as a client with no session meets it."""

import asyncio
import logging
from contextlib import asynccontextmanager
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import msgpack
from websockets.asyncio.client import connect

SECRET = "s" * 32


async def call(websocket, method, *params):
    await websocket.send(msgpack.packb([0, 7, method, params]))
    while (message := msgpack.unpackb(await websocket.recv()))[:2] != [1, 7]:
        pass
    return message[2:]


@asynccontextmanager
async def raw(world, name=None, **options):
    async with connect(world.address, proxy=None, **{"max_queue": None} | options) as websocket:
        if name:
            assert (await call(websocket, "hello", 1, name, SECRET))[0] is None
        yield websocket


async def get(url, **headers):
    """A page's status and text."""

    def fetch():
        request = Request(url.replace("ws", "http", 1), headers={k.replace("_", "-"): v for k, v in headers.items()})
        try:
            with build_opener(ProxyHandler({})).open(request) as response:
                return response.status, response.read().decode()
        except HTTPError as error:
            return error.code, error.read().decode()

    return await asyncio.to_thread(fetch)


def errors(caplog):
    return [record.exc_text or record.message for record in caplog.records if record.levelno >= logging.ERROR]


def side(world, ticket, address=None):
    offered = ["warpgarden", f"ticket.{ticket}"]
    return connect(address or world.address, subprotocols=offered, proxy=None, max_queue=None)
