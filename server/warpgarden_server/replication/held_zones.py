"""Which zones one client holds: its own, and the nearest that are one open portal away."""

from collections.abc import Mapping

from pyglm import glm

from warpgarden_shared.core.baseline import FULL_RATE_METRES
from warpgarden_shared.core.vectors import Vec3
from warpgarden_shared.geometry import Vec
from warpgarden_shared.protocol.notifications import Climate, Crops, Cubes, Forget, Items, Portals, States

from ..zones.live_zone import LiveZone, PortalRoute
from .interest import ZoneInterest
from .outbox import Outbox
from .zone_feed import Subscription, ZoneFeed

MAX_FAR_ZONES = 8
STICKINESS = 5.0  # metres by which a zone that is held counts as nearer, so that it is not sent again and again
# Players beside the exit of a portal that is this near get the full rate. It allows for running until the next choice.
NEAR_PORTAL_METRES, MAX_NEAR_PORTALS = 2 * FULL_RATE_METRES, 16
MAX_QUEUED = 2_000  # changes to one zone; a client that is farther behind is sent the zone afresh


class HeldZones:
    def __init__(self, feeds: Mapping[str, ZoneFeed], outbox: Outbox) -> None:
        self.subscriptions: dict[str, Subscription] = {}  # the client's own zone first, then the nearest
        self.backlog: set[Subscription] = set()
        self.interests: list[ZoneInterest] = []  # in the same order
        self.missing: list[str] = []  # zones that it should hold, but that are not loaded
        self._feeds, self._outbox = feeds, outbox
        self._has_forgotten = False

    def choose(self, here: LiveZone, point: Vec) -> None:
        """Take up and let go of zones, for a viewer at that point."""
        near = [it for it in here.zone.open_portals if glm.distance(it.pose.position, point) < NEAR_PORTAL_METRES]
        near.sort(key=lambda it: glm.distance(it.pose.position, point))

        def exits(live: LiveZone) -> tuple[Vec3, ...]:
            return tuple(it.aperture.far.pose.offset for it in near[:MAX_NEAR_PORTALS] if it.exit.zone == live.name)

        self.interests, self.missing = [ZoneInterest(here.name, here.avatars, here.props, point, 0.0, exits(here))], []
        for route, distance in self._nearest_routes(here, point):
            if feed := self._feeds.get(route.zone):
                far, exit = feed.live, Vec(*route.exit or route.entry)
                self.interests.append(ZoneInterest(far.name, far.avatars, far.props, exit, distance, exits(far)))
            else:
                self.missing.append(route.zone)
        wanted = [interest.zone for interest in self.interests]
        for name in self.subscriptions.keys() - wanted:
            self._forget(name)
        self.subscriptions = {
            name: self.subscriptions.get(name) or self._feeds[name].subscribe(self.backlog) for name in wanted
        }

    def send(self) -> bool:
        """Send what is queued, as far as the line has room for items. Returns whether what the client holds changed."""
        changed, self._has_forgotten = self._has_forgotten, False
        for name, subscription in self.subscriptions.items() if self.backlog else ():
            if subscription.is_outdated or subscription.changes_queued > MAX_QUEUED:
                self._forget(name, subscription)
                subscription = self.subscriptions[name] = subscription.feed.subscribe(self.backlog)
            queue = subscription.queue
            while queue and (self._outbox.takes_bulk or not _is_bulk(queue[0].message)):
                message, encodings = subscription.pop()
                self._outbox.send(message, encodings)
                needs_no_report = isinstance(message, Climate | States | Cubes | Crops)
                changed = changed or not (needs_no_report or (isinstance(message, Items) and message.more))
        return changed

    def close(self) -> None:
        for subscription in self.subscriptions.values():
            subscription.close()
        self.subscriptions, self.interests = {}, []

    def _forget(self, name: str, subscription: Subscription | None = None) -> None:
        subscription = subscription or self.subscriptions[name]
        if subscription.sent:
            for message, _ in subscription.queue:
                if isinstance(message, Portals):  # the client keeps its own portals, so they must be right
                    self._outbox.send(message)
            self._outbox.send(Forget(name))
            self._has_forgotten = True
        subscription.close()

    def _nearest_routes(self, here: LiveZone, point: Vec) -> list[tuple[PortalRoute, float]]:
        """The nearest portal into each zone that is worth holding, and how far it is."""
        nearest: dict[str, tuple[PortalRoute, float]] = {}
        for route in here.routes:
            distance = glm.distance(point, Vec(*route.entry))
            if route.zone not in nearest or distance < nearest[route.zone][1]:
                nearest[route.zone] = (route, distance)
        held = self.subscriptions
        return sorted(nearest.values(), key=lambda it: it[1] - STICKINESS * (it[0].zone in held))[:MAX_FAR_ZONES]


def _is_bulk(message: object) -> bool:
    """A small edit need not wait for another zone's chunks."""
    return isinstance(message, Items) and (message.more or len(message.added) > 10)
