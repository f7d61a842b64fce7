"""Accepting connections for a world: WebSockets, and the two pages that watch over it."""

import asyncio
import logging
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from http import HTTPStatus
from typing import Any, cast

from websockets.asyncio.server import ServerConnection, serve
from websockets.http11 import Request, Response

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.requests import MAX_HELLO_BYTES, WORLD_ID_HEADER

from ..ip_addresses import client_address, is_among
from ..world import World
from .connection import Connection
from .connection_limits import ConnectionLimits
from .websocket import CLOSE_SECONDS, WebSocket

HANDSHAKE_SECONDS = 5.0

# The library logs a traceback for each stray HTTP request and port scan.
_QUIET = logging.Logger("websockets", logging.CRITICAL)


@asynccontextmanager
async def accepting(
    listener: socket.socket, world: World, door: ConnectionLimits, tls: ssl.SSLContext | None = None
) -> AsyncIterator[None]:
    def name_world(websocket: ServerConnection, request: Request, response: Response) -> None:
        response.headers[WORLD_ID_HEADER] = world.id

    server = await serve(
        lambda wire: Connection(cast(WebSocket, wire), world).run(),
        sock=listener,
        backlog=1024,  # everyone comes back at once after a restart
        ssl=tls,
        create_connection=cast(Any, partial(WebSocket, door=door, traffic=world.metrics.traffic)),
        process_request=lambda wire, request: _answer(world, door, cast(WebSocket, wire), request),
        process_response=name_world,
        server_header="Warpgarden",
        compression=None,
        open_timeout=HANDSHAKE_SECONDS,
        close_timeout=CLOSE_SECONDS,
        ping_interval=None,
        max_size=MAX_HELLO_BYTES,
        logger=_QUIET,
    )
    try:
        yield
    finally:
        server.close(reason="The server has stopped.")
        with suppress(TimeoutError):
            await asyncio.wait_for(server.wait_closed(), CLOSE_SECONDS)
        for websocket in server.all_connections:
            websocket.transport.abort()  # a client that has stopped reading would never let go


def _answer(world: World, door: ConnectionLimits, wire: WebSocket, request: Request) -> Response | None:
    """The response to a request that is not to become a WebSocket."""
    network, headers = world.config.network, request.headers
    forwarded = headers.get_all("X-Forwarded-For")
    wire.address = client_address(wire.peer, forwarded, network.proxies)
    page = request.path.partition("?")[0].rpartition("/")[2]  # a proxy may leave its own path in front
    if page == "healthz":
        healthy = world.is_ticking
        return wire.respond(*(HTTPStatus.OK, "ok\n") if healthy else (HTTPStatus.SERVICE_UNAVAILABLE, "stalled\n"))
    if page == "metrics":
        # A proxy that is not listed would lend its own address to everyone.
        if is_among(wire.address, network.metrics) and (not forwarded or is_among(wire.peer, network.proxies)):
            return wire.respond(HTTPStatus.OK, world.metrics.page())
        return wire.respond(HTTPStatus.FORBIDDEN, "Only the addresses in network.metrics may read this.\n")
    if "Upgrade" not in headers:
        return wire.respond(HTTPStatus.UPGRADE_REQUIRED, "This is a Warpgarden world. Run: warpgarden join ADDRESS\n")
    # The host gets in however many share its address, and whoever is banned there.
    if any(world.accounts.is_console(it.removeprefix("Bearer ")) for it in headers.get_all("Authorization")):
        door.forget(wire)
        return None
    try:
        if any(origin.lower() not in network.origins for origin in headers.get_all("Origin")):
            raise Refused("forbidden", "Web pages may connect only from the origins in network.origins.")
        world.bans.check_address(wire.address)
        door.let_in(wire, wire.address)
    except Refused as refusal:
        world.metrics.refusals.labels(refusal.code).inc()
        status = HTTPStatus.TOO_MANY_REQUESTS if refusal.code == "limit" else HTTPStatus.FORBIDDEN
        return wire.respond(status, f"{refusal}\n")
    return None
