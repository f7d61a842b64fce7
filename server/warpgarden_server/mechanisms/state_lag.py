"""Moving each body among the doors, bridges and launch pads as its own client had them.

A client hears of an opened door half a round trip late, and has predicted its commands against the shut one until then.
So for that player it stays shut until their client says `seen`, and no prediction is overruled. What becomes solid is
solid at once, or a client could walk through a door by being slow to hear of it.
"""

from collections import deque
from typing import NamedTuple

from warpgarden_shared.core.space import Space
from warpgarden_shared.core.step_validation import BURST_STEPS
from warpgarden_shared.zones.zone import Zone

from ..clock import Clock
from ..keeper_channel.changes import StatesChanged
from ..players.avatar import Avatar
from ..zones.avatars import Avatars
from ..zones.live_zone import LiveZone
from ..zones.registry import Event, Zones

MAX_LAG_TICKS = BURST_STEPS  # after which a change holds for everyone
EVERY_COMMAND = 2**53


class _Change(NamedTuple):
    serial: int
    tick: int
    flipped: frozenset[int]  # before it


class StateLag:
    def __init__(self, zones: Zones, avatars: Avatars, clock: Clock) -> None:
        self._zones, self._avatars, self._clock = zones, avatars, clock
        self._changes: dict[str, deque[_Change]] = {}  # the recent ones, by zone
        self._lagging: list[Avatar] = []
        zones.listeners.append(self._follow)

    def tick(self) -> None:
        """Before the avatars move."""
        for avatar in self._lagging:
            avatar.mover.earlier_spaces = None
        self._lagging = []
        for name, changes in list(self._changes.items()):
            while changes and changes[0].tick < self._clock.ticks - MAX_LAG_TICKS:
                changes.popleft()
            if live := self._zones.find(name):
                spaces: dict[int, Space] = {}
                for avatar in self._avatars.in_zone(name):
                    self._hold_back(avatar, live.zone, changes, spaces)
            if not changes:
                del self._changes[name]

    def _hold_back(self, avatar: Avatar, zone: Zone, changes: deque[_Change], spaces: dict[int, Space]) -> None:
        def space_at(serial: int) -> Space:
            if (unseen := next((it for it in changes if it.serial > serial), None)) is None:
                return zone.space
            if unseen.serial not in spaces:
                spaces[unseen.serial] = _before(zone, unseen.flipped).space
            return spaces[unseen.serial]

        mover = avatar.mover
        seen = [(it.after, it.serial) for it in avatar.seen if it.zone == zone.name]
        serial = max((serial for after, serial in seen if after <= mover.steps.done), default=0)
        earlier = mover.earlier_spaces = list[tuple[int, Space]]()
        for after, later in (*(it for it in seen if it[0] > mover.steps.done), (EVERY_COMMAND, 0)):
            earlier.append((after, space_at(serial)))
            serial = later
        self._lagging.append(avatar)
        if mover.body.is_at_rest():
            mover.check_footing(earlier[0][1])

    def _follow(self, live: LiveZone, event: Event, was: Zone) -> None:
        if isinstance(event, StatesChanged) and event.serial:
            self._changes.setdefault(live.name, deque()).append(_Change(event.serial, self._clock.ticks, was.flipped))


def _before(zone: Zone, flipped: frozenset[int]) -> Zone:
    """The zone with its launch pads as they were, and with all that was solid then still solid."""
    opened, pads = zone.mechanisms.switched - flipped, zone.mechanisms.launches.keys()
    return zone.with_flipped((zone.flipped - opened).difference(pads).union(pads & flipped))
