"""The keeper's part for the props that are in a zone. They rest as plain values while it is not loaded."""

import asyncio
from collections.abc import Callable, Iterable
from time import thread_time
from typing import TYPE_CHECKING

from pyglm import glm

from warpgarden_shared.core.overtime import Overtime
from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.props import (
    HALF_SIZE,
    MAX_PROPS,
    REACH,
    Cube,
    PropKind,
    PropState,
    pushed,
    starting_state,
    within_reach,
)
from warpgarden_shared.geometry import ZERO, Pose, Quat, Vec
from warpgarden_shared.movement.body import Body
from warpgarden_shared.movement.step import TICK, TICK_RATE
from warpgarden_shared.protocol.snapshot import Row, pack_prop
from warpgarden_shared.zones.portals import CLEARANCE, Opening
from warpgarden_shared.zones.shape import SLACK, Shape

from ..keeper_channel.changes import GripLost, PropLeft, PropRow, PropsMoved
from ..keeper_channel.keeper_requests import AvatarState
from ..keeper_channel.prop_requests import AdoptProps, HoldProp, Owner, Prop, RemoveProps
from ..zones.kept_zone import KeptZone
from .custody import PropCustody
from .pushing import in_push_range
from .resting_cubes import RestingCubes

if TYPE_CHECKING:
    from .physics import Physics

LOST_BEYOND = 1.5  # metres outside the zone
LEASH = 1.2  # metres from its place, beyond which a carried prop is put there instead of drawn there
GRIP_TICKS = 2 * TICK_RATE  # with no word from its holder, whose node may have gone, after which a prop falls
TURN_SECONDS = 0.1  # in which a carried prop turns to face as its holder does
# A zone whose physics keeps taking more than this much a step sits some steps out, so that it slows no other.
STEP_SECONDS = 0.005

Crossing = tuple[int, Opening]  # a prop, and the portal that it went into


