"""One zone's rigid bodies. Only this module and `static_colliders.py` know Rapier."""

from collections.abc import Iterable
from itertools import product

import rapier3d as rapier
from pyglm import glm

from warpgarden_shared.core.step import GRAVITY, SPEED_CAP, capped
from warpgarden_shared.gameplay.props import (
    BOUNDING_RADIUS,
    HALF_SIZE,
    PropKind,
    PropState,
    buoyancy,
    is_buried,
    unburied,
)
from warpgarden_shared.geometry import ZERO, Box, Pose, Quat, Vec, from_core, to_core, xyz
from warpgarden_shared.zones.portals import Opening
from warpgarden_shared.zones.shape import Shape
from warpgarden_shared.zones.zone import Zone

from .static_colliders import AROUND_PROP, StaticColliders, has_same_solids, isometry

STEP = 1 / 60  # seconds
CORNER_RADIUS = 0.03
WAKE_WITHIN = 10.0  # metres of a change
BOXES_PER_UPDATE = 20_000  # that are tested against props, which takes a few milliseconds
BURIED_COST = 200  # how many times as many of them a prop that is buried takes
SETTLED_METRES, SETTLED_STEPS = 0.05, 120  # a prop that keeps so near one spot for so long is put to sleep


class Physics:
    def __init__(self, zone: Zone) -> None:
        self._world = rapier.PhysicsWorld()
        self._world.integration_parameters.dt = STEP
        self._bodies: dict[int, rapier.RigidBodyHandle] = {}
        self._work = 0  # boxes tested since the latest update began
        self._disturbed: dict[int, Zone] = {}  # props that are yet to be woken, each with the zone that it lay in
        self._zone = Zone(zone.name, zone.shape, zone.catalogue)
        self._statics = StaticColliders(self._world, self._zone)
        self._spots: dict[int, tuple[Vec, int]] = {}  # where each prop has lingered, and for how many steps
        self.update(zone)

    def update(self, zone: Zone) -> list[int]:
        """Follow any change to the zone's items or portals. Returns the props that it woke.

        Digging a prop out of a dense build is slow, so after a large change some props wait for a later call.
        """
        if zone is not self._zone:
            self._take(zone)
        self._work, woken = 0, list[int]()
        while self._disturbed and self._work < BOXES_PER_UPDATE:
            woken.append(prop := next(iter(self._disturbed)))
            self._put_free(prop, self.state(prop), self._disturbed.pop(prop))
        return woken

    def _put_free(self, prop: int, state: PropState, was: Zone) -> None:
        zone, position = self._zone, state.pose.position
        self._work += len(zone.near(position)) * (BURIED_COST if is_buried(zone, position) else 1)
        self.put(prop, state._replace(pose=_freed(state.pose, was, zone)))

    def _take(self, zone: Zone) -> None:
        was, self._zone = self._zone, zone
        self._statics.follow(zone)
        if zone.shape is not was.shape:
            for prop in self._bodies:
                if _is_unsettled(self.state(prop).pose.position, was.shape, zone.shape):
                    self._disturbed.setdefault(prop, was)
        if has_same_solids(zone, was):
            return
        # A prop's floor may have gone or opened, or something may have been put on it.
        changed = [it.pose.position for it in set(was.openings).symmetric_difference(zone.openings)]
        for prop in self._bodies:
            position = self.state(prop).pose.position
            is_near = any(glm.distance(position, it) < WAKE_WITHIN for it in changed)
            if is_near or zone.solid_near(position) != was.solid_near(position):
                self._disturbed.setdefault(prop, was)

    def add(self, prop: int, kind: PropKind, state: PropState) -> None:
        body = rapier.RigidBody.dynamic().user_data(prop).ccd_enabled(True).allow_fast_rotation(True)
        if kind == "ball":
            body = body.angular_damping(1.5)  # or it would roll round a planet for ever
            bouncy = rapier.Collider.ball(HALF_SIZE).restitution(0.55).friction(0.8)
            colliders = [bouncy.restitution_combine_rule(rapier.CoefficientCombineRule.MAX)]
        else:
            colliders = [rapier.Collider.cuboid(HALF_SIZE, HALF_SIZE, HALF_SIZE).friction(0.7)]
            # A face touches a planet at one point and would rock on it for ever. These give it four.
            for corner in product((CORNER_RADIUS - HALF_SIZE, HALF_SIZE - CORNER_RADIUS), repeat=3):
                colliders.append(rapier.Collider.ball(CORNER_RADIUS + 0.005).translation(list(corner)).friction(0.7))
        self._bodies[prop] = self._world.add_body(body, list(colliders))
        if self._work < BOXES_PER_UPDATE:
            self._put_free(prop, state, self._zone)
        else:
            self.put(prop, state)
            self._disturbed[prop] = self._zone

    def remove(self, prop: int) -> None:
        self._disturbed.pop(prop, None)
        self._spots.pop(prop, None)
        self._world.remove_body(self._bodies.pop(prop))
        self._statics.forget(prop)

    def state(self, prop: int) -> PropState:
        body = self._body(prop)
        turn = body.rotation
        pose = Pose(_vector(body.translation), Quat(turn.w, turn.i, turn.j, turn.k))
        return PropState(pose, _vector(body.linvel), _vector(body.angvel))

    def put(self, prop: int, state: PropState) -> None:
        self._body(prop).position = isometry(state.pose)
        self._statics.surround(prop, state.pose.position)
        self.propel(prop, state.velocity, state.spin)

    def propel(self, prop: int, velocity: Vec, spin: Vec | None = None) -> None:
        body = self._body(prop)
        body.linvel = rapier.Vec3(*_capped(velocity))
        if spin is not None:
            body.angvel = rapier.Vec3(*spin)
        body.wake_up()
        self._spots.pop(prop, None)

    def awake(self) -> list[int]:
        bodies = self._world.rigid_bodies
        return [bodies[handle].user_data for handle in self._world.active_bodies()]

    def step(self, props: Iterable[int], weightless: Iterable[int] = ()) -> list[tuple[int, Opening]]:
        """Advance by `STEP`, given the props that are awake. Returns those that went into a portal."""
        zone, floating, starts, settled = self._zone, set(weightless), {}, []
        for prop in props:
            body = self._body(prop)
            position, velocity = _vector(body.translation), _vector(body.linvel)
            pull = ZERO if prop in floating else zone.shape.up(position) * -GRAVITY
            if zone.shape.is_uneven and prop not in floating:
                lift, drag = buoyancy(zone.shape, position, velocity)
                pull = pull + lift
                if self._has_settled(prop, position):
                    settled.append(prop)
                if drag:
                    body.apply_torque_impulse(
                        xyz(_vector(body.angvel) * (-drag * STEP * body.mass * HALF_SIZE**2)), False
                    )
            if glm.length(pulled := velocity + pull * STEP) > SPEED_CAP:
                body.linvel = rapier.Vec3(*(_capped(pulled) - pull * STEP))
            # Neither call may wake it, or nothing would ever sleep.
            body.reset_forces(False)
            body.add_force(xyz(pull * body.mass), False)
            self._statics.surround(prop, position, position + velocity * STEP)
            if self._statics.enter_mouths(prop, self._bodies[prop], position, position + velocity * STEP):
                starts[prop] = position
        self._world.step()
        for prop in settled:
            self._body(prop).sleep()
        return [
            (prop, mouth)
            for prop, start in starts.items()
            for mouth in self._statics.mouths_of(prop)
            if mouth.crossing(start, _vector(self._body(prop).translation), inset=-BOUNDING_RADIUS) is not None
        ]

    def _has_settled(self, prop: int, position: Vec) -> bool:
        """Whether it has kept to one spot for long. Left to the engine, a cube can rock on a ridge for ever."""
        spot, steps = self._spots.get(prop, (position, 0))
        self._spots[prop] = (spot, steps + 1) if glm.distance(spot, position) < SETTLED_METRES else (position, 0)
        return self._spots[prop][1] > SETTLED_STEPS

    def _body(self, prop: int) -> rapier.RigidBody:
        return self._world.rigid_bodies[self._bodies[prop]]


def _is_unsettled(centre: Vec, was: Shape, shape: Shape) -> bool:
    """Whether the ground or the water has changed around a prop."""
    points = (centre + it for it in AROUND_PROP)
    return any((was.height(it), was.depth(it)) != (shape.height(it), shape.depth(it)) for it in points)


def _freed(pose: Pose, was: Zone, zone: Zone) -> Pose:
    """A prop's pose, moved out of the front of a portal that has closed on it, and out of any item."""
    position, rotation = pose
    if zone.mouths(position):
        return pose
    for mouth in was.mouths(position):
        depth = Box(position, Vec(HALF_SIZE), rotation).reach(mouth.normal) - mouth.local(position).z
        position = position + mouth.normal * max(depth, 0)
    return Pose(unburied(zone, position), rotation)


def _vector(vector: rapier.Vec3) -> Vec:
    return Vec(vector.x, vector.y, vector.z)


def _capped(velocity: Vec) -> Vec:
    return from_core(capped(to_core(velocity)))
