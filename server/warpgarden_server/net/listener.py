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
from websockets.typing import Subprotocol

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.requests import MAX_HELLO_BYTES, SUBPROTOCOL, WORLD_ID_HEADER

from ..ip_addresses import client_address, is_among
from ..server import Server
from .connection import Connection
from .connection_limits import ConnectionLimits
from .rate_limits import AllPlayerLimits
from .websocket import CLOSE_SECONDS, WebSocket, WriteBatch
from .windows_accept import keep_accepting

HANDSHAKE_SECONDS = 5.0
STOPPED = "The server has stopped."

# The library logs a traceback for each stray HTTP request and port scan.
_QUIET = logging.Logger("websockets", logging.CRITICAL)


@asynccontextmanager
async def accepting(
    listener: socket.socket,
    server: Server,
    limits: ConnectionLimits,
    rates: AllPlayerLimits,
    stop_reason: str,
    tls: ssl.SSLContext | None = None,
) -> AsyncIterator[None]:
    def name_world(websocket: ServerConnection, request: Request, response: Response) -> None:
        response.headers[WORLD_ID_HEADER] = server.id

    keep_accepting()
    serving = await serve(
        lambda websocket: Connection(cast(WebSocket, websocket), server, rates).run(),
        sock=listener,
        backlog=1024,  # everyone comes back at once after a restart
        ssl=tls,
        create_connection=cast(
            Any, partial(WebSocket, limits=limits, traffic=server.metrics.traffic, batch=WriteBatch())
        ),
        process_request=lambda websocket, request: _answer(server, limits, cast(WebSocket, websocket), request),
        process_response=name_world,
        select_subprotocol=lambda websocket, offered: Subprotocol(SUBPROTOCOL) if SUBPROTOCOL in offered else None,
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
        serving.close(reason=stop_reason)
        with suppress(TimeoutError):
            await asyncio.wait_for(serving.wait_closed(), CLOSE_SECONDS)
        for websocket in serving.all_connections:
            websocket.transport.abort()  # a client that has stopped reading would never let go


def _answer(server: Server, limits: ConnectionLimits, websocket: WebSocket, request: Request) -> Response | None:
    """The response to a request that is not to become a WebSocket."""
    network, headers = server.config.network, request.headers
    forwarded = headers.get_all("X-Forwarded-For")
    websocket.address = client_address(websocket.peer, forwarded, network.proxies)
    page = request.path.partition("?")[0].rpartition("/")[2]  # a proxy may leave its own path in front
    if page == "healthz":
        trouble = [*(() if server.world.is_ticking else ["stalled"]), *(f"{it} failing" for it in server.jobs.failing)]
        status = HTTPStatus.SERVICE_UNAVAILABLE if trouble else HTTPStatus.OK
        return websocket.respond(status, f"{', '.join(trouble) or 'ok'}\n")
    if page == "metrics":
        # A proxy that is not listed would lend its own address to everyone.
        if is_among(websocket.address, network.metrics) and (
            not forwarded or is_among(websocket.peer, network.proxies)
        ):
            return websocket.respond(HTTPStatus.OK, server.metrics.page())
        return websocket.respond(HTTPStatus.FORBIDDEN, "Only the addresses in network.metrics may read this.\n")
    if "Upgrade" not in headers:
        return websocket.respond(
            HTTPStatus.UPGRADE_REQUIRED, "This is a Warpgarden world. Run: warpgarden join ADDRESS\n"
        )
    # The host gets in however many share its address, and whoever is banned there.
    if any(server.accounts.is_console_secret(it.removeprefix("Bearer ")) for it in headers.get_all("Authorization")):
        limits.forget(websocket)
        return None
    if any(origin.lower() not in network.origins for origin in headers.get_all("Origin")):
        refusal = Refused("forbidden", "Web pages may connect only from the origins in network.origins.")
        return _refuse(server, websocket, refusal, inside=False)
    try:
        server.bans.check_address(websocket.address)
        limits.admit(websocket, websocket.address)
    except Refused as refusal:
        offered = (it.strip() for header in headers.get_all("Sec-WebSocket-Protocol") for it in header.split(","))
        return _refuse(server, websocket, refusal, inside=SUBPROTOCOL in offered)
    return None


def _refuse(server: Server, websocket: WebSocket, refusal: Refused, *, inside: bool) -> Response | None:
    """A web page cannot read an HTTP error's body, so a client that can take it is told `inside` the WebSocket."""
    server.metrics.refusals.labels(refusal.code).inc()
    if inside:
        websocket.refusal = refusal
        return None
    status = HTTPStatus.TOO_MANY_REQUESTS if refusal.code == "limit" else HTTPStatus.FORBIDDEN
    return websocket.respond(status, f"{refusal}\n")
