"""Each player's portal gun, which pairs its two ends across whichever zones they are in."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from types import NoneType

from warpgarden_shared.gameplay import portal_gun
from warpgarden_shared.movement.body import Body
from warpgarden_shared.movement.step import TICK_RATE
from warpgarden_shared.zones.portals import Portal

from ..zones.changes import ShotsChanged
from ..zones.channel import KeeperChannel, Published
from ..zones.keeper_requests import AddShot, RelinkShots
from ..zones.privacy import Privacy
from ..zones.registry import Zones

LINGER_TICKS = 60 * TICK_RATE  # that a pair stays open after its owner has left


@dataclass(slots=True)
class Gun:
    owner: str
    number: int  # gives it its colours
    ends: tuple[Portal, ...] = ()

    @property
    def colours(self) -> tuple[str, str]:
        return portal_gun.colours(self.number)


class Guns:
    def __init__(self, zones: Zones, privacy: Privacy, channel: KeeperChannel) -> None:
        self._zones, self._privacy, self._channel = zones, privacy, channel
        self._guns: dict[str, Gun] = {}
        self._abandoned: dict[str, int] = {}  # the ticks until each is put away
        self._ids = count(1)
        channel.subscribers.append(self._follow)

    def find(self, name: str) -> Gun | None:
        return self._guns.get(name)

    def issue(self, name: str) -> Gun:
        """Give a player a gun, or the one that they left."""
        if name not in self._guns:
            in_use = {gun.number for gun in self._guns.values()}
            self._guns[name] = Gun(name, next(number for number in count() if number not in in_use))
        self._abandoned.pop(name, None)
        return self._guns[name]

    def abandon(self, name: str) -> None:
        self._abandoned[name] = LINGER_TICKS if self._guns[name].ends else 1

    def tick(self) -> None:
        for name in list(self._abandoned):
            self._abandoned[name] -= 1
            if not self._abandoned[name]:
                self.clear(name)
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

        await self._channel.ask(portal.zone, AddShot(pair()[0]), NoneType)
        self._set(gun, ends := pair())
        return ends[0]

    def clear(self, name: str) -> None:
        if gun := self._guns.get(name):
            self._set(gun, ())

    def _follow(self, published: Published) -> None:
        """When a keeper closes one end of a pair, the other no longer leads anywhere."""
        if isinstance(published.change, ShotsChanged):
            closed = {portal.id for portal in published.change.closed}
            for owner in {portal.owner for portal in published.change.closed}:
                if gun := self._guns.get(owner or ""):
                    self._set(gun, _linked(end for end in gun.ends if end.id not in closed))

    def _set(self, gun: Gun, ends: tuple[Portal, ...]) -> None:
        before, gun.ends = gun.ends, ends
        for zone in dict.fromkeys(end.zone for end in (*before, *ends)):
            self._channel.tell(zone, RelinkShots(gun.owner, tuple(end for end in ends if end.zone == zone)))


def _linked(portals: Iterable[Portal]) -> tuple[Portal, ...]:
    """Two portals that lead to each other, or one that leads nowhere."""
    ends = tuple(portals)
    if len(ends) < 2:
        return tuple(end._replace(exit=None, leads_to=None) for end in ends)
    return tuple(end._replace(exit=far.as_exit, leads_to=far.zone) for end, far in (ends, ends[::-1]))