class ZoneProps:
    def __init__(self, zone: KeptZone, custody: PropCustody) -> None:
        self.name = zone.name
        self.props: dict[int, Prop] = {}
        self.shape: Shape | None = None  # known once the zone has been read
        self.started_here: dict[int, Prop] = {}  # wherever they are now; their states here are out of date
        self._zone, self._custody = zone, custody
        self._is_ready, self._stocking = False, asyncio.Lock()
        self._grips: dict[int, int] = {}  # for each prop that is held, the ticks until it falls
        self._physics: Physics | None = None  # while the zone is loaded and has props
        self._stepped: set[int] = set()  # in this tick
        self._overtime = Overtime(STEP_SECONDS)
        self._moved: dict[int, Vec | None] = {}
        self._cubes = RestingCubes(zone)

    @property
    def cubes(self) -> tuple[Cube, ...]:
        return self._cubes.all

    def take_moved(self) -> dict[int, Vec | None]:
        """The props that have moved, come or gone since the last call, each with where it was, if it was here."""
        moved, self._moved = self._moved, {}
        return moved

    @property
    def may_be_dropped(self) -> bool:
        return self._custody.may_drop(self)

    @property
    def can_make(self) -> bool:
        return self._custody.has_id

    @property
    def is_active(self) -> bool:
        """Whether a tick has anything to do here."""
        return bool(self._physics or (self.props and self._zone.live))

    def rows(self, ids: Iterable[int], shape: Shape) -> tuple[PropRow, ...]:
        def packed(prop: Prop) -> bytes:
            row = Row(prop.id, prop.state.pose, prop.step_count, prop.warps, prop.teleports, False, prop.moving)
            return pack_prop(row, shape)

        return tuple(
            PropRow(it.id, it.kind, it.state.pose.position, packed(it)) for it in (self.props[id] for id in ids)
        )

    async def get_ready(self) -> None:
        """Take over the props that earlier keepers have left, and make those of world.toml that are nowhere."""
        async with self._stocking:
            if not self._is_ready:
                await self._custody.read(self)
                await self._stock()
                self._is_ready = True

    async def spawn(self, kind: PropKind, state: PropState, owner: Owner | None = None) -> int:
        """Make a prop for a player, who is answered once it is stored."""
        await self._custody.reserve_id()
        id = self.make(kind, state, owner=owner)
        try:
            await self._custody.flush()
        except Refused:
            self.remove_everywhere([id])
            raise
        return id

    def make(self, kind: PropKind, state: PropState, owner: Owner | None = None, dispenser: int | None = None) -> int:
        """Make a prop without waiting. The caller must have checked `can_make`."""
        name = self.name
        if len(self.started_here) >= MAX_PROPS:
            raise Refused("limit", f"At most {MAX_PROPS} props start in one zone.", f"/resetprops {name} makes room.")
        prop = Prop(self._custody.take_id(), kind, name, state.pose, state, owner=owner, dispenser=dispenser)
        self._add(prop)
        return prop.id

    def receive(self, prop: Prop) -> None:
        self.props[prop.id] = prop._replace(moving=True)
        self._moved[prop.id] = None
        if prop.holder:
            self._grips[prop.id] = GRIP_TICKS
        if self._follow_zone() and self._physics:
            self._physics.add(prop.id, prop.kind, prop.state)
        self._publish([prop.id])

    def take_up(self, props: Iterable[Prop]) -> None:
        """Receive props from a cluster's store. Whoever stands on a cube goes on standing on it under a new keeper."""
        for prop in props:
            self.receive(prop if self._is_ready else prop._replace(teleports=prop.teleports + 1))
            if not prop.moving:
                self._cubes.update([self.props[prop.id]], self._moved)

    def note_moving(self) -> None:
        """Have the poses of the moving props stored. The others were noted when they came to rest."""
        self._note(id for id, prop in self.props.items() if prop.moving)

    async def reset(self, on_removed: Callable[[], None]) -> None:
        async with self._stocking:
            await self._custody.flush()  # so that nothing is changed while the database is away
            self._is_ready = False
            self.remove_everywhere(self.started_here)
            on_removed()
            await self._stock()
            self._is_ready = True
        await self._custody.flush()

    def remove_everywhere(self, ids: Iterable[int]) -> None:
        if ids := tuple(ids):
            self._zone.channel.tell(None, RemoveProps(ids))

    def remove(self, id: int) -> None:
        """Every keeper is told this, since the one that made the prop counts it even when it is elsewhere."""
        self.started_here.pop(id, None)
        if id in self.props:
            self.give_up(id)
            self._custody.give_back(self.name, id)

    def give_up(self, id: int) -> None:
        self._take_out(self.props[id])
        self._zone.publish(PropLeft(id, None))

    def remove_that_of(self, owner: Owner) -> None:
        self.remove_everywhere(prop.id for prop in self.props.values() if prop.owner == owner)

    def send_home(self, id: int) -> None:
        if prop := self.props.get(id):
            self._teleport(prop, PropState(prop.start), prop.home)

    def rehome(self, room: str, successor: str | None) -> None:
        """With no successor, a room's own props go with it, and those that were brought in go back to their start."""
        if self.name == room and successor is None:
            self.remove_everywhere(self.started_here)
        for prop in list(self.props.values()):
            if successor and prop.home == room:
                prop = self.props[prop.id] = prop._replace(home=successor)
            if self.name == room:
                self._teleport(prop, prop.state if successor else PropState(prop.start), successor or prop.home)
        if successor and self.name == room:
            self._custody.rehome(room, successor)
            self._zone.channel.tell(successor, AdoptProps(tuple(self.started_here.values())))
            self.started_here.clear()

    def adopt(self, props: Iterable[Prop]) -> None:
        self.started_here.update((prop.id, prop) for prop in props)

    def reshape(self, shape: Shape) -> None:
        """Bring every prop inside the new walls. The physics starts afresh in the next tick."""
        self.shape, self._physics = shape, None
        for prop in list(self.props.values()):
            pose = _inside(shape, prop.state.pose)
            teleports = prop.teleports + (pose is not prop.state.pose)
            self.props[prop.id] = prop._replace(state=prop.state._replace(pose=pose), moving=True, teleports=teleports)
            self._moved[prop.id] = None
        self._publish(self.props)

    def follow_ground(self, shape: Shape) -> None:
        """The physics follows a brush by itself. On a planet of another radius, every prop keeps its place."""
        old, self.shape = self.shape, shape
        if old and old.extent != shape.extent:
            for prop in list(self.props.values()):
                pose = Pose(shape.adopt(prop.state.pose.position, old), prop.state.pose.rotation)
                self.props[prop.id] = prop._replace(state=PropState(pose), teleports=prop.teleports + 1)
            self.reshape(shape)

    def move(self, prop: Prop, zone: str) -> None:
        """Put a prop that has a new state in any zone. Another zone's keeper gets it as a value."""
        self._take_out(self.props[prop.id])
        if zone == self._zone.name:
            self.receive(prop)
        else:
            self._zone.publish(PropLeft(prop.id, zone))
            self._custody.hand_over(self.name, prop, zone)

    def propel(self, id: int, velocity: Vec, spin: Vec | None = None) -> None:
        prop = self.props[id]
        state = prop.state._replace(velocity=velocity, spin=prop.state.spin if spin is None else spin)
        self.props[id] = prop._replace(state=state, moving=True)
        if self._physics:
            self._physics.propel(id, velocity, spin)

    def grab(self, id: int, holder: str, body: Body) -> None:
        if (prop := self.props.get(id)) is None:
            raise Refused("not_found", f"There is no prop {id}.")
        if prop.holder not in (None, holder):
            raise Refused("blocked", f"{prop.holder} is holding that {prop.kind}.")
        if not (prop.holder or within_reach(self._zone.atlas, body, {id: (self._zone.name, prop.state.pose.position)})):
            remedy = f"Get within {REACH:g} m and in sight of it."
            raise Refused("blocked", f"That {prop.kind} is out of reach.", remedy)
        self._set_holder(id, holder)

    def hold(self, order: HoldProp) -> None:
        """A carried prop stays a rigid body, so that it is stopped by walls and can be stacked."""
        id, holder, zone, place, release = order
        if (prop := self.props.get(id)) is None:
            return
        if prop.holder != holder:
            if release is None:
                self._zone.publish(GripLost(id, holder))
            return
        self._grips[id] = GRIP_TICKS
        if release is not None:
            prop = self._set_holder(id, None)
        position, rotation = prop.state.pose
        if zone != self._zone.name or glm.distance(position, place.position) > LEASH:
            # It counts as a warp, since most often its holder has taken it through a portal.
            state = PropState(place, ZERO if release is None else release)
            self.move(prop._replace(state=state, warps=prop.warps + 1), zone)
        elif release is None:
            spin = _turn_vector(place.rotation * glm.conjugate(rotation)) / TURN_SECONDS
            self.propel(id, (place.position - position) / TICK, spin)
        else:
            self.propel(id, release, ZERO)

    def begin_tick(self, avatars: Iterable[AvatarState]) -> None:
        """Bring the physics up to date with the zone, and let players push."""
        if not self._follow_zone() and (live := self._zone.live) and self.props:
            from .physics import Physics  # here, so that a machine with no Rapier can still join worlds

            self._physics = Physics(live.zone)
            for prop in self.props.values():
                self._physics.add(prop.id, prop.kind, prop.state)
        for id in list(self._grips):
            self._grips[id] -= 1
            if not self._grips[id]:
                self._set_holder(id, None)
                self.propel(id, ZERO)
        if self._physics:
            self._push([avatar.body for avatar in avatars])

    def step(self, first_of_tick: bool) -> list[Crossing]:
        physics, props = self._physics, self.props
        if physics is None or not (awake := [prop.id for prop in props.values() if prop.moving]):
            return []
        if self._overtime.sits_out():
            return []
        start, self._physics = thread_time(), None  # so that if the engine fails, the next tick starts it afresh
        crossings = physics.step(awake, weightless=(id for id in awake if props[id].holder))
        self._physics = physics
        still_awake = set(physics.awake())
        for id in still_awake.union(awake):
            self._moved.setdefault(id, props[id].state.pose.position)
            count = props[id].step_count + first_of_tick
            props[id] = props[id]._replace(state=physics.state(id), moving=id in still_awake, step_count=count)
            self._stepped.add(id)
        self._overtime.charge(thread_time() - start)
        return list(dict(crossings).items())

    def warp(self, id: int, mouth: Opening) -> None:
        prop, warp = self.props[id], mouth.warp
        (position, rotation), velocity, spin = prop.state
        # Only so much is kept free before the exit.
        too_deep = max(-mouth.local(position).z - (CLEARANCE - HALF_SIZE), 0)
        pose = warp.pose(Pose(position + mouth.normal * too_deep, rotation))
        state = PropState(pose, warp.rotation * velocity, warp.rotation * spin)
        self.move(prop._replace(state=state, warps=prop.warps + 1), mouth.exit.zone)

    def end_tick(self) -> None:
        """Publish what moved, and send what has left the zone's bounds back to its start."""
        stepped, self._stepped = self._stepped & self.props.keys(), set()
        for id in list(stepped):
            prop = self.props[id]
            position = prop.state.pose.position
            if self.shape and glm.distance(self.shape.confine(position), position) > LOST_BEYOND:
                stepped.remove(id)
                start = _inside(self.shape, prop.start) if prop.home == self.name else prop.start  # a room may shrink
                self.move(prop._replace(state=PropState(start), teleports=prop.teleports + 1), prop.home)
        if stepped:
            self._publish(stepped)
            self._cubes.update((self.props[id] for id in stepped), self._moved)
            self._note(id for id in stepped if not self.props[id].moving)

    def _teleport(self, prop: Prop, state: PropState, zone: str) -> None:
        """Its holder loses it, or they would pull it back."""
        if prop.holder:
            self._zone.publish(GripLost(prop.id, prop.holder))
        self.move(prop._replace(state=state, holder=None, teleports=prop.teleports + 1), zone)

    async def _stock(self) -> None:
        """Make the props of world.toml that are missing. In a cluster, also remove those that it no longer has."""
        config = self._zone.config
        missing = [(it.kind, starting_state(config.shape, Vec(*it.position))) for it in config.props]
        for prop in [it for it in self.started_here.values() if it.is_stock]:
            if same := next((it for it in missing if it[0] == prop.kind and _is_start(prop, it[1])), None):
                missing.remove(same)
            else:
                self.remove_everywhere([prop.id])
        for kind, state in missing:
            await self._custody.reserve_id()
            self._add(Prop(self._custody.take_id(), kind, self.name, state.pose, state, is_stock=True))

    def _add(self, prop: Prop) -> None:
        self.started_here[prop.id] = prop
        self.receive(prop)
        self._note([prop.id])

    def _set_holder(self, id: int, holder: str | None) -> Prop:
        prop = self.props[id] = self.props[id]._replace(holder=holder)
        if holder:
            self._grips[id] = GRIP_TICKS
        else:
            del self._grips[id]
        self._note([id])
        return prop

    def _note(self, ids: Iterable[int]) -> None:
        self._custody.note(self.name, [self.props[id] for id in ids])

    def _follow_zone(self) -> bool:
        """Keep the physics, if there is any, in step with the zone. Returns whether there still is."""
        if self._physics and (live := self._zone.live):
            for id in self._physics.update(live.zone):
                self.props[id] = self.props[id]._replace(moving=True)
        else:
            self._physics = None
        return self._physics is not None

    def _push(self, bodies: list[Body]) -> None:
        if not any(prop.moving for prop in self.props.values()):
            bodies = [body for body in bodies if not body.at_rest]
        if not (bodies and (live := self._zone.live) and live.props):
            return
        for body, id in in_push_range(bodies, live.props):
            prop = self.props[id]
            if prop.holder is None and (velocity := pushed(prop.state, body)) is not None:
                self.propel(prop.id, velocity)

    def _take_out(self, prop: Prop) -> None:
        del self.props[prop.id]
        self._grips.pop(prop.id, None)
        self._moved[prop.id] = None
        self._cubes.remove(prop.id)
        if self._physics:
            self._physics.remove(prop.id)
            for other in list(self.props.values()):  # wake what rested on it
                near = glm.distance(other.state.pose.position, prop.state.pose.position) < 4 * HALF_SIZE
                if near and not other.moving:
                    self.propel(other.id, ZERO)

    def _publish(self, ids: Iterable[int]) -> None:
        if self.shape:  # or else nobody follows the zone yet
            self._zone.publish(PropsMoved(self.rows(ids, self.shape)))


def _is_start(prop: Prop, state: PropState) -> bool:
    return glm.distance(prop.start.position, state.pose.position) <= SLACK


def _inside(shape: Shape, pose: Pose) -> Pose:
    """The same pose, unless a prop there would be in a wall or beyond it."""
    lift = shape.up(pose.position) * HALF_SIZE
    position = shape.confine(pose.position - lift, HALF_SIZE, 2 * HALF_SIZE) + lift
    return pose if glm.distance(position, pose.position) <= SLACK else Pose(position, pose.rotation)


def _turn_vector(rotation: Quat) -> Vec:
    """About the axis of a rotation times its angle in radians, the short way round."""
    return Vec(rotation.x, rotation.y, rotation.z) * (2 if rotation.w >= 0 else -2)
