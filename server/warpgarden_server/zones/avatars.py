"""The avatars in each zone: moving them each tick, and showing them as entities."""

from collections.abc import Callable, Iterator
from time import perf_counter

import numpy as np
from pyglm import glm

from warpgarden_shared.building.seating import STILL, carried_feet
from warpgarden_shared.gameplay.appearance import GESTURE_SECONDS, Costume, Gesture, Look
from warpgarden_shared.geometry import Vec, to_core
from warpgarden_shared.movement.body import Body, standing
from warpgarden_shared.movement.collision import is_free, out_of_portals, spot_search
from warpgarden_shared.movement.step import TICK_RATE, Speeds, step_world
from warpgarden_shared.zones.zone import Zone

from ..faults import contained_for_each, report
from ..keeper_channel.changes import CubesChanged, ItemsChanged, KindsChanged, RoomResized
from ..keeper_channel.channel import KeeperChannel
from ..keeper_channel.keeper_requests import AvatarState, ReportAvatars
from ..players.avatar import Avatar
from .entity_ids import EntityIds
from .live_zone import LiveZone
from .registry import Event, PortalsUpdated, Zones
from .spots import advance

DIG_OUTS_PER_TICK = 3
REPORT_METRES = 3.0  # from a prop. It is more than a push reaches, since another node's props show a tick late


