"""The one fixed step that moves a player, on the server and in the client's prediction."""

import math
from dataclasses import dataclass, replace
from typing import Annotated, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, StrictBool
from pyglm import glm

from .collision import (
    BURIED_DEPTH,
    EYE_HEIGHT,
    HEIGHT,
    KNEE,
    RADIUS,
    WALKABLE,
    boxes_near,
    contact,
    floor_height,
    overlap,
)
from .geometry import (
    UP,
    ZERO,
    Pose,
    Quat,
    Vec,
    flattened,
    smallest_rotation,
    turned,
    wrapped,
    yaw_of,
)
from .zone import Zone

TICK_RATE = 30
TICK = 1 / TICK_RATE  # seconds
BURST_STEPS = TICK_RATE // 2  # how many late commands may be made up at once

GRAVITY = 20.0  # m/s²
JUMP_SPEED = math.sqrt(2 * GRAVITY * 1.2)  # m/s, to rise 1.2 m
SPEED_CAP = 60.0  # m/s
SUBSTEP = 0.3  # metres; less than RADIUS, so that nothing tunnels
GROUND_RESPONSE = 0.1  # seconds to reach full speed, or to lose it
AIR_RESPONSE = 0.5
TURN_EASE = 0.35  # the share of the remaining turn that an avatar makes each step
MAX_PITCH = 90.0

Speed = Annotated[float, Field(strict=True, gt=0, le=SPEED_CAP)]
Axis = Annotated[float, Field(strict=True, ge=-1, le=1)]


class Speeds(BaseModel):
    """A world's walking and running speed, in m/s."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    walk: Speed = 5.0
    run: Speed = 15.0


class Command(NamedTuple):
    """What a player holds during one step. Yaw and pitch are relative to the body's own frame."""

    forward: Axis = 0.0
    right: Axis = 0.0
    yaw: Annotated[float, Field(strict=True, ge=-180, le=180)] = 0.0
    pitch: Annotated[float, Field(strict=True, ge=-MAX_PITCH, le=MAX_PITCH)] = 0.0
    run: StrictBool = False
    jump: StrictBool = False

    @property
    def moves(self) -> bool:
        return bool(self.forward or self.right or self.jump)


@dataclass(frozen=True, slots=True)
class Body:
    position: Vec  # the feet
    velocity: Vec
    frame: Quat  # carried along the ground without twisting, so that a pole is like anywhere else
    facing: float  # the avatar's yaw in that frame
    grounded: bool

    @property
    def up(self) -> Vec:
        return self.frame * UP

    @property
    def eye(self) -> Vec:
        return self.position + self.up * EYE_HEIGHT

    @property
    def pose(self) -> Pose:
        return Pose(self.position, self.frame * turned(self.facing))

    @property
    def at_rest(self) -> bool:
        """Whether a step with no key held would leave it as it is."""
        return self.grounded and self.velocity == ZERO

    def frame_at(self, up: Vec) -> Quat:
        """Its frame, carried the short way to where up is `up`."""
        return glm.normalize(smallest_rotation(self.up, up) * self.frame)


def standing(zone: Zone, feet: Vec, was: Body | None = None) -> Body:
    """A motionless body at `feet`, which falls if there is no floor. It keeps the bearings that it `was` with."""
    frame = was.frame_at(zone.shell.up(feet)) if was else zone.shell.upright(feet)
    return checked_footing(Body(feet, ZERO, frame, was.facing if was else 0.0, grounded=True), zone)


def checked_footing(body: Body, zone: Zone) -> Body:
    """The same body, but airborne if it has no floor under it any more."""
    if body.grounded and abs(floor_height(zone, body.position, body.up)) > BURIED_DEPTH:
        return replace(body, grounded=False)
    return body


