"""What the server sends unasked. A message's fields are its `params`; the protocol's reference is made from here."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import AfterValidator, Field
from pyglm import glm

from ..core.rows import PLAYER
from ..gameplay.appearance import Appearance
from ..gameplay.courses import MAX_GHOST_ROWS, Attempt
from ..gameplay.hide_and_seek import Round
from ..gameplay.news import News
from ..gameplay.party import Firework, Gathering
from ..gameplay.props import MAX_CUBES, Cube
from ..geometry import Vec
from ..movement.body import Body
from ..movement.step import SPEED_CAP
from ..ranges import Count, Name
from ..zones.catalogue import KindChanges
from ..zones.climate import Schedule, Time
from ..zones.cone import Cone
from ..zones.crops import Crop
from ..zones.portals import Portal
from ..zones.reshaping import Reshaping
from ..zones.shape import AnyShape
from ..zones.zone import MAX_ITEMS, Item

MAX_SNAPSHOT_ZONES = 32
MAX_ROWS_BYTES = 32 * 1024

Notification = tuple[Any, ...]

N = TypeVar("N", bound=Notification)

_declared: dict[str, type[Any]] = {}
NOTIFICATIONS: Mapping[str, type[Any]] = MappingProxyType(_declared)


def notification(name: str) -> Callable[[type[N]], type[N]]:
    """Declare a notification. Its name on the wire is written out, so that renaming the class changes nothing."""

    def declare(message: type[N]) -> type[N]:
        _declared[name] = message
        return message

    return declare


def _within_speed_cap(body: Body) -> Body:
    if glm.length(body.velocity) > SPEED_CAP + 1:  # the leap out of a floor can add a little
        raise ValueError(f"it moves faster than {SPEED_CAP:g} m/s")
    return body


def _square(portal: Portal) -> Portal:
    if any(abs(glm.dot(Vec(*end.normal), Vec(*end.up))) > 0.01 for end in (portal, portal.exit) if end):
        raise ValueError("its up must be square to its normal")
    return portal


@notification("world")
class WorldId(NamedTuple):
    """The world's id. It is the first message to a client that asked for the subprotocol."""

    id: Name


@notification("closing")
class Closing(NamedTuple):
    """Why the server is about to close the connection, as in a refusal. A close frame holds only 123 bytes of that."""

    code: str
    cause: str
    remedy: str = ""


@notification("hold")
class Hold(NamedTuple):
    """You are being sent a zone. Its climate, items and portals follow.

    In a zone with a `cone`, you are told only of the players and props that you can see.
    """

    zone: Name
    shape: AnyShape
    open_to_all: bool
    builders: tuple[Name, ...]
    cone: Cone | None = None


@notification("climate")
class Climate(NamedTuple):
    """A zone's schedule, and the time on the server's clock, in seconds. It follows `hold`, and each change."""

    zone: Name
    time: Time
    schedule: Schedule


@notification("builders")
class Builders(NamedTuple):
    """Who may build in a player's zone has changed: its owner, then those whom they trust."""

    zone: Name
    builders: tuple[Name, ...]


@notification("forget")
class Forget(NamedTuple):
    """You no longer hold a zone. Drop its items, and its portals unless they are yours."""

    zone: Name


@notification("items")
class Items(NamedTuple):
    """A chunk of a zone's items, or of an edit. While `more` is true, the zone or the edit is not yet complete.

    A planet's terrain comes in these chunks too, and not in `hold`. Apply a chunk's `reshaping` before its items.
    """

    zone: Name
    removed: tuple[int, ...]
    added: Annotated[tuple[Item, ...], Field(max_length=MAX_ITEMS)]
    more: bool = False
    reshaping: Reshaping | None = None


@notification("portals")
class Portals(NamedTuple):
    """Portals that closed, and portals that are new or have another exit: your own, and those of zones you hold."""

    removed: tuple[int, ...]
    added: tuple[Annotated[Portal, AfterValidator(_square)], ...]


