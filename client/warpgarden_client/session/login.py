"""From an address and a name to an open session."""

import asyncio
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus

from websockets.asyncio import client
from websockets.exceptions import InvalidMessage, InvalidStatus, WebSocketException

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.appearance import Look
from warpgarden_shared.protocol.notifications import Welcome
from warpgarden_shared.protocol.requests import VERSION, WORLD_ID_HEADER, Hello, Resume, player_name
from warpgarden_shared.text import CONSOLE_NAME, plain

from .address import Address
from .connection import Connection, Disconnected
from .reconnect import Reconnector
from .secrets import Secrets
from .session import Session

CONNECT_SECONDS = 8.0
PING_SECONDS, PONG_SECONDS = 3.0, 8.0
MAX_SERVER_MESSAGE_BYTES = 8 * 1024 * 1024


@asynccontextmanager
async def connect(
    address: str,
    *,
    name: str,
    secret: str | None = None,
    moved: bool = False,
    avatar: bool = True,
    reconnect: bool = True,
    look: tuple[str, str] | None = None,
) -> AsyncIterator[Session]:
    """Join a world, and keep the session ticking while the block runs.

    `secret` overrides the one stored for this world and name. `moved` agrees to send the stored one to a new
    address. With no `avatar`, the session only watches and edits, and the player's window stays connected. After a
    cut it comes back by itself, unless `reconnect` is false. `look` is the colours of the clothes and the skin.

    Raises `Refused` if the server says no, and `Disconnected` if it cannot be reached.
    """
    where, name = Address.parse(address), player_name(name)
    bearer = secret if name == CONSOLE_NAME else None
    websocket, world_id = await open_socket(where, bearer)
    async with websocket:
        if secret is None:
            secret = await asyncio.to_thread(Secrets().for_world, world_id, name, where, moved=moved)
        hello = Hello(VERSION, name, secret, avatar, None, Look(*look) if look else None)

        async def redial(resume: Resume, look: Look) -> tuple[Connection, Welcome]:
            websocket, found = await open_socket(where, bearer)
            try:
                if found != world_id:
                    raise Refused("moved", f"Another world is now at {where}.")
                return await greet(websocket, where, hello._replace(resumes=resume, look=look))
            except BaseException:
                await websocket.close()
                raise

        session = Session(Reconnector(*await greet(websocket, where, hello), redial if reconnect else None))
        async with session.running():
            yield session


async def greet(websocket: client.ClientConnection, where: Address, hello: Hello) -> tuple[Connection, Welcome]:
    connection = Connection(websocket)
    try:
        return connection, await asyncio.wait_for(connection.greet(hello), CONNECT_SECONDS)
    except TimeoutError:
        raise Disconnected(f"{where} did not answer hello. Try again later.") from None


async def world_at(where: Address) -> str:
    """Its id, without joining."""
    websocket, world_id = await open_socket(where)
    await websocket.close()
    return world_id


async def open_socket(
    where: Address, bearer: str | None = None, *, pings: bool = True
) -> tuple[client.ClientConnection, str]:
    """A WebSocket to a world, and that world's id."""
    try:
        websocket = await client.connect(
            str(where),
            additional_headers={"Authorization": f"Bearer {bearer}"} if bearer else None,
            proxy=None,
            compression=None,
            open_timeout=CONNECT_SECONDS,
            ping_interval=PING_SECONDS if pings else None,
            ping_timeout=PONG_SECONDS,
            close_timeout=1,
            max_size=MAX_SERVER_MESSAGE_BYTES,
        )
    except (OSError, WebSocketException) as error:
        raise _failure(where, error) from None
    if websocket.response and (ids := websocket.response.headers.get_all(WORLD_ID_HEADER)):
        return websocket, ids[0]
    await websocket.close()
    raise Disconnected(f"{where} is not a Warpgarden server. Check the address and the port.")


def _failure(where: Address, error: Exception) -> Exception:
    why, remedy = plain(str(error)) or "no answer", "Check the address, and that the server is running."
    match error:
        case InvalidStatus(response=response) if WORLD_ID_HEADER in response.headers:
            words = response.body.decode(errors="replace").strip()
            if response.status_code == HTTPStatus.TOO_MANY_REQUESTS:
                return Refused("limit", words)
            if response.status_code == HTTPStatus.FORBIDDEN:
                return Refused("forbidden", words)
        case ConnectionRefusedError():
            why = "nothing is listening there"
        case ssl.SSLCertVerificationError():
            why = f"its certificate is not trusted ({error.verify_message})"
            remedy = "If its host made it, get a copy from them, and set SSL_CERT_FILE to that."
        case ssl.SSLError() | InvalidMessage():
            why = "it answers in another protocol"
            remedy = f"Check the address, and whether it starts with {'ws' if where.secure else 'wss'}://."
    return Disconnected(f"Cannot reach {where}: {why}. {remedy}")
