"""The fixed things that props collide with: a zone's walls and ground, its items, and the rims of its portals."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from heapq import nsmallest
from itertools import product
from typing import NamedTuple, cast

import numpy as np
import rapier3d as rapier
from pyglm import glm

from warpgarden_shared.core.surfaces import ALIKE
from warpgarden_shared.core.terrain import TerrainSurface
from warpgarden_shared.gameplay.props import (
    BOUNDING_RADIUS,
)
from warpgarden_shared.geometry import Box, Pose, Vec, to_core, xyz
from warpgarden_shared.zones import terrain
from warpgarden_shared.zones.portals import Opening
from warpgarden_shared.zones.shape import Planet, Shape
from warpgarden_shared.zones.zone import Zone

CROWDED_BOXES = 100  # in a cell of the zone's grid, past which a prop meets only the nearest
NEAREST_BOXES = 40
CROWDED_GRID = 0.25  # metres between the spots for which the nearest are found
KEPT_SPOTS = 2000
RIM_SETBACK = 0.03  # metres; flush with a floor, a sill would trip a sliding cube

AROUND_PROP = [
    Vec(*corner) for corner in product((-0.8, 0.8), repeat=3)
]  # from its middle, the corners of a box that holds it
_KEEP = rapier.SolverFlags.COMPUTE_IMPULSES


class _Static(NamedTuple):
    """What a fixed collider stands for."""

    box: Box | None  # None for a planet's ground
    rim_of: Opening | None = None
    is_plinth: bool = False


class StaticColliders:
    """An item has colliders only while a prop is near it, so the cost does not grow with the zone."""

    def __init__(self, world: rapier.PhysicsWorld, empty: Zone) -> None:
        """It starts from a zone with nothing in it, and `follow` brings the rest."""
        self._world, self._zone = world, empty
        self._filter = _ContactFilter()
        self._world.physics_hooks = cast(rapier.PhysicsHooks, self._filter)  # its other hooks are optional
        self._portal_solids: dict[Opening, list[rapier.ColliderHandle]] = {}
        self._near: dict[int, tuple[tuple[Box, ...], ...]] = {}  # the boxes round each point of a prop's way
        self._item_solids: dict[int, rapier.ColliderHandle] = {}  # by the `id` of their box
        self._uses: Counter[int] = Counter()  # how many props are near each of those
        self._nearest: dict[tuple[float, float, float], tuple[Box, ...]] = {}  # to the spots of crowded cells
        self._ball: rapier.ColliderHandle | None = None
        self._patches: dict[int, rapier.ColliderHandle] = {}  # of terrain, made as props come near them
        for slab in empty.shape.slabs:
            self._add_box(_Static(slab))
        self._lay_ground(empty.shape, empty.shape)

    def follow(self, zone: Zone) -> None:
        was, self._zone = self._zone, zone
        if zone.shape is not was.shape:
            self._lay_ground(was.shape, zone.shape)
        if has_same_solids(zone, was):
            return
        self._nearest.clear()
        for opening in set(was.openings).difference(zone.openings):
            for handle in self._portal_solids.pop(opening):
                self._remove_static(handle)
        for opening in set(zone.openings).difference(was.openings):
            self._portal_solids[opening] = [self._add_box(static) for static in _statics(opening)]

    def forget(self, prop: int) -> None:
        self._filter.mouths.pop(prop, None)
        self.surround(prop)
        del self._near[prop]

    def mouths_of(self, prop: int) -> list[Opening]:
        """Those that `enter_mouths` has found."""
        return self._filter.mouths[prop]

    def surround(self, prop: int, *points: Vec) -> None:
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

    def enter_mouths(self, prop: int, body: rapier.RigidBodyHandle, start: Vec, end: Vec) -> bool:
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
            for handle in self._world.rigid_bodies[body].colliders:
                self._world.colliders[handle].active_hooks = hooks
        self._filter.mouths[prop] = mouths
        if not mouths:
            del self._filter.mouths[prop]
        return bool(mouths)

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
        for patch in {surface.patch_at(to_core(point + it)) for it in AROUND_PROP} - self._patches.keys():
            corners = planet.ground_points(np.array([patch])).reshape(-1, 3).astype(np.float32)
            triangles = np.ascontiguousarray(terrain.triangles(planet.across, patch), np.uint32)
            mesh = rapier.Collider.trimesh(corners, triangles, rapier.TriMeshFlags.FIX_INTERNAL_EDGES)
            self._patches[patch] = self._add_static(mesh, _Static(None))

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

    def _add_box(self, static: _Static) -> rapier.ColliderHandle:
        box = static.box
        assert box
        collider = rapier.Collider.cuboid(*box.half).position(isometry(Pose(box.centre, box.rotation)))
        if static.rim_of:
            collider = collider.active_hooks(rapier.ActiveHooks.FILTER_CONTACT_PAIRS)
        return self._add_static(collider, static)

    def _add_static(self, collider: rapier.ColliderBuilder, static: _Static) -> rapier.ColliderHandle:
        handle = self._world.add_collider(collider.friction(0.7))
        self._filter.statics[handle] = static
        return handle

    def _remove_static(self, handle: rapier.ColliderHandle) -> None:
        del self._filter.statics[handle]
        self._world.remove_collider(handle)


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


def isometry(pose: Pose) -> rapier.Isometry3:
    turn = glm.normalize(pose.rotation)
    return rapier.Isometry3(xyz(pose.position), rapier.Rotation3(turn.w, turn.x, turn.y, turn.z))


def has_same_solids(zone: Zone, was: Zone) -> bool:
    return zone.items is was.items and zone.openings is was.openings and zone.passable == was.passable