class Avatars:
    """A body is stepped against this server's copy of the zones, so going through a portal asks no keeper."""

    def __init__(self, zones: Zones, channel: KeeperChannel, ids: EntityIds, speeds: Speeds) -> None:
        self._zones, self._channel, self._ids = zones, channel, ids
        self._world = step_world(zones, speeds)
        self.on_show: list[Callable[[Avatar], None]] = []  # called at any change to one but a step within its zone
        self._all: dict[int, Avatar] = {}
        self._buried: dict[Avatar, Iterator[Vec | None]] = {}  # each with the search for a free place
        self._gesturing: dict[Avatar, int] = {}  # each with the ticks until its gesture ends
        zones.listeners.append(self._follow)
        zones.on_catalogue.append(lambda _: self._follow_catalogue())

    def __contains__(self, avatar: Avatar) -> bool:
        return self._all.get(avatar.id) is avatar

    def add(self, name: str, body: Body, look: Look, outfit: bytes = b"", costume: Costume | None = None) -> Avatar:
        """The body's zone must be loaded."""
        avatar = Avatar(self._ids.take(), name, body, look, outfit)
        self._all[avatar.id] = avatar
        self.wear(avatar, costume or Costume())
        return avatar

    def remove(self, avatar: Avatar) -> None:
        del self._all[avatar.id]
        self._buried.pop(avatar, None)
        self._gesturing.pop(avatar, None)
        self._ids.give_back(avatar.id)
        _take_out(avatar, self._zones.live(avatar.body.zone))
        for listener in self.on_show:
            listener(avatar)

    def in_zone(self, zone: str) -> list[Avatar]:
        """This node's own."""
        return [self._all[id] for id in self._zones.live(zone).movers]

    def at_rest(self) -> list[Avatar]:
        return [it for it in self._all.values() if it.mover.body.is_at_rest()]

    def show(self, avatar: Avatar) -> None:
        """Pack an avatar's row, once for all who will get it. Call this after changing one."""
        mover, live = avatar.mover, self._zones.live(avatar.mover.body.zone)
        mover.is_carrying = avatar.carried is not None
        mover.show(live.zone.shape.surface)
        live.avatars.note_movement()
        for listener in self.on_show:
            listener(avatar)
        if avatar.id not in live.avatars or mover.entity.appearance is not avatar.appearance:
            mover.entity.appearance = avatar.appearance
            live.avatars.add(avatar.id, mover.entity)
            live.movers[avatar.id] = mover

    def wear(self, avatar: Avatar, costume: Costume) -> None:
        avatar.costume = costume
        avatar.appearance = avatar.appearance._replace(costume=costume.within(self._zones.catalogue))
        self.show(avatar)

    def gesture(self, avatar: Avatar, gesture: Gesture) -> None:
        avatar.appearance = avatar.appearance._replace(gesture=gesture)
        self._gesturing[avatar] = round(GESTURE_SECONDS[gesture] * TICK_RATE)
        self.show(avatar)

    def teleport(self, avatar: Avatar, body: Body) -> None:
        _take_out(avatar, self._zones.live(avatar.body.zone))
        self._buried.pop(avatar, None)
        avatar.teleport(body)
        self.show(avatar)

    def put_near(self, avatar: Avatar, feet: Vec) -> None:
        """Teleport it to the nearest free place in its own zone, as soon as one has been found."""
        self._buried[avatar] = spot_search(self._zones[avatar.mover.body.zone], feet)
        self._dig_out(avatar)

    def tick(self) -> None:
        contained_for_each(self._go_on_gesturing, list(self._gesturing))
        changed = [(avatar, live) for live in self._zones.all() if live.avatars for avatar in self._move_all(live)]
        contained_for_each(self._settle, changed)  # only now, or one who changed zones might move twice
        contained_for_each(self._dig_out, list(self._buried)[:DIG_OUTS_PER_TICK])

    def report_to_keepers(self) -> None:
        for live in self._zones.all():
            if live.movers and (ids := live.movers if live.round.seeker else live.props and _near_props(live)):
                self._channel.tell(live.name, ReportAvatars(tuple(state_of(self._all[id]) for id in ids)))

    def _move_all(self, live: LiveZone) -> list[Avatar]:
        """Returns those that have left the zone or their seat. This loop is the hottest that is not compiled."""
        space, world, buried, changed = live.zone.space, self._world, self._buried, []
        counts = live.round.counting
        for id, mover in live.movers.items():
            try:
                held = counts and live.round.holds(self._all[id].name)
                if not (buried and self._all[id] in buried) and mover.tick(space, world, held, perf_counter):
                    changed.append(self._all[id])
            except Exception as failure:
                report("Avatars.tick", failure, self._all[id].name)
                changed.append(self._all[id])  # it may have taken some steps first
        live.avatars.note_movement()
        return changed

    def _settle(self, change: tuple[Avatar, LiveZone]) -> None:
        avatar, was_in = change
        if avatar.mover.body.zone != was_in.name:
            _take_out(avatar, was_in)
        if avatar.appearance.seat and not avatar.mover.is_seated:
            avatar.sit(None)
        self.show(avatar)

    def _go_on_gesturing(self, avatar: Avatar) -> None:
        self._gesturing[avatar] -= 1
        if self._gesturing[avatar] <= 0:
            del self._gesturing[avatar]
            avatar.appearance = avatar.appearance._replace(gesture=None)
            self.show(avatar)

    def _follow(self, live: LiveZone, event: Event, was: Zone) -> None:
        if isinstance(event, ItemsChanged) and event.edit.reshaping:
            for avatar in self.in_zone(live.name):
                self._follow_ground(avatar, live.zone, was)
        if isinstance(event, ItemsChanged | KindsChanged | PortalsUpdated):
            for avatar in self.in_zone(live.name):
                body, appearance = avatar.body, avatar.appearance
                if avatar.follow_change(live.zone, was):
                    self.put_near(avatar, out_of_portals(body.position, was))
                elif avatar.body is not body or avatar.appearance is not appearance:
                    self.show(avatar)
        elif isinstance(event, CubesChanged):
            for avatar in self.in_zone(live.name):
                if avatar.mover.body.is_at_rest():
                    avatar.mover.check_footing(live.zone.space)
        elif isinstance(event, RoomResized):
            for avatar in self.in_zone(live.name):
                self.show(avatar)  # a row's position is a share of the zone's size
                if not is_free(live.zone, avatar.body.position):
                    self.put_near(avatar, avatar.body.position)

    def _follow_catalogue(self) -> None:
        for avatar in self._all.values():
            if any(avatar.costume):
                self.wear(avatar, avatar.costume)

    def _follow_ground(self, avatar: Avatar, zone: Zone, was: Zone) -> None:
        feet = carried_feet(was, zone, avatar.body.position)
        if zone.shape.extent != was.shape.extent:
            self.put_near(avatar, feet)
        elif glm.distance(feet, avatar.body.position) > STILL:
            avatar.mover.shift(to_core(feet), zone.shape.surface)
            if not is_free(zone, feet):
                self.put_near(avatar, feet)
        avatar.mover.check_footing(zone.space)
        self.show(avatar)

    def _dig_out(self, avatar: Avatar) -> None:
        """Nearly always this takes one slice. In a crowded place, the avatar waits for some ticks."""
        if (feet := advance(self._buried[avatar])) is not None:
            self.teleport(avatar, standing(self._zones[avatar.body.zone], feet, avatar.body))


def state_of(avatar: Avatar) -> AvatarState:
    return AvatarState(avatar.name, avatar.body, avatar.aim[0], avatar.teleports)


def _take_out(avatar: Avatar, live: LiveZone) -> None:
    live.avatars.hide(avatar.id)
    live.movers.pop(avatar.id, None)


def _near_props(live: LiveZone) -> list[int]:
    """This node's avatars that might push one."""
    (ids, centres), (_, props) = live.avatars.arrays, live.props.arrays
    offsets = centres[:, None] - props
    is_near = (np.einsum("ijk,ijk->ij", offsets, offsets) < REPORT_METRES**2).any(axis=1)
    return [id for id in ids[is_near].tolist() if id in live.movers]
