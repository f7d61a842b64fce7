"""The keeper's part for mechanisms. They run while the zone is loaded, and only what was left by hand is stored."""

import asyncio
from collections import Counter
from collections.abc import Set
from contextlib import suppress
from dataclasses import replace
from typing import cast

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay import using
from warpgarden_shared.gameplay.circuit import Circuit
from warpgarden_shared.gameplay.props import HALF_SIZE, PropKind, PropState
from warpgarden_shared.gameplay.touching import touched_by_prop, way
from warpgarden_shared.geometry import UP, ZERO, Pose, Vec, from_core
from warpgarden_shared.zones.zone import Edit, Zone

from ..clock import Clock
from ..keeper_channel.changes import StatesChanged
from ..props.zone_props import ZoneProps
from ..store.zones import ZoneStore
from ..zones.kept_zone import KeptZone

DROP_HEIGHT = 0.5  # metres over a dispenser's first solid at which its prop appears
DISPENSE_TICKS = 15  # at least, between two props of one dispenser

Toucher = tuple[int, str] | int  # a player, by their node and name, or a prop


class ZoneMechanisms:
    def __init__(self, zone: KeptZone, props: ZoneProps, clock: Clock, store: ZoneStore | None) -> None:
        """With no store, as for the copy of a course, nothing is kept."""
        self.name = zone.name
        self._zone, self._props, self._clock, self._store = zone, props, clock, store
        self._circuit: Circuit | None = None
        self._latched: frozenset[int] | None = None  # as last stored, once that has been read
        self._unsaved: frozenset[int] | None = None
        self._touches: dict[Toucher, frozenset[int]] = {}
        self._counts: Counter[int] = Counter()  # how many touch each sensor
        self._dispensed: dict[int, tuple[int, int]] = {}  # by dispenser: its prop, and the tick at which it came
        self._due: set[int] = set()  # dispensers that owe a prop

    @property
    def is_saved(self) -> bool:
        return self._unsaved is None

    @property
    def _latest(self) -> Set[int]:
        return (self._latched or frozenset()) if self._unsaved is None else self._unsaved

    def read(self) -> None:
        """Before the zone is loaded, and not on the tick's thread."""
        if self._latched is None:
            self._latched = self._store.latched(self.name) if self._store else frozenset()

    async def save(self) -> None:
        if self._store and (latched := self._unsaved) is not None:
            with suppress(Refused):  # the store has logged why, and it is tried again
                await asyncio.to_thread(self._store.set_latched, self.name, latched)
                self._latched, self._unsaved = latched, None if self._unsaved is latched else self._unsaved

    def start(self, zone: Zone) -> None:
        self._circuit = Circuit(zone, self._latest)
        self._due = {id for id, item in zone.mechanisms.items.items() if _is_dispenser(zone, item.kind)}
        for prop in list(self._props.started_here.values()):  # an earlier keeper may have dispensed it
            if prop.dispenser in self._due:
                self._dispensed.setdefault(prop.dispenser, (prop.id, -DISPENSE_TICKS))
            elif prop.dispenser is not None:
                self._props.remove_everywhere([prop.id])
        self._due -= self._dispensed.keys()
        for id in self._counts:
            self._circuit.touch(id, True, self._clock.ticks)
        self._sense_all_props(zone)
        self._run(self._circuit)

    def stop(self) -> None:
        """A prop that has been carried to another zone stays there."""
        self._circuit, self._touches, self._counts = None, {}, Counter()
        for id in [id for id, (prop, _) in self._dispensed.items() if prop in self._props.props]:
            self._props.remove(self._dispensed.pop(id)[0])

    def end(self) -> None:
        """For a room that has been renamed or deleted. Under its new name, its dispensers make new props."""
        self.stop()
        self._props.remove_everywhere(prop for prop, _ in self._dispensed.values())
        self._dispensed, self._latched, self._unsaved = {}, None, None

    def follow(self, zone: Zone, was: Zone, edit: Edit) -> None:
        if (circuit := self._circuit) is None or zone.mechanisms is was.mechanisms:
            return
        circuit.follow(zone, edit)
        self._props.remove_everywhere(self._dispensed.pop(id)[0] for id in self._dispensed.keys() & edit.removed)
        self._due.difference_update(edit.removed)
        self._due.update(item.id for item in edit.added if _is_dispenser(zone, item.kind))
        self._sense_all_props(zone)
        self._run(circuit)

    def refit(self, zone: Zone, was: Zone, edit: Edit) -> None:
        """For items whose kind has changed. One that has another behaviour now starts afresh, and the rest go on."""
        others = (it for it in edit.added if zone.catalogue[it.kind].behaviour != was.catalogue[it.kind].behaviour)
        if self._circuit and (gone := Edit(tuple(item.id for item in others))).removed:
            self._circuit.follow(replace(zone, mechanisms=zone.mechanisms.edited(gone, zone.catalogue)), gone)
        self.follow(zone, was, edit)

    def refill(self) -> None:
        """For when the props that started here have been removed."""
        self._due.update(self._dispensed)
        self._dispensed.clear()

    async def use(self, id: int) -> None:
        zone = (await self._zone.open()).zone
        if id not in zone.items or self._circuit is None:
            raise Refused("not_found", f"There is no item {id} in {zone.name}.")
        using.check_by_hand(zone, zone.items[id])
        self._circuit.use(id, self._clock.ticks)
        self._publish(self._circuit)

    def touch(self, who: Toucher, items: frozenset[int]) -> None:
        before = self._touches.pop(who, frozenset())
        if (circuit := self._circuit) is None:
            return
        if items:
            self._touches[who] = items
        self._counts.update(items - before)
        self._counts.subtract(before - items)
        for id in items ^ before:
            circuit.touch(id, self._counts[id] > 0, self._clock.ticks)
            if not self._counts[id]:
                del self._counts[id]

    def forget_players_of(self, node: int) -> None:
        for who in [it for it in self._touches if isinstance(it, tuple) and it[0] == node]:
            self.touch(who, frozenset())

    def tick(self) -> None:
        moved = self._props.take_moved()
        if (circuit := self._circuit) and (live := self._zone.live) and live.zone.mechanisms.items:
            if live.zone.mechanisms.sensors:
                for id, start in moved.items():
                    self._sense_prop(live.zone, id, start)
                for id in [who for who in self._touches if isinstance(who, int)]:
                    self._act_on_prop(live.zone, id)
            if self._due or not circuit.is_at_rest:
                self._run(circuit)

    def _run(self, circuit: Circuit) -> None:
        circuit.tick(self._clock.ticks)
        self._publish(circuit)

    def _publish(self, circuit: Circuit) -> None:
        assert self._zone.live
        zone, (flipped, resting) = self._zone.live.zone, circuit.take_changes()
        if (skips := circuit.take_skips()) or flipped or resting:
            pads = zone.mechanisms.launches.keys()
            opens = not zone.mechanisms.switched.isdisjoint(flipped) or not pads.isdisjoint((*flipped, *resting))
            self._zone.publish(StatesChanged(flipped, resting, self._zone.number + 1 if opens else 0, skips))
        if self._store and circuit.latched != self._latest:
            self._unsaved = frozenset(circuit.latched)
        self._due.update(circuit.dispensing)
        circuit.dispensing.clear()
        for id in list(self._due):
            self._dispense(zone, id)

    def _dispense(self, zone: Zone, id: int) -> None:
        if not self._props.can_make:
            return
        if id in self._dispensed:
            if self._clock.ticks < self._dispensed[id][1] + DISPENSE_TICKS:
                return
            self._props.remove_everywhere([self._dispensed.pop(id)[0]])
        self._due.remove(id)
        tray = zone.boxes(item := zone.items[id])[0]
        position = tray.centre + tray.rotation * UP * (tray.half.y + HALF_SIZE + DROP_HEIGHT)
        with suppress(Refused):  # the zone has all the props that it can
            kind = cast(PropKind, zone.settings(item)["prop"])
            state = PropState(Pose(zone.shape.confine(position, HALF_SIZE, HALF_SIZE), tray.rotation))
            self._dispensed[id] = self._props.make(kind, state, dispenser=id), self._clock.ticks

    def _sense_all_props(self, zone: Zone) -> None:
        for id in list(self._props.props):
            self._sense_prop(zone, id, None)

    def _sense_prop(self, zone: Zone, id: int, start: Vec | None) -> None:
        touched: set[int] = set()
        if prop := self._props.props.get(id):
            end = prop.state.pose.position
            touched = touched.union(*(touched_by_prop(zone, it) for it in way(end if start is None else start, end)))
            if prop.holder:  # a plate wants it put down
                touched = {it for it in touched if zone.catalogue[zone.items[it].kind].traits.senses == "inside"}
        self.touch(id, frozenset(touched))

    def _act_on_prop(self, zone: Zone, id: int) -> None:
        for item in (zone.items[it] for it in self._touches[id] if it in zone.items):
            behaviour = zone.catalogue[item.kind].behaviour if zone.is_on(item) else None
            if behaviour in ("field", "hazard"):
                self._props.send_home(id)
                return
            if behaviour == "launch_pad" and id in self._props.props:
                self._props.propel(id, from_core(zone.mechanisms.launches[item.id]), ZERO)


def _is_dispenser(zone: Zone, kind: str) -> bool:
    return zone.catalogue[kind].behaviour == "dispenser"
