"""What can be asked of a zone's keeper. Every field is a plain value, so that a request can cross a network."""

from typing import NamedTuple

from warpgarden_shared.building.gates import GateLink
from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.gameplay.courses import Attempt
from warpgarden_shared.gameplay.hide_and_seek import Round
from warpgarden_shared.gameplay.props import Cube
from warpgarden_shared.geometry import XYZ
from warpgarden_shared.movement.body import Body
from warpgarden_shared.protocol.notifications import Ghost
from warpgarden_shared.zones.climate import Schedule, Weather
from warpgarden_shared.zones.cone import Cone
from warpgarden_shared.zones.crops import Crop
from warpgarden_shared.zones.portals import Portal
from warpgarden_shared.zones.shape import AnyShape, Room
from warpgarden_shared.zones.zone import Item

from .changes import PropRow, StatesChanged
from .edit_requests import EditRequest
from .prop_requests import (
    AdoptProps,
    GrabProp,
    HoldProp,
    ReceiveProp,
    RehomeProps,
    RemovePropOf,
    RemoveProps,
    ResetProps,
    ReturnProp,
    SpawnProp,
)


class Follow(NamedTuple):
    """Ask for the `ZoneState`, in order to follow the changes after it."""


class ZoneState(NamedTuple):
    """A whole zone, as it is after the change of that number."""

    number: int
    shape: AnyShape
    open_to_all: bool
    builders: tuple[str, ...]
    cone: Cone | None
    items: tuple[Item, ...]
    links: tuple[GateLink, ...]
    schedule: Schedule
    shots: tuple[Portal, ...]
    props: tuple[PropRow, ...]
    cubes: tuple[Cube, ...] = ()
    ghost: Ghost | None = None
    crops: tuple[Crop, ...] = ()
    # A zone that its keeper has only just read has none of these.
    states: StatesChanged = StatesChanged((), (), 0)
    round: Round = Round()
    attempt: Attempt = Attempt()


class Refit(NamedTuple):
    """Bring the zone up to date with the world's catalogue, if it is loaded."""


class SetBuilders(NamedTuple):
    builders: tuple[str, ...]


class SetLinks(NamedTuple):
    links: tuple[GateLink, ...]


class ResizeRoom(NamedTuple):
    shape: Room


class RenameRoom(NamedTuple):
    zone: str  # its new name, in full
    by: str


class DeleteRoom(NamedTuple):
    """Unless it is `confirmed`, only an empty room is deleted. The answer is how many coins were paid back."""

    confirmed: bool
    by: str


RoomRequest = ResizeRoom | RenameRoom | DeleteRoom


class SetHour(NamedTuple):
    hour: float


class HoldHour(NamedTuple):
    is_held: bool


class SetWeather(NamedTuple):
    weather: Weather


class AddShot(NamedTuple):
    """Open a portal that a player fired, in place of their earlier one of that slot here."""

    portal: Portal


class RelinkShots(NamedTuple):
    """These are all the portals that a player's gun has here."""

    owner: str
    portals: tuple[Portal, ...]


class CloseShots(NamedTuple):
    """Close every fired portal here but those of some players. The answer is how many were closed."""

    but: tuple[str, ...] = ()


class OpenCopy(NamedTuple):
    """Make this zone a copy of a course."""

    shape: AnyShape
    cone: Cone | None
    items: tuple[Item, ...]
    ghost: Ghost | None


class SetAttempt(NamedTuple):
    attempt: Attempt


class PayOut(NamedTuple):
    """Publish the balances that a reward has left."""

    entry: int
    balances: dict[str, int]


class UseItem(NamedTuple):
    """For a player who has been found to be in reach of it, and to be let through its lock."""

    id: int


class TendCrop(NamedTuple):
    """Water a crop or, if it is ripe, harvest it, for a player in reach. The answer is whether it was harvested."""

    builder: Builder
    id: int


class Touch(NamedTuple):
    """All the sensors of the zone that a player now touches."""

    node: int
    player: str
    items: tuple[int, ...]


class AvatarState(NamedTuple):
    name: str
    body: Body
    yaw: float
    teleports: int


class ReportAvatars(NamedTuple):
    """One node's avatars in the zone. It is sent each tick, but only of those near a prop or in a round."""

    avatars: tuple[AvatarState, ...]


class StartRound(NamedTuple):
    """Start hide-and-seek. The answer is what to tell the seeker."""

    seeker: AvatarState
    hiders: tuple[AvatarState, ...]


class StopRound(NamedTuple):
    name: str  # of whoever stops it


class LightFirework(NamedTuple):
    position: XYZ
    seed: int


# A question is answered, or refused. An order is neither, so it can be sent from within the tick.
Question = (
    Follow
    | Refit
    | EditRequest
    | SetHour
    | HoldHour
    | SetWeather
    | AddShot
    | CloseShots
    | SpawnProp
    | ResetProps
    | GrabProp
    | StartRound
    | UseItem
    | TendCrop
    | OpenCopy
    | RoomRequest
)
Order = (
    SetBuilders
    | SetLinks
    | RelinkShots
    | ReceiveProp
    | ReturnProp
    | RemoveProps
    | RemovePropOf
    | StopRound
    | LightFirework
    | HoldProp
    | ReportAvatars
    | Touch
    | SetAttempt
    | PayOut
    | RehomeProps
    | AdoptProps
)
