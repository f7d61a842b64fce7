"""The zones that are loaded. Each is loaded only while someone can see it."""

import asyncio
import logging
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from types import NoneType
from typing import NamedTuple

from warpgarden_shared.errors import Refused
from warpgarden_shared.zones.catalogue import Catalogue, KindChanges
from warpgarden_shared.zones.portals import Portal
from warpgarden_shared.zones.zone import Edit, Zone

from ..faults import contained, report, shared_task
from ..keeper_channel.changes import RoomGone, ZoneChange
from ..keeper_channel.channel import Built, KeeperChannel, Published
from ..keeper_channel.keeper_requests import Follow, Refit, ZoneState
from ..workers import Workers
from .differences import quick_differences, slow_differences
from .live_zone import LiveZone

logger = logging.getLogger(__name__)

# Before `prefetch` tries a zone again that could not be loaded; the second is for when the store or a node is away.
RETRY_SECONDS, OUTAGE_RETRY_SECONDS = 5.0, 0.25


class Loaded(NamedTuple):
    pass


class Reloaded(NamedTuple):
    """A stale copy is up to date again, and may have another keeper now."""


class Unloaded(NamedTuple):
    pass


class PortalsUpdated(NamedTuple):
    """The portal graph has opened, shut, added or removed portals."""

    removed: tuple[int, ...]
    added: tuple[Portal, ...]


Event = ZoneChange | Loaded | Reloaded | Unloaded | PortalsUpdated
Listener = Callable[[LiveZone, Event, Zone], None]  # the last is the zone as it was before


