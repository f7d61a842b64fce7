"""What makes a zone a course, and an attempt at one as its players know it."""

from typing import Annotated, NamedTuple

from pydantic import Field

from ..building.permissions import Builder
from ..geometry import UP, Vec
from ..ranges import Name
from ..zones.zone import Item, Zone

COPY_PREFIX = "copy:"
BUILT_IN_PREFIX = "course:"
MAX_TITLE_CHARACTERS = 60
MAX_PARTY = 4
LISTED_AT_ONCE = 50  # courses in one answer
REWARD = 250  # coins, for finishing a built-in course for the first time
GHOST_TICKS = 3  # between two rows of a ghost
MAX_GHOST_ROWS = 3_000  # five minutes

Seconds = Annotated[float, Field(ge=0, le=1e9)]


class Attempt(NamedTuple):
    """Your attempt at a course. With no `zone`, you are in none. Count `seconds` on until it is `finished`."""

    zone: Name | None = None  # the course's, not its copy's
    title: str = ""
    seconds: Seconds = 0.0
    finished: bool = False
    is_timed: bool = True  # or else someone has left or been teleported, and it earns nothing
    is_test: bool = False  # of a course as it has not been published
    party: Annotated[tuple[Name, ...], Field(max_length=MAX_PARTY)] = ()
    arrived: Annotated[tuple[Name, ...], Field(max_length=MAX_PARTY)] = ()  # at the finish, which all must reach
    best: Seconds | None = None  # anyone's time, as it was at the start


def start_of(zone: Zone) -> Item | None:
    """Of several, the oldest."""
    return _first(zone, "start")


def is_course(zone: Zone) -> bool:
    return bool(start_of(zone) and _first(zone, "finish"))


def may_test(zone: Zone, builder: Builder) -> bool:
    """Whether they may test a course and publish it. Where everyone builds, it is theirs if they put its start."""
    start = start_of(zone)
    return builder.admin or builder.name in zone.builders or bool(start and builder.may_change(zone, start))


def top_of(zone: Zone, item: Item) -> Vec:
    """Where feet stand on a start or a checkpoint."""
    box = zone.boxes(item)[0]
    return box.centre + box.rotation * UP * box.half.y


def _first(zone: Zone, behaviour: str) -> Item | None:
    sensors = (zone.items[id] for id in sorted(zone.mechanisms.sensors))
    return next((it for it in sensors if zone.catalogue[it.kind].behaviour == behaviour), None)


def copy_name(number: int, course: str) -> str:
    return f"{COPY_PREFIX}{number}/{course}"


def is_copy(zone: str) -> bool:
    """Whether a zone is the private, unsaved copy of a course."""
    return zone.startswith(COPY_PREFIX)


def original_of(zone: str) -> str:
    """The course that a zone is a copy of, or else the zone itself."""
    return zone.partition("/")[2] if is_copy(zone) else zone


def is_built_in(zone: str) -> bool:
    return zone.startswith(BUILT_IN_PREFIX)


def time_text(seconds: float) -> str:
    """Such as 1:05.30."""
    minutes, hundredths = divmod(round(seconds * 100), 6000)
    return f"{minutes}:{hundredths / 100:05.2f}"
