"""What can be asked of a zone's keeper. Every field is a plain value, so that a request can cross a network."""

from typing import NamedTuple

from warpgarden_shared.building.blueprints import Target
from warpgarden_shared.building.brushes import Dab
from warpgarden_shared.building.decorating import Decoration
from warpgarden_shared.building.gates import GateLink
from warpgarden_shared.building.ground import PlanetSettings
from warpgarden_shared.building.layout_file import Layout
from warpgarden_shared.building.layout_import import LayoutLink, LoadReport
from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.gameplay.courses import Attempt
from warpgarden_shared.gameplay.hide_and_seek import Round
from warpgarden_shared.gameplay.props import Cube, PropKind, PropState
from warpgarden_shared.geometry import XYZ, Pose, Vec
from warpgarden_shared.movement.body import Body
from warpgarden_shared.protocol.notifications import Ghost
from warpgarden_shared.zones.behaviours import Chosen
from warpgarden_shared.zones.climate import Schedule, Weather
from warpgarden_shared.zones.cone import Cone
from warpgarden_shared.zones.crops import Crop
from warpgarden_shared.zones.portals import Portal
from warpgarden_shared.zones.shape import AnyShape, Room
from warpgarden_shared.zones.zone import Edit, Item

from ..store.journal import JournalEntry
from .changes import PropRow, StatesChanged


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


class PlaceItem(NamedTuple):
    builder: Builder
    kind: str
    tint: str | None
    target: Target
    fit: bool = False


class FillItems(NamedTuple):
    builder: Builder
    kind: str
    tint: str | None
    start: Target
    end: Vec


class MoveItems(NamedTuple):
    builder: Builder
    ids: tuple[int, ...]
    target: Target


class CopyItems(NamedTuple):
    builder: Builder
    ids: tuple[int, ...]
    target: Target


class RemoveItems(NamedTuple):
    builder: Builder
    ids: tuple[int, ...]


class PaintItems(NamedTuple):
    builder: Builder
    ids: tuple[int, ...]
    tint: str | None


class ConfigureItem(NamedTuple):
    builder: Builder
    id: int
    settings: Chosen


class WireItems(NamedTuple):
    builder: Builder
    source: int
    target: int
    is_wired: bool


class DabGround(NamedTuple):
    builder: Builder
    dab: Dab
    stroke: int


class SetPlanet(NamedTuple):
    builder: Builder
    settings: PlanetSettings


class DecorateRoom(NamedTuple):
    builder: Builder
    decoration: Decoration


class StampLayout(NamedTuple):
    builder: Builder
    layout: Layout
    target: Target


class LoadLayout(NamedTuple):
    builder: Builder
    layout: Layout
    merge: bool
    dry_run: bool
    radius: float | None = None  # that a planet takes, with the layout's ground


class PlaceGate(NamedTuple):
    """Put a new gate wherever there is room near the point of arrival, or `near` someone's feet."""

    builder: Builder
    dry_run: bool = False
    near: Pose | None = None


class TakeBack(NamedTuple):
    """Undo or redo one entry of the builder's journal."""

    builder: Builder
    entry: JournalEntry


class RollBack(NamedTuple):
    """Take back some of another player's entries, oldest first, as one edit."""

    builder: Builder
    entries: tuple[JournalEntry, ...]


EditRequest = (
    PlaceItem
    | FillItems
    | MoveItems
    | CopyItems
    | RemoveItems
    | PaintItems
    | ConfigureItem
    | WireItems
    | DabGround
    | SetPlanet
    | DecorateRoom
    | StampLayout
    | LoadLayout
    | PlaceGate
    | TakeBack
    | RollBack
)


class EditResult(NamedTuple):
    edit: Edit  # with ids for its new items, unless it was a dry run
    report: LoadReport | None = None  # for a load
    links: tuple[LayoutLink, ...] = ()  # those that a loaded layout asks for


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


class Owner(NamedTuple):
    """Whoever put out a ball: their node, with which it goes, and that node's number for it."""

    node: int
    number: int


class Prop(NamedTuple):
    id: int
    kind: PropKind
    home: str  # the zone that it started in
    start: Pose
    state: PropState
    holder: str | None = None
    moving: bool = True
    step_count: int = 0
    warps: int = 0
    teleports: int = 0
    owner: Owner | None = None
    dispenser: int | None = None  # the item that it came from
    is_stock: bool = False  # whether it is one of world.toml's


class SpawnProp(NamedTuple):
    """The answer is its id."""

    kind: PropKind
    position: Vec
    velocity: Vec
    owner: Owner | None = None


class ReceiveProp(NamedTuple):
    """Take over a prop from another keeper."""

    prop: Prop


class ResetProps(NamedTuple):
    """Remove the props that started in this zone, wherever they are, and make those of world.toml anew."""


class ReturnProp(NamedTuple):
    """Take a prop from whoever holds it, and put it back where it started."""

    prop: int


class RemoveProps(NamedTuple):
    """For every keeper."""

    props: tuple[int, ...]


class RemovePropOf(NamedTuple):
    """For every keeper: remove the ball that a player put out."""

    owner: Owner


class RehomeProps(NamedTuple):
    """For every keeper: a room is gone. The props that are in it or started there go to its `successor`, if any."""

    room: str
    successor: str | None


class AdoptProps(NamedTuple):
    """These props started in this room under its earlier name, and count against its limit."""

    props: tuple[Prop, ...]


class GrabProp(NamedTuple):
    prop: int
    holder: str
    body: Body


class HoldProp(NamedTuple):
    """Draw a carried prop toward a pose in any zone or, with a `velocity`, let go of it there."""

    prop: int
    holder: str
    zone: str
    pose: Pose
    velocity: Vec | None = None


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
