"""From an address and a name to an open session."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from websockets.asyncio import client
from websockets.exceptions import WebSocketException

from warpgarden_shared.protocol import VERSION, WORLD_ID_HEADER, Hello, player_name
from warpgarden_shared.text import plain

from .address import Address
from .link import Disconnected, Link
from .saves import saves_folder
from .secrets import Secrets
from .session import Session

CONNECT_SECONDS = 8.0
MAX_SERVER_MESSAGE_BYTES = 8 * 1024 * 1024


@asynccontextmanager
async def connect(
    address: str, *, name: str, secret: str | None = None, moved: bool = False, avatar: bool = True
) -> AsyncIterator[Session]:
    """Join a world, and keep the session ticking while the block runs.

    `secret` overrides the one stored for this world and name. `moved` agrees to send the stored one to a new
    address. With no `avatar`, the session only watches and edits, and the player's window stays connected.

    Raises `Refused` if the server says no, and `Disconnected` if it cannot be reached.
    """
    where, name = Address.parse(address), player_name(name)
    async with await _open(where) as websocket:
        world_ids = websocket.response.headers.get_all(WORLD_ID_HEADER) if websocket.response else []
        if not world_ids:
            raise Disconnected(f"{where} is not a Warpgarden server. Check the address and the port.")
        if secret is None:
            secrets = Secrets(saves_folder() / "secrets.db")
            secret = await asyncio.to_thread(secrets.for_world, world_ids[0], name, where, moved=moved)
        link = Link(websocket)
        try:
            welcome = await asyncio.wait_for(link.greet(Hello(VERSION, name, secret, avatar)), CONNECT_SECONDS)
        except TimeoutError:
            raise Disconnected(f"{where} did not answer hello. Try again later.") from None
        session = Session(link, welcome)
        async with session.running():
            yield session


async def _open(where: Address) -> client.ClientConnection:
    try:
        return await client.connect(
            str(where),
            proxy=None,
            compression=None,
            open_timeout=CONNECT_SECONDS,
            close_timeout=2,
            max_size=MAX_SERVER_MESSAGE_BYTES,
        )
    except (OSError, WebSocketException) as error:
        why = "nothing is listening there" if isinstance(error, ConnectionRefusedError) else plain(str(error))
        raise Disconnected(
            f"Cannot reach {where}: {why or 'no answer'}. Check the address, and that the server is running."
        ) from None
