"""The avatars in each zone: moving them each tick, and showing them as entities."""

from warpgarden_shared.gameplay.appearance import Look
from warpgarden_shared.movement.body import Body
from warpgarden_shared.movement.step import Speeds
from warpgarden_shared.zones.zone import Zone

from ..faults import contained_for_each
from ..players.avatar import Avatar
from .changes import ItemsChanged
from .channel import KeeperChannel
from .entities import EntityState
from .entity_ids import EntityIds
from .keeper_requests import AvatarState, ReportAvatars
from .live_zone import LiveZone
from .registry import Event, PortalsUpdated, Zones


class Avatars:
    """A body is stepped against this server's copy of the zones, so going through a portal asks no keeper."""

    def __init__(self, zones: Zones, channel: KeeperChannel, ids: EntityIds, speeds: Speeds) -> None:
        self._zones, self._channel, self._ids, self._speeds = zones, channel, ids, speeds
        self._all: dict[int, Avatar] = {}
        zones.listeners.append(self._follow)

    def add(self, name: str, body: Body, look: Look) -> Avatar:
        """The body's zone must be loaded."""
        avatar = Avatar(self._ids.take(), name, body, look)
        self._all[avatar.id] = avatar
        self.show(avatar)
        return avatar

    def remove(self, avatar: Avatar) -> None:
        del self._all[avatar.id]
        self._ids.give_back(avatar.id)
        self._zones.live(avatar.body.zone).avatars.hide(avatar.id)

    def in_zone(self, zone: str) -> list[Avatar]:
        return [self._all[id] for id in self._zones.live(zone).avatars]

    def show(self, avatar: Avatar) -> None:
        """Pack an avatar's row, once for all who will get it. Call this after changing one."""
        body, live = avatar.body, self._zones.live(avatar.body.zone)
        entity = EntityState(avatar.name, body.centre, avatar.row(live.zone.shape), avatar.appearance)
        live.avatars.show(avatar.id, entity)

    def teleport(self, avatar: Avatar, body: Body) -> None:
        self._zones.live(avatar.body.zone).avatars.hide(avatar.id)
        avatar.teleport(body)
        self.show(avatar)

    def tick(self) -> None:
        contained_for_each(self._move, self._all.values())

    def report_to_keepers(self) -> None:
        for live in self._zones.all():
            if live.props or live.round.seeker:
                self._channel.tell(live.name, ReportAvatars(tuple(map(state_of, self.in_zone(live.name)))))

    def _move(self, avatar: Avatar) -> None:
        live = self._zones.live(avatar.body.zone)
        if avatar.tick(self._zones, self._speeds, live.round.holds(avatar.name)):
            if avatar.body.zone != live.name:
                live.avatars.hide(avatar.id)
            self.show(avatar)

    def _follow(self, live: LiveZone, event: Event, was: Zone) -> None:
        if isinstance(event, ItemsChanged | PortalsUpdated):
            for avatar in self.in_zone(live.name):
                avatar.follow_change(live.zone, was)
                self.show(avatar)


def state_of(avatar: Avatar) -> AvatarState:
    return AvatarState(avatar.id, avatar.name, avatar.body, avatar.aim[0], avatar.teleports)
