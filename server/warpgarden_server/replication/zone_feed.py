"""A zone's changes as messages, which are made once and queued for each client that holds the zone."""

from collections import deque
from operator import attrgetter

from warpgarden_shared.gameplay.party import Firework
from warpgarden_shared.protocol.notifications import (
    Builders,
    Climate,
    Crops,
    Cubes,
    Hold,
    Items,
    Notification,
    Portals,
    States,
)
from warpgarden_shared.zones.reshaping import Reshaping
from warpgarden_shared.zones.zone import Edit

from ..clock import Clock
from ..keeper_channel.changes import (
    BuildersChanged,
    CropsChanged,
    CubesChanged,
    DarknessChanged,
    FireworkLit,
    ItemsChanged,
    KindsChanged,
    RoomResized,
    ScheduleChanged,
    StatesChanged,
)
from ..zones.live_zone import LiveZone
from ..zones.registry import Event, PortalsUpdated
from .outbox import Queued

CHUNK_ITEMS = 100  # about 10 kB, which even a slow line carries between two other messages
CHUNK_PATCHES = 16
CHUNK_NAME_CHARACTERS = 4_000


class Subscription:
    """One client's hold on one zone, with the messages that it has yet to be sent."""

    def __init__(self, feed: "ZoneFeed", first: list[Queued], backlog: set["Subscription"]) -> None:
        self.feed = feed
        self.queue = deque(first)
        self.sent = 0
        self.is_open = True
        self.is_outdated = False  # whether the zone must be sent afresh
        self._first = len(first)
        self._backlog = backlog  # the client's subscriptions that have anything in their queue
        backlog.add(self)

    @property
    def is_complete(self) -> bool:
        """Whether the client has been sent the whole zone, though perhaps not its latest changes."""
        return self.sent >= self._first

    @property
    def changes_queued(self) -> int:
        return len(self.queue) - max(self._first - self.sent, 0)

    def push(self, messages: list[Queued]) -> None:
        self.queue += messages
        self._backlog.add(self)

    def pop(self) -> Queued:
        self.sent += 1
        if len(self.queue) == 1:
            self._backlog.discard(self)
        return self.queue.popleft()

    def close(self) -> None:
        self.is_open = False
        self._backlog.discard(self)
        self.feed.subscriptions.remove(self)
        self.feed.live.users -= 1


class ZoneFeed:
    def __init__(self, live: LiveZone, clock: Clock) -> None:
        self.live = live
        self.subscriptions: set[Subscription] = set()
        self._clock = clock
        self._extent = live.zone.shape.extent
        self._all_items: list[Queued] | None = None  # kept until the next edit

    def subscribe(self, backlog: set[Subscription]) -> Subscription:
        zone = self.live.zone
        if self._all_items is None:
            ground = Reshaping.between(None, zone.shape)
            self._all_items = self._chunks(Edit((), tuple(zone.items.values()), ground if ground.patches else None))
        hold = Hold(zone.name, zone.shape.without_terrain, zone.open_to_all, zone.builders, zone.cone)  # type: ignore[arg-type]
        first = [Queued(hold, {}), Queued(self._climate(), {}), *self._all_items]
        if zone.flipped or self.live.serial:
            states = States(zone.name, tuple(zone.flipped), (), self.live.serial, tuple(zone.skips.items()))
            first.append(Queued(states, {}))
        if self.live.crops:
            first.append(Queued(Crops(zone.name, tuple(self.live.crops.values())), {}))
        if self.live.cubes:
            first.append(Queued(Cubes(zone.name, self.live.cubes), {}))
        if self.live.ghost:
            first.append(Queued(self.live.ghost, {}))
        if zone.openings:
            first.append(Queued(Portals((), tuple(opening.portal for opening in zone.openings)), {}))
        self.subscriptions.add(subscription := Subscription(self, first, backlog))
        self.live.users += 1
        return subscription

    def record(self, event: Event) -> None:
        match event:
            case ItemsChanged() | RoomResized() if (
                isinstance(event, RoomResized) or self._extent != self.live.zone.shape.extent
            ):
                # Rows are scaled to a zone's size, and only `hold` tells protocol 1 of that.
                self._extent, self._all_items = self.live.zone.shape.extent, None
                self._send_afresh()
            case DarknessChanged():
                self._send_afresh()  # a zone's cone is in its `hold`
            case FireworkLit():
                self._push_one(Firework(self.live.name, *event))
            case ItemsChanged(edit):
                self._all_items = None
                self._push(self._chunks(edit))
            case KindsChanged(_, items) if items:
                # Clients have refitted the zone themselves. This gets each a report of its body from after the change.
                self._push(self._chunks(Edit()))
            case PortalsUpdated(removed, added):
                self._push_one(Portals(removed, added))
            case BuildersChanged(builders):
                self._push_one(Builders(self.live.name, builders))
            case StatesChanged():
                self._push_one(States(self.live.name, *event))
            case CropsChanged():
                self._push_one(Crops(self.live.name, *event))
            case CubesChanged(cubes):
                self._push_one(Cubes(self.live.name, cubes))
            case ScheduleChanged():
                self._push_one(self._climate())

    def _send_afresh(self) -> None:
        for subscription in self.subscriptions:
            subscription.is_outdated = True
            subscription.push([])

    def _push_one(self, message: Notification) -> None:
        self._push([Queued(message, {})])

    def _push(self, messages: list[Queued]) -> None:
        for subscription in self.subscriptions:
            subscription.push(messages)

    def _climate(self) -> Climate:
        return Climate(self.live.name, self._clock.now(), self.live.schedule)

    def _chunks(self, edit: Edit) -> list[Queued]:
        """All that an edit removes goes in the first chunk, since a moved item comes back under its id."""
        removed, added, reshaping = edit
        longest = max(map(len, map(attrgetter("kind"), added)), default=0)  # a placeholder's name can be long
        longest += max((len(it) for item in added for _, it in item.chosen if isinstance(it, str)), default=0)
        size = min(CHUNK_ITEMS, max(CHUNK_NAME_CHARACTERS // (longest + 1), 1))
        chunks = ((start, start + size) for start in range(0, max(len(added), 1), size))
        name, messages = self.live.name, []
        if reshaping:
            for start in range(0, max(len(reshaping.patches), 1), CHUNK_PATCHES):
                some = reshaping._replace(patches=reshaping.patches[start : start + CHUNK_PATCHES])
                messages.append(Items(name, (), (), True, some))
        if removed or added or not messages:
            messages += [Items(name, () if start else removed, added[start:end], True) for start, end in chunks]
        messages[-1] = messages[-1]._replace(more=False)
        return [Queued(message, {}) for message in messages]
