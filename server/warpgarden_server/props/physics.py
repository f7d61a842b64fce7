"""One zone's rigid bodies. This is the only module that knows Rapier."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from heapq import nsmallest
from itertools import product
from typing import NamedTuple, cast

import numpy as np
import rapier3d as rapier
from pyglm import glm

from warpgarden_shared.core.step import GRAVITY, SPEED_CAP, capped
from warpgarden_shared.core.surfaces import ALIKE
from warpgarden_shared.core.terrain import TerrainSurface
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
from warpgarden_shared.zones import terrain
from warpgarden_shared.zones.portals import Opening
from warpgarden_shared.zones.shape import Planet, Shape
from warpgarden_shared.zones.zone import Zone

STEP = 1 / 60  # seconds
CORNER_RADIUS = 0.03
WAKE_WITHIN = 10.0  # metres of a change
BOXES_PER_UPDATE = 20_000  # that are tested against props, which takes a few milliseconds
BURIED_COST = 200  # how many times as many of them a prop that is buried takes
CROWDED_BOXES, NEAREST_BOXES = 100, 40  # in a cell of more than the one, a prop meets only the other
CROWDED_GRID = 0.25  # metres between the spots for which the nearest are found
KEPT_SPOTS = 2000
RIM_SETBACK = 0.03  # metres; flush with a floor, a sill would trip a sliding cube
SETTLED_METRES, SETTLED_STEPS = 0.05, 120

_AROUND = [Vec(*corner) for corner in product((-0.8, 0.8), repeat=3)]
_KEEP = rapier.SolverFlags.COMPUTE_IMPULSES


class _Static(NamedTuple):
    """What a fixed collider stands for."""

    box: Box | None  # None for a planet's ground
    rim_of: Opening | None = None
    is_plinth: bool = False


class Physics:
    """An item has colliders only while a prop is near it, so the cost does not grow with the zone."""

    def __init__(self, zone: Zone) -> None:
        self._world = rapier.PhysicsWorld()
        self._world.integration_parameters.dt = STEP
        self._filter = _ContactFilter()
        self._world.physics_hooks = cast(rapier.PhysicsHooks, self._filter)  # its other hooks are optional
        self._bodies: dict[int, rapier.RigidBodyHandle] = {}
        self._portal_solids: dict[Opening, list[rapier.ColliderHandle]] = {}
        self._near: dict[int, tuple[tuple[Box, ...], ...]] = {}  # the boxes round each point of a prop's way
        self._item_solids: dict[int, rapier.ColliderHandle] = {}  # by the `id` of their box
        self._uses: Counter[int] = Counter()  # how many props are near each of those
        self._nearest: dict[tuple[float, float, float], tuple[Box, ...]] = {}  # to the spots of crowded cells
        self._work = 0  # boxes tested since the latest update began
        self._disturbed: dict[int, Zone] = {}  # props that are yet to be woken, each with the zone that it lay in
        self._zone = Zone(zone.name, zone.shape, zone.catalogue)
        for slab in zone.shape.slabs:
            self._add_box(_Static(slab))
        self._spots: dict[int, tuple[Vec, int]] = {}  # where each prop has lingered, and for how many steps
        self._ball: rapier.ColliderHandle | None = None
        self._patches: dict[int, rapier.ColliderHandle] = {}  # of terrain, made as props come near them
        self._lay_ground(zone.shape, zone.shape)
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
        if zone.shape is not was.shape:
            self._lay_ground(was.shape, zone.shape)
            for prop in self._bodies:
                if _is_unsettled(self.state(prop).pose.position, was.shape, zone.shape):
                    self._disturbed.setdefault(prop, was)
        if zone.items is was.items and zone.openings is was.openings and zone.passable == was.passable:
            return
        self._nearest.clear()
        gone, new = set(was.openings).difference(zone.openings), set(zone.openings).difference(was.openings)
        for handle in (handle for opening in gone for handle in self._portal_solids.pop(opening)):
            self._remove_static(handle)
        for opening in new:
            self._portal_solids[opening] = [self._add_box(static) for static in _statics(opening)]
        # Their floor may have gone or opened, or something may have been put on them.
        changed = [it.pose.position for it in gone | new]
        for prop in self._bodies:
            position = self.state(prop).pose.position
            is_near = any(glm.distance(position, it) < WAKE_WITHIN for it in changed)
            if is_near or zone.solid_near(position) != was.solid_near(position):
                self._disturbed.setdefault(prop, was)

    def _lay_ground(self, was: Shape, shape: Shape) -> None:
        if not (isinstance(was, Planet) and isinstance(shape, Planet)):
            return
        if self._ball and shape.terrain:
            self._remove_static(self._ball)
            self._ball = None
        elif not (self._ball or shape.terrain):
            self._ball = self._add_static(rapier.Collider.ball(shape.radius), _Static(None))
        is_same_grid = bool(shape.terrain) and was.radius == shape.radius
        for patch in [it for it in self._patches if not is_same_grid or was.patches[it] != shape.patches[it]]:
            self._remove_static(self._patches.pop(patch))

    def _lay_patches(self, planet: Planet, point: Vec) -> None:
        """Those that a prop there could touch in this step."""
        surface = planet.surface
        assert isinstance(surface, TerrainSurface)
        for patch in {surface.patch_at(to_core(point + it)) for it in _AROUND} - self._patches.keys():
            corners = planet.ground_points(np.array([patch])).reshape(-1, 3).astype(np.float32)
            triangles = np.ascontiguousarray(terrain.triangles(planet.across, patch), np.uint32)
            mesh = rapier.Collider.trimesh(corners, triangles, rapier.TriMeshFlags.FIX_INTERNAL_EDGES)
            self._patches[patch] = self._add_static(mesh, _Static(None))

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
        self._filter.mouths.pop(prop, None)
        self._disturbed.pop(prop, None)
        self._spots.pop(prop, None)
        self._world.remove_body(self._bodies.pop(prop))
        self._surround(prop)
        del self._near[prop]

    def state(self, prop: int) -> PropState:
        body = self._body(prop)
        turn = body.rotation
        pose = Pose(_vector(body.translation), Quat(turn.w, turn.i, turn.j, turn.k))
        return PropState(pose, _vector(body.linvel), _vector(body.angvel))

    def put(self, prop: int, state: PropState) -> None:
        self._body(prop).position = _isometry(state.pose)
        self._surround(prop, state.pose.position)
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
            self._surround(prop, position, position + velocity * STEP)
            if self._enter_mouths(prop, position, position + velocity * STEP):
                starts[prop] = position
        self._world.step()
        for prop in settled:
            self._body(prop).sleep()
        return [
            (prop, mouth)
            for prop, start in starts.items()
            for mouth in self._filter.mouths[prop]
            if mouth.crossing(start, _vector(self._body(prop).translation), inset=-BOUNDING_RADIUS) is not None
        ]

    def _has_settled(self, prop: int, position: Vec) -> bool:
        """Whether it has kept to one spot for long. Left to the engine, a cube can rock on a ridge for ever."""
        spot, steps = self._spots.get(prop, (position, 0))
        self._spots[prop] = (spot, steps + 1) if glm.distance(spot, position) < SETTLED_METRES else (position, 0)
        return self._spots[prop][1] > SETTLED_STEPS

    def _surround(self, prop: int, *points: Vec) -> None:
        """Give colliders to the items around some points of a prop's way, and drop those that no prop is near."""
        if points and isinstance(planet := self._zone.shape, Planet) and planet.terrain:
            self._lay_patches(planet, points[-1])
        before, cells = self._near.get(prop, ()), tuple(map(self._solids_near, points))
        if set(map(id, cells)) != set(map(id, before)):
            had, boxes = ({id(box): box for cell in some for box in cell} for some in (before, cells))
            for key in (key for key in boxes if key not in had):  # in order, so that runs repeat
                if not self._uses[key]:
                    self._item_solids[key] = self._add_box(_Static(boxes[key]))
                self._uses[key] += 1
            for key in (key for key in had if key not in boxes):
                self._uses[key] -= 1
                if not self._uses[key]:
                    del self._uses[key]
                    self._remove_static(self._item_solids.pop(key))
        self._near[prop] = cells

    def _solids_near(self, point: Vec) -> tuple[Box, ...]:
        """In a heap only the nearest, since the engine would work out a contact with every one."""
        if len(boxes := self._zone.solid_near(point)) <= CROWDED_BOXES:
            return boxes
        spot = Vec(*map(round, point / CROWDED_GRID)) * CROWDED_GRID
        if (key := xyz(spot)) not in self._nearest:
            if len(self._nearest) > KEPT_SPOTS:
                self._nearest.clear()
            nearest = nsmallest(NEAREST_BOXES, boxes, key=lambda box: glm.distance(box.closest(spot), spot))
            self._nearest[key] = tuple(nearest)
        return self._nearest[key]

    def _remove_static(self, handle: rapier.ColliderHandle) -> None:
        del self._filter.statics[handle]
        self._world.remove_collider(handle)

    def _enter_mouths(self, prop: int, start: Vec, end: Vec) -> bool:
        """Note the portals that a prop is about to touch or pass. Only then are its contacts looked at in Python."""
        mouths = [
            opening
            for opening in self._zone.portals_near(start)
            if opening.is_open
            and opening.local(start).z >= -1e-6
            and (
                opening.holds(start, BOUNDING_RADIUS)
                or opening.holds(end, BOUNDING_RADIUS)
                or opening.crossing(start, end) is not None
            )
        ]
        if bool(mouths) != (prop in self._filter.mouths):
            hooks = rapier.ActiveHooks.FILTER_CONTACT_PAIRS if mouths else rapier.ActiveHooks.NONE
            for handle in self._body(prop).colliders:
                self._world.colliders[handle].active_hooks = hooks
        self._filter.mouths[prop] = mouths
        if not mouths:
            del self._filter.mouths[prop]
        return bool(mouths)

    def _body(self, prop: int) -> rapier.RigidBody:
        return self._world.rigid_bodies[self._bodies[prop]]

    def _add_box(self, static: _Static) -> rapier.ColliderHandle:
        box = static.box
        assert box
        collider = rapier.Collider.cuboid(*box.half).position(_isometry(Pose(box.centre, box.rotation)))
        if static.rim_of:
            collider = collider.active_hooks(rapier.ActiveHooks.FILTER_CONTACT_PAIRS)
        return self._add_static(collider, static)

    def _add_static(self, collider: rapier.ColliderBuilder, static: _Static) -> rapier.ColliderHandle:
        handle = self._world.add_collider(collider.friction(0.7))
        self._filter.statics[handle] = static
        return handle


