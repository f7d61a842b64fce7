"""The one fixed step that moves a player, on the server and in the client's prediction."""

import math
from collections.abc import Callable
from typing import Final, final

from .apertures import RIM, Aperture
from .collision import (
    BURIED_DEPTH,
    KNEE,
    Surroundings,
    contact,
    floor_height,
    is_clear,
    launch,
    overlap,
    surroundings,
)
from .portal_crossing import funnelled, righted, warped
from .space import NO_APERTURES, Space
from .state import BodyState, Command
from .surfaces import ROUNDING, WALKABLE, Surface
from .vectors import DEGREES, RADIANS, UP, ZERO, Vec3, about, levelled, smallest_rotation, wrapped

TICK_RATE: Final = 30
TICK: Final = 1 / TICK_RATE  # seconds

GRAVITY: Final = 20.0  # m/s²
JUMP_SPEED: Final = math.sqrt(2 * GRAVITY * 1.2)  # m/s, to rise 1.2 m
SPEED_CAP: Final = 60.0  # m/s
SUBSTEP: Final = 0.3  # metres; less than RADIUS, so that nothing tunnels
GROUND_RESPONSE: Final = 0.1  # seconds to reach full speed, or to lose it
AIR_RESPONSE: Final = 0.5  # seconds to gain or lose a walking speed
TURN_EASE: Final = 0.35  # the share of the remaining turn that an avatar makes each step
EASY_RISE: Final = 0.3  # metres up or down, within which a walker on open ground just follows it
CLIFF_GAP: Final = 0.02  # metres at a time by which a cliff pushes a walker back, who thus glides along its foot


@final
class StepWorld:
    """What a step needs to know of the world: its zones by name, and its speeds in m/s."""

    __slots__ = ("run", "space_of", "walk")

    def __init__(self, space_of: Callable[[str], Space], walk: float, run: float) -> None:
        self.space_of = space_of
        self.walk = walk
        self.run = run


def step(body: BodyState, command: Command, space: Space, world: StepWorld) -> BodyState:
    """Advance a body that is in `space` by one tick."""
    if not command.stirs(body):
        if body.crossing is None:
            return body
        return BodyState(body.zone, body.position, ZERO, body.frame, body.facing, True, body.lean, body.warps, None)
    wish = about(UP, command.yaw * RADIANS).turn(Vec3(command.right, 0.0, -command.forward))
    effort = wish.length()
    facing = body.facing
    if effort or command.aiming:
        heading = command.yaw if command.aiming else math.atan2(-wish.x, -wish.z) * DEGREES
        facing = wrapped(facing + wrapped(heading - facing) * TURN_EASE)

    up, speed = body.up(), world.run if command.run else world.walk
    if space.surface.is_uneven:
        speed *= space.surface.pace(body.position)
    velocity = body.velocity.flattened(up)
    target = body.frame.turn(wish) * (speed / effort if effort > 1 else speed)
    if body.grounded:
        velocity = _toward(velocity, target, max(speed, velocity.length()) * TICK / GROUND_RESPONSE)
    elif effort:  # in the air, letting go keeps the momentum, and so does holding a key along it
        square = target.dot(target)
        onward = max(velocity.dot(target) / square, 1.0) if square else 1.0
        velocity = _toward(velocity, target * onward, world.walk * TICK / AIR_RESPONSE)

    grounded = body.grounded and not command.jump
    # Half of gravity before the move and half after gives the exact parabola.
    fall = 0.0 if grounded else GRAVITY * TICK / 2
    if not grounded:
        rising = JUMP_SPEED if body.grounded else body.velocity.dot(up)
        velocity = capped(velocity.along(up, rising - fall))
    lean = righted(body.lean)
    body = BodyState(body.zone, body.position, velocity, body.frame, facing, grounded, lean, body.warps, None)

    substeps = math.ceil(velocity.length() * TICK / SUBSTEP) or 1
    for _ in range(substeps):
        here = space if body.crossing is None else world.space_of(body.zone)
        body = _travel(body, here, world, TICK / substeps, effort > 0)
    if body.grounded:
        return body
    return body.moved(body.position, capped(body.velocity.along(body.up(), -fall)), body.frame, False)


def capped(velocity: Vec3) -> Vec3:
    return _toward(ZERO, velocity, SPEED_CAP)


def _travel(body: BodyState, space: Space, world: StepWorld, seconds: float, steered: bool) -> BodyState:
    """Move a body by less than its radius. If that takes its centre through a portal, it goes on from the exit."""
    mouths = space.mouths(body.centre()) if space.has_portals else NO_APERTURES
    if mouths and not steered:
        body = funnelled(body, space, mouths, seconds)
    moved = _advance(body, space, mouths, seconds)
    for mouth in mouths:
        if (share := mouth.crossing(body.centre(), moved.centre(), -RIM)) is not None:
            beyond = world.space_of(mouth.far.zone)
            arrived = warped(moved, body.centre().mixed(moved.centre(), share), mouth, beyond)
            exits = beyond.mouths(arrived.centre())
            moved = _advance(arrived, beyond, exits, seconds * (1 - share))
            # Only something in the way could push it back through at once.
            return moved if all(it.local(moved.centre()).z >= 0 for it in exits) else arrived
    return moved


