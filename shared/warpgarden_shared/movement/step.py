"""The one fixed step that moves a player, on the server and in the client's prediction."""

import math
from dataclasses import replace
from typing import Annotated, NamedTuple

from pydantic import Field, StrictBool
from pyglm import glm

from ..config_model import ConfigModel
from ..geometry import ZERO, Vec, flattened, levelled, smallest_rotation, turned, wrapped, yaw_of
from ..zones.portals import RIM, Opening
from ..zones.zone import Atlas, Zone
from .body import Body
from .collision import (
    BURIED_DEPTH,
    KNEE,
    WALKABLE,
    Surroundings,
    contact,
    floor_height,
    is_clear,
    overlap,
    surroundings,
)
from .portal_crossing import funnelled, righted, warped

TICK_RATE = 30
TICK = 1 / TICK_RATE  # seconds
BURST_STEPS = TICK_RATE // 2  # how many late commands may be made up at once

GRAVITY = 20.0  # m/s²
JUMP_SPEED = math.sqrt(2 * GRAVITY * 1.2)  # m/s, to rise 1.2 m
SPEED_CAP = 60.0  # m/s
SUBSTEP = 0.3  # metres; less than RADIUS, so that nothing tunnels
GROUND_RESPONSE = 0.1  # seconds to reach full speed, or to lose it
AIR_RESPONSE = 0.5  # seconds to gain or lose a walking speed
TURN_EASE = 0.35  # the share of the remaining turn that an avatar makes each step
MAX_PITCH = 90.0
ROUNDING = 1e-9  # metres

Speed = Annotated[float, Field(strict=True, gt=0, le=SPEED_CAP)]
Axis = Annotated[float, Field(strict=True, ge=-1, le=1)]
Yaw = Annotated[float, Field(strict=True, ge=-180, le=180)]
Pitch = Annotated[float, Field(strict=True, ge=-MAX_PITCH, le=MAX_PITCH)]


class Speeds(ConfigModel):
    """A world's walking and running speed, in m/s."""

    walk: Speed = 5.0
    run: Speed = 15.0


class MoveCommand(NamedTuple):
    """What a player holds during one step. Yaw and pitch are relative to the body's own frame."""

    forward: Axis = 0.0
    right: Axis = 0.0
    yaw: Yaw = 0.0
    pitch: Pitch = 0.0
    run: StrictBool = False
    jump: StrictBool = False
    aiming: StrictBool = False  # the avatar faces along the yaw, instead of where it goes

    def stirs(self, body: Body) -> bool:
        """Whether a step with it would change a body."""
        turns = self.aiming and abs(wrapped(self.yaw - body.facing)) > 1
        return bool(self.forward or self.right or self.jump or turns or not body.at_rest)


def step(body: Body, command: MoveCommand, atlas: Atlas, speeds: Speeds) -> Body:
    """Advance a body by one tick."""
    if not command.stirs(body):
        return body if body.passage is None else replace(body, passage=None)
    wish = turned(command.yaw) * Vec(command.right, 0, -command.forward)
    effort = glm.length(wish)
    facing = body.facing
    if effort or command.aiming:
        facing = wrapped(facing + wrapped((command.yaw if command.aiming else yaw_of(wish)) - facing) * TURN_EASE)

    up, speed = body.up, speeds.run if command.run else speeds.walk
    velocity = flattened(body.velocity, up)
    target = body.frame * wish * (speed / effort if effort > 1 else speed)
    if body.grounded:
        velocity = _toward(velocity, target, max(speed, glm.length(velocity)) * TICK / GROUND_RESPONSE)
    elif effort:  # in the air, letting go keeps the momentum, and so does holding a key along it
        onward = max(glm.dot(velocity, target) / glm.length2(target), 1) if glm.length2(target) else 1
        velocity = _toward(velocity, target * onward, speeds.walk * TICK / AIR_RESPONSE)

    grounded = body.grounded and not command.jump
    # Half of gravity before the move and half after gives the exact parabola.
    fall = 0.0 if grounded else GRAVITY * TICK / 2
    if not grounded:
        rising = JUMP_SPEED if body.grounded else glm.dot(body.velocity, up)
        velocity = capped(velocity + up * (rising - fall))
    body = Body(body.zone, body.position, velocity, body.frame, facing, grounded, righted(body.lean), body.warps)

    substeps = math.ceil(glm.length(velocity) * TICK / SUBSTEP) or 1
    for _ in range(substeps):
        body = _travel(body, atlas, TICK / substeps, effort > 0)
    if body.grounded:
        return body
    return replace(body, velocity=capped(body.velocity - body.up * fall))


