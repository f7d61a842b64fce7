"""Everyone's pair of portals: firing, linking and closing them."""

from dataclasses import dataclass, field
from itertools import count

from warpgarden_shared import gun
from warpgarden_shared.body import Body
from warpgarden_shared.footprints import first_overlap
from warpgarden_shared.movement import TICK_RATE
from warpgarden_shared.portals import Portal
from warpgarden_shared.protocol import Portals
from warpgarden_shared.zone import Edit

from .live_zone import LiveZone
from .player import Player
from .zones import Zones

LINGER_TICKS = 60 * TICK_RATE  # that a pair outlasts its owner

Ends = dict[int, Portal]  # by slot


@dataclass
class _Gun:
    number: int  # gives it its colours
    owner: Player | None = None  # while they play
    ends: Ends = field(default_factory=dict)


class Guns:
    def __init__(self, zones: Zones) -> None:
        self._zones = zones
        self._guns: dict[str, _Gun] = {}
        self._abandoned: dict[str, int] = {}  # ticks that each has left
        self._ids = count(1)

    def colours(self, name: str) -> tuple[str, str] | None:
        return gun.colours(self._guns[name].number) if name in self._guns else None

    def issue(self, player: Player) -> None:
        """Give a player a gun, or the one that they left."""
        if player.name not in self._guns:
            in_use = {it.number for it in self._guns.values()}
            self._guns[player.name] = _Gun(next(number for number in count() if number not in in_use))
        self._guns[player.name].owner = player
        self._abandoned.pop(player.name, None)

    def portals_of(self, name: str) -> tuple[Portal, ...]:
        return tuple(self._guns[name].ends.values()) if name in self._guns else ()

    def abandon(self, name: str) -> None:
        self._guns[name].owner = None
        self._abandoned[name] = LINGER_TICKS if self._guns[name].ends else 1

    def tick(self) -> None:
        for name in list(self._abandoned):
            self._abandoned[name] -= 1
            if not self._abandoned[name]:
                self.clear(name)
                del self._abandoned[name], self._guns[name]

    def fire(self, name: str, slot: int, body: Body, yaw: float, pitch: float) -> Portal:
        mine = self._guns[name]
        old = mine.ends.get(slot)
        place, host = gun.shoot(self._zones, body, yaw, pitch, replacing=old.id if old else None)
        portal = Portal(next(self._ids), name, slot, gun.colours(mine.number)[slot], *place, host)
        self._set(mine, mine.ends | {slot: portal})
        return mine.ends[slot]

    def clear(self, name: str) -> None:
        if name in self._guns:
            self._set(self._guns[name], {})

    def after_edit(self, live: LiveZone, edit: Edit) -> None:
        """Close the portals whose wall an edit took or moved, and those that it blocked."""
        gone, zone = set(edit.removed), live.zone
        for opening in zone.openings:
            portal, space = opening.portal, opening.clearance
            if portal.host in gone or first_overlap(space, zone.around(space)):
                owners = self._guns[portal.owner]
                self._set(owners, {slot: end for slot, end in owners.ends.items() if slot != portal.slot})

    def _set(self, changed: _Gun, ends: Ends) -> None:
        """Give a gun these ends, linked if there are two, and tell everyone who can see a difference."""
        before = list(changed.ends.values())
        exits = {1 - slot: end.as_exit for slot, end in ends.items()}
        changed.ends = {slot: end._replace(exit=exits.get(slot)) for slot, end in ends.items()}
        after = list(changed.ends.values())
        touched = [self._zones.loaded[name] for name in dict.fromkeys(it.zone for it in (*before, *after))]
        for live in touched:
            others = (opening.portal for opening in live.zone.openings if opening.portal not in before)
            live.set_portals([*others, *(portal for portal in after if portal.zone == live.name)])

        kept = {portal.id for portal in after}
        viewers = [*(viewer for live in touched for viewer in live.viewers), *filter(None, [changed.owner])]
        for viewer in dict.fromkeys(viewers):
            seen = {live.name for live in touched if viewer is changed.owner or viewer in live.viewers}
            removed = tuple(portal.id for portal in before if portal.zone in seen and portal.id not in kept)
            viewer.tell(Portals(removed, tuple(portal for portal in after if portal.zone in seen)))
            viewer.view.update(self._zones.loaded)
            viewer.confirm()
