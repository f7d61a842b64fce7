"""The requests that load layouts, share them in the gallery, and take a player's places to another world."""

from typing import Annotated, NamedTuple

from pydantic import Field, StrictBool

from ...building.layout_file import LayoutEntry
from ...building.layout_import import LoadReport
from ...geometry import XYZ, Coordinate
from ...zones.reshaping import SomePatches
from ...zones.shape import AnyShape
from ..results import GalleryEntry, OwnPlace
from .declaring import Natural, Word, request

UPLOAD_ENTRIES = 250
UPLOAD_PATCHES = 100


@request("upload", acts=False)
class Upload(NamedTuple):
    """Send a layout's entries from `offset` on. Offset 0 starts a new layout."""

    offset: Natural
    entries: Annotated[tuple[LayoutEntry, ...], Field(max_length=UPLOAD_ENTRIES)]


@request("upload_terrain", acts=False)
class UploadTerrain(NamedTuple):
    """After a layout's entries, send the patches of its `surface`, which may be too many for one message."""

    patches: SomePatches


@request("load", LoadReport, budget="edits")
class Load(NamedTuple):
    """Load what was uploaded, as one edit. It is refused if I am no longer in that zone."""

    zone: Word
    surface: AnyShape | None
    merge: StrictBool = False
    dry_run: StrictBool = False


@request("stamp", tuple[int, ...], budget="edits")
class Stamp(NamedTuple):
    """Put what was uploaded down at a point of my zone, as `place` would, and answer with the new ids."""

    surface: AnyShape | None
    position: XYZ
    turn: Coordinate = 0.0
    snap: StrictBool = False


@request("share", GalleryEntry, budget="commands", acts=False)
class Share(NamedTuple):
    """Put a layout file, compressed with zlib, in the gallery. It replaces my entry of the same name."""

    name: Word
    layout: Annotated[bytes, Field(strict=True)]


@request("unshare", budget="commands", acts=False)
class Unshare(NamedTuple):
    """Take an entry of mine out of the gallery or, as an admin, anyone's."""

    entry: Natural


@request("gallery", tuple[GalleryEntry, ...], budget="commands", acts=False)
class Gallery(NamedTuple):
    """Ask for the newest 50 entries of the gallery, or for the 50 that come `before` the one with that id."""

    before: Natural | None = None


@request("gallery_layout", bytes, budget="commands", acts=False)
class GalleryLayout(NamedTuple):
    """Ask for an entry's layout file, compressed with zlib."""

    entry: Natural


@request("saving", bool, budget="commands", acts=False)
class Saving(NamedTuple):
    """Allow or forbid strangers to save my planet, home and rooms, or with nil only ask. Answers whether they may."""

    allowed: StrictBool | None = None


@request("own_places", tuple[OwnPlace, ...], budget="commands", acts=False)
class OwnPlaces(NamedTuple):
    """Ask for my planet, my home and my rooms."""


@request("pack_place", bytes, budget="commands", acts=False)
class PackPlace(NamedTuple):
    """Ask for the layout file of one of those, compressed with zlib, wherever I am."""

    zone: Word


@request("bring", LoadReport, budget="edits")
class Bring(NamedTuple):
    """Load what was uploaded into one of my own zones, wherever I am, as one edit. A room is made if need be.

    A planet takes the layout's ground and, to `resize` it, its radius too.
    """

    zone: Word
    surface: AnyShape
    resize: StrictBool = True
    dry_run: StrictBool = False