def _advance(body: BodyState, space: Space, mouths: list[Aperture], seconds: float) -> BodyState:
    surface = space.surface
    old_up = body.up()
    rising = body.velocity.dot(old_up)
    feet = body.position.along(body.velocity, seconds)
    up, altitude = surface.up(feet), surface.altitude(body.position) + rising * seconds
    # Path and velocity bend with the planet, or a runner would fly off a small planet.
    feet, bend = feet.along(up, altitude - surface.altitude(feet)), smallest_rotation(old_up, up)
    velocity = bend.turn(body.velocity)

    # Most steps are on open ground, where nothing below would change anything.
    if body.grounded and not mouths:
        if abs(rise := surface.easy_rise(feet, altitude)) < EASY_RISE:
            on_ground = feet.along(up, rise) if rise else feet
            if is_clear(space, on_ground, up):
                return body.moved(on_ground, velocity, (bend @ body.frame).normalised(), True)
        elif _meets_cliff(surface, feet) and velocity.dot(surface.normal(feet)) < 0:
            away = surface.downhill(feet)
            feet, velocity = _off_cliff(surface, feet, away), _slid(velocity, away, up)
            if _meets_cliff(surface, feet):
                return body.moved(body.position, ZERO, body.frame, True)

    around, grounded = surroundings(space, feet, up, mouths), False
    if body.grounded or rising <= 0:
        floor = floor_height(around, feet, up)
        grounded = floor >= (-KNEE if body.grounded else 0.0)
        if grounded:
            feet, velocity = feet.along(up, floor), velocity.flattened(up)

    feet, velocity, is_out = _push_out(around, feet, velocity, up, grounded)
    depth = around.ground_height(feet, up) if is_out else _depth(around, feet, up)
    if depth > BURIED_DEPTH and depth > _depth(around, body.position, old_up):
        # A gap too narrow or too low. Wedged in it counts as standing, so that one can jump out.
        return body.moved(body.position, ZERO, body.frame, body.grounded or rising <= 0)
    if grounded and space.launches and (thrown := launch(around, feet)) is not None:
        velocity, grounded = thrown, False
    return body.moved(feet, velocity, levelled(body.frame, surface.up(feet)), grounded)


def _meets_cliff(surface: Surface, feet: Vec3) -> bool:
    return surface.is_steep(feet) and surface.height(feet) < BURIED_DEPTH


def _off_cliff(surface: Surface, feet: Vec3, away: Vec3) -> Vec3:
    for _ in range(round(SUBSTEP / CLIFF_GAP)):
        feet = feet.along(away, CLIFF_GAP)
        if not _meets_cliff(surface, feet):
            break
    return feet


def _push_out(around: Surroundings, feet: Vec3, velocity: Vec3, up: Vec3, grounded: bool) -> tuple[Vec3, Vec3, bool]:
    """Slide the capsule out of what it overlaps. Returns its feet and velocity, and whether it is sure to be out."""
    for _ in range(3):
        start, deepest = feet, 0.0
        for solid in around.solids:
            if (touch := contact(solid, feet, up)) is None:
                continue
            normal, depth = touch.normal, touch.depth
            deepest = max(deepest, depth)
            if grounded:
                if abs(normal.dot(up)) >= WALKABLE:
                    continue
                # Only a level push, or walking into a ledge would ratchet the body up it.
                level = normal.flattened(up)
                normal, depth = level.normalised(), depth / level.length()
            feet, velocity = feet.along(normal, depth), _slid(velocity, normal, up)
        confined = around.confine(feet)
        if confined.distance(feet) > ROUNDING:
            velocity = _slid(velocity, (confined - feet).normalised(), up)
        feet = confined
        if feet.distance(start) < ROUNDING:
            return feet, velocity, deepest < ROUNDING
    return feet, velocity, False


def _depth(around: Surroundings, feet: Vec3, up: Vec3) -> float:
    return max(overlap(around.solids, feet, up), around.ground_height(feet, up))


def _slid(velocity: Vec3, normal: Vec3, up: Vec3) -> Vec3:
    """What is left of a velocity after meeting a surface. An edge is never a ramp to launch from."""
    slid = velocity.along(normal, -min(velocity.dot(normal), 0.0))
    return slid.along(up, -max(slid.dot(up) - max(velocity.dot(up), 0.0), 0.0))


def _toward(value: Vec3, target: Vec3, most: float) -> Vec3:
    distance = value.distance(target)
    return target if distance <= most + 1e-9 else value.along(target - value, most / distance)
