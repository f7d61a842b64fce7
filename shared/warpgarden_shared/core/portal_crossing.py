"""What going through a portal does to a body."""

import math
from typing import Final

from .apertures import HALF_HEIGHT, HALF_WIDTH, Aperture, Transform
from .collision import HEIGHT, capsule_reach, is_free
from .space import Space
from .state import BodyState, Crossing
from .surfaces import ALIKE
from .vectors import NO_TURN, RADIANS, RIGHT, UP, Quat4, Vec3, smallest_rotation

LEAP_SPEED: Final = 6.0  # m/s; the least from floor to floor or after a creep, which lifts the feet to the rim
FUNNEL_SPEED: Final = 8.0  # m/s; faster than a jump lands
RIGHTING_EASE: Final = 0.25  # the share of a lean that each step takes away
MAX_RIGHTING: Final = 12 * RADIANS  # in one step
UPRIGHT_WITHIN: Final = 0.3 * RADIANS


def warped(body: BodyState, centre: Vec3, mouth: Aperture, beyond: Space) -> BodyState:
    """A body whose `centre` is in the plane of a portal, as it comes out of the exit."""
    warp, normal, surface = mouth.far.warp, mouth.far.normal, beyond.surface
    arrival = warp.point(centre)
    # Turned upright, it may no longer fit where it crossed.
    arrival = arrival + _inward(mouth.far.pose, arrival, surface.up(arrival), 0.0)
    up = surface.up(arrival)
    frame = mouth.carried(body.frame, warp.inverse().point(arrival), surface)
    turn = (frame.conjugate() @ warp.rotation @ body.frame).normalised()

    velocity, tipped_up = warp.rotation.turn(body.velocity), warp.rotation.turn(body.up())
    grounded = body.grounded and tipped_up.dot(up) > ALIKE
    from_floor = mouth.normal.dot(body.up()) > ALIKE
    if grounded:
        velocity = smallest_rotation(tipped_up, up).turn(velocity)
    elif normal.dot(up) > ALIKE and (from_floor or velocity.dot(normal) < LEAP_SPEED / 2):
        # Or one would bob in and out of the floor for ever.
        velocity = velocity.along(normal, max(LEAP_SPEED - velocity.dot(normal), 0.0))
    earlier = body.crossing
    crossing = Crossing(warp, turn) if earlier is None else Crossing(earlier.warp.then(warp), turn @ earlier.turn)
    feet = arrival.along(up, -HEIGHT / 2)
    return BodyState(
        beyond.name, feet, velocity, frame, body.facing, grounded, turn @ body.lean, body.warps + 1, crossing
    )


def funnelled(body: BodyState, space: Space, mouths: list[Aperture], seconds: float) -> BodyState:
    """Ease a body that flies at a portal, and would clip its rim, into the opening."""
    for mouth in mouths:
        speed = -body.velocity.dot(mouth.normal)
        if speed > FUNNEL_SPEED and not body.grounded:
            drift = body.velocity.flattened(mouth.normal).length() * seconds
            inward = _inward(mouth.pose, body.centre(), body.up(), 0.02 + drift)
            if distance := inward.length():
                feet = body.position.along(inward, min(2 * speed * seconds / distance, 1.0))
                return body.moved(feet, body.velocity, body.frame, False) if is_free(space, feet) else body
    return body


def righted(lean: Quat4) -> Quat4:
    """What is left of a lean after one step."""
    if lean.equals(NO_TURN):
        return lean
    angle = 2 * math.acos(min(abs(lean.w), 1.0))
    if angle < UPRIGHT_WITHIN:
        return NO_TURN
    return lean.eased(min(RIGHTING_EASE, MAX_RIGHTING / angle)).normalised()


def _inward(opening: Transform, centre: Vec3, up: Vec3, spare: float) -> Vec3:
    """The least move along an opening's plane that lets an upright body through it."""
    move = Vec3(0.0, 0.0, 0.0)
    for axis, half in ((opening.rotation.turn(RIGHT), HALF_WIDTH), (opening.rotation.turn(UP), HALF_HEIGHT)):
        offset, most = (centre - opening.offset).dot(axis), half - capsule_reach(axis, up) - spare
        move = move.along(axis, min(max(offset, -most), most) - offset)
    return move
