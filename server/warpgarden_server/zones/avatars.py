"""The avatars in each zone: moving them each tick, and showing them as entities."""

from collections.abc import Iterator
from time import perf_counter

from warpgarden_shared.core.baseline import EntityState
from warpgarden_shared.gameplay.appearance import Look
from warpgarden_shared.geometry import Vec
from warpgarden_shared.movement.body import Body, standing
from warpgarden_shared.movement.collision import out_of_portals, spot_search
from warpgarden_shared.movement.step import TICK, Speeds, step_world
from warpgarden_shared.zones.zone import Zone

from ..faults import contained_for_each
from ..players.avatar import Avatar
from .changes import ItemsChanged
from .channel import KeeperChannel
from .entity_ids import EntityIds
from .keeper_requests import AvatarState, ReportAvatars
from .live_zone import LiveZone
from .registry import Event, PortalsUpdated, Zones
from .spots import advance

# A step takes microseconds, and in a heap of items a hundred times that. An avatar that keeps
# taking more than this much a tick sits some ticks out, so that it slows nobody else.
STEP_SECONDS, MAX_OVERTIME_SECONDS = 0.0015, 0.5
DIG_OUTS_PER_TICK = 3


class Avatars:
    """A body is stepped against this server's copy of the zones, so going through a portal asks no keeper."""

    def __init__(self, zones: Zones, channel: KeeperChannel, ids: EntityIds, speeds: Speeds) -> None:
        self._zones, self._channel, self._ids = zones, channel, ids
        self._world = step_world(zones, speeds)
        self._all: dict[int, Avatar] = {}
        self._buried: dict[Avatar, Iterator[Vec | None]] = {}  # each with the search for a free place
        zones.listeners.append(self._follow)

    def add(self, name: str, body: Body, look: Look) -> Avatar:
        """The body's zone must be loaded."""
        avatar = Avatar(self._ids.take(), name, body, look)
        self._all[avatar.id] = avatar
        self.show(avatar)
        return avatar

    def remove(self, avatar: Avatar) -> None:
        del self._all[avatar.id]
        self._buried.pop(avatar, None)
        self._ids.give_back(avatar.id)
        self._zones.live(avatar.body.zone).avatars.hide(avatar.id)

    def in_zone(self, zone: str) -> list[Avatar]:
        return [self._all[id] for id in self._zones.live(zone).avatars]

    def show(self, avatar: Avatar) -> None:
        """Pack an avatar's row, once for all who will get it. Call this after changing one."""
        self._show(avatar, self._zones.live(avatar.body.zone))

    def _show(self, avatar: Avatar, live: LiveZone) -> None:
        mover = avatar.mover
        row = mover.row(avatar.carried is not None, live.zone.space.surface)
        live.avatars.show(avatar.id, EntityState(avatar.name, mover.body.centre(), row, avatar.appearance))

    def teleport(self, avatar: Avatar, body: Body) -> None:
        self._zones.live(avatar.body.zone).avatars.hide(avatar.id)
        self._buried.pop(avatar, None)
        avatar.teleport(body)
        self.show(avatar)

    def tick(self) -> None:
        moving = [it for it in self._all.values() if not (it.is_idle or it in self._buried)]
        contained_for_each(self._dig_out, list(self._buried)[:DIG_OUTS_PER_TICK])
        contained_for_each(self._move, moving)

    def report_to_keepers(self) -> None:
        for live in self._zones.all():
            if live.props or live.round.seeker:
                self._channel.tell(live.name, ReportAvatars(tuple(map(state_of, self.in_zone(live.name)))))

    def _move(self, avatar: Avatar) -> None:
        if avatar.overtime > MAX_OVERTIME_SECONDS:
            avatar.overtime -= STEP_SECONDS
            return
        mover = avatar.mover
        live, start = self._zones.live(mover.body.zone), perf_counter()
        if avatar.tick(live.zone.space, self._world, live.round.counting and live.round.holds(avatar.name)):
            if mover.body.zone != live.name:
                live.avatars.hide(avatar.id)
                live = self._zones.live(mover.body.zone)
            self._show(avatar, live)
        overtime = avatar.overtime + min(perf_counter() - start, TICK) - STEP_SECONDS  # one pause is not its fault
        avatar.overtime = overtime if overtime > 0 else 0.0

    def _follow(self, live: LiveZone, event: Event, was: Zone) -> None:
        if isinstance(event, ItemsChanged | PortalsUpdated):
            for avatar in self.in_zone(live.name):
                body, appearance = avatar.body, avatar.appearance
                if avatar.follow_change(live.zone, was):
                    self._buried[avatar] = spot_search(live.zone, out_of_portals(body.position, was))
                    self._dig_out(avatar)
                elif avatar.body is not body or avatar.appearance is not appearance:
                    self.show(avatar)

    def _dig_out(self, avatar: Avatar) -> None:
        """Nearly always this takes one slice. In a crowded place, the avatar waits for some ticks."""
        if (feet := advance(self._buried[avatar])) is not None:
            self.teleport(avatar, standing(self._zones[avatar.body.zone], feet, avatar.body))


def state_of(avatar: Avatar) -> AvatarState:
    return AvatarState(avatar.id, avatar.name, avatar.body, avatar.aim[0], avatar.teleports)
