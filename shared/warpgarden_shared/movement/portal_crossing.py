"""What going through a portal does to a body."""

import math
from dataclasses import replace

from pyglm import glm

from ..geometry import NO_TURN, RIGHT, UP, Pose, Quat, Vec, flattened, smallest_rotation
from ..zones.portals import HALF_HEIGHT, HALF_WIDTH, Opening
from ..zones.shape import ALIKE
from ..zones.zone import Zone
from .body import Body, Passage
from .collision import HEIGHT, capsule_reach, is_free

LEAP_SPEED = 6.0  # m/s; the least from floor to floor or after a creep, which lifts the feet to the rim
FUNNEL_SPEED = 8.0  # m/s; faster than a jump lands
RIGHTING_EASE = 0.25  # the share of a lean that each step takes away
MAX_RIGHTING = math.radians(12)  # in one step
UPRIGHT_WITHIN = math.radians(0.3)


def warped(body: Body, centre: Vec, mouth: Opening, far: Zone) -> Body:
    """A body whose `centre` is in the plane of a portal, as it comes out of the exit."""
    warp = mouth.warp
    arrival = warp.point(centre)
    # Turned upright, it may no longer fit where it crossed.
    arrival = arrival + _inward(mouth.exit_pose, arrival, far.shape.up(arrival))
    up = far.shape.up(arrival)
    frame = mouth.carried(body.frame, warp.inverse().point(arrival), far.shape)
    passage = Passage(warp, glm.normalize(glm.conjugate(frame) * warp.rotation * body.frame))

    velocity, tipped_up = warp.rotation * body.velocity, warp.rotation * body.up
    grounded = body.grounded and glm.dot(tipped_up, up) > ALIKE
    normal, from_floor = Vec(*mouth.exit.normal), glm.dot(mouth.normal, body.up) > ALIKE
    if grounded:
        velocity = smallest_rotation(tipped_up, up) * velocity
    elif glm.dot(normal, up) > ALIKE and (from_floor or glm.dot(velocity, normal) < LEAP_SPEED / 2):
        # Or one would bob in and out of the floor for ever.
        velocity = velocity + normal * max(LEAP_SPEED - glm.dot(velocity, normal), 0)
    return Body(
        far.name,
        arrival - up * (HEIGHT / 2),
        velocity,
        frame,
        body.facing,
        grounded,
        passage.turn * body.lean,
        body.warps + 1,
        body.passage.then(passage) if body.passage else passage,
    )


def funnelled(body: Body, zone: Zone, mouths: tuple[Opening, ...], seconds: float) -> Body:
    """Ease a body that flies at a portal, and would clip its rim, into the opening."""
    for mouth in mouths:
        speed = -glm.dot(body.velocity, mouth.normal)
        if speed > FUNNEL_SPEED and not body.grounded:
            drift = glm.length(flattened(body.velocity, mouth.normal)) * seconds
            inward = _inward(mouth.pose, body.centre, body.up, spare=0.02 + drift)
            if distance := glm.length(inward):
                feet = body.position + inward * min(2 * speed * seconds / distance, 1)
                return replace(body, position=feet) if is_free(zone, feet) else body
    return body


def righted(lean: Quat) -> Quat:
    """What is left of a lean after one step."""
    if lean == NO_TURN:
        return lean
    angle = 2 * math.acos(min(abs(lean.w), 1))
    if angle < UPRIGHT_WITHIN:
        return NO_TURN
    return glm.normalize(glm.slerp(lean, NO_TURN, min(RIGHTING_EASE, MAX_RIGHTING / angle)))


def _inward(opening: Pose, centre: Vec, up: Vec, spare: float = 0.0) -> Vec:
    """The least move along an opening's plane that lets an upright body through it."""
    move = Vec()
    for axis, half in ((opening.rotation * RIGHT, HALF_WIDTH), (opening.rotation * UP, HALF_HEIGHT)):
        offset, most = glm.dot(centre - opening.position, axis), half - capsule_reach(axis, up) - spare
        move = move + axis * (min(max(offset, -most), most) - offset)
    return move
