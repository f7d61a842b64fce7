"""The sync phase. The rules only change state; this is the one place that tells clients about it."""

from collections.abc import Callable, Collection
from contextlib import suppress

from warpgarden_shared.errors import Refused
from warpgarden_shared.zones.catalogue import KindChanges
from warpgarden_shared.zones.zone import Zone

from ..clock import Clock
from ..faults import contained_for_each
from ..keeper_channel.changes import CubesChanged, PropsMoved, StatesChanged
from ..players.avatar import Avatar
from ..players.chat import Member
from ..players.player import Player
from ..players.registry import Players
from ..portals.guns import Gun
from ..zones.avatars import Avatars
from ..zones.live_zone import LiveZone
from ..zones.registry import Event, Loaded, Unloaded, Zones
from ..zones.sight import Sight
from .client_view import ClientView
from .heads import HEAD_TICKS, TurnedHeads, turned_heads
from .outbox import Outbox, Queued
from .zone_feed import Subscription, ZoneFeed


class Replication:
    def __init__(self, players: Players, zones: Zones, avatars: Avatars, sight: Sight, clock: Clock) -> None:
        self._zones, self._sight, self._clock = zones, sight, clock
        # In a cluster, this tells the other nodes of this one's heads, and adds theirs.
        self.share_heads: Callable[[TurnedHeads], TurnedHeads] = lambda heads: heads
        self._avatars = avatars
        self._heads: TurnedHeads = {}
        self._views: dict[Player, ClientView] = {}
        self._feeds: dict[str, ZoneFeed] = {}  # one for each loaded zone
        # Whether anything but movement has happened since the latest tick. If not, few views look for other news.
        self._is_eventful = self._was_eventful = False
        zones.listeners.append(self._record)
        zones.on_catalogue.append(self._show_kinds)
        avatars.on_show.append(self._note_event)
        players.on_leave.append(lambda player: self._views.pop(player).held.close())

    def add(self, player: Player, member: Member, gun: Gun | None, outbox: Outbox) -> None:
        self._views[player] = ClientView(player, member, gun, outbox, self._feeds, self._sight)

    def sync(self) -> None:
        self._is_eventful, self._was_eventful = False, self._is_eventful
        failed = contained_for_each(self._sync, self._views.values())
        if self._clock.ticks % HEAD_TICKS == 0:
            self._show_heads()
        for player in (player for player, view in self._views.items() if view in failed) if failed else ():
            # What that client holds is no longer known, and it would otherwise wait in silence.
            player.connection.close(Refused("internal", "The server failed to keep you up to date.", "Join again."))

    def sync_early(self) -> None:
        """Send what a request has changed now, so that others hear of it no later than whoever asked."""
        contained_for_each(ClientView.flush, self._views.values())

    def transfers(self, player: Player) -> list[Subscription]:
        """The far zones that are on their way to a client."""
        backlog = self._views[player].held.backlog
        return [it for it in backlog if not it.is_complete and it.feed.live.name != player.zone]

    async def deliver(self, player: Player, but: Collection[Subscription] = ()) -> None:
        """Sync one client now, and wait until it has been sent all that it should hold, apart from some `transfers`.

        A request is answered after this, so its effects arrive first without waiting for the tick's end.
        """
        if (view := self._views.get(player)) is None:
            return
        view.flush_entities()
        if not (view.held.missing or view.held.backlog):
            return
        for name in view.held.missing:
            with suppress(Refused):  # the request itself is done, and the zone is tried again later
                await self._zones.open(name)
        if player.present:
            view.flush()
        due = {it: it.sent + len(it.queue) for it in view.held.backlog if it not in but}
        while any(it.is_open and it.sent < count for it, count in due.items()):
            await self._clock.next_tick()
        if player.present:
            view.flush_entities()

    def _sync(self, view: ClientView) -> None:
        view.tick(self._clock.ticks, self._was_eventful)
        for name in () if view.is_steady else view.held.missing:
            self._zones.prefetch(name)

    def _show_heads(self) -> None:
        if (heads := self.share_heads(turned_heads(self._avatars.at_rest()))) != self._heads:
            self._heads = heads
        contained_for_each(self._show_heads_to, self._views.values())

    def _show_heads_to(self, view: ClientView) -> None:
        view.show_heads(self._heads)

    def _show_kinds(self, changes: KindChanges) -> None:
        message, self._is_eventful = Queued(changes, {}), True
        for view in self._views.values():
            view.show_kinds(message)

    def _note_event(self, avatar: Avatar) -> None:
        self._is_eventful = True

    def _record(self, live: LiveZone, event: Event, was: Zone) -> None:
        self._is_eventful = self._is_eventful or not isinstance(event, PropsMoved | StatesChanged | CubesChanged)
        if isinstance(event, Loaded):
            self._feeds[live.name] = ZoneFeed(live, self._clock)
        elif isinstance(event, Unloaded):
            del self._feeds[live.name]
        else:
            self._feeds[live.name].record(event)
