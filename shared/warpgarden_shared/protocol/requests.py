"""What a client may send, declared once. A message's fields are its `params`; the reference page is made from here."""

import re
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

from pydantic import BeforeValidator, Field, StrictBool

from ..building.brushes import Amount, BrushRadius, SculptTool
from ..building.gates import GateLink
from ..building.layout_file import LayoutEntry
from ..building.layout_import import LoadReport
from ..errors import Refused
from ..gameplay.appearance import Costume, Gesture, Look, ModelName, PackedOutfit
from ..gameplay.mail import Letter
from ..gameplay.places import Bookmark, Person, PlaceInfo, PlaceLook, PlacePage
from ..gameplay.titles import TITLES_AT_ONCE
from ..geometry import XYZ, Coordinate
from ..models.fitting import ModelSlot
from ..models.kinds import ModelSettings
from ..movement.step import MoveCommand, Pitch, Yaw
from ..text import MAX_LINE_LENGTH, clean_name
from ..zones.behaviours import Chosen
from ..zones.catalogue import Colour
from ..zones.portals import Portal
from ..zones.reshaping import SomePatches
from ..zones.shape import AnyShape
from ..zones.terrain import GroundSurface
from ..zones.zone import MAX_ITEMS, Item
from .rate_limits import Budget
from .results import (
    BestTime,
    CourseInfo,
    CoursePreview,
    GalleryEntry,
    GateChoice,
    InvitationStatus,
    Members,
    ModelAllowance,
    ModelInfo,
    OwnPlace,
    Party,
    PlaceRules,
    Presence,
    RoomSummary,
    Welcome,
)
from .transfer import Hash

VERSION = 2
SUBPROTOCOL = "warpgarden"
DEFAULT_PORT = 7470
WORLD_ID_HEADER = "Warpgarden-World"
UPLOAD_ENTRIES = 250
UPLOAD_PATCHES = 100
MAX_CLIENT_MESSAGE_BYTES = 256 * 1024
MAX_HELLO_BYTES = 2 * 1024
MAX_WAITING_REQUESTS = 64
MAX_SIDE_MESSAGE_BYTES = 64 * 1024
TICKET_PREFIX = "ticket."  # a ticket is offered as a subprotocol, since a web page can set no other header

Natural = Annotated[int, Field(strict=True, ge=0, lt=2**53)]
Word = Annotated[str, Field(strict=True, max_length=100)]
TextLine = Annotated[str, Field(strict=True, max_length=MAX_LINE_LENGTH)]
Secret = Annotated[str, Field(strict=True, min_length=32, max_length=128)]


def player_name(typed: str) -> str:
    """The name as a world will know it, or a refusal."""
    try:
        if re.fullmatch(r"(\d+\.){3}\d+", name := clean_name(typed)):
            raise ValueError("a name cannot be an address")  # /ban takes either
        return name
    except ValueError as error:
        raise Refused("invalid", f"{typed!r} will not do: {error}.", "Choose another name.") from None


def _as_ids(ids: object) -> object:
    if isinstance(ids, tuple) and len(ids) > MAX_ITEMS:
        raise Refused("limit", f"An edit takes at most {MAX_ITEMS:,} items, not {len(ids):,}.")
    return (ids,) if isinstance(ids, int) else ids


Ids = Annotated[tuple[Natural, ...], Field(min_length=1, max_length=MAX_ITEMS), BeforeValidator(_as_ids)]

Purpose = Literal["download", "upload"]  # of a side connection

Request = tuple[Any, ...]
Caller = Literal["stranger", "anyone", "avatar"]  # before hello, after it, or after it with an avatar

R = TypeVar("R", bound=Request)


class Method(NamedTuple):
    params: type[Any]
    result: Any  # the type of what the response holds
    caller: Caller
    budget: Budget | None  # the rate that it counts against, besides that of all messages
    acts: bool  # whether it acts in the world, and so waits for the movement commands that were sent before it


_declared: dict[str, Method] = {}
METHODS: Mapping[str, Method] = MappingProxyType(_declared)


def request(
    name: str, result: Any = None, *, caller: Caller = "anyone", budget: Budget | None = None, acts: bool = True
) -> Callable[[type[R]], type[R]]:
    """Declare a request. Its name on the wire is written out, so that renaming the class changes nothing."""

    def declare(params: type[R]) -> type[R]:
        _declared[name] = Method(params, result, caller, budget, acts)
        return params

    return declare


class Resume(NamedTuple):
    """What a client that was cut off remembers: its `session`, and the number of the last chat that it heard."""

    session: Natural
    heard: Natural