class Zones(Mapping[str, Zone]):
    """As a mapping, it is the atlas that the rules read."""

    def __init__(self, catalogue: Catalogue, channel: KeeperChannel, workers: Workers) -> None:
        self.catalogue = catalogue  # the world's latest. A zone has its own, which follows a moment later
        self.on_catalogue: list[Callable[[KindChanges], None]] = []
        self.listeners: list[Listener] = []
        self._channel, self._workers = channel, workers
        self._loaded: dict[str, LiveZone] = {}
        self._loading: dict[str, asyncio.Task[None]] = {}
        self._missed: dict[str, list[Published]] = {}  # changes that came while their zone was loading
        self._outdated: set[str] = set()  # those whose keeper has changed while they were loading
        self._originals: dict[str, Zone] = {}
        self._prefetching: dict[str, asyncio.Task[None]] = {}
        channel.subscribers.append(self._follow)

    def __getitem__(self, name: str) -> Zone:
        return self._loaded[name].zone

    def __iter__(self) -> Iterator[str]:
        return iter(self._loaded)

    def __len__(self) -> int:
        return len(self._loaded)

    def live(self, name: str) -> LiveZone:
        """A zone that is known to be loaded, such as one that an avatar is in."""
        return self._loaded[name]

    def find(self, name: str) -> LiveZone | None:
        return self._loaded.get(name)

    def all(self) -> Collection[LiveZone]:
        return self._loaded.values()

    async def open(self, name: str) -> LiveZone:
        """Load a zone by its exact name. It stays loaded for a moment, so use it before the next `await`."""
        while name not in self._loaded:
            await self._load_once(name)
        self._loaded[name].unused_ticks = 0
        return self._loaded[name]

    async def open_current(self, name: str) -> LiveZone:
        """Like `open`, but a stale copy will not do."""
        while (live := await self.open(name)).is_stale:
            await self._load_once(name)
        return live

    def reload(self, name: str) -> None:
        """For a zone that has lost its keeper, or missed a change. Its players go on against the stale copy."""
        if name in self._loading:
            self._outdated.add(name)
        if (live := self._loaded.get(name)) and not live.is_gone:
            live.is_stale = True
            self.prefetch(name)

    async def change_kinds(self, changes: KindChanges) -> None:
        """The one place where the catalogue is replaced. It returns once the zones that are kept here have followed."""
        self.catalogue = self.catalogue.changed(changes)
        for listener in self.on_catalogue:
            contained(listener, changes)
        kept = filter(self._channel.keeps, self._loaded)
        await asyncio.gather(*(self._channel.ask(name, Refit(), NoneType) for name in kept))

    async def refit_late_copies(self) -> None:
        """Once every keeper has refitted. A copy that was loaded under an older catalogue may have missed that."""
        await self._channel.caught_up(None)
        for live in [it for it in self._loaded.values() if it.zone.catalogue is not self.catalogue]:
            if any(self.catalogue.changes_since(live.zone.catalogue)):
                if self._channel.keeps(live.name):
                    await self._channel.ask(live.name, Refit(), NoneType)
                else:
                    self.reload(live.name)
            await asyncio.sleep(0)  # so that many zones hold up no tick

    @contextmanager
    def copying(self, name: str, original: Zone) -> Iterator[None]:
        """While a zone is loaded that has just the items of another, whose grid it can therefore share."""
        self._originals[name] = original
        try:
            yield
        finally:
            del self._originals[name]

    def prefetch(self, name: str) -> None:
        """Start to load a zone, without waiting."""

        async def load() -> None:
            try:
                await self.open_current(name)
            except Refused as refusal:
                if refusal.code != "storage":  # which has been logged
                    logger.warning("Cannot load %s: %s", name, refusal)
                await asyncio.sleep(OUTAGE_RETRY_SECONDS if refusal.code == "storage" else RETRY_SECONDS)
            except Exception as failure:
                report("Zones.open", failure, name)
                await asyncio.sleep(RETRY_SECONDS)
            finally:
                del self._prefetching[name]

        if name not in self._prefetching:
            self._prefetching[name] = asyncio.create_task(load())

    def unload_unused(self) -> None:
        for live in list(self._loaded.values()):
            is_used = live.users or live.movers or self._channel.is_followed_elsewhere(live.name)
            live.unused_ticks = 0 if is_used else live.unused_ticks + 1
            if live.unused_ticks > live.grace_ticks:
                self.unload(live)
            elif live.is_stale:
                self.prefetch(live.name)

    def unload(self, live: LiveZone) -> None:
        """No player may be in it. Clients that see into it let go of it when they are next synced."""
        self.announce(self._loaded.pop(live.name), Unloaded(), live.zone)

    def unload_soon(self, name: str) -> None:
        """As soon as nobody uses it, since nobody will come back."""
        if live := self._loaded.get(name):
            live.grace_ticks = 0

    def announce(self, live: LiveZone, event: Event, was: Zone) -> None:
        for listener in self.listeners:
            contained(listener, live, event, was)  # the change has happened, so the others must still hear of it

    def close(self) -> None:
        for task in (*self._prefetching.values(), *self._loading.values()):
            task.cancel()

    async def _load_once(self, name: str) -> None:
        """One attempt, which all who ask meanwhile share."""
        if name not in self._loading:
            self._missed[name] = []
            self._loading[name] = shared_task(self._load(name))
        await asyncio.shield(self._loading[name])

    async def _load(self, name: str) -> None:
        try:
            await (self._refresh(stale) if (stale := self._loaded.get(name)) else self._load_anew(name))
            for published in self._missed[name]:  # to which listeners may add
                self._take(published)
        finally:
            del self._missed[name], self._loading[name]
            self._outdated.discard(name)

    async def _load_anew(self, name: str) -> None:
        state = await self._channel.ask(name, Follow(), ZoneState)
        built = await self._workers.run(self._build, name, state)
        while built.zone.catalogue is not self.catalogue:  # it has changed meanwhile, or since a course was built
            built = await self._workers.run(built.refitted, self.catalogue)
        if name not in self._outdated:
            live = self._loaded[name] = LiveZone(state, built)
            self.announce(live, Loaded(), live.zone)

    async def _refresh(self, live: LiveZone) -> None:
        with live.kept_loaded():
            try:
                state = await self._channel.ask(live.name, Follow(), ZoneState)
            except Refused as refusal:
                if refusal.code != "not_found":
                    raise
                live.is_stale = False
                if live is self._loaded.get(live.name):
                    self._apply(live, Published(live.name, live.number, RoomGone()))
                return
            slow = await self._workers.run(slow_differences, live.built, state, catalogue := self.catalogue)
        if live.name not in self._outdated and live is self._loaded.get(live.name) and catalogue is self.catalogue:
            for change, built in slow:
                self._apply(live, Published(live.name, state.number, change, built))
            for change in quick_differences(live, state):
                self._apply(live, Published(live.name, state.number, change))
            live.number, live.is_stale = state.number, False
            self.announce(live, Reloaded(), live.zone)

    def _build(self, name: str, state: ZoneState) -> Built:
        if (original := self._originals.get(name)) is not None:
            return Built(replace(original, name=name, items={item.id: item for item in state.items}), {})
        zone = Zone(name, state.shape, self.catalogue, state.open_to_all, state.builders, state.cone)
        return Built.of(zone.edited(Edit(added=state.items)))

    def _follow(self, published: Published) -> None:
        if published.zone in self._missed:
            self._missed[published.zone].append(published)
        else:
            self._take(published)

    def _take(self, published: Published) -> None:
        if (live := self._loaded.get(published.zone)) and not live.is_stale:
            if published.number == live.number + 1:
                self._apply(live, published)
            elif published.number > live.number:
                self.reload(live.name)

    def _apply(self, live: LiveZone, published: Published) -> None:
        was = live.zone
        live.follow(published)
        self.announce(live, published.change, was)

    def is_followed(self, name: str) -> bool:
        return name in self._loaded or name in self._loading
