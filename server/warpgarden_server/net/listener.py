"""Accepting WebSocket connections for a world."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from websockets.asyncio.server import ServerConnection, serve
from websockets.http11 import Request, Response

from warpgarden_shared.protocol import MAX_CLIENT_MESSAGE_BYTES, WORLD_ID_HEADER

from ..world.world import World
from .connection import Connection
from .outbox import CLOSE_SECONDS

# The library logs a traceback for each stray HTTP request and port scan.
_QUIET = logging.Logger("websockets", logging.CRITICAL)


@asynccontextmanager
async def accepting(listener: socket.socket, world: World) -> AsyncIterator[None]:
    async def handle(websocket: ServerConnection) -> None:
        await Connection(websocket, world).run()

    def name_world(websocket: ServerConnection, request: Request, response: Response) -> None:
        response.headers[WORLD_ID_HEADER] = world.id

    server = await serve(
        handle,
        sock=listener,
        process_response=name_world,
        compression=None,
        max_size=MAX_CLIENT_MESSAGE_BYTES,
        logger=_QUIET,
    )
    try:
        yield
    finally:
        server.close(reason="The server has stopped.")
        with suppress(TimeoutError):
            await asyncio.wait_for(server.wait_closed(), CLOSE_SECONDS)
        for websocket in server.connections:
            websocket.transport.abort()  # a client that has stopped reading would never let go
