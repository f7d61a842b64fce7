"""Each player's portal gun, which pairs its two ends across whichever zones they are in.

Every node knows every gun. So a pair outlasts its owner's node, and its zones' keepers.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count
from types import NoneType
from typing import NamedTuple

from warpgarden_shared.gameplay import portal_gun
from warpgarden_shared.movement.body import Body
from warpgarden_shared.movement.step import TICK_RATE
from warpgarden_shared.zones.portals import Portal

from ..keeper_channel.changes import ShotsChanged
from ..keeper_channel.channel import KeeperChannel, Published
from ..keeper_channel.keeper_requests import AddShot, RelinkShots
from ..messaging.nodes import Nodes
from ..places.privacy import Privacy
from ..zones.registry import Zones

LINGER_TICKS = 60 * TICK_RATE  # that a pair stays open after its owner has left
IDS_PER_NODE = 2**32


@dataclass(slots=True)
class Gun:
    owner: str
    number: int  # gives it its colours
    node: int  # where its owner is, or was last
    login: int  # of two nodes that speak of a gun, the one with its owner's later login counts
    ends: tuple[Portal, ...] = ()

    @property
    def colours(self) -> tuple[str, str]:
        return portal_gun.colours(self.number)


class GunChanged(NamedTuple):
    gun: Gun
    ticks_left: int | None  # until it is put away, if its owner has left


class Guns:
    def __init__(self, zones: Zones, privacy: Privacy, channel: KeeperChannel, nodes: Nodes) -> None:
        self._zones, self._privacy, self._channel, self._nodes = zones, privacy, channel, nodes
        self._guns: dict[str, Gun] = {}
        self._abandoned: dict[str, int] = {}  # the ticks until each is put away
        self._ids = count(nodes.id * IDS_PER_NODE + 1)
        self._opening: set[int] = set()  # the shots that a keeper is being asked for, and has not closed again
        channel.subscribers.append(self._follow_shots)
        nodes.on(GunChanged, self._follow_gun)
        nodes.on_join.append(self._tell_newcomer)
        nodes.on_gone.append(self._abandon_those_of)

    def find(self, name: str) -> Gun | None:
        return self._guns.get(name)

    def ends_in(self, zone: str) -> tuple[Portal, ...]:
        return tuple(end for gun in self._guns.values() for end in gun.ends if end.zone == zone)

    def issue(self, name: str, login: int) -> Gun:
        """Give a player a gun, or the one that they left."""
        left = self._guns.get(name)
        number, ends = (left.number, left.ends) if left else (self._free_number(), ())
        self._nodes.broadcast(GunChanged(Gun(name, number, self._nodes.id, login, ends), None))
        return self._guns[name]

    def abandon(self, name: str) -> None:
        if (gun := self._guns.get(name)) and gun.node == self._nodes.id:
            self._nodes.broadcast(GunChanged(gun, _linger(gun)))

    def tick(self) -> None:
        for name in list(self._abandoned):
            self._abandoned[name] -= 1
            if not self._abandoned[name]:
                self._set(self._guns[name], ())
                del self._abandoned[name], self._guns[name]

    async def fire(self, name: str, slot: int, body: Body, yaw: float, pitch: float) -> Portal:
        gun = self._guns[name]
        replacing = next((end.id for end in gun.ends if end.slot == slot), None)
        self._zones.live(body.zone).round.check_allows_changes(body.zone)
        spot = portal_gun.shoot(self._zones, body, yaw, pitch, replacing)
        self._privacy.check_may_fire(self._zones[spot.place.zone], name)
        return await self.open_at(gun, slot, spot)

    async def open_at(self, gun: Gun, slot: int, spot: portal_gun.Spot) -> Portal:
        portal = Portal(next(self._ids), gun.owner, slot, gun.colours[slot], *spot.place, spot.host)

        def pair() -> tuple[Portal, ...]:
            return _linked([portal, *(end for end in gun.ends if end.slot != slot)])

        self._opening.add(portal.id)
        try:
            await self._channel.ask(portal.zone, AddShot(pair()[0]), NoneType)
            ends = pair()
            self._change(gun, ends if portal.id in self._opening else _linked(ends[1:]))
            return ends[0]
        finally:
            self._opening.discard(portal.id)

    def clear(self, name: str) -> None:
        if (gun := self._guns.get(name)) and gun.ends:
            self._change(gun, ())

    def _free_number(self) -> int:
        """Each node has its share of the numbers, so two players who join at once get different colours."""
        nodes, in_use = sorted(self._nodes.all), {gun.number for gun in self._guns.values()}
        return next(number for number in count(nodes.index(self._nodes.id), len(nodes)) if number not in in_use)

    def _follow_shots(self, published: Published) -> None:
        """When a keeper closes one end of a pair, the other no longer leads anywhere."""
        if isinstance(published.change, ShotsChanged):
            closed = {portal.id for portal in published.change.closed}
            self._opening -= closed
            for owner in {portal.owner for portal in published.change.closed}:
                if gun := self._guns.get(owner or ""):
                    # Its own node says so again, since a shot that it has just told of may still name that end.
                    change = self._change if gun.node == self._nodes.id else self._set
                    change(gun, _linked(end for end in gun.ends if end.id not in closed))

    def _change(self, gun: Gun, ends: tuple[Portal, ...]) -> None:
        """Give a gun these ends on every node."""
        ticks_left = self._abandoned.get(gun.owner, None if gun.owner in self._guns else LINGER_TICKS)
        self._nodes.broadcast(GunChanged(replace(gun, ends=ends), ticks_left))

    def _follow_gun(self, change: GunChanged, sender: int) -> None:
        told, ticks_left = change
        gun = self._guns.setdefault(told.owner, replace(told, ends=()))  # its owner's view holds on to this object
        if told.login >= gun.login:
            gun.number, gun.node, gun.login = told.number, told.node, told.login
            if ticks_left is None:
                self._abandoned.pop(gun.owner, None)
            else:
                self._abandoned[gun.owner] = ticks_left
            self._set(gun, told.ends)

    def _set(self, gun: Gun, ends: tuple[Portal, ...]) -> None:
        """Give a gun these ends on this node, and tell its keepers. A keeper that starts later reads `ends_in`."""
        before, gun.ends = gun.ends, ends
        for zone in dict.fromkeys(end.zone for end in (*before, *ends)):
            if zone in self._channel.keepers:
                self._channel.tell(zone, RelinkShots(gun.owner, tuple(end for end in ends if end.zone == zone)))

    def _tell_newcomer(self, node: int) -> None:
        for gun in self._guns.values():
            if gun.node == self._nodes.id or gun.owner in self._abandoned:
                self._nodes.send(node, GunChanged(gun, self._abandoned.get(gun.owner)))

    def _abandon_those_of(self, node: int) -> None:
        for gun in self._guns.values():
            if gun.node == node:
                self._abandoned.setdefault(gun.owner, _linger(gun))


def _linger(gun: Gun) -> int:
    return LINGER_TICKS if gun.ends else 1


def _linked(portals: Iterable[Portal]) -> tuple[Portal, ...]:
    """Two portals that lead to each other, or one that leads nowhere."""
    ends = tuple(portals)
    if len(ends) < 2:
        return tuple(end._replace(exit=None, leads_to=None) for end in ends)
    return tuple(end._replace(exit=far.as_exit, leads_to=far.zone) for end, far in (ends, ends[::-1]))
