"""Every message, declared once. A message's fields are its `params`; docs/protocol.md is made from here."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, StrictBool

from .body import Body
from .catalogue import Colour
from .climate import Schedule
from .geometry import XYZ, XYZW, Coordinate, Vec, quat, xyz, xyzw
from .layout import Entry
from .movement import Command, Pitch, Yaw
from .portals import Portal
from .refusal import Refused
from .seeking import Round
from .shell import AnyShell
from .text import MAX_LINE_LENGTH, clean_name
from .zone import MAX_ITEMS, Item

VERSION = 1
DEFAULT_PORT = 7470
WORLD_ID_HEADER = "Warpgarden-World"
CHUNK_ITEMS = 250
MAX_CLIENT_MESSAGE_BYTES = 256 * 1024

Natural = Annotated[int, Field(strict=True, ge=0, lt=2**53)]
Word = Annotated[str, Field(strict=True, max_length=100)]
Line = Annotated[str, Field(strict=True, max_length=MAX_LINE_LENGTH)]
Ids = Annotated[tuple[Natural, ...], Field(min_length=1, max_length=MAX_ITEMS)]
Secret = Annotated[str, Field(strict=True, min_length=32, max_length=128)]


def player_name(typed: str) -> str:
    """The name as a world will know it, or a refusal."""
    try:
        return clean_name(typed)
    except ValueError as error:
        raise Refused("invalid", f"{typed!r} will not do: {error}. Choose another name.") from None


# From the client.


class Hello(NamedTuple):
    """Log in. The first use of a name claims it for that secret. With no avatar, one only watches and edits."""

    version: Natural
    name: Word
    secret: Secret
    avatar: StrictBool = True


class Ping(NamedTuple):
    """Answered after everything that the server has queued for this client."""


class Step(NamedTuple):
    """One numbered command, for one step of 1/30 s. Numbers start at 1 and rise."""

    number: Natural
    command: Command


class Say(NamedTuple):
    """Chat to the whole world."""

    text: Line


class Who(NamedTuple):
    """Ask who is playing."""


class Slash(NamedTuple):
    """Run a slash command."""

    line: Line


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
    entries: Annotated[tuple[Entry, ...], Field(max_length=CHUNK_ITEMS)]


class Load(NamedTuple):
    """Load what was uploaded, as one edit. It is refused if I am no longer in that zone."""

    zone: Word
    surface: AnyShell | None
    merge: StrictBool = False
    dry_run: StrictBool = False


class Stamp(NamedTuple):
    """Put what was uploaded down at a point of my zone, as `place` would."""

    surface: AnyShell | None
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


class Method(NamedTuple):
    params: type[Any]
    result: str | None  # what the response holds; None for a notification, which has no response
    caller: Literal["stranger", "anyone", "avatar"] = "anyone"  # before hello, after it, or with an avatar


METHODS: Mapping[str, Method] = MappingProxyType(
    {
        "hello": Method(
            Hello, "a map of `world`, `name`, `speeds`, `pace`, `catalogue` (of Kind), `colours` and `pays`", "stranger"
        ),
        "ping": Method(Ping, "nil"),
        "step": Method(Step, None, "avatar"),
        "say": Method(Say, "nil"),
        "who": Method(Who, "an array of `[name, zone]`"),
        "slash": Method(Slash, "the reply, as text"),
        "place": Method(Place, "the Item"),
        "move": Method(Move, "the first Item"),
        "copy": Method(Copy, "the new ids"),
        "remove": Method(Remove, "nil"),
        "paint": Method(Paint, "nil"),
        "undo": Method(Undo, "what was done, as text"),
        "redo": Method(Redo, "what was done, as text"),
        "link": Method(LinkGates, "nil"),
        "unlink": Method(Unlink, "nil"),
        "links": Method(Links, "an array of `[gate, other, its zone, its position]`"),
        "gates": Method(Gates, "an array of `[gate, zone, the zone that it leads to or nil]`"),
        "upload": Method(Upload, "nil"),
        "load": Method(Load, "`[added, removed, kept, unknown kinds, cost, painted or moved]`"),
        "stamp": Method(Stamp, "the new ids"),
        "fire": Method(Fire, "the Portal", "avatar"),
        "clear_portals": Method(ClearPortals, "nil"),
        "grab": Method(Grab, "nil", "avatar"),
        "throw": Method(Throw, "nil", "avatar"),
        "drop": Method(Drop, "nil", "avatar"),
    }
)


# From the server.


class Hold(NamedTuple):
    """You now hold a zone, whose shell is a Planet or a Room. Its items and portals follow.

    In one with a `cone`, of an `angle` and a `distance`, you are told only of the players and props that you can see.
    """

    zone: str
    shell: dict[str, Any]
    open_to_all: bool
    builders: tuple[str, ...]
    cone: dict[str, float] | None = None


class Climate(NamedTuple):
    """A zone's schedule, and the time on the server's clock, in seconds. It follows `hold`, and each change."""

    zone: str
    time: float
    schedule: Schedule


class Builders(NamedTuple):
    """Who may build in a player's place has changed: its owner, then those whom they trust."""

    zone: str
    builders: tuple[str, ...]


class Forget(NamedTuple):
    """You no longer hold a zone. Drop its items, and its portals unless they are yours."""

    zone: str


class Items(NamedTuple):
    """A chunk of a zone's state, or of an edit."""

    zone: str
    removed: tuple[int, ...]
    added: tuple[Item, ...]


class Portals(NamedTuple):
    """Portals that closed, and portals that are new or have another exit: your own, and those of zones you hold."""

    removed: tuple[int, ...]
    added: tuple[Portal, ...]


class Own(NamedTuple):
    """Your own body, unrounded, after the command of that number. `teleports` rises when it was put there."""

    number: int
    teleports: int
    zone: str
    position: XYZ
    velocity: XYZ
    frame: XYZW
    facing: float
    grounded: bool
    lean: XYZW
    warps: int

    @classmethod
    def of(cls, number: int, teleports: int, body: Body) -> "Own":
        vectors = xyz(body.position), xyz(body.velocity), xyzw(body.frame)
        return cls(number, teleports, body.zone, *vectors, body.facing, body.grounded, xyzw(body.lean), body.warps)

    @property
    def body(self) -> Body:
        vectors = Vec(*self.position), Vec(*self.velocity), quat(self.frame)
        return Body(self.zone, *vectors, self.facing, self.grounded, quat(self.lean), self.warps)


class Watch(NamedTuple):
    """What you get for `own` when you have no avatar: the zone that you are in."""

    zone: str


class Rows(NamedTuple):
    """The rows that changed in one zone."""

    zone: str
    players: bytes
    props: bytes


class Snapshot(NamedTuple):
    """What moved; the numbers that came into view, with a player's name or a prop's kind; and those that left."""

    rows: tuple[Rows, ...]
    entered: tuple[tuple[int, str], ...]
    left: tuple[int, ...]


class Carrying(NamedTuple):
    """The prop that you carry now, if any."""

    prop: int | None


class Purse(NamedTuple):
    """Your balance."""

    coins: int


class Chat(NamedTuple):
    """A line of chat; with no name, the server's own."""

    name: str | None
    text: str


class Role(NamedTuple):
    """Whether you are an admin."""

    admin: bool


NOTICES: Mapping[str, type[Any]] = MappingProxyType(
    {
        it.__name__.lower(): it
        for it in (
            Hold,
            Climate,
            Builders,
            Forget,
            Items,
            Portals,
            Own,
            Watch,
            Snapshot,
            Carrying,
            Purse,
            Chat,
            Role,
            Round,
        )
    }
)
