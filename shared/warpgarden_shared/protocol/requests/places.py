"""The requests that make rooms, and that list places with their titles and rules."""

from typing import Annotated, NamedTuple

from pydantic import Field, StrictBool

from ...gameplay.places import Bookmark, PlaceInfo, PlaceLook, PlacePage
from ...gameplay.titles import TITLES_AT_ONCE
from ...geometry import XYZ
from ..results import PlaceRules, RoomSummary
from .declaring import TextLine, Word, request


@request("rooms", tuple[RoomSummary, ...], budget="commands", acts=False)
class Rooms(NamedTuple):
    """Ask for my rooms, in the order of their names."""


@request("make_room", str, budget="commands")
class MakeRoom(NamedTuple):
    """Make an empty room of mine, of that width, height and depth, and answer with its zone. I stay where I am."""

    name: Word
    size: XYZ


@request("titles", tuple[str, ...], budget="commands", acts=False)
class Titles(NamedTuple):
    """Ask for the title of each of these zones. `retitled` then tells me when one of them changes."""

    zones: Annotated[tuple[Word, ...], Field(max_length=TITLES_AT_ONCE)]


@request("set_title", str, budget="commands", acts=False)
class SetTitle(NamedTuple):
    """Give a zone a title, as its owner or an admin, or with "" take it away. The result is what it is called now."""

    zone: Word
    title: TextLine


@request("place_rules", PlaceRules, budget="commands", acts=False)
class GetPlaceRules(NamedTuple):
    """Ask what you let strangers do in your place."""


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