@notification("states")
class States(NamedTuple):
    """Items of a zone that have left their resting state, and those that have come back to it. It holds at once.

    If it has a `serial` and is of your own zone, answer with `seen` before your next `step`. `skips` pairs
    each jukebox that has changed its tune with how many tunes it now is past the one of its setting.
    """

    zone: Name
    flipped: Annotated[tuple[int, ...], Field(max_length=MAX_ITEMS)]
    resting: Annotated[tuple[int, ...], Field(max_length=MAX_ITEMS)]
    serial: Count = 0
    skips: Annotated[tuple[tuple[int, Count], ...], Field(max_length=MAX_ITEMS)] = ()


@notification("crops")
class Crops(NamedTuple):
    """New states of some of a zone's crops, and the ids of those that are gone. It holds at once.

    A crop grows by 1 in its kind's `crop.days` of wet soil. Rain in the zone's schedule keeps the soil wet until a day
    after it ends.
    """

    zone: Name
    crops: Annotated[tuple[Crop, ...], Field(max_length=MAX_ITEMS)]
    gone: Annotated[tuple[int, ...], Field(max_length=MAX_ITEMS)] = ()


@notification("cubes")
class Cubes(NamedTuple):
    """All the cubes of a zone that can be stood on now. It holds at once."""

    zone: Name
    cubes: Annotated[tuple[Cube, ...], Field(max_length=MAX_CUBES)]


@notification("ghost")
class Ghost(NamedTuple):
    """The best run of the course that a zone is a copy of: a player's row for every third tick from its start."""

    zone: Name
    name: Name
    rows: Annotated[bytes, Field(max_length=MAX_GHOST_ROWS * PLAYER.size)]


@notification("own")
class Own(NamedTuple):
    """Your own body, unrounded, after the movement command of that number. `teleports` rises when it was put there."""

    number: Count
    teleports: Count
    body: Annotated[Body, AfterValidator(_within_speed_cap)]


@notification("watch")
class Watch(NamedTuple):
    """What you get in place of `own` when you have no avatar: the zone that you are in."""

    zone: Name


class Rows(NamedTuple):
    """What changed in one zone: whole rows of players and props, and players' moves from their latest row there."""

    zone: Name
    players: Annotated[bytes, Field(max_length=MAX_ROWS_BYTES)]
    props: Annotated[bytes, Field(max_length=MAX_ROWS_BYTES)]
    moves: Annotated[bytes, Field(max_length=MAX_ROWS_BYTES)]


class Entered(NamedTuple):
    """An entity that came into view: a player, with a name and an appearance, or a prop, with its kind as the name."""

    id: int
    name: Name
    appearance: Appearance | None


@notification("snapshot")
class Snapshot(NamedTuple):
    """What moved, which entities came into view, and the ids of those that left it.

    A player who is in view is in `entered` again whenever their appearance changes.
    """

    rows: Annotated[tuple[Rows, ...], Field(max_length=MAX_SNAPSHOT_ZONES)]
    entered: tuple[Entered, ...]
    left: tuple[int, ...]


@notification("heads")
class Heads(NamedTuple):
    """The players in view whose heads are turned. All others look ahead.

    Each takes four bytes: the id as a u16, and the degrees to the left and up, each as an i8.
    """

    rows: Annotated[bytes, Field(max_length=MAX_ROWS_BYTES)]


@notification("carrying")
class Carrying(NamedTuple):
    """The prop that you carry now, if any."""

    prop: int | None


@notification("purse")
class Balance(NamedTuple):
    """How many coins you have."""

    coins: int


@notification("chat")
class Chat(NamedTuple):
    """A line of chat; with no name, the server's own. A whisper says whom it is `to`. Numbers rise, or are 0.

    One that is `on_card` is also in `news`, so a client that shows the news leaves it out.
    """

    name: Name | None
    text: str
    to: Name | None = None
    number: Count = 0
    on_card: bool = False


@notification("unread")
class Unread(NamedTuple):
    """How many unread letters you have. It is 0 until you are told otherwise."""

    letters: Count


@notification("retitled")
class Retitled(NamedTuple):
    """A zone has a new title. You are told if you gave it, or if it is among the last 256 that you asked about."""

    zone: Name
    title: str


@notification("role")
class Role(NamedTuple):
    """Whether you are an admin."""

    admin: bool


notification("kinds")(KindChanges)
notification("news")(News)
notification("round")(Round)
notification("manner")(Appearance)
notification("attempt")(Attempt)
notification("gathering")(Gathering)
notification("firework")(Firework)
