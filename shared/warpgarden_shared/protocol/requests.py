"""What a client may send, declared once. A message's fields are its `params`; docs/protocol.md is made from here."""

import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, StrictBool

from ..building.layout_file import LayoutEntry
from ..errors import Refused
from ..gameplay.appearance import Gesture, Look
from ..geometry import XYZ, Coordinate
from ..movement.step import MoveCommand, Pitch, Yaw
from ..text import MAX_LINE_LENGTH, clean_name
from ..zones.catalogue import Colour
from ..zones.shape import AnyShape
from ..zones.zone import MAX_ITEMS
from .rate_limits import Budget

VERSION = 1
DEFAULT_PORT = 7470
WORLD_ID_HEADER = "Warpgarden-World"
CHUNK_ITEMS = 250
MAX_CLIENT_MESSAGE_BYTES = 256 * 1024
MAX_HELLO_BYTES = 2 * 1024
MAX_WAITING_REQUESTS = 64

Natural = Annotated[int, Field(strict=True, ge=0, lt=2**53)]
Word = Annotated[str, Field(strict=True, max_length=100)]
TextLine = Annotated[str, Field(strict=True, max_length=MAX_LINE_LENGTH)]
Ids = Annotated[tuple[Natural, ...], Field(min_length=1, max_length=MAX_ITEMS)]
Secret = Annotated[str, Field(strict=True, min_length=32, max_length=128)]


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


class Hello(NamedTuple):
    """Log in. The first use of a name claims it for that secret. With no avatar, one only watches and edits.

    One that `resumes` claims no name, gets the chat that it missed, and is refused if a later session has the avatar.
    """

    version: Natural
    name: Word
    secret: Secret
    avatar: StrictBool = True
    resumes: Resume | None = None
    look: Look | None = None


class Ping(NamedTuple):
    """Answered after everything that the server has queued for this client."""


class Step(NamedTuple):
    """One numbered command, for one step of 1/30 s. Numbers start at 1 and rise."""

    number: Natural
    command: MoveCommand


class Say(NamedTuple):
    """Chat to the whole world."""

    text: TextLine


class Who(NamedTuple):
    """Ask who is playing."""


class Slash(NamedTuple):
    """Run a slash command."""

    line: TextLine


class Place(NamedTuple):
    """Stand a new item on the first surface at or below a point of my zone, or `snap` it to a grid or a neighbour."""

    kind: Word
    position: XYZ
    turn: Coordinate = 0.0
    snap: StrictBool = False
    tint: Colour | None = None


class Move(NamedTuple):
    """Seat items of my zone anew, held by the first, with what stands on them. The turn is added to their own."""

    items: Natural | Ids
    position: XYZ
    turn: Coordinate = 0.0
    snap: StrictBool = False


class Copy(NamedTuple):
    """Like `move`, but it puts down copies."""

    items: Natural | Ids
    position: XYZ
    turn: Coordinate = 0.0
    snap: StrictBool = False


class Remove(NamedTuple):
    """Remove items of my zone. What stood on them drops."""

    items: Natural | Ids


class Paint(NamedTuple):
    """Tint items of my zone, or with nil give them their own colours back."""

    items: Natural | Ids
    tint: Colour | None


class Undo(NamedTuple):
    """Take back my latest edit, in any zone."""


class Redo(NamedTuple):
    """Take back my latest undo."""


class LinkGates(NamedTuple):
    """Join two gates that I may change, in any zones. Their earlier links end."""

    gate: Natural
    other: Natural


class Unlink(NamedTuple):
    """End the link of a gate that I may change."""

    gate: Natural


class Links(NamedTuple):
    """Ask for the links of my zone's gates."""


class Gates(NamedTuple):
    """Ask for up to 200 gates that I may link, those with no link first."""


class Upload(NamedTuple):
    """Send a layout's entries from `offset` on. Offset 0 starts a new layout."""

    offset: Natural
    entries: Annotated[tuple[LayoutEntry, ...], Field(max_length=CHUNK_ITEMS)]