def step(body: Body, command: Command, zone: Zone, speeds: Speeds) -> Body:
    """Advance a body by one tick."""
    if body.at_rest and not command.moves:
        return body
    up = body.up
    wish = turned(command.yaw) * Vec(command.right, 0, -command.forward)
    effort = glm.length(wish)
    facing = body.facing
    if effort:
        facing = wrapped(facing + wrapped(yaw_of(wish) - facing) * TURN_EASE)

    speed = speeds.run if command.run else speeds.walk
    level = flattened(body.velocity, up)
    if body.grounded or effort:  # in the air, letting go keeps the momentum
        response = GROUND_RESPONSE if body.grounded else AIR_RESPONSE
        target = body.frame * wish * (speed / max(effort, 1))
        level = _toward(level, target, max(speed, glm.length(level)) * TICK / response)

    jumps = body.grounded and command.jump
    grounded = body.grounded and not jumps
    rising = JUMP_SPEED if jumps else 0.0 if grounded else glm.dot(body.velocity, up)
    # Half of gravity before the move and half after gives the exact parabola.
    fall = 0.0 if grounded else GRAVITY * TICK / 2
    body = Body(body.position, _capped(level + up * (rising - fall)), body.frame, facing, grounded)

    substeps = max(math.ceil(glm.length(body.velocity) * TICK / SUBSTEP), 1)
    for _ in range(substeps):
        body = _advance(body, zone, TICK / substeps)
    if body.grounded:
        return body
    return replace(body, velocity=_capped(body.velocity - body.up * fall))


def _advance(body: Body, zone: Zone, seconds: float) -> Body:
    """Move a body by less than its radius."""
    shell = zone.shell
    old_up = body.up
    rising = glm.dot(body.velocity, old_up)
    feet = body.position + body.velocity * seconds
    up = shell.up(feet)
    # Path and velocity bend with the ground, or a runner would fly off a small planet.
    feet = feet + up * (shell.height(body.position) + rising * seconds - shell.height(feet))
    velocity = smallest_rotation(old_up, up) * body.velocity

    grounded = False
    if body.grounded or rising <= 0:
        floor = floor_height(zone, feet, up)
        grounded = floor >= (-KNEE if body.grounded else 0)
        if grounded:
            feet, velocity = feet + up * floor, flattened(velocity, up)

    if resolved := _push_out(zone, feet, velocity, up, grounded):
        feet, velocity = resolved
    elif overlap(boxes_near(zone, body.position, old_up), body.position, old_up) <= BURIED_DEPTH:
        # A gap too narrow or too low. Wedged in it counts as standing, so that one can jump out.
        return replace(body, velocity=ZERO, grounded=body.grounded or rising <= 0)
    return Body(feet, velocity, body.frame_at(shell.up(feet)), body.facing, grounded)


def _push_out(zone: Zone, feet: Vec, velocity: Vec, up: Vec, grounded: bool) -> tuple[Vec, Vec] | None:
    """Slide the capsule out of what it overlaps. Returns its feet and velocity, or None if it cannot fit."""
    boxes = boxes_near(zone, feet, up)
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
        confined = zone.shell.confine(feet, RADIUS, HEIGHT)
        if glm.distance(confined, feet) > 1e-9:
            velocity = _slid(velocity, glm.normalize(confined - feet), up)
        feet = confined
        if feet == start:
            break
    if overlap(boxes, feet, up) > BURIED_DEPTH or zone.shell.height(feet) < -BURIED_DEPTH:
        return None
    return feet, velocity


def _slid(velocity: Vec, normal: Vec, up: Vec) -> Vec:
    """What is left of a velocity after meeting a surface. An edge is never a ramp to launch from."""
    slid = velocity - normal * min(glm.dot(velocity, normal), 0)
    return slid - up * max(glm.dot(slid, up) - max(glm.dot(velocity, up), 0), 0)


def _toward(value: Vec, target: Vec, most: float) -> Vec:
    distance = glm.distance(value, target)
    return target if distance <= most + 1e-9 else value + (target - value) * (most / distance)


def _capped(velocity: Vec) -> Vec:
    return _toward(ZERO, velocity, SPEED_CAP)
