"""Which way someone looks who has just been put somewhere."""

from dataclasses import replace

from warpgarden_shared.geometry import FORWARD, turned
from warpgarden_shared.movement.body import Body
from warpgarden_shared.zones.zone import Zone

FAR_ENOUGH = 8.0  # metres of free view; more is no better
GOOD_SHARE = 0.5  # of the longest free view
NO_TURN_DEGREES = 1e-6  # less is only rounding, which would leave a room's frame not quite square
TURNS = (0, 90, -90, 180, 45, -45, 135, -135)  # in order of preference


def facing_the_open(zone: Zone, body: Body) -> Body:
    """Builders lay a place out for the way that its arrivals face, so it turns only from what is in the way."""
    views = {turn: _free_view(zone, body, body.facing + turn) for turn in TURNS}
    enough = GOOD_SHARE * max(views.values())
    return replace(body, facing=body.facing + next(turn for turn in TURNS if views[turn] >= enough))


def for_yaw(body: Body, yaw: float) -> Body:
    """The same pose, in a frame in which a head at `yaw` looks the way that the body faces.

    A client owns its yaw, and keeps it through a teleport. Turning the frame under it needs no message of its own.
    """
    turn = body.facing - yaw
    return replace(body, frame=body.frame * turned(turn) if abs(turn) > NO_TURN_DEGREES else body.frame, facing=yaw)


def _free_view(zone: Zone, body: Body, yaw: float) -> float:
    hit = zone.ray(body.eye, body.frame * turned(yaw) * FORWARD, FAR_ENOUGH)
    return hit.distance if hit else FAR_ENOUGH