class Load(NamedTuple):
    """Load what was uploaded, as one edit. It is refused if I am no longer in that zone."""

    zone: Word
    surface: AnyShape | None
    merge: StrictBool = False
    dry_run: StrictBool = False


class Stamp(NamedTuple):
    """Put what was uploaded down at a point of my zone, as `place` would."""

    surface: AnyShape | None
    position: XYZ
    turn: Coordinate = 0.0
    snap: StrictBool = False


class Fire(NamedTuple):
    """Shoot one end of my pair, from where the command of that number left me. A refusal leaves the old one."""

    slot: Annotated[int, Field(strict=True, ge=0, le=1)]
    number: Natural
    yaw: Yaw
    pitch: Pitch


class ClearPortals(NamedTuple):
    """Close both ends of my pair."""


class Grab(NamedTuple):
    """Pick up a prop that was within my reach and sight after the command of that number."""

    prop: Natural
    number: Natural


class Throw(NamedTuple):
    """Throw what I carry along that aim, as of the command of that number."""

    number: Natural
    yaw: Yaw
    pitch: Pitch


class Drop(NamedTuple):
    """Let go of what I carry."""


class Dress(NamedTuple):
    """Change my avatar's colours."""

    look: Look


class Emote(NamedTuple):
    """Make a gesture, which ends by itself."""

    gesture: Gesture


class Sit(NamedTuple):
    """Sit on an item beside me or, with nil, stand up. A step that walks or jumps also stands up."""

    item: Natural | None


class Method(NamedTuple):
    params: type[Any]
    result: str | None  # what the response holds; None for a notification, which has no response
    caller: Literal["stranger", "anyone", "avatar"] = "anyone"  # before hello, after it, or with an avatar
    budget: Budget | None = None  # the rate that it counts against, besides that of all messages


METHODS: Mapping[str, Method] = MappingProxyType(
    {
        "hello": Method(Hello, "a [Welcome](#welcome)", "stranger"),
        "ping": Method(Ping, "nil"),
        "step": Method(Step, None, "avatar"),
        "say": Method(Say, "nil", budget="chat"),
        "who": Method(Who, "an array of `[name, zone, ping in ms]`", budget="commands"),
        "slash": Method(Slash, "the reply, as text", budget="commands"),
        "place": Method(Place, "the Item", budget="edits"),
        "move": Method(Move, "the first Item", budget="edits"),
        "copy": Method(Copy, "the new ids", budget="edits"),
        "remove": Method(Remove, "nil", budget="edits"),
        "paint": Method(Paint, "nil", budget="edits"),
        "undo": Method(Undo, "what was done, as text", budget="edits"),
        "redo": Method(Redo, "what was done, as text", budget="edits"),
        "link": Method(LinkGates, "nil", budget="edits"),
        "unlink": Method(Unlink, "nil", budget="edits"),
        "links": Method(Links, "an array of `[gate, other, its zone, its position]`"),
        "gates": Method(Gates, "an array of `[gate, zone, the zone that it leads to or nil]`", budget="commands"),
        "upload": Method(Upload, "nil"),
        "load": Method(Load, "`[added, removed, kept, unknown kinds, cost, painted or moved]`", budget="edits"),
        "stamp": Method(Stamp, "the new ids", budget="edits"),
        "fire": Method(Fire, "the Portal", "avatar", "shots"),
        "clear_portals": Method(ClearPortals, "nil", budget="shots"),
        "grab": Method(Grab, "nil", "avatar"),
        "throw": Method(Throw, "nil", "avatar"),
        "drop": Method(Drop, "nil", "avatar"),
        "dress": Method(Dress, "nil", "avatar", "commands"),
        "emote": Method(Emote, "nil", "avatar", "commands"),
        "sit": Method(Sit, "nil", "avatar", "commands"),
    }
)
