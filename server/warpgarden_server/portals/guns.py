"""Everyone's pair of portals: firing, linking and closing them."""

import math
from dataclasses import dataclass, field
from itertools import count

from warpgarden_shared.building.overlap import first_overlap
from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay import portal_gun
from warpgarden_shared.movement.body import Body
from warpgarden_shared.movement.step import TICK_RATE
from warpgarden_shared.protocol.notifications import Portals
from warpgarden_shared.zones.player_zones import owner_of
from warpgarden_shared.zones.portals import Opening, Portal
from warpgarden_shared.zones.zone import Edit, Zone

from ..players.player import Player
from ..zones.live_zone import LiveZone
from ..zones.registry import Zones
from .graph import PortalGraph

LINGER_TICKS = 60 * TICK_RATE  # that a pair outlasts its owner
BLOCK_WITHIN = 30.0  # metres; no item reaches a portal from farther

Ends = dict[int, Portal]  # by slot


@dataclass
class _Gun:
    number: int  # gives it its colours
    owner: Player | None = None  # while they play
    ends: Ends = field(default_factory=dict)


class Guns:
    def __init__(self, zones: Zones, network: PortalGraph, without_portals: set[str]) -> None:
        self._without_portals = without_portals  # the owners who forbid visitors' portals
        self._zones, self._network = zones, network
        self._guns: dict[str, _Gun] = {}
        self._abandoned: dict[str, int] = {}  # ticks that each has left
        self._ids = count(1)

    def colours(self, name: str) -> tuple[str, str] | None:
        return portal_gun.colours(self._guns[name].number) if name in self._guns else None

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
        self._zones.loaded[body.zone].check_no_round()
        place, host = portal_gun.shoot(self._zones, body, yaw, pitch, replacing=old.id if old else None)
        self._zones.loaded[place.zone].check_no_round()
        owner = owner_of(place.zone)
        if owner in self._without_portals and name not in self._zones[place.zone].builders:
            raise Refused("forbidden", f"{owner} allows no visitors' portals in {place.zone}.")
        portal = Portal(next(self._ids), name, slot, portal_gun.colours(mine.number)[slot], *place, host)
        self._set(mine, mine.ends | {slot: portal})
        return mine.ends[slot]

    def clear(self, name: str) -> None:
        if name in self._guns:
            self._set(self._guns[name], {})

    def close(self, portals: list[Portal]) -> None:
        for portal in portals:
            owners = self._guns[portal.owner or ""]
            self._set(owners, {slot: end for slot, end in owners.ends.items() if slot != portal.slot})

    def after_edit(self, live: LiveZone, was: Zone, edit: Edit) -> None:
        """Close the portals whose wall an edit took or moved, and those that it blocked."""
        zone = live.zone
        moved = {id for id in edit.removed if id not in zone.items or zone.items[id].pose != was.items[id].pose}

        def is_lost(opening: Opening) -> bool:
            position, space = opening.portal.position, opening.clearance
            near = len(edit.added) > 20 or any(math.dist(position, it.position) < BLOCK_WITHIN for it in edit.added)
            return opening.portal.host in moved or (near and first_overlap(space, zone.around(space)) is not None)

        self.close([it.portal for it in zone.openings if it.portal.slot is not None and is_lost(it)])

    def _set(self, changed: _Gun, ends: Ends) -> None:
        """Give a gun these ends, linked if there are two."""
        before = list(changed.ends.values())
        changed.ends = {}
        for slot, end in ends.items():
            other = ends.get(1 - slot)
            changed.ends[slot] = end._replace(exit=other and other.as_exit, leads_to=other and other.zone)
        after = list(changed.ends.values())
        self._network.replace_shots(before, after)
        if (owner := changed.owner) and before != after:  # who knows of their own even in zones that they do not hold
            unseen = tuple(portal for portal in after if not owner.view.holds(portal.zone))
            owner.tell(Portals(tuple({it.id for it in before} - {it.id for it in after}), unseen))
            owner.confirm()
