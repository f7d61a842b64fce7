"""Finding a place for a gate that a command buys: before the player, or against a wall of a room."""

from collections.abc import Iterator
from itertools import product

from ..errors import Refused
from ..geometry import FORWARD, RIGHT, UP, Pose, Vec, turn_between, turned
from ..zones.shape import Room
from ..zones.zone import Edit, Zone
from . import placement
from .blueprints import Target
from .gates import DEFAULT_GATE
from .permissions import Builder
from .pieces import top_of
from .placement import PlayerFeet

SAME_FLOOR = 0.5  # metres over or under a player's feet at which a gate still stands on their floor


def new_gate(zone: Zone, builder: Builder, players: PlayerFeet, near: Pose | None = None) -> Edit:
    """The edit that puts down a gate that faces someone who stands at `near`, or else the point of arrival."""
    selection, shape = placement.new(zone, DEFAULT_GATE), zone.shape
    kind = zone.catalogue[DEFAULT_GATE]
    height = top_of(kind)
    if isinstance(shape, Room) and shape.size[1] < height:
        cause = f"A gate is {height:g} m high, and {zone.name} only {shape.size[1]:g} m."
        raise Refused("blocked", cause, "Make the room higher first.")
    back = max(it.at[2] + it.size[2] / 2 for it in kind.solids)
    spots = _around(zone, near) if near else _along_the_walls(shape, back) if isinstance(shape, Room) else ()
    for point, turn in spots:
        proposal = selection.at(builder, Target(point, turn - selection.blueprint.turn))
        if abs(shape.height(proposal.placements[0].pose.position) - shape.height(point)) <= 2 * SAME_FLOOR:
            try:
                return proposal.checked(builder, players)
            except Refused as refusal:
                if refusal.code != "blocked":
                    raise
    if near:
        raise Refused("blocked", "There is no room for a gate where you stand.", "Go to a more open spot.")
    if edit := placement.near_arrival(selection, builder, players):
        return edit
    cause = f"There is no room for a gate near where players arrive on {zone.name}."
    raise Refused("blocked", cause, "Place one first.")


def _around(zone: Zone, feet: Pose) -> Iterator[tuple[Vec, float]]:
    """Straight ahead first, and never behind a wall."""
    shape, up = zone.shape, feet.rotation * UP
    for bearing, metres in product((0, -30, 30, -60, 60, -90, 90, -135, 135, 180), (5, 4, 3, 2, 7)):
        heading = feet.rotation * turned(bearing)
        if zone.ray(feet.position + up, heading * FORWARD, metres) is None:
            ground = shape.ground(feet.position + heading * FORWARD * metres)
            point = ground + shape.up(ground) * (shape.height(feet.position) + SAME_FLOOR)
            yield point, turn_between(shape.upright(point), heading) + 180


def _along_the_walls(room: Room, back: float) -> Iterator[tuple[Vec, float]]:
    """With its back to each wall, from the middle outward."""
    width, _, depth = room.size
    for along in sorted(range(-30, 31, 2), key=abs):
        for bearing, span in ((0, depth), (90, width), (-90, width), (180, depth)):
            point = turned(bearing) * (FORWARD * (span / 2 - back) + RIGHT * along)
            if room.contains(point):
                yield point, bearing + 180
