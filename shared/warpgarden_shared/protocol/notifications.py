"""What the server sends. A message's fields are its `params`; docs/protocol.md is made from here."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from pydantic import BaseModel

from ..gameplay.appearance import Appearance
from ..gameplay.hide_and_seek import Round
from ..geometry import XYZ, XYZW, Vec, quat, xyz, xyzw
from ..movement.body import Body
from ..movement.step import Speeds
from ..zones.catalogue import Kind
from ..zones.climate import Pace, Schedule
from ..zones.portals import Portal
from ..zones.zone import Item
from .rate_limits import Rates


class Welcome(BaseModel):
    """The result of `hello`: the world's name, and yours as it is written there.

    `session` is for a later `resumes`. `colours` are those of your two portals, and `pays` says whether building costs
    you coins. The console has no `rates`. `zones` are those that are no player's own. `commands` has each slash
    command's usage, its summary, and whether it is for admins.
    """

    world: str
    name: str
    session: int
    speeds: Speeds
    pace: Pace
    rates: Rates | None
    catalogue: tuple[Kind, ...]
    colours: tuple[str, str] | None
    pays: bool
    zones: tuple[str, ...]
    commands: tuple[tuple[str, str, bool], ...]


class Hold(NamedTuple):
    """You now hold a zone. Its items and portals follow.

    Its shape is `{"kind": "planet", "radius": r}` or `{"kind": "room", "size": [x, height, z]}`.

    In one with a `cone`, of an `angle` and a `distance`, you are told only of the players and props that you can see.
    """

    zone: str
    shape: dict[str, Any]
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
    """Your own body, unrounded, after the command of that number. `teleports` rises when it was put there.

    `position` is the feet. `frame` turns +Y to your up, and is what yaw, pitch and `facing` are measured in. `lean` is
    what a portal has tipped you by, and wears off.
    """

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
    """What moved; the numbers that came into view, with a player's name or a prop's kind; and those that left.

    A player who is in view is in `entered` again whenever their appearance changes.
    """

    rows: tuple[Rows, ...]
    entered: tuple[tuple[int, str, Appearance | None], ...]
    left: tuple[int, ...]


class Carrying(NamedTuple):
    """The prop that you carry now, if any."""

    prop: int | None


class Purse(NamedTuple):
    """Your balance."""

    coins: int


class Chat(NamedTuple):
    """A line of chat; with no name, the server's own. A whisper says whom it is `to`. Numbers rise, or are 0."""

    name: str | None
    text: str
    to: str | None = None
    number: int = 0


class Role(NamedTuple):
    """Whether you are an admin."""

    admin: bool


NOTIFICATIONS: Mapping[str, type[Any]] = MappingProxyType(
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
            Appearance,
        )
    }
)
