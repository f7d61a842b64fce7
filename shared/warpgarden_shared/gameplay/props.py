"""The rules of props apart from their physics: where one starts, and how players push, reach and carry it."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from pyglm import glm

from ..core.step import GRAVITY
from ..errors import Refused
from ..geometry import FORWARD, NO_WARP, XYZ, ZERO, Box, Pose, Vec, flattened, quat, turned
from ..movement.body import Body
from ..movement.collision import HEIGHT, RADIUS
from ..movement.raycast import Trace, gaze, to_eye, trace
from ..movement.step import MAX_PITCH
from ..ranges import Rotation
from ..zones.shape import Shape
from ..zones.zone import Atlas, Zone

PropKind = Literal["cube", "ball"]

HALF_SIZE = 0.3  # metres
BOUNDING_RADIUS = 0.55  # metres from a prop's centre to its farthest corner, with a small margin
MAX_PROPS = 100  # that start in one zone
MAX_CUBES = 128  # of one zone, that can be stood on
REACH = 4.0  # metres from the eye
HOLD_DISTANCE = 1.7
HOLD_DIP = 14.0  # degrees under the aim, so that it does not fill the view
THROW_SPEED = 14.0  # m/s
DENSITY = 0.5  # against water's
WATER_DRAG = 5.0  # per second: how fast a prop that is wholly under water loses its speed
SHOVE_SECONDS = 0.1  # in which a prop is moved out of a player


class PropState(NamedTuple):
    pose: Pose  # by the centre
    velocity: Vec = ZERO
    spin: Vec = ZERO  # radians a second


class Cube(NamedTuple):
    """A cube at rest, by its centre."""

    position: XYZ
    rotation: Rotation

    @property
    def box(self) -> Box:
        return Box(Vec(*self.position), Vec(HALF_SIZE), quat(self.rotation))


def starting_state(shape: Shape, position: Vec, velocity: Vec = ZERO) -> PropState:
    """A prop whose centre is at `position`, or just far enough from the ground and the walls."""
    if not shape.contains(position + shape.up(position) * HALF_SIZE) and not shape.contains(position):
        raise Refused("invalid", "({:g}, {:g}, {:g})".format(*position) + f" is outside the {shape}.")
    lift = shape.up(position) * HALF_SIZE
    position = shape.confine(position - lift, HALF_SIZE, 2 * HALF_SIZE) + lift
    return PropState(Pose(position, shape.upright(position)), velocity)


def unburied(zone: Zone, centre: Vec) -> Vec:
    """A prop's centre if it is not in an item or a hill, or else the nearest free place: over it first."""
    up = zone.shape.up(centre)
    if zone.shape.is_uneven and (height := zone.shape.height(centre)) < HALF_SIZE - 0.05:
        centre = centre + up * (HALF_SIZE - height)
    ways = [up, *(zone.shape.upright(centre) * turned(turn) * FORWARD for turn in range(0, 360, 45))]
    for spot in (centre + way * (0.25 * steps) for steps in range(40) for way in ways):
        if zone.shape.contains(spot) and not is_buried(zone, spot):
            return spot
    return centre


def is_buried(zone: Zone, centre: Vec) -> bool:
    near = (box for box in zone.solid_near(centre) if glm.distance(box.centre, centre) < box.radius + HALF_SIZE)
    return any(glm.distance(box.closest(centre), centre) <= HALF_SIZE - 0.05 for box in near)


def buoyancy(shape: Shape, centre: Vec, velocity: Vec) -> tuple[Vec, float]:
    """The acceleration that water gives a prop, and the share of its speed and spin that it takes in a second."""
    under = shape.depth(centre) + HALF_SIZE - shape.height(centre) if shape.depth(centre) else 0.0
    share = min(max(under / (2 * HALF_SIZE), 0.0), 1.0)
    return shape.up(centre) * (GRAVITY * share / DENSITY) - velocity * (WATER_DRAG * share), WATER_DRAG * share


def pushed(prop: PropState, body: Body) -> Vec | None:
    """The velocity that a player gives a prop, if they touch it. The push is level, and only ever on the prop."""
    offset = prop.pose.position - body.centre
    away = flattened(offset, body.up)
    depth = RADIUS + HALF_SIZE - glm.length(away)
    if depth < 0.02 or abs(glm.dot(offset, body.up)) > HEIGHT / 2 + HALF_SIZE - 0.05:
        return None
    direction = glm.normalize(away) if glm.length(away) > 1e-3 else body.frame * turned(body.facing) * FORWARD
    # Someone who stands still only stops it, so that one which is pinned against a wall can sleep.
    wanted = -0.05 if body.at_rest else max(glm.dot(body.velocity, direction), 0) + min(depth / SHOVE_SECONDS, 3)
    lacking = wanted - glm.dot(prop.velocity, direction)
    return prop.velocity + direction * lacking if lacking > 0 else None


def within_reach(atlas: Atlas, body: Body, props: Mapping[int, tuple[str, Vec]]) -> dict[int, Vec]:
    """Of some props, by zone and centre, those in reach and sight, also through a portal; each by its offset."""
    eye = to_eye(atlas, body)
    near = (it for it in eye.zone.open_portals if glm.distance(it.nearest(eye.point), eye.point) < REACH)
    offsets = {}
    for zone, back in [*((it.exit.zone, it.warp.inverse()) for it in near), (eye.zone.name, NO_WARP)]:
        for prop, (its_zone, centre) in props.items():
            if its_zone == zone and glm.distance(image := back.point(centre), eye.point) <= REACH:
                offset = glm.conjugate(eye.warp.rotation) * (image - eye.point)
                end = trace(atlas, eye, offset)
                if end.zone.name == zone and glm.distance(end.point, centre) < HALF_SIZE:
                    offsets[prop] = offset
    return offsets


def hold(atlas: Atlas, body: Body, yaw: float, pitch: float, eye: Trace | None = None) -> tuple[Trace, Pose]:
    """The line to a carried prop, and its pose at the end: before the eye, but out of the walls."""
    offset = gaze(body, yaw, max(pitch - HOLD_DIP, -MAX_PITCH)) * FORWARD * HOLD_DISTANCE
    line = trace(atlas, eye or to_eye(atlas, body), offset, margin=HALF_SIZE + 0.02)
    return line, Pose(line.point, line.warp.rotation * body.frame * body.lean * turned(yaw))
