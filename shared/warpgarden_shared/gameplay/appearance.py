"""How an avatar looks, and what it is doing besides moving: a gesture, or sitting."""

import zlib
from collections.abc import Container, Iterator, Mapping
from typing import Annotated, Literal, NamedTuple

from pydantic import Field
from pyglm import glm

from ..errors import Refused
from ..geometry import UP, XYZ, Pose, Vec, quat, xyz, xyzw
from ..movement.body import Body
from ..ranges import Rotation
from ..text import name_key
from ..zones.catalogue import Catalogue, Colour
from ..zones.zone import Zone

# There is no green among the clothes, since it would not show against the grass.
CLOTHES = ("#ef6f61", "#f2994a", "#f2c94c", "#3fbfb0", "#56aee8", "#5c7fe0", "#9b7ede", "#ee86ae", "#c9505f")
SKINS = ("#ffdfbd", "#f3c394", "#dba06c", "#b57a4c", "#8a5636", "#654028")
MAX_MODEL_NAME = 40  # characters, like any kind's name
SEAT_REACH = 2.5  # metres from a body's centre

Gesture = Literal["wave", "cheer", "bow", "dance", "clap", "laugh", "shrug", "point"]
GESTURE_SECONDS: dict[Gesture, float] = {"wave": 2.5, "cheer": 2.5, "bow": 1.6, "dance": 8.0}
GESTURE_SECONDS |= {"clap": 2.5, "laugh": 2.5, "shrug": 1.8, "point": 2.5}

PackedOutfit = Annotated[bytes, Field(strict=True, max_length=64)]  # as `outfits.py` packs it, with room to grow
ModelName = Annotated[str, Field(strict=True, max_length=MAX_MODEL_NAME)]


class Look(NamedTuple):
    """The colours of an avatar's top and skin."""

    clothes: Colour
    skin: Colour


class Seat(NamedTuple):
    """A place on an item. Whoever sits is drawn there, while their body waits where it stood."""

    item: int
    position: XYZ
    rotation: Rotation

    @property
    def pose(self) -> Pose:
        return Pose(Vec(*self.position), quat(self.rotation))


class Costume(NamedTuple):
    """The models that are worn as a hat and as the whole body, by their kinds' names. An empty name is none."""

    hat: ModelName = ""
    body: ModelName = ""

    @property
    def named(self) -> dict[str, str]:
        return {slot: name for slot, name in self._asdict().items() if name}

    def within(self, catalogue: Catalogue) -> "Costume | None":
        """As much of it as a world has the models for."""
        worn = Costume._make(name if catalogue[name].mesh else "" for name in self)
        return worn if any(worn) else None


NO_COSTUME = Costume()


class Appearance(NamedTuple):
    """How an avatar looks, and its gesture or seat. As a notification, it is your own."""

    look: Look
    gesture: Gesture | None = None
    seat: Seat | None = None
    outfit: PackedOutfit = b""
    costume: Costume | None = None


def costume_of(models: Mapping[str, str]) -> Costume:
    """From a model's name for each slot. One that is too long for any world to have is left off."""
    for slot in models.keys() - Costume._fields:
        raise Refused("invalid", f"A model cannot be worn as {slot!r}.", 'Use "hat" or "body".')
    names = {slot: name_key(name) for slot, name in models.items()}
    return Costume(**{slot: name for slot, name in names.items() if len(name) <= MAX_MODEL_NAME})


def look_of(name: str) -> Look:
    """That of someone who has chosen none."""
    return Look(CLOTHES[zlib.crc32(name.encode()) % len(CLOTHES)], SKINS[0])


def seats_of(zone: Zone, item_id: int) -> Iterator[Seat]:
    if item := zone.items.get(item_id):
        position, rotation = item.pose
        for at in zone.catalogue[item.kind].seats:
            yield Seat(item.id, xyz(position + rotation * Vec(*at)), xyzw(rotation))


def seats_in_reach(zone: Zone, body: Body) -> list[Seat]:
    """Nearest first."""

    def is_in_reach(seat: Seat) -> bool:
        to = seat.pose.position + seat.pose.rotation * UP * 0.9 - body.eye
        is_near = glm.distance(seat.pose.position, body.centre) <= SEAT_REACH
        return is_near and not zone.ray(body.eye, to / (glm.length(to) or 1), glm.length(to), ignore=seat.item)

    seats = (seat for item in {box.item for box in zone.near(body.centre)} for seat in seats_of(zone, item))
    return sorted(filter(is_in_reach, seats), key=lambda seat: glm.distance(seat.pose.position, body.centre))


def free_seat(zone: Zone, body: Body, item_id: int, taken: Container[Seat | None]) -> Seat:
    seats = [seat for seat in seats_in_reach(zone, body) if seat.item == item_id]
    if not (seats and body.grounded):
        raise Refused("blocked", "Stand beside a chair, a bench or a sofa to sit on it.")
    if (seat := next((seat for seat in seats if seat not in taken), None)) is None:
        raise Refused("blocked", "Someone is sitting there.")
    return seat
