"""A guest's end of the tunnel. It looks like a socket, so the session needs no second transport."""

import asyncio
import logging
import socket
from collections.abc import Coroutine
from typing import Any

import iroh

from warpgarden_shared.protocol.invitation_link import Ticket

from .endpoint import ALPN, carry, open_endpoint

logger = logging.getLogger(__name__)

DIAL_SECONDS = 10.0

_carrying: set[asyncio.Task[None]] = set()  # the event loop holds its tasks only weakly


async def dial(ticket: Ticket) -> socket.socket:
    """A socket that leads to the holder of the ticket's key, until it is closed. Raises `OSError` if none answers."""
    # Each has an endpoint with a new key: a relay takes one endpoint for a key, and a machine may run several clients.
    endpoint = None
    try:
        async with asyncio.timeout(DIAL_SECONDS):
            endpoint = await open_endpoint(None if ticket.is_public else [ticket.relay] if ticket.relay else [])
            host = iroh.EndpointAddr(iroh.EndpointId.from_bytes(ticket.key), ticket.relay or None, [*ticket.addresses])
            connection = await endpoint.connect(host, ALPN)
            stream = await connection.open_bi()
    except BaseException as error:
        if endpoint:
            _start(endpoint.close())
        if isinstance(error, iroh.IrohError):
            logger.info("Dialling failed: %s", error.debug_message())
            raise ConnectionError from None
        raise
    ours, theirs = socket.socketpair()

    async def run() -> None:
        try:
            await carry(stream, *await asyncio.open_connection(sock=ours))
        finally:
            connection.close(0, b"")
            await endpoint.close()

    _start(run())
    return theirs


def _start(work: Coroutine[Any, Any, None]) -> None:
    _carrying.add(task := asyncio.create_task(work))
    task.add_done_callback(_carrying.discard)
