"""Everything that one picture shows, as a value."""

from dataclasses import dataclass
from typing import NamedTuple

from warpgarden_shared.geometry import Pose
from warpgarden_shared.zone import Item, Zone

from ..session.interpolation import Motion
from .camera import Camera


class Figure(NamedTuple):
    name: str
    motion: Motion
    tagged: bool = True


class Ghost(NamedTuple):
    kind: str
    pose: Pose
    allowed: bool


@dataclass(frozen=True)
class Scene:
    zone: Zone
    camera: Camera
    figures: tuple[Figure, ...] = ()
    ghost: Ghost | None = None
    highlight: Item | None = None
