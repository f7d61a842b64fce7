"""A prop as a plain value, and what a zone's keeper can be asked or told to do with one."""

from typing import NamedTuple

from warpgarden_shared.gameplay.props import PropKind, PropState
from warpgarden_shared.geometry import Pose, Vec
from warpgarden_shared.movement.body import Body


class Owner(NamedTuple):
    """Whoever put out a ball: their node, with which it goes, and that node's number for it."""

    node: int
    number: int


class Prop(NamedTuple):
    id: int
    kind: PropKind
    home: str  # the zone that it started in
    start: Pose
    state: PropState
    holder: str | None = None
    moving: bool = True
    step_count: int = 0
    warps: int = 0
    teleports: int = 0
    owner: Owner | None = None
    dispenser: int | None = None  # the item that it came from
    is_stock: bool = False  # whether it is one of world.toml's


class SpawnProp(NamedTuple):
    """The answer is its id."""

    kind: PropKind
    position: Vec
    velocity: Vec
    owner: Owner | None = None


class ReceiveProp(NamedTuple):
    """Take over a prop from another keeper."""

    prop: Prop


class ResetProps(NamedTuple):
    """Remove the props that started in this zone, wherever they are, and make those of world.toml anew."""


class ReturnProp(NamedTuple):
    """Take a prop from whoever holds it, and put it back where it started."""

    prop: int


class RemoveProps(NamedTuple):
    """For every keeper."""

    props: tuple[int, ...]


class RemovePropOf(NamedTuple):
    """For every keeper: remove the ball that a player put out."""

    owner: Owner


class RehomeProps(NamedTuple):
    """For every keeper: a room is gone. The props that are in it or started there go to its `successor`, if any."""

    room: str
    successor: str | None


class AdoptProps(NamedTuple):
    """These props started in this room under its earlier name, and count against its limit."""

    props: tuple[Prop, ...]


class GrabProp(NamedTuple):
    prop: int
    holder: str
    body: Body


class HoldProp(NamedTuple):
    """Draw a carried prop toward a pose in any zone or, with a `velocity`, let go of it there."""

    prop: int
    holder: str
    zone: str
    pose: Pose
    velocity: Vec | None = None
