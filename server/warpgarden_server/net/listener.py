"""Accepting connections for a world, and deciding which of them become WebSockets."""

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
from warpgarden_shared.protocol.invitation_link import GUEST_KEY_HEADER, TOKEN_HEADER
from warpgarden_shared.protocol.requests import MAX_HELLO_BYTES, SUBPROTOCOL, TICKET_PREFIX, WORLD_ID_HEADER

from ..ip_addresses import client_address, guest_address
from ..players.player import GuestPass, addresses_of
from ..server import Server
from .connection import Connection
from .connection_limits import ConnectionLimits
from .pages import page_for
from .rate_limits import AllPlayerLimits
from .side_connection import SideConnection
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
    *,
    for_guests: bool = False,
) -> AsyncIterator[None]:
    answer = _answer_guest if for_guests else _answer

    def name_world(websocket: ServerConnection, request: Request, response: Response) -> None:
        response.headers[WORLD_ID_HEADER] = server.id

    keep_accepting()
    serving = await serve(
        lambda websocket: _run(cast(WebSocket, websocket), server, rates),
        sock=listener,
        backlog=1024,  # everyone comes back at once after a restart
        ssl=tls,
        create_connection=cast(
            Any,
            partial(WebSocket, limits=limits, traffic=server.metrics.traffic, batch=WriteBatch(), tunnel=for_guests),
        ),
        process_request=lambda websocket, request: answer(server, limits, cast(WebSocket, websocket), request),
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


async def _run(websocket: WebSocket, server: Server, rates: AllPlayerLimits) -> None:
    if websocket.ticket:
        await SideConnection(websocket, server, websocket.ticket).run()
    else:
        await Connection(websocket, server, rates).run()


async def _answer(server: Server, limits: ConnectionLimits, websocket: WebSocket, request: Request) -> Response | None:
    """The response to a request that is not to become a WebSocket."""
    network, headers = server.config.network, request.headers
    websocket.address = client_address(websocket.peer, headers.get_all("X-Forwarded-For"), network.proxies)
    if page := page_for(server, websocket, request):
        return page
    # The host gets in however many share its address, and whoever is banned there.
    if any(server.accounts.is_console_secret(it.removeprefix("Bearer ")) for it in headers.get_all("Authorization")):
        limits.forget(websocket)
        return None
    return await _admit(server, limits, websocket, request)


async def _answer_guest(
    server: Server, limits: ConnectionLimits, websocket: WebSocket, request: Request
) -> Response | None:
    """It comes from the tunnel, on loopback, and gets nothing for that: no page, no console and no proxy's trust."""
    keys, tokens = (request.headers.get_all(it) for it in (GUEST_KEY_HEADER, TOKEN_HEADER))
    if not (keys and tokens and "Upgrade" in request.headers):
        return websocket.respond(HTTPStatus.FORBIDDEN, "An invitation is only for joining.\n")
    websocket.address = guest_address(keys[0])
    websocket.guest = GuestPass(tokens[0], partial(server.invitations.ip_address_at, websocket.peer_port))
    return await _admit(server, limits, websocket, request)


async def _admit(server: Server, limits: ConnectionLimits, websocket: WebSocket, request: Request) -> Response | None:
    headers = request.headers
    if any(origin.lower() not in server.config.network.origins for origin in headers.get_all("Origin")):
        refusal = Refused("forbidden", "Web pages may connect only from the origins in network.origins.")
        return _refuse(server, websocket, refusal, inside=False)
    offered = [it.strip() for header in headers.get_all("Sec-WebSocket-Protocol") for it in header.split(",")]
    ticket = next((it.removeprefix(TICKET_PREFIX) for it in offered if it.startswith(TICKET_PREFIX)), None)
    try:
        if ticket is not None:  # its session has been admitted, and it ends with that
            await server.sides.check(ticket)
            websocket.ticket = ticket
            limits.forget(websocket)
            return None
        server.bans.check_address(*addresses_of(websocket.address, websocket.guest))
        limits.admit(websocket, websocket.address)
    except Refused as refusal:
        return _refuse(server, websocket, refusal, inside=SUBPROTOCOL in offered and ticket is None)
    return None


def _refuse(server: Server, websocket: WebSocket, refusal: Refused, *, inside: bool) -> Response | None:
    """A web page cannot read an HTTP error's body, so a client that can take it is told `inside` the WebSocket."""
    server.metrics.refusals.labels(refusal.code).inc()
    if inside:
        websocket.refusal = refusal
        return None
    status = HTTPStatus.TOO_MANY_REQUESTS if refusal.code == "limit" else HTTPStatus.FORBIDDEN
    return websocket.respond(status, f"{refusal}\n")