@request("hello", Welcome, caller="stranger", acts=False)
class Hello(NamedTuple):
    """Log in. The first use of a name claims it for that secret. With no avatar, one only watches and edits.

    One that `resumes` claims no name, gets the chat that it missed, and is refused if a later session has the avatar.
    With no avatar and no `zones`, nothing of any zone is sent until a slash command takes the client to one.
    A model of the `costume` that this world lacks is worn once it has one of that name.
    """

    version: Natural
    name: Word
    secret: Secret
    avatar: StrictBool = True
    resumes: Resume | None = None
    look: Look | None = None
    zones: StrictBool = True
    outfit: PackedOutfit = b""
    costume: Costume | None = None


@request("ping", acts=False)
class Ping(NamedTuple):
    """Answered after everything that the server has queued for this client."""


@request("step", caller="avatar", acts=False)
class Step(NamedTuple):
    """One numbered movement command, for one step of 1/30 s. Numbers start at 1 and rise."""

    number: Natural
    command: MoveCommand


@request("seen", caller="avatar", acts=False)
class Seen(NamedTuple):
    """My later movement commands are predicted with the `states` of my zone up to that serial number."""

    zone: Word
    serial: Natural


NOTIFYING = (Step, Seen)  # these are sent with no id, and never answered


@request("say", budget="chat", acts=False)
class Say(NamedTuple):
    """Chat to the whole world."""

    text: TextLine


@request("who", tuple[Presence, ...], budget="commands", acts=False)
class Who(NamedTuple):
    """Ask who is playing."""


@request("invitation", InvitationStatus, budget="commands", acts=False)
class Invitation(NamedTuple):
    """For admins: look at the world's invitation, or first open it, renew its links or close it."""

    action: Literal["look", "open", "renew", "close"] = "look"


@request("slash", str, budget="commands")
class Slash(NamedTuple):
    """Run a slash command, and answer with its reply."""

    line: TextLine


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


@request("rooms", tuple[RoomSummary, ...], budget="commands", acts=False)
class Rooms(NamedTuple):
    """Ask for my rooms, in the order of their names."""


@request("make_room", str, budget="commands")
class MakeRoom(NamedTuple):
    """Make an empty room of mine, of that width, height and depth, and answer with its zone. I stay where I am."""

    name: Word
    size: XYZ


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


@request("place_rules", PlaceRules, budget="commands", acts=False)
class GetPlaceRules(NamedTuple):
    """Ask what you let strangers do in your place."""


@request("members", Members, budget="commands", acts=False)
class ListMembers(NamedTuple):
    """List the players and the bans whose names start with that. It is for admins."""

    start: Word = ""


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


@request("fire", Portal, caller="avatar", budget="shots")
class Fire(NamedTuple):
    """Shoot one end of my pair, from where the step of that number left me. A refusal leaves the old one."""

    slot: Annotated[int, Field(strict=True, ge=0, le=1)]
    number: Natural
    yaw: Yaw
    pitch: Pitch


@request("clear_portals", budget="shots")
class ClearPortals(NamedTuple):
    """Close both ends of my pair."""


@request("grab", caller="avatar")
class Grab(NamedTuple):
    """Pick up a prop that was within my reach and sight after the step of that number."""

    prop: Natural
    number: Natural


@request("throw", caller="avatar")
class Throw(NamedTuple):
    """Throw what I carry along that aim, as of the step of that number."""

    number: Natural
    yaw: Yaw
    pitch: Pitch


@request("drop", caller="avatar")
class Drop(NamedTuple):
    """Let go of what I carry."""


@request("use", caller="avatar", budget="commands")
class Use(NamedTuple):
    """Use an item that is in my sight within 3 m, such as a door or a button. It waters a crop, or harvests it."""

    item: Natural


@request("dress", caller="avatar", budget="commands")
class Dress(NamedTuple):
    """Change my avatar's look and, unless it is nil, its outfit."""

    look: Look
    outfit: PackedOutfit | None = None


@request("wear", caller="avatar", budget="commands")
class Wear(NamedTuple):
    """Wear one of this world's models as my hat or as my body. An empty name takes it off."""

    slot: ModelSlot
    model: ModelName


@request("emote", caller="avatar", budget="commands")
class Emote(NamedTuple):
    """Make a gesture, which ends by itself."""

    gesture: Gesture


@request("sit", caller="avatar", budget="commands")
class Sit(NamedTuple):
    """Sit on an item beside me or, with nil, stand up. A step that walks or jumps also stands up."""

    item: Natural | None


@request("titles", tuple[str, ...], budget="commands", acts=False)
class Titles(NamedTuple):
    """Ask for the title of each of these zones. `retitled` then tells me when one of them changes."""

    zones: Annotated[tuple[Word, ...], Field(max_length=TITLES_AT_ONCE)]


@request("set_title", str, budget="commands", acts=False)
class SetTitle(NamedTuple):
    """Give a zone a title, as its owner or an admin, or with "" take it away. The result is what it is called now."""

    zone: Word
    title: TextLine