def capped(velocity: Vec) -> Vec:
    return _toward(ZERO, velocity, SPEED_CAP)


def _travel(body: Body, atlas: Atlas, seconds: float, steered: bool) -> Body:
    """Move a body by less than its radius. If that takes its centre through a portal, it goes on from the exit."""
    zone = atlas[body.zone]
    mouths = zone.mouths(body.centre) if zone.open_portals else ()
    if mouths and not steered:
        body = funnelled(body, zone, mouths, seconds)
    moved = _advance(body, zone, mouths, seconds)
    for mouth in mouths:
        if (share := mouth.crossing(body.centre, moved.centre, inset=-RIM)) is not None:
            far = atlas[mouth.exit.zone]
            arrived = warped(moved, glm.mix(body.centre, moved.centre, share), mouth, far)
            mouths = far.mouths(arrived.centre)
            moved = _advance(arrived, far, mouths, seconds * (1 - share))
            # Only something in the way could push it back through at once.
            return moved if all(it.local(moved.centre).z >= 0 for it in mouths) else arrived
    return moved


def _advance(body: Body, zone: Zone, mouths: tuple[Opening, ...], seconds: float) -> Body:
    shape = zone.shape
    old_up = body.up
    rising = glm.dot(body.velocity, old_up)
    feet = body.position + body.velocity * seconds
    up, height = shape.up(feet), shape.height(body.position) + rising * seconds
    # Path and velocity bend with the ground, or a runner would fly off a small planet.
    feet, bend = feet + up * (height - shape.height(feet)), smallest_rotation(old_up, up)
    velocity = bend * body.velocity

    # Most steps are on open ground, where nothing below would change anything.
    if body.grounded and abs(height) < ROUNDING and not mouths and is_clear(zone, feet, up):
        frame = glm.normalize(bend * body.frame)
        return Body(body.zone, feet, velocity, frame, body.facing, True, body.lean, body.warps, body.passage)

    around, grounded = surroundings(zone, feet, up, mouths), False
    if body.grounded or rising <= 0:
        floor = floor_height(around, feet, up)
        grounded = floor >= (-KNEE if body.grounded else 0)
        if grounded:
            feet, velocity = feet + up * floor, flattened(velocity, up)

    feet, velocity = _push_out(around, feet, velocity, up, grounded)
    depth = _depth(around, feet, up)
    if depth > BURIED_DEPTH and depth > _depth(around, body.position, old_up):
        # A gap too narrow or too low. Wedged in it counts as standing, so that one can jump out.
        return replace(body, velocity=ZERO, grounded=body.grounded or rising <= 0)
    frame = levelled(body.frame, shape.up(feet))
    return Body(body.zone, feet, velocity, frame, body.facing, grounded, body.lean, body.warps, body.passage)


def _push_out(around: Surroundings, feet: Vec, velocity: Vec, up: Vec, grounded: bool) -> tuple[Vec, Vec]:
    """Slide the capsule out of what it overlaps, as far as it can be. Returns its feet and velocity."""
    boxes = around.boxes
    for _ in range(3):
        start = feet
        for box in boxes:
            if not (touch := contact(box, feet, up)):
                continue
            normal, depth = touch
            if grounded:
                if abs(glm.dot(normal, up)) >= WALKABLE:
                    continue
                # Only a level push, or walking into a ledge would ratchet the body up it.
                level = flattened(normal, up)
                normal, depth = glm.normalize(level), depth / glm.length(level)
            feet, velocity = feet + normal * depth, _slid(velocity, normal, up)
        confined = around.confine(feet)
        if glm.distance(confined, feet) > ROUNDING:
            velocity = _slid(velocity, glm.normalize(confined - feet), up)
        feet = confined
        if glm.distance(feet, start) < ROUNDING:
            break
    return feet, velocity


def _depth(around: Surroundings, feet: Vec, up: Vec) -> float:
    return max(overlap(around.boxes, feet, up), around.ground_height(feet, up))


def _slid(velocity: Vec, normal: Vec, up: Vec) -> Vec:
    """What is left of a velocity after meeting a surface. An edge is never a ramp to launch from."""
    slid = velocity - normal * min(glm.dot(velocity, normal), 0)
    return slid - up * max(glm.dot(slid, up) - max(glm.dot(velocity, up), 0), 0)


def _toward(value: Vec, target: Vec, most: float) -> Vec:
    distance = glm.distance(value, target)
    return target if distance <= most + 1e-9 else value + (target - value) * (most / distance)
