"""From an address and a name to an open session."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus
from typing import Any, cast

from websockets.asyncio import client
from websockets.exceptions import InvalidMessage, InvalidStatus, WebSocketException
from websockets.typing import Subprotocol

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.appearance import Appearance, Look, costume_of
from warpgarden_shared.gameplay.outfits import gardener, outfit_of
from warpgarden_shared.protocol import codec
from warpgarden_shared.protocol.requests import (
    MAX_SIDE_MESSAGE_BYTES,
    SUBPROTOCOL,
    TICKET_PREFIX,
    VERSION,
    WORLD_ID_HEADER,
    Hello,
    Resume,
    player_name,
)
from warpgarden_shared.protocol.results import Welcome
from warpgarden_shared.protocol.server_text import clean_line
from warpgarden_shared.text import CONSOLE_NAME

from .net.address import Address, AnyAddress, LinkAddress, read_address
from .net.connection import Connection, Disconnected
from .net.guest import open_tunnel
from .net.reconnect import Reconnector
from .net.route import Route
from .net.secrets import Secrets
from .net.websocket import WebSocket
from .session import Session

CONNECT_SECONDS = 8.0
PING_SECONDS = 3.0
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
    zones: bool = True,
    outfit: Mapping[str, str] | None = None,
    wearing: Mapping[str, str] | None = None,
) -> AsyncIterator[Session]:
    """Join a world, and keep the session ticking while the block runs.

    `address` may be an invitation's link.

    `secret` overrides the one stored for this world and name. `moved` agrees to send the stored one to a new
    address. With no `avatar`, the session only watches and edits, and the player's window stays connected. After a
    cut it comes back by itself, unless `reconnect` is false. `look` is the colours of the clothes and the skin,
    and `outfit` is what `dress` takes. `wearing` names a model for "hat" or "body", which is worn if the world has it.
    With no avatar and no `zones`, the session only runs commands, until a `/visit` takes it to a zone.

    Raises `Refused` if the server says no, and `Disconnected` if it cannot be reached.
    """
    where, name = read_address(address), player_name(name)
    worn = (gardener(Look(*look)) if look else outfit_of(name)).changed(**outfit) if outfit else None
    costume = costume_of(wearing or {})
    bearer = secret if name == CONSOLE_NAME else None
    connection, world_id = await open_connection(where, bearer)
    async with connection.websocket:
        if secret is None:
            secret = await asyncio.to_thread(Secrets().for_world, world_id, name, where, moved=moved)
        hello = Hello(VERSION, name, secret, avatar, None, Look(*look) if look else None, zones, costume=costume)
        if worn:
            hello = hello._replace(look=worn.look, outfit=worn.packed)

        async def redial(resume: Resume, was: Appearance) -> tuple[Connection, Welcome]:
            connection, found = await open_connection(where, bearer)
            try:
                if found != world_id:
                    raise Refused("moved", f"Another world is now at {where}.")
                again = hello._replace(resumes=resume, look=was.look, outfit=was.outfit, costume=session.costume)
                return connection, await greet(connection, where, again)
            except BaseException:
                await connection.close()
                raise

        welcome = await greet(connection, where, hello)
        server = Reconnector(connection, welcome, redial if reconnect else None, zones=zones)
        session = Session(server, lambda ticket: open_websocket(where, pings=False, ticket=ticket))
        session.world_id, session.costume = world_id, costume
        async with session.running():
            yield session


async def greet(connection: Connection, where: AnyAddress, hello: Hello) -> Welcome:
    try:
        return await connection.greet(hello)
    except Disconnected as error:
        raise Disconnected(f"Cannot join {where}: {error}", for_good=error.for_good) from None


async def world_at(where: AnyAddress) -> str:
    """Its id, without joining."""
    connection, world_id = await open_connection(where)
    await connection.close()
    return world_id


async def open_connection(
    where: AnyAddress, bearer: str | None = None, *, pings: bool = True
) -> tuple[Connection, str]:
    """A connection to a world, and that world's id."""
    connection = Connection(websocket := await open_websocket(where, bearer, pings=pings))
    try:
        if websocket.subprotocol:
            with suppress(TimeoutError):
                return connection, await asyncio.wait_for(connection.world_id(), CONNECT_SECONDS)
        elif websocket.response and WORLD_ID_HEADER in websocket.response.headers:
            raise Refused("version", f"{where} runs an older Warpgarden than yours.", "Its host must update it.")
        raise Disconnected(f"{where} is not a Warpgarden server. Check the address and the port.")
    except BaseException:
        await connection.close()
        raise


async def open_websocket(
    where: AnyAddress, bearer: str | None = None, *, pings: bool = True, ticket: str | None = None
) -> WebSocket:
    """With a `ticket`, it is a side connection."""
    offered = [SUBPROTOCOL] if ticket is None else [SUBPROTOCOL, TICKET_PREFIX + ticket]
    url, headers = str(where), {"Authorization": f"Bearer {bearer}"} if bearer else {}
    if isinstance(where, LinkAddress):
        url, (tunnel, headers) = "ws://invitation", await open_tunnel(where)
        options: dict[str, Any] = {"sock": tunnel, "proxy": None}
    else:
        route = await asyncio.to_thread(Route.to, where)
        options = route.options
    try:
        websocket = await client.connect(
            url,
            subprotocols=[Subprotocol(it) for it in offered],
            additional_headers=headers,
            compression=None,
            open_timeout=CONNECT_SECONDS,
            ping_interval=PING_SECONDS if pings else None,
            ping_timeout=None,  # a pong can wait behind a zone, so the connection keeps its own deadlines
            close_timeout=1,
            max_size=MAX_SERVER_MESSAGE_BYTES if ticket is None else MAX_SIDE_MESSAGE_BYTES,
            create_connection=WebSocket,
            **options,
        )
    except (OSError, ValueError, WebSocketException) as error:  # a redirect may lead to what is no URL
        if isinstance(where, LinkAddress):
            raise Disconnected("The host's machine answers, but its world does not. Try again later.") from None
        raise route.failure(error) or _failure(where, error) from None
    return cast(WebSocket, websocket)


def _failure(where: Address, error: Exception) -> Exception:
    why, remedy = clean_line(str(error)) or "no answer", "Check the address, and that the server is running."
    other_scheme = f"Check the address, and whether it starts with {'ws' if where.secure else 'wss'}://."
    match error:
        case InvalidStatus(response=response) if WORLD_ID_HEADER in response.headers:
            words = response.body.decode(errors="replace").strip()
            if response.status_code == HTTPStatus.TOO_MANY_REQUESTS:
                return codec.as_refusal("limit", words, "")
            if response.status_code == HTTPStatus.FORBIDDEN:
                return codec.as_refusal("forbidden", words, "")
        case ConnectionRefusedError():
            why = "nothing is listening there"
        case ssl.SSLCertVerificationError():
            why = f"its certificate is not trusted ({error.verify_message})"
            remedy = "If its host made it, get a copy from them, and set SSL_CERT_FILE to that."
        case ssl.SSLError() | InvalidMessage():
            why, remedy = "it answers in another protocol", other_scheme
        case ConnectionResetError() | ConnectionAbortedError() if where.secure:
            why, remedy = "it hung up when asked for TLS, as a server without TLS does", other_scheme
        case TimeoutError() if where.secure:  # a server without TLS may wait for the end of a line
            why, remedy = "no answer", f"{other_scheme} Check too that the server is running."
    return Disconnected(f"Cannot reach {where}: {why}. {remedy}")
