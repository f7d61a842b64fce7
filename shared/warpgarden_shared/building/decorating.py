"""The edit that changes a room's wallpaper, floor and ceiling."""

from typing import NamedTuple

from ..errors import Refused
from ..zones.finishes import PATTERNS
from ..zones.shape import Room
from ..zones.zone import Edit, Zone
from .ground import with_shape
from .permissions import Builder

OWN_COLOUR = "default"  # in place of a colour, it brings back the pattern's own


class Decoration(NamedTuple):
    """Those that are None stay as they are."""

    wallpaper: str | None = None
    floor: str | None = None
    ceiling: str | None = None
    wallpaper_colour: str | None = None
    floor_colour: str | None = None
    ceiling_colour: str | None = None


def decorate(zone: Zone, builder: Builder, decoration: Decoration) -> Edit:
    room = room_in(zone)
    if not may_decorate(zone, builder):
        who = f"{zone.builders[0]} and those whom they /trust" if zone.builders else "admins"
        raise Refused("forbidden", f"Only {who} may decorate {zone.name}.")
    return with_shape(zone, decorated(room, decoration))


def decorated(room: Room, decoration: Decoration) -> Room:
    fields = {field: value for field, value in decoration._asdict().items() if value is not None}
    for face, patterns in PATTERNS.items():
        if (pattern := fields.get(face, patterns[0])) not in patterns:
            raise Refused("invalid", f"There is no {face} {pattern[:40]!r}.", f"Choose from {', '.join(patterns)}.")
    return room.changed(**{field: None if it == OWN_COLOUR else it.lower() for field, it in fields.items()})


def may_decorate(zone: Zone, builder: Builder) -> bool:
    """That everyone may build in a room is not enough, since its walls are nobody's item."""
    return isinstance(zone.shape, Room) and (builder.admin or builder.name in zone.builders)


def room_in(zone: Zone) -> Room:
    if not isinstance(zone.shape, Room):
        raise Refused("invalid", f"{zone.name} is a planet, and only a room has walls to decorate.", "Try /home.")
    return zone.shape
