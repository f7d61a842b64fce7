"""The players' side of sensors: telling keepers what each touches, and what fields, hazards and checkpoints do."""

from collections.abc import Callable
from dataclasses import dataclass

from warpgarden_shared.core.state import BodyState
from warpgarden_shared.gameplay.courses import start_of, top_of
from warpgarden_shared.gameplay.touching import touched_by_body, way
from warpgarden_shared.geometry import from_core
from warpgarden_shared.zones.mechanisms import Mechanisms
from warpgarden_shared.zones.zone import Item, Zone

from ..faults import contained_for_each
from ..keeper_channel.channel import KeeperChannel
from ..keeper_channel.keeper_requests import Touch
from ..messaging.nodes import Nodes
from ..players.avatar import Avatar
from ..portals.guns import Guns
from ..props.carrying import Carriers
from ..zones.avatars import Avatars
from ..zones.live_zone import LiveZone
from ..zones.registry import Event, Reloaded, Zones

RETURN_TICKS = 15  # between two returns from a hazard, in case the way back lies on one


@dataclass(slots=True)
class _Visit:
    """One avatar's stay in a zone that has sensors."""

    zone: str
    body: BodyState
    steps_run: int
    teleports: int
    mechanisms: Mechanisms | None = None  # that `touching` was found among
    touching: frozenset[int] = frozenset()
    checkpoint: int | None = None
    returned_at: int = -RETURN_TICKS


class Touches:
    def __init__(
        self, zones: Zones, avatars: Avatars, guns: Guns, carriers: Carriers, channel: KeeperChannel, nodes: Nodes
    ) -> None:
        self.on_finish: list[Callable[[Avatar], None]] = []  # called in each tick in which someone is on a finish
        self._zones, self._avatars, self._guns, self._carriers = zones, avatars, guns, carriers
        self._channel, self._node, self._clock = channel, nodes.id, nodes.clock
        self._visits: dict[Avatar, _Visit] = {}
        zones.listeners.append(self._follow)

    def tick(self) -> None:
        sensing = (live.name for live in self._zones.all() if live.avatars and live.zone.mechanisms.sensors)
        present = {avatar: zone for zone in sensing for avatar in self._avatars.in_zone(zone)}
        for avatar in [avatar for avatar, visit in self._visits.items() if present.get(avatar) != visit.zone]:
            if (visit := self._visits.pop(avatar)).touching:
                self._channel.tell(visit.zone, Touch(self._node, avatar.name, ()))
        contained_for_each(self._sense, present)

    def _follow(self, live: LiveZone, event: Event, was: Zone) -> None:
        """A new keeper knows of no touches."""
        for avatar, visit in self._visits.items() if isinstance(event, Reloaded) else ():
            if visit.zone == live.name and visit.touching:
                self._channel.tell(live.name, Touch(self._node, avatar.name, tuple(visit.touching)))

    def _sense(self, avatar: Avatar) -> None:
        mover = avatar.mover
        zone = self._zones[mover.body.zone]
        if (visit := self._visits.get(avatar)) is None:
            visit = self._visits[avatar] = _Visit(zone.name, mover.body, mover.steps_run, mover.teleports)
        if mover.body is not visit.body or zone.mechanisms is not visit.mechanisms:
            on_the_way, now = self._touched(zone, avatar, visit)
            # What was only passed counts for one tick, so the next one looks again.
            visit.mechanisms = zone.mechanisms if on_the_way == now else None
            visit.body, visit.steps_run, visit.teleports = mover.body, mover.steps_run, mover.teleports
            if on_the_way != visit.touching:
                visit.touching = frozenset(on_the_way)
                self._channel.tell(zone.name, Touch(self._node, avatar.name, tuple(on_the_way)))
        if visit.touching:
            self._act(zone, avatar, visit)

    def _touched(self, zone: Zone, avatar: Avatar, visit: _Visit) -> tuple[set[int], set[int]]:
        """By every step since the last tick, since a client may send several at once; and by the last alone."""
        mover, touched, now = avatar.mover, set[int](), set[int]()
        before = visit.body if mover.teleports == visit.teleports else None
        for body in mover.latest_bodies(max(mover.steps_run - visit.steps_run, 1)):
            if body.zone == zone.name:
                start = before if before and before.warps == body.warps else body
                for feet in way(from_core(start.position), from_core(body.position)):
                    touched |= (now := touched_by_body(zone, feet))
            before = body
        return touched, now

    def _act(self, zone: Zone, avatar: Avatar, visit: _Visit) -> None:
        items = {zone.catalogue[it.kind].behaviour: it for it in _alive(zone, visit.touching)}
        if "field" in items:
            self._guns.clear(avatar.name)
            self._carriers.confiscate(avatar)
        if "hazard" in items:
            if self._clock.ticks >= visit.returned_at + RETURN_TICKS:
                visit.returned_at = self._clock.ticks
                self._carriers.confiscate(avatar)
                back = zone.items.get(visit.checkpoint or 0) or start_of(zone)
                self._avatars.put_near(avatar, top_of(zone, back) if back else zone.shape.home)
            return
        if checkpoint := items.get("checkpoint") or items.get("start"):
            visit.checkpoint = checkpoint.id
        if "finish" in items:
            for listener in self.on_finish:
                listener(avatar)


def _alive(zone: Zone, ids: frozenset[int]) -> list[Item]:
    """Without the fields and hazards that are off."""
    items = (zone.items[id] for id in ids)
    return [it for it in items if not zone.catalogue[it.kind].traits.takes_wires or zone.is_on(it)]