@request("mail", tuple[Letter, ...], budget="commands", acts=False)
class Mail(NamedTuple):
    """Ask for my letters, oldest first. That marks none as read."""


@request("send_letter", budget="chat", acts=False)
class SendLetter(NamedTuple):
    """Leave a letter for anyone who has joined this world, whether they are here or away."""

    name: Word
    text: TextLine


@request("read_letter", budget="commands", acts=False)
class ReadLetter(NamedTuple):
    """Mark a letter of mine as read."""

    id: Natural


@request("delete_letter", budget="commands", acts=False)
class DeleteLetter(NamedTuple):
    """Throw a letter of mine away."""

    id: Natural


@request("address_book", tuple[str, ...], budget="commands", acts=False)
class AddressBook(NamedTuple):
    """Ask for up to 120 names to write to: those whom I trust or who have written to me, and then the newest."""


@request("guest_book", tuple[Letter, ...], caller="avatar", budget="commands")
class GuestBook(NamedTuple):
    """Ask for the notes in a guest book that is within reach, oldest first."""

    item: Natural


@request("sign_book", caller="avatar", budget="chat")
class SignBook(NamedTuple):
    """Write a note in a guest book that is within reach."""

    item: Natural
    text: TextLine


@request("remove_note", budget="commands", acts=False)
class RemoveNote(NamedTuple):
    """Take a note out of a guest book, as its writer, the book's owner or an admin."""

    id: Natural


@request("places_of", tuple[PlaceInfo, ...], budget="commands", acts=False)
class PlacesOf(NamedTuple):
    """Ask for a player's planet, home and rooms, unless they are closed to me; or, with nil, for the world's places."""

    owner: Word | None = None


@request("planets", PlacePage, budget="commands", acts=False)
class Planets(NamedTuple):
    """Ask for 24 planets that I may visit, the latest visited first, without mine and those of players whom I block.

    `search` is a part of the owner's name or of the title, and `after` is the `next` of the page before. With
    `indoors`, each is followed by its owner's home and rooms.
    """

    search: Word = ""
    after: Bookmark | None = None
    indoors: StrictBool = False


@request("look_at_place", PlaceLook, budget="commands", acts=False)
class LookAtPlace(NamedTuple):
    """Ask what a zone that I may visit looks like."""

    zone: Word


@request("people", tuple[Person, ...], budget="commands", acts=False)
class People(NamedTuple):
    """Ask for the others who play, my friends, and those whom I block. A `search` of names also finds 24 others."""

    search: Word = ""


@request("star", budget="commands", acts=False)
class Star(NamedTuple):
    """Mark a player as my friend, or take that mark away. They are not told."""

    name: Word
    starred: StrictBool = True


@request("report", str, budget="chat", acts=False)
class Report(NamedTuple):
    """Tell the admins about a player. The result says where the report has gone."""

    name: Word
    text: TextLine


@request("models", tuple[ModelInfo, ...], budget="commands", acts=False)
class Models(NamedTuple):
    """Ask for the kinds that are made of models, by name."""


@request("model_allowance", ModelAllowance, budget="commands", acts=False)
class AskModelAllowance(NamedTuple):
    """Ask whether I may add models."""


@request("add_model", ModelInfo, budget="edits")
class AddModel(NamedTuple):
    """Make a kind of a mesh that has been uploaded. With `replace`, it may take the place of a model of its name."""

    hash: Hash
    settings: ModelSettings
    replace: StrictBool = False


@request("remove_model", int, budget="edits")
class RemoveModel(NamedTuple):
    """Take a model out of the catalogue. The result is how many items that leaves as placeholders."""

    name: Word


@request("courses", tuple[CourseInfo, ...], budget="commands", acts=False)
class Courses(NamedTuple):
    """Ask for 50 of the published courses from `offset` on: the built-in ones in their order, then the most played.

    With a `zone`, it answers only with that course, if it is published.
    """

    offset: Natural = 0
    zone: Word | None = None


@request("best_times", tuple[BestTime, ...], budget="commands", acts=False)
class BestTimes(NamedTuple):
    """Ask for the best 100 times of a course, one for each player, best first."""

    zone: Word


@request("course_preview", CoursePreview, budget="commands", acts=False)
class PreviewCourse(NamedTuple):
    """Ask what a published course looks like."""

    zone: Word


@request("parties", tuple[Party, ...], budget="commands", acts=False)
class Parties(NamedTuple):
    """Ask who waits for me to join them in a course."""


@request("side_ticket", str, budget="commands", acts=False)
class SideTicket(NamedTuple):
    """Ask for a ticket that opens one [side connection](#side-connections), within 30 s."""

    purpose: Purpose
