"""What a party has besides its games: invitations to gather, and fireworks."""

from typing import NamedTuple

from ..errors import Refused
from ..geometry import FORWARD, XYZ, Vec, turned
from ..movement.body import Body
from ..ranges import Count, Name
from ..zones.zone import Zone

MAX_GATHERED = 16  # names in one invitation
FIREWORK_AHEAD_METRES = 9.0  # so that it bursts in the picture of whoever lit it


class Gathering(NamedTuple):
    """A player asks you to join them, which `/meet` does. Each invitation has a higher `number` than the last."""

    name: Name
    number: Count


class Firework(NamedTuple):
    """A firework goes up now, from that point of the ground. Its colours and its bursts follow from `seed`."""

    zone: Name
    position: XYZ
    seed: Count


def ahead_of(body: Body, yaw: float) -> Vec:
    return body.frame * turned(yaw) * FORWARD


def firework_spot(zone: Zone, body: Body, yaw: float) -> Vec:
    """Where a player's firework goes up, or a refusal."""
    if not zone.shape.curvature:
        raise Refused("invalid", "Fireworks need an open sky.", "Go out onto a planet.")
    if zone.cone:
        raise Refused("forbidden", "A firework would give you away in the dark.")
    return zone.shape.ground(body.position + ahead_of(body, yaw) * FIREWORK_AHEAD_METRES)