class _ContactFilter:
    """In a portal's mouth a prop meets the rim, and nothing that is behind the plane. Elsewhere there is no rim."""

    def __init__(self) -> None:
        self.statics: dict[rapier.ColliderHandle, _Static] = {}
        self.mouths: dict[int, list[Opening]] = {}  # by prop

    def filter_contact_pair(self, pair: rapier.PairFilterContext) -> rapier.SolverFlags | None:
        static = self.statics.get(pair.collider1) or self.statics.get(pair.collider2)
        body = pair.rigid_body1 or pair.rigid_body2
        if static is None or body is None:
            return _KEEP
        mouths = self.mouths.get(pair.bodies[body].user_data, [])
        if static.rim_of:
            return _KEEP if static.rim_of in mouths else None
        if static.is_plinth and any(mouth.plinth for mouth in mouths):
            return None
        if static.box:
            return None if any(mouth.hides(static.box) for mouth in mouths) else _KEEP
        return None if any(glm.dot(it.normal, it.shape.up(it.pose.position)) > ALIKE for it in mouths) else _KEEP


def _statics(opening: Opening) -> Iterator[_Static]:
    yield from (_Static(box, is_plinth=True) for box in opening.plinth)
    for box in opening.rim if opening.is_open else ():
        yield _Static(replace(box, half=box.half - Vec(RIM_SETBACK, RIM_SETBACK, 0)), rim_of=opening)


def _is_unsettled(centre: Vec, was: Shape, shape: Shape) -> bool:
    """Whether the ground or the water has changed around a prop."""
    points = (centre + it for it in _AROUND)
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


def _isometry(pose: Pose) -> rapier.Isometry3:
    turn = glm.normalize(pose.rotation)
    return rapier.Isometry3(xyz(pose.position), rapier.Rotation3(turn.w, turn.x, turn.y, turn.z))


def _capped(velocity: Vec) -> Vec:
    return from_core(capped(to_core(velocity)))
