"""The requests that move an avatar, dress it, and act with it."""

from typing import Annotated, NamedTuple

from pydantic import Field

from ...gameplay.appearance import Gesture, Look, ModelName, PackedOutfit
from ...models.fitting import ModelSlot
from ...movement.step import MoveCommand, Pitch, Yaw
from ...zones.portals import Portal
from .declaring import Natural, Word, request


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
