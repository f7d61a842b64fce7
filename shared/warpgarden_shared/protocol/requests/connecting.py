"""The requests that open and keep a connection, and the limits on one."""

import re
from typing import Annotated, Literal, NamedTuple

from pydantic import Field, StrictBool

from ...errors import Refused
from ...gameplay.appearance import Costume, Look, PackedOutfit
from ...text import clean_name
from ...zones.climate import Time
from ..results import InvitationStatus, Welcome
from .declaring import Natural, Word, request

VERSION = 2
SUBPROTOCOL = "warpgarden"
DEFAULT_PORT = 7470
WORLD_ID_HEADER = "Warpgarden-World"
MAX_CLIENT_MESSAGE_BYTES = 256 * 1024
MAX_HELLO_BYTES = 2 * 1024
MAX_WAITING_REQUESTS = 64
MAX_SIDE_MESSAGE_BYTES = 64 * 1024
TICKET_PREFIX = "ticket."  # a ticket is offered as a subprotocol, since a web page can set no other header

Secret = Annotated[str, Field(strict=True, min_length=32, max_length=128)]
Purpose = Literal["download", "upload", "voice"]  # of a side connection


def player_name(typed: str) -> str:
    """The name as a world will know it, or a refusal."""
    try:
        if re.fullmatch(r"(\d+\.){3}\d+", name := clean_name(typed)):
            raise ValueError("a name cannot be an address")  # /ban takes either
        return name
    except ValueError as error:
        raise Refused("invalid", f"{typed!r} will not do: {error}.", "Choose another name.") from None


class Resume(NamedTuple):
    """What a client that was cut off remembers: its `session`, and the number of the last chat that it heard."""

    session: Natural
    heard: Natural


@request("hello", Welcome, caller="stranger", acts=False)
class Hello(NamedTuple):
    """Log in. The first use of a name claims it for that secret. With no avatar, one only watches and edits.

    One that `resumes` claims no name, gets the chat that it missed, and is refused if a later session has the avatar.
    With no avatar and no `zones`, nothing of any zone is sent until a slash command takes the client to one.
    A model of the `costume` that this world lacks is worn once it has one of that name.
    """

    version: Natural
    name: Word
    secret: Secret
    avatar: StrictBool = True
    resumes: Resume | None = None
    look: Look | None = None
    zones: StrictBool = True
    outfit: PackedOutfit = b""
    costume: Costume | None = None


@request("ping", acts=False)
class Ping(NamedTuple):
    """Answered after everything that the server has queued for this client."""


@request("clock", Time, acts=False)
class ReadClock(NamedTuple):
    """Ask for the time on the server's clock, by which skies turn and music plays."""


@request("side_ticket", str, budget="commands", acts=False)
class SideTicket(NamedTuple):
    """Ask for a ticket that opens one [side connection](#side-connections), within 30 s."""

    purpose: Purpose


@request("invitation", InvitationStatus, budget="commands", acts=False)
class Invitation(NamedTuple):
    """For admins: look at the world's invitation, or first open it, renew its links or close it."""

    action: Literal["look", "open", "renew", "close"] = "look"
