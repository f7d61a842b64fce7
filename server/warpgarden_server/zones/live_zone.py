"""A loaded zone: this node's copy of it, which follows the changes that its keeper publishes."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from warpgarden_shared.building.rooms import no_room
from warpgarden_shared.core.entity import Entity
from warpgarden_shared.core.mover import Mover
from warpgarden_shared.core.step import TICK_RATE
from warpgarden_shared.gameplay.props import Cube
from warpgarden_shared.geometry import XYZ, Vec, from_core, to_core
from warpgarden_shared.movement.collision import HEIGHT
from warpgarden_shared.zones.portals import Portal
from warpgarden_shared.zones.shape import Planet, Room

from ..keeper_channel import changes
from ..keeper_channel.channel import Built, Published
from ..keeper_channel.keeper_requests import ZoneState
from .entities import Entities

GRACE_TICKS = 2 * TICK_RATE  # that an unused zone stays loaded, so that whoever asked for it has time to go in


class PortalRoute(NamedTuple):
    """A portal that leads to another zone."""

    zone: str
    entry: XYZ
    exit: XYZ | None  # None while that zone is not loaded


class LiveZone:
    def __init__(self, state: ZoneState, built: Built) -> None:
        self.name = built.zone.name
        self.number = state.number  # of the latest change that it has followed
        self.zone, self.gate_openings = built
        self.links, self.shots, self.schedule = state.links, state.shots, state.schedule
        self.round, self.attempt, self.ghost = state.round, state.attempt, state.ghost
        self.routes: tuple[PortalRoute, ...] = ()
        self.avatars, self.props = Entities(), Entities()
        self.movers: dict[int, Mover] = {}  # of those avatars that are this node's own
        self.users = 0  # the clients that hold it and the edits that wait for it, which keep it loaded
        self.unused_ticks, self.grace_ticks = 0, GRACE_TICKS
        self.serial = 0  # of the latest `StatesChanged` that had one
        self.cubes: tuple[Cube, ...] = ()
        self.crops = {crop.item: crop for crop in state.crops}
        self.is_gone = False  # a room that has been renamed or deleted
        self.is_stale = False  # it may have missed changes, and waits to be loaded again
        if any(state.states):
            self._apply(state.states, None)
        self._show(state.props)
        if state.cubes:
            self._set_cubes(state.cubes)

    @property
    def built(self) -> Built:
        return Built(self.zone, self.gate_openings)

    @contextmanager
    def kept_loaded(self) -> Iterator[None]:
        self.users += 1
        try:
            yield
        finally:
            self.users -= 1

    def check_exists(self) -> None:
        """For after an `await`, during which a room may have been renamed or deleted."""
        if self.is_gone:
            raise no_room(self.name)

    def feet(self) -> dict[str, Vec]:
        """Where each player stands."""
        up = self.zone.shape.surface.up
        return {it.name: from_core(it.position.along(up(it.position), -HEIGHT / 2)) for it in self.avatars.values()}

    def state(self) -> ZoneState:
        """For another node that begins to follow it."""
        zone = self.zone
        assert isinstance(zone.shape, Planet | Room)
        props = tuple(changes.PropRow(id, it.name, from_core(it.position), it.row) for id, it in self.props.items())
        return ZoneState(
            self.number,
            zone.shape,
            zone.open_to_all,
            zone.builders,
            zone.cone,
            tuple(zone.items.values()),
            self.links,
            self.schedule,
            self.shots,
            props,
            self.cubes,
            self.ghost,
            tuple(self.crops.values()),
            changes.StatesChanged(tuple(zone.flipped), (), self.serial, tuple(zone.skips.items())),
            self.round,
            self.attempt,
        )

    def follow(self, published: Published) -> None:
        self.number = published.number
        self._apply(published.change, published.built)

    def _apply(self, change: changes.ZoneChange, built: Built | None) -> None:
        match change:
            case changes.PropsMoved(props):
                self._show(props)
            case changes.PropLeft(id):
                self.props.hide(id)
            case changes.ItemsChanged(edit):
                edited, self.gate_openings = built or self.built.after(change)
                self.zone = self.zone.with_items_of(edited)  # portals may have been fired while the edit was checked
                if edit.reshaping:
                    self.zone = self.zone.reshaped(edited.shape)
            case changes.KindsChanged():
                refitted, self.gate_openings = built or self.built.after(change)
                self.zone = replace(self.zone.with_items_of(refitted), catalogue=refitted.catalogue)
            case changes.BuildersChanged(builders):
                self.zone = replace(self.zone, builders=builders)
            case changes.StatesChanged(flipped, resting, serial, skips):
                self.zone = self.zone.with_flipped(self.zone.flipped.union(flipped).difference(resting))
                self.zone = self.zone.with_skips(skips)
                self.serial = serial or self.serial
            case changes.CropsChanged(crops, gone):
                self.crops.update((crop.item, crop) for crop in crops)
                for id in gone:
                    del self.crops[id]
            case changes.CubesChanged(cubes):
                self._set_cubes(cubes)
            case changes.RoomResized(shape):
                self.gate_openings = (built or self.built.after(change)).gate_openings
                self.zone = self.zone.reshaped(shape)
            case changes.RoomGone():
                self.is_gone = True
            case changes.LinksChanged(links):
                self.links = links
            case changes.ScheduleChanged(schedule):
                self.schedule = schedule
            case changes.ShotsChanged(shots):
                self.shots = shots
            case changes.AttemptChanged(attempt):
                self.attempt = attempt
            case changes.RoundChanged(round):
                self.round = round
            case changes.DarknessChanged(cone):
                self.zone = replace(self.zone, cone=cone)

    def set_portals(self, portals: Iterable[Portal]) -> None:
        """For the portal graph: whether a portal is open depends on which zones this server has loaded."""
        self.zone = self.zone.with_portals(portals)
        self.routes = tuple(
            PortalRoute(it.leads_to, it.position, it.exit.position if it.exit else None)
            for it in (opening.portal for opening in self.zone.openings)
            if it.leads_to and it.leads_to != self.name
        )

    def _set_cubes(self, cubes: tuple[Cube, ...]) -> None:
        self.cubes, self.zone = cubes, replace(self.zone, cubes=tuple(it.box for it in cubes))

    def _show(self, props: Iterable[changes.PropRow]) -> None:
        for id, kind, position, row in props:
            if id in self.props:
                self.props[id].update_prop(to_core(position), row)
            else:
                self.props.add(id, Entity(kind, to_core(position), row))
        self.props.note_movement()
