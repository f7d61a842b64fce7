"""What one client holds of the world: its own zone, and the nearest that are one open portal away."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyglm import glm

from warpgarden_shared.geometry import Vec
from warpgarden_shared.protocol import codec
from warpgarden_shared.protocol.notifications import Forget, Hold, Portals
from warpgarden_shared.zones.zone import Edit

from ..zones.live_zone import LiveZone, PortalRoute, chunks
from ..zones.registry import Zones
from .interest import Interest, ZoneInterest
from .occlusion import Occlusion

if TYPE_CHECKING:
    from ..players.player import Player

MAX_FAR_ZONES = 8
STICKINESS = 5.0  # metres by which a zone that is held counts as nearer, so that it is not sent again and again


class ClientView:
    def __init__(self, player: Player) -> None:
        self._player = player
        self._held: dict[str, LiveZone] = {}
        self._coming: set[str] = set()  # zones that are still on their way, which no snapshot may overtake
        self._in_line = False  # whether a snapshot is waiting among the other messages
        self._sights: list[ZoneInterest] = []
        self._interest = Interest(player.avatar.number if player.avatar else None)
        self._darkness: Occlusion | None = None  # while any zone that is held is dark
        self._ways: list[PortalRoute] | None = None  # the zone's at the latest update, if all beyond them was loaded

    def needs_update(self, *, routinely: bool) -> bool:
        """Once the portals have changed; and routinely, where walking changes what is nearest."""
        ways = self._player.zone.ways
        return ways is not self._ways or (routinely and (bool(ways) or self._interest.is_crowded))

    def update(self, zones: Zones) -> bool:
        """Take up and let go of zones, and choose what to follow in them. Says whether the zones changed."""
        player = self._player
        here = player.zone
        self._ways = here.ways
        self._sights = [ZoneInterest(here.name, here.avatars, here.props, self._point)]
        for way, distance in self.nearest_ways():
            if far := zones.loaded.get(way.zone):
                self._sights.append(
                    ZoneInterest(far.name, far.avatars, far.props, Vec(*way.exit or way.entry), distance)
                )
            else:
                zones.want(way.zone)
                self._ways = None
        wanted = {sight.zone: zones.loaded[sight.zone] for sight in self._sights}
        changed = wanted.keys() != self._held.keys()
        for name in self._held.keys() - wanted.keys():
            self._held[name].viewers.remove(player)
            player.tell(Forget(name))
        for name in wanted.keys() - self._held.keys():
            self._hold(wanted[name], zones.climates.notice(wanted[name]))
        self._held = wanted
        sees_all = player.admin and player.avatar is None  # such as the console, for a screenshot
        is_dark = not sees_all and any(live.zone.cone for live in wanted.values())
        self._darkness = (self._darkness or Occlusion()) if is_dark else None
        self._interest.choose(self._sights)
        return changed

    def nearest_ways(self) -> list[tuple[PortalRoute, float]]:
        """The nearest way into each zone that is worth holding, and how far it is."""
        point, nearest = self._point, dict[str, tuple[PortalRoute, float]]()
        for way in self._player.zone.ways:
            distance = glm.distance(point, Vec(*way.entry))
            if way.zone not in nearest or distance < nearest[way.zone][1]:
                nearest[way.zone] = (way, distance)
        return sorted(nearest.values(), key=lambda it: it[1] - STICKINESS * (it[0].zone in self._held))[:MAX_FAR_ZONES]

    def holds(self, zone: str) -> bool:
        return zone in self._held

    def close(self) -> None:
        for live in self._held.values():
            live.viewers.remove(self._player)
        self._held, self._sights = {}, []

    def tick(self, zones: Zones) -> None:
        """Send a snapshot ahead of the other messages, unless the client is behind."""
        outbox = self._player.outbox
        outbox.tick()
        if (self._in_line or self._coming) and outbox.drained:
            self._in_line = False
            self._coming.clear()
        if self._in_line or outbox.congested or self._player.zone.name in self._coming:
            return
        sights = self._seen(zones)
        if self._coming:
            sights = [it for it in sights if it.zone not in self._coming]
        if snapshot := self._interest.snapshot(sights):
            outbox.send_ahead(codec.notification(snapshot))

    def catch_up(self, zones: Zones) -> None:
        """Send a snapshot in line with the other messages, so that it arrives before an answer that follows."""
        if snapshot := self._interest.snapshot(self._seen(zones)):
            self._in_line = True
            self._player.tell(snapshot)

    def _seen(self, zones: Zones) -> list[ZoneInterest]:
        if self._darkness is None:
            return self._sights
        avatar = self._player.avatar
        sights = self._darkness.narrowed(self._sights, zones, avatar, blind=bool(avatar and avatar.held))
        if sights is not self._sights:
            self._interest.choose(sights)
        return sights

    def _hold(self, live: LiveZone, climate: bytes) -> None:
        player, zone = self._player, live.zone
        live.viewers.append(player)
        self._coming.add(zone.name)
        player.tell(
            Hold(
                zone.name,
                zone.shape.model_dump(),
                zone.open_to_all,
                zone.builders,
                zone.cone.model_dump() if zone.cone else None,
            )
        )
        player.send(climate, *chunks(zone.name, Edit(added=tuple(zone.items.values()))))
        if zone.openings:
            player.tell(Portals((), tuple(opening.portal for opening in zone.openings)))

    @property
    def _point(self) -> Vec:
        player = self._player
        return player.avatar.body.position if player.avatar else player.zone.zone.shape.home
