"""What a zone's keeper publishes. Every field is a plain value, so that a change can cross a network."""

from typing import NamedTuple

from warpgarden_shared.building.gates import GateLink
from warpgarden_shared.gameplay.courses import Attempt
from warpgarden_shared.gameplay.hide_and_seek import Round
from warpgarden_shared.gameplay.props import Cube
from warpgarden_shared.geometry import XYZ, Vec
from warpgarden_shared.zones.catalogue import KindChanges
from warpgarden_shared.zones.climate import Schedule
from warpgarden_shared.zones.cone import Cone
from warpgarden_shared.zones.crops import Crop
from warpgarden_shared.zones.portals import Portal
from warpgarden_shared.zones.shape import Room
from warpgarden_shared.zones.zone import Edit


class ItemsChanged(NamedTuple):
    edit: Edit


class KindsChanged(NamedTuple):
    """The zone has caught up with the world's catalogue. `items` are those that it has of the kinds that changed."""

    changes: KindChanges
    items: tuple[int, ...]


class CoinsChanged(NamedTuple):
    """The balances that an edit left. Two zones may charge one player at once, so the higher `entry` counts."""

    entry: int
    balances: dict[str, int]


class BuildersChanged(NamedTuple):
    builders: tuple[str, ...]


class RoomResized(NamedTuple):
    shape: Room


class RoomGone(NamedTuple):
    """The store no longer has a room of this name. Its copy takes no more edits, and is about to be unloaded.

    A copy that has found that out by being loaded again knows neither the new name, nor who did it.
    """

    successor: str | None = None
    by: str | None = None


class LinksChanged(NamedTuple):
    links: tuple[GateLink, ...]


class ScheduleChanged(NamedTuple):
    schedule: Schedule


class ShotsChanged(NamedTuple):
    """All the fired portals that there are now, and those that the keeper closed without their owner's asking."""

    shots: tuple[Portal, ...]
    closed: tuple[Portal, ...] = ()


class PropRow(NamedTuple):
    """A prop as snapshots show it."""

    id: int
    kind: str
    position: Vec
    row: bytes


class PropsMoved(NamedTuple):
    props: tuple[PropRow, ...]


class PropLeft(NamedTuple):
    id: int
    to: str | None  # None if it was removed


class GripLost(NamedTuple):
    """That player does not hold that prop, or no longer."""

    prop: int
    holder: str


class CubesChanged(NamedTuple):
    """All that can be stood on now."""

    cubes: tuple[Cube, ...]


class StatesChanged(NamedTuple):
    flipped: tuple[int, ...]
    resting: tuple[int, ...]
    serial: int  # rises with each change that clients must say that they have seen; 0 for any other
    skips: tuple[tuple[int, int], ...] = ()  # as in `Zone.skips`, for the jukeboxes that have changed their tune


class CropsChanged(NamedTuple):
    crops: tuple[Crop, ...]
    gone: tuple[int, ...] = ()


class AttemptChanged(NamedTuple):
    attempt: Attempt


class RoundChanged(NamedTuple):
    round: Round


class DarknessChanged(NamedTuple):
    """A zone has gone dark for a round of hide-and-seek or, with no cone, is light again."""

    cone: Cone | None


class FireworkLit(NamedTuple):
    position: XYZ
    seed: int


class Announcement(NamedTuple):
    """A line of chat for everyone in the zone, except the player that `but` names."""

    text: str
    but: str | None = None


SlowChange = ItemsChanged | KindsChanged | RoomResized  # their outcomes are built off the tick
ZoneChange = (
    ItemsChanged
    | KindsChanged
    | CoinsChanged
    | BuildersChanged
    | RoomResized
    | RoomGone
    | LinksChanged
    | ScheduleChanged
    | ShotsChanged
    | PropsMoved
    | PropLeft
    | GripLost
    | CubesChanged
    | StatesChanged
    | CropsChanged
    | AttemptChanged
    | RoundChanged
    | DarknessChanged
    | FireworkLit
    | Announcement
)
