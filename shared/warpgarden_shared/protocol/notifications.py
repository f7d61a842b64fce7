"""What the server sends unasked. A message's fields are its `params`; the protocol's reference is made from here."""

from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

from ..gameplay.appearance import Appearance
from ..gameplay.hide_and_seek import Round
from ..movement.body import Body
from ..zones.climate import Schedule
from ..zones.cone import Cone
from ..zones.portals import Portal
from ..zones.shape import AnyShape
from ..zones.zone import Item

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


@notification("world")
class WorldId(NamedTuple):
    """The world's id. It is the first message to a client that asked for the subprotocol."""

    id: str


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

    zone: str
    shape: AnyShape
    open_to_all: bool
    builders: tuple[str, ...]
    cone: Cone | None = None


@notification("climate")
class Climate(NamedTuple):
    """A zone's schedule, and the time on the server's clock, in seconds. It follows `hold`, and each change."""

    zone: str
    time: float
    schedule: Schedule


@notification("builders")
class Builders(NamedTuple):
    """Who may build in a player's zone has changed: its owner, then those whom they trust."""

    zone: str
    builders: tuple[str, ...]


@notification("forget")
class Forget(NamedTuple):
    """You no longer hold a zone. Drop its items, and its portals unless they are yours."""

    zone: str


@notification("items")
class Items(NamedTuple):
    """A chunk of a zone's items, or of an edit. While `more` is true, the zone or the edit is not yet complete."""

    zone: str
    removed: tuple[int, ...]
    added: tuple[Item, ...]
    more: bool = False


@notification("portals")
class Portals(NamedTuple):
    """Portals that closed, and portals that are new or have another exit: your own, and those of zones you hold."""

    removed: tuple[int, ...]
    added: tuple[Portal, ...]


@notification("own")
class Own(NamedTuple):
    """Your own body, unrounded, after the movement command of that number. `teleports` rises when it was put there."""

    number: int
    teleports: int
    body: Body


@notification("watch")
class Watch(NamedTuple):
    """What you get in place of `own` when you have no avatar: the zone that you are in."""

    zone: str


class Rows(NamedTuple):
    """The rows that changed in one zone."""

    zone: str
    players: bytes
    props: bytes


class Entered(NamedTuple):
    """An entity that came into view: a player, with a name and an appearance, or a prop, with its kind as the name."""

    id: int
    name: str
    appearance: Appearance | None


@notification("snapshot")
class Snapshot(NamedTuple):
    """What moved, which entities came into view, and the ids of those that left it.

    A player who is in view is in `entered` again whenever their appearance changes.
    """

    rows: tuple[Rows, ...]
    entered: tuple[Entered, ...]
    left: tuple[int, ...]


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
    """A line of chat; with no name, the server's own. A whisper says whom it is `to`. Numbers rise, or are 0."""

    name: str | None
    text: str
    to: str | None = None
    number: int = 0


@notification("role")
class Role(NamedTuple):
    """Whether you are an admin."""

    admin: bool


notification("round")(Round)
notification("manner")(Appearance)
