"""Every message, declared once. A message's fields are its `params`; docs/protocol.md is made from here."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field, StrictBool

from .geometry import XYZ, XYZW, Coordinate, Vec, quat, xyz, xyzw
from .layout import Entry
from .movement import Body, Command
from .refusal import Refused
from .shell import AnyShell
from .text import MAX_LINE_LENGTH, clean_name
from .zone import Item

VERSION = 1
DEFAULT_PORT = 7470
WORLD_ID_HEADER = "Warpgarden-World"
CHUNK_ITEMS = 250
MAX_CLIENT_MESSAGE_BYTES = 256 * 1024

Natural = Annotated[int, Field(strict=True, ge=0, lt=2**53)]
Word = Annotated[str, Field(strict=True, max_length=100)]
Line = Annotated[str, Field(strict=True, max_length=MAX_LINE_LENGTH)]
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


class Slash(NamedTuple):
    """Run a slash command."""

    line: Line


class Place(NamedTuple):
    """Stand a new item on the first surface at or below a point of my zone."""

    kind: Word
    position: XYZ
    turn: Coordinate = 0.0


class Move(NamedTuple):
    """Seat an item of my zone anew. The turn is added to its own."""

    item: Natural
    position: XYZ
    turn: Coordinate = 0.0


class Remove(NamedTuple):
    """Remove an item of my zone."""

    item: Natural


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


class Method(NamedTuple):
    params: type[Any]
    result: str | None  # what the response holds; None for a notification, which has no response
    caller: Literal["stranger", "anyone", "avatar"] = "anyone"  # before hello, after it, or with an avatar


METHODS: Mapping[str, Method] = MappingProxyType(
    {
        "hello": Method(Hello, "a map of `world`, `name`, `speeds` and `catalogue`, an array of Kind", "stranger"),
        "ping": Method(Ping, "nil"),
        "step": Method(Step, None, "avatar"),
        "say": Method(Say, "nil"),
        "slash": Method(Slash, "the reply, as text"),
        "place": Method(Place, "the Item"),
        "move": Method(Move, "the Item"),
        "remove": Method(Remove, "nil"),
        "upload": Method(Upload, "nil"),
        "load": Method(Load, "`[added, removed, kept, unknown kinds]`"),
    }
)


# From the server.


class Enter(NamedTuple):
    """You are in another zone, a Planet or a Room, with no items or players yet. It is whole once `items` says so."""

    zone: str
    shell: dict[str, Any]
    open_to_all: bool


class Items(NamedTuple):
    """A chunk of your zone's state or of an edit. Show the result once `more` is false."""

    removed: tuple[int, ...]
    added: tuple[Item, ...]
    more: bool


class Own(NamedTuple):
    """Your own body, unrounded, after the command of that number. `teleports` rises when it was put there."""

    number: int
    teleports: int
    position: XYZ
    velocity: XYZ
    frame: XYZW
    facing: float
    grounded: bool

    @classmethod
    def of(cls, number: int, teleports: int, body: Body) -> "Own":
        vectors = xyz(body.position), xyz(body.velocity), xyzw(body.frame)
        return cls(number, teleports, *vectors, body.facing, body.grounded)

    @property
    def body(self) -> Body:
        return Body(Vec(*self.position), Vec(*self.velocity), quat(self.frame), self.facing, self.grounded)


class Snapshot(NamedTuple):
    """The rows that changed, the numbers and names of players who came into view, and the numbers that left."""

    rows: bytes
    entered: tuple[tuple[int, str], ...]
    left: tuple[int, ...]


class Chat(NamedTuple):
    """A line of chat; with no name, the server's own."""

    name: str | None
    text: str


class Role(NamedTuple):
    """Whether you are an admin."""

    admin: bool


NOTICES: Mapping[str, type[Any]] = MappingProxyType(
    {"enter": Enter, "items": Items, "own": Own, "snapshot": Snapshot, "chat": Chat, "role": Role}
)
