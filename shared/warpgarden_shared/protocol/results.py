"""The results of requests that are not already types of the rules."""

from functools import lru_cache
from types import MappingProxyType
from typing import Annotated, Any, NamedTuple

import msgpack
from pydantic import AfterValidator, BaseModel, Field, field_serializer, field_validator

from ..gameplay.courses import Seconds
from ..models.kinds import ModelSettings
from ..movement.step import Speeds
from ..ranges import Count, Name
from ..zones.catalogue import MAX_KINDS, Colour, Kind
from ..zones.climate import Pace
from ..zones.shape import AnyShape, Side
from ..zones.zone import Item
from . import records
from .rate_limits import Rates
from .server_text import Line, clean_line
from .transfer import Hash

MAX_PREVIEW_ITEMS = 400

# A model checks its own fields, so it asks for the cleaning that `records` gives to those of a record.
CleanName = Annotated[Name, AfterValidator(clean_line)]
Kinds = Annotated[tuple[Kind, ...], Field(min_length=1, max_length=MAX_KINDS, fail_fast=True)]


@lru_cache(maxsize=2)
def _kinds_in(packed: bytes) -> object:
    return records.decode(Kinds, records.unpack(packed))


class SlashHelp(BaseModel):
    """A slash command: how it is typed, what it does, whether it is for admins, and the rate that it counts against."""

    usage: Line
    summary: Line
    admin: bool
    budget: CleanName | None = None


class Welcome(BaseModel):
    """The result of `hello`: the world's name, and yours as it is written there.

    `session` is for a later `resumes`. `colours` are those of your two portals, and `pays` says whether building costs
    you coins. The console has no `rates`. `zones` are those that are no player's own.
    """

    world: Line
    name: CleanName
    session: Count
    speeds: Speeds
    pace: Pace
    rates: Rates | None
    catalogue: Kinds
    colours: tuple[Colour, Colour] | None
    pays: bool
    zones: Annotated[tuple[CleanName, ...], Field(max_length=100_000, fail_fast=True)]
    commands: Annotated[tuple[SlashHelp, ...], Field(max_length=1_000, fail_fast=True)]

    def packed(self) -> bytes:
        """The same as `records.pack` gives, but from kinds that are packed already."""
        packer = msgpack.Packer()
        values = {key: records.pack(it) for key, it in self.model_copy(update={"catalogue": ()}).model_dump().items()}
        values["catalogue"] = packer.pack_array_header(len(self.catalogue)) + b"".join(
            it.packed for it in self.catalogue
        )
        return b"".join([packer.pack_map_header(len(values)), *(records.pack(key) + it for key, it in values.items())])

    @field_validator("catalogue", mode="before")
    @classmethod
    def _checked_once(cls, kinds: object) -> object:
        """The kinds are most of a login's work, and are the same for each of a process's sessions in a world."""
        is_from_the_wire = isinstance(kinds, tuple) and kinds and isinstance(kinds[0], dict)
        return _kinds_in(records.pack(kinds)) if is_from_the_wire else kinds

    @field_serializer("catalogue")
    def _without_defaults(self, kinds: tuple[Kind, ...]) -> list[Any]:
        return [MappingProxyType(kind.compact) for kind in kinds]  # pydantic would copy a dict, at every depth


class Presence(NamedTuple):
    """A player who is online."""

    name: Name
    zone: Name
    ping_ms: int


class Guest(NamedTuple):
    """A player who has come by an invitation, and whether their line is direct or goes through a relay."""

    name: Name
    is_direct: bool


class InvitationStatus(NamedTuple):
    """Your link, unless the invitation is closed; what would keep a friend from using it; and who has come."""

    link: str | None
    warnings: tuple[str, ...]
    guests: tuple[Guest, ...]


class GateChoice(NamedTuple):
    """A gate that can be linked, and the zone that it leads to now."""

    gate: int
    zone: Name
    leads_to: Name | None


class GalleryEntry(NamedTuple):
    """A layout in the world's gallery. Its `author` is the player who shared it."""

    id: Count
    name: str
    author: Name
    items: Count


class OwnPlace(NamedTuple):
    """One of your zones. Its `revision` changes with each edit there, and is 0 before the first."""

    zone: Name
    revision: Count


class BestTime(NamedTuple):
    name: Name
    seconds: Seconds


class CourseInfo(NamedTuple):
    """A published course."""

    zone: Name
    title: str
    author: Name | None  # None for one that comes with the game
    plays: Count
    best: BestTime | None
    own: Seconds | None  # my best time
    reward: Count  # the coins that finishing it would pay me


class CoursePreview(NamedTuple):
    """Enough of a course to draw its picture: its largest items."""

    shape: AnyShape
    items: Annotated[tuple[Item, ...], Field(max_length=MAX_PREVIEW_ITEMS)]


class Party(NamedTuple):
    """A player who has asked me to play a course with them."""

    name: Name
    zone: Name
    title: str


class PlaceRules(NamedTuple):
    """What an owner lets strangers do on their planet and in their home and rooms."""

    visits: bool
    portals: bool
    saving: bool


class Member(NamedTuple):
    """A player who has joined this world at some time, as an admin sees them."""

    name: Name
    online: bool
    admin: bool
    muted: bool
    banned: bool


class Banned(NamedTuple):
    """A name or a network that is kept out."""

    who: str
    reason: str


class Members(NamedTuple):
    """At most 100 players, with those who are online first, and at most 100 bans."""

    players: tuple[Member, ...]
    bans: tuple[Banned, ...]


class RoomSummary(NamedTuple):
    """One of a player's rooms: its zone, its width, height and depth, and how many items and players are in it."""

    zone: Name
    size: tuple[Side, Side, Side]
    items: Count
    players: Count


class ModelInfo(NamedTuple):
    """A kind that is made of a model. `added_at` is a Unix time, and `size` the bytes of its mesh.

    One that `is_from_file` is defined in the world's catalogue folder, and can be changed only there.
    """

    settings: ModelSettings
    hash: Hash
    adder: Name
    added_at: Annotated[float, Field(ge=0, le=2**34)]
    size: Count
    is_from_file: bool

    @property
    def name(self) -> str:
        return self.settings.name


class ModelAllowance(NamedTuple):
    """How many more models you may add, and of how many bytes, if that is limited. A `refusal` says why none."""

    refusal: str
    models: Count
    size: Count | None
