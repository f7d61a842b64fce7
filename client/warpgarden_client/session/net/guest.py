"""Reaching a world by its invitation."""

import asyncio
import socket
from importlib.util import find_spec

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.invitation_link import GUEST_KEY_HEADER, TOKEN_HEADER

from .address import LinkAddress
from .connection import Disconnected
from .secrets import Secrets


async def open_tunnel(where: LinkAddress) -> tuple[socket.socket, dict[str, str]]:
    """A socket that leads to the world, and the headers with which a guest opens a WebSocket on it."""
    if find_spec("iroh") is None:
        cause = "An invitation needs iroh, which has no build for Intel Macs or for Windows on ARM."
        raise Refused("invalid", cause, "Ask your friend for the world's address instead.")
    from warpgarden_network.dial import dial  # here, since only a guest need wait for iroh to load

    key = await asyncio.to_thread(Secrets().guest_key, where)
    try:
        return await dial(where.link.ticket), {GUEST_KEY_HEADER: key, TOKEN_HEADER: where.link.token.hex()}
    except OSError:
        raise Disconnected(
            "The host is offline, or has closed the invitation. Ask your friend to start the world and choose "
            "Invite friends, and check that you are online."
        ) from None
