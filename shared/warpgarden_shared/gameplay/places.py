"""Where one can go, and who is where: what the Places and friends panel shows."""

from typing import Annotated, NamedTuple

from pydantic import Field

from ..ranges import Count, Name
from ..zones.shape import AnyShape
from ..zones.zone import Item

PLANETS_AT_ONCE = 24
MAX_STARRED = 200
MAX_FOUND_PEOPLE = 24  # strangers who are away, in one search
MAX_WORLD_PLACES = 200
MAX_SEARCH_LENGTH = 40
MAX_PICTURE_ITEMS = 200
REPORTS_AT_ONCE, SECONDS_BETWEEN_REPORTS = 3, 600


class PlaceInfo(NamedTuple):
    """A zone that you may visit, and how many players are in it. The world's own have no `owner`."""

    zone: Name
    title: str
    owner: Name | None
    players: Count


class Bookmark(NamedTuple):
    """Where a page of planets ends."""

    visited_at: Annotated[int, Field(strict=True, ge=0, lt=2**53)]
    key: Annotated[str, Field(strict=True, max_length=500)]


class PlacePage(NamedTuple):
    """Some places, and what to ask for the next ones with, if there are more."""

    places: tuple[PlaceInfo, ...]
    next: Bookmark | None


class Person(NamedTuple):
    """Another player. `place` is where they play, if you may go there, and `gate` leads from your planet to theirs."""

    name: Name
    is_playing: bool
    place: PlaceInfo | None
    ping_ms: Count
    is_open: bool  # whether you may visit their planet
    is_starred: bool
    is_trusted: bool
    trusts_me: bool
    gate: Count | None
    asks_to_link: bool
    is_blocked: bool

    @property
    def is_friend(self) -> bool:
        """It is one's own choice, and the other is not asked."""
        return (self.is_starred or self.is_trusted or self.gate is not None) and not self.is_blocked


class PlaceLook(NamedTuple):
    """Enough of a place to draw its picture: its largest items or, in a dark zone, none."""

    shape: AnyShape
    items: Annotated[tuple[Item, ...], Field(max_length=MAX_PICTURE_ITEMS)]
    is_dark: bool
