"""The world's props: where each is, and its way from zone to zone."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from pyglm import glm

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.props import HALF_SIZE, MAX_PROPS, PropKind, State, pushed, starting_state
from warpgarden_shared.geometry import ZERO, Pose, Vec
from warpgarden_shared.protocol.snapshot import Row, pack_prop
from warpgarden_shared.zones.portals import CLEARANCE, Opening
from warpgarden_shared.zones.shape import Shape
from warpgarden_shared.zones.zone import Zone

from ..config import ZoneConfig
from ..faults import contained
from ..zones.entities import EntityState
from ..zones.entity_ids import EntityIds
from ..zones.live_zone import LiveZone
from ..zones.registry import Zones

if TYPE_CHECKING:
    from .physics import Physics

STEPS_PER_TICK = 2
LOST_BEYOND = 1.5  # metres outside the zone
PUSH_RANGE = 2.0  # metres between centres, beyond which no player touches a prop


@dataclass(eq=False)
class Prop:
    id: int
    kind: PropKind
    home: str  # the zone that it started in
    start: Pose
    zone: str
    state: State
    holder: str | None = None
    moving: bool = True
    step_count: int = 0
    warps: int = 0
    teleports: int = 0


class Props:
    """A zone's props are plain values, which rest while it is not loaded. While it is, they have bodies too."""

    def __init__(self, zones: Zones, configs: Mapping[str, ZoneConfig], numbers: EntityIds) -> None:
        self.all: dict[int, Prop] = {}
        self._zones, self._configs, self._numbers = zones, configs, numbers
        self._by_zone: defaultdict[str, dict[int, Prop]] = defaultdict(dict)
        self._physics: dict[LiveZone, Physics] = {}
        for name in configs:
            self._stock(name)
        zones.watchers.append(self._wake)

    def reset(self, zone: str) -> None:
        """Leave, of the props that started in a zone, only those of world.toml, and put them at their start."""
        for prop in self._from(zone):
            self._take_out(prop)
            self._numbers.give_back(self.all.pop(prop.id).id)
        self._stock(zone)

    def make(self, zone: Zone, kind: PropKind, position: Vec, velocity: Vec = ZERO) -> Prop:
        if len(self._from(zone.name)) >= MAX_PROPS:
            raise Refused(
                "limit", f"At most {MAX_PROPS} props start in one zone.", f"/resetprops {zone.name} makes room."
            )
        return self._made(zone.name, zone.shape, kind, position, velocity)

    def move(self, prop: Prop, zone: str, state: State) -> None:
        """Put a prop somewhere else, in any zone."""
        self._take_out(prop)
        prop.zone, prop.state, prop.moving = zone, state, True
        self._put_in(prop)

    def propel(self, prop: Prop, velocity: Vec, spin: Vec | None = None) -> None:
        prop.moving = True
        self._physics[self._zones.loaded[prop.zone]].propel(prop.id, velocity, spin)

    def _wake(self, live: LiveZone) -> None:
        """Give bodies to the props of a zone that has been loaded, or take them from one that has been unloaded."""
        if live.name not in self._zones:
            self._physics.pop(live, None)
        elif self._by_zone.get(live.name):
            from .physics import Physics  # here, so that a machine with no Rapier can still join worlds

            self._physics[live] = physics = Physics(live.zone)
            for prop in self._by_zone[live.name].values():
                physics.add(prop.id, prop.kind, prop.state)
                self._show(live, prop)

    def tick(self) -> None:
        for live in self._physics:
            contained(self._follow, live)
            contained(self._push, live)
        moved: dict[int, Prop] = {}
        for _ in range(STEPS_PER_TICK):
            # All zones step before any prop changes zone, so that none is stepped twice.
            crossings = [it for live in self._physics for it in contained(self._step, live, moved) or ()]
            for prop, mouth in dict(crossings).items():
                contained(self._warp, prop, mouth)
        for prop in moved.values():
            contained(self._finish, prop)

    def _stock(self, zone: str) -> None:
        if config := self._configs.get(zone):
            for wanted in config.props:
                self._made(zone, config.shape, wanted.kind, Vec(*wanted.position), ZERO)

    def _made(self, zone: str, shape: Shape, kind: PropKind, position: Vec, velocity: Vec) -> Prop:
        state = starting_state(shape, position, velocity)
        prop = Prop(self._numbers.take(), kind, zone, state.pose, zone, state)
        self.all[prop.id] = prop
        self._put_in(prop)
        return prop

    def _follow(self, live: LiveZone) -> None:
        for id in self._physics[live].update(live.zone):
            self.all[id].moving = True

    def _step(self, live: LiveZone, moved: dict[int, Prop]) -> list[tuple[Prop, Opening]]:
        props, physics = self._by_zone[live.name], self._physics[live]
        if not (awake := [prop.id for prop in props.values() if prop.moving]):
            return []
        crossings = physics.step(awake, weightless=(id for id in awake if props[id].holder))
        still_awake = set(physics.awake())
        for id in still_awake.union(awake):
            moved[id] = prop = props[id]
            prop.state, prop.moving = physics.state(id), id in still_awake
        return [(props[id], mouth) for id, mouth in crossings]

    def _warp(self, prop: Prop, mouth: Opening) -> None:
        (position, rotation), velocity, spin = prop.state
        # Only so much is kept free before the exit.
        too_deep = max(-mouth.local(position).z - (CLEARANCE - HALF_SIZE), 0)
        warp = mouth.warp
        pose = warp.pose(Pose(position + mouth.normal * too_deep, rotation))
        prop.warps += 1
        self.move(prop, mouth.exit.zone, State(pose, warp.rotation * velocity, warp.rotation * spin))

    def _finish(self, prop: Prop) -> None:
        live, position = self._zones.loaded[prop.zone], prop.state.pose.position
        prop.step_count += 1
        if glm.distance(live.zone.shape.confine(position), position) <= LOST_BEYOND:
            self._show(live, prop)
        else:
            prop.teleports += 1
            self.move(prop, prop.home, State(prop.start))

    def _push(self, live: LiveZone) -> None:
        props = self._by_zone[live.name]
        bodies = [player.avatar.body for player in live.players if player.avatar]
        if not any(prop.moving for prop in props.values()):
            bodies = [body for body in bodies if not body.at_rest]
        if not (bodies and props):
            return
        ids, positions = live.props.arrays
        offsets = np.array([tuple(body.centre) for body in bodies])[:, None] - positions
        for body, near in np.argwhere(np.einsum("ijk,ijk->ij", offsets, offsets) < PUSH_RANGE**2).tolist():
            prop = props[int(ids[near])]
            if prop.holder is None and (velocity := pushed(prop.state, bodies[body])) is not None:
                self.propel(prop, velocity)

    def _from(self, zone: str) -> list[Prop]:
        return [prop for prop in self.all.values() if prop.home == zone]

    def _take_out(self, prop: Prop) -> None:
        del self._by_zone[prop.zone][prop.id]
        if (live := self._zones.loaded.get(prop.zone)) and live in self._physics:
            self._physics[live].remove(prop.id)
            live.props.hide(prop.id)
            for other in self._by_zone[prop.zone].values():  # what rested on it
                if (
                    not other.moving
                    and glm.distance(other.state.pose.position, prop.state.pose.position) < 4 * HALF_SIZE
                ):
                    self.propel(other, ZERO)

    def _put_in(self, prop: Prop) -> None:
        self._by_zone[prop.zone][prop.id] = prop
        if (live := self._zones.loaded.get(prop.zone)) and live in self._physics:
            self._follow(live)
            self._physics[live].add(prop.id, prop.kind, prop.state)
            self._show(live, prop)
        elif live:
            self._wake(live)

    def _show(self, live: LiveZone, prop: Prop) -> None:
        row = Row(prop.id, prop.state.pose, prop.step_count, prop.warps, prop.teleports, False, prop.moving)
        live.props.show(prop.id, EntityState(prop.kind, row.pose.position, pack_prop(row, live.zone.shape)))
