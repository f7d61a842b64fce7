"""The requests that change a zone's items, ground and gates."""

from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator, Field, StrictBool

from ...building.brushes import Amount, BrushRadius, SculptTool
from ...building.gates import GateLink
from ...errors import Refused
from ...geometry import XYZ, Coordinate
from ...zones.behaviours import Chosen
from ...zones.catalogue import Colour
from ...zones.terrain import GroundSurface
from ...zones.zone import MAX_ITEMS, Item
from ..results import GateChoice
from .declaring import Natural, Word, request


def _as_ids(ids: object) -> object:
    if isinstance(ids, tuple) and len(ids) > MAX_ITEMS:
        raise Refused("limit", f"An edit takes at most {MAX_ITEMS:,} items, not {len(ids):,}.")
    return (ids,) if isinstance(ids, int) else ids


Ids = Annotated[tuple[Natural, ...], Field(min_length=1, max_length=MAX_ITEMS), BeforeValidator(_as_ids)]


@request("place", Item, budget="edits")
class Place(NamedTuple):
    """Stand a new item on the first surface at or below a point of my zone, or `snap` it to a grid or a neighbour.

    To `fit` it, a window or a doorway replaces the wall there, stairs open the floor above, and a doorway gets steps.
    """

    kind: Word
    position: XYZ
    turn: Coordinate = 0.0
    snap: StrictBool = False
    tint: Colour | None = None
    fit: StrictBool = False


@request("fill", tuple[int, ...], budget="edits")
class Fill(NamedTuple):
    """Place what a drag from `position` to `end` does, without the places that are taken. Answers with the new ids."""

    kind: Word
    position: XYZ
    end: XYZ
    turn: Coordinate = 0.0
    snap: StrictBool = True
    tint: Colour | None = None


@request("move", Item, budget="edits")
class Move(NamedTuple):
    """Move items of my zone, with what stands on them. The first goes to the point, and `turn` is added to its own."""

    items: Ids
    position: XYZ
    turn: Coordinate = 0.0
    snap: StrictBool = False


@request("copy", tuple[int, ...], budget="edits")
class Copy(NamedTuple):
    """Like `move`, but it puts down copies, and answers with their ids."""

    items: Ids
    position: XYZ
    turn: Coordinate = 0.0
    snap: StrictBool = False


@request("remove", budget="edits")
class Remove(NamedTuple):
    """Remove items of my zone. What stood on them drops."""

    items: Ids


@request("paint", budget="edits")
class Paint(NamedTuple):
    """Tint items of my zone, or with nil give them their own colours back."""

    items: Ids
    tint: Colour | None


@request("sculpt", budget="edits")
class Sculpt(NamedTuple):
    """Dab the ground of my planet with a brush. `amount` is metres at the centre or, to flatten or smooth, a share.

    Dabs that follow each other with the same `stroke`, other than 0, are undone as one. `altitude` is that to flatten
    to, if not the ground's at that position.
    """

    position: XYZ
    tool: SculptTool
    radius: BrushRadius = 3.0
    amount: Amount = 1.0
    stroke: Natural = 0
    altitude: Coordinate | None = None


@request("paint_ground", budget="edits")
class PaintGround(NamedTuple):
    """Give the ground around a position another surface. `stroke` is as for `sculpt`."""

    position: XYZ
    surface: GroundSurface
    radius: BrushRadius = 2.0
    stroke: Natural = 0


@request("set_planet", budget="commands")
class SetPlanet(NamedTuple):
    """Change the planet that I am on or, from my home or a room, my own. It is one edit, and what is nil stays."""

    theme: Word | None = None
    radius: Coordinate | None = None
    water: Coordinate | Literal["off"] | None = None


@request("decorate", budget="edits")
class Decorate(NamedTuple):
    """Decorate the room that I am in, as one edit. What is nil stays. The colour `default` is a pattern's own."""

    wallpaper: Word | None = None
    floor: Word | None = None
    ceiling: Word | None = None
    wallpaper_colour: Colour | Literal["default"] | None = None
    floor_colour: Colour | Literal["default"] | None = None
    ceiling_colour: Colour | Literal["default"] | None = None


@request("configure", Item, budget="edits")
class Configure(NamedTuple):
    """Change some settings of an item of my zone."""

    item: Natural
    settings: Chosen


@request("wire", budget="edits")
class Wire(NamedTuple):
    """Lead a wire from any item of my zone to one that I may change."""

    source: Natural
    target: Natural


@request("unwire", budget="edits")
class Unwire(NamedTuple):
    """Take such a wire away."""

    source: Natural
    target: Natural


@request("undo", str, budget="edits")
class Undo(NamedTuple):
    """Take back my latest edit, in any zone, and answer with what was done."""


@request("redo", str, budget="edits")
class Redo(NamedTuple):
    """Take back my latest undo."""


@request("link", budget="edits")
class LinkGates(NamedTuple):
    """Join two gates that I may change, in any zones. Their earlier links end."""

    gate: Natural
    other: Natural


@request("unlink", budget="edits")
class Unlink(NamedTuple):
    """End the link of a gate that I may change."""

    gate: Natural


@request("links", tuple[GateLink, ...], acts=False)
class Links(NamedTuple):
    """Ask for the links of my zone's gates, in order to save it. It is refused where the owner forbids that."""


@request("gates", tuple[GateChoice, ...], budget="commands", acts=False)
class Gates(NamedTuple):
    """Ask for up to 200 gates that I may link, those with no link first."""
