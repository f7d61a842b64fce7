"""The edits that a zone's keeper can be asked to make, and its answer."""

from typing import NamedTuple

from warpgarden_shared.building.blueprints import Target
from warpgarden_shared.building.brushes import Dab
from warpgarden_shared.building.decorating import Decoration
from warpgarden_shared.building.ground import PlanetSettings
from warpgarden_shared.building.layout_file import Layout
from warpgarden_shared.building.layout_import import LayoutLink, LoadReport
from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.geometry import Pose, Vec
from warpgarden_shared.zones.behaviours import Chosen
from warpgarden_shared.zones.zone import Edit

from ..store.journal import JournalEntry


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
