"""Publishing a course, and finding the version of one that a player gets."""

import asyncio
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.courses import MAX_TITLE_CHARACTERS, is_built_in, is_course, may_test, original_of
from warpgarden_shared.text import plain
from warpgarden_shared.zones.player_zones import owner_of, room_name
from warpgarden_shared.zones.zone import Zone

from ..messaging.nodes import Nodes
from ..places.privacy import Privacy
from ..players.player import Player
from ..store.courses import Course, CourseStore
from ..workers import Workers
from ..zones.registry import Zones
from .content import Version, bare, packed, stored_version, version_of

KEPT_VERSIONS = 16  # that stay in memory, so that playing them again builds nothing


class Offer(NamedTuple):
    """What a player would play."""

    version: Version
    title: str
    published: Course | None  # None for a test


class FinishedTest(NamedTuple):
    """A maker has played their course to its finish, and so may publish that version."""

    zone: str
    player: str
    fingerprint: str


class TestsFinished(NamedTuple):
    """Every node knows of them, since a maker may publish from another."""

    tests: tuple[FinishedTest, ...]


class Publishing:
    def __init__(self, zones: Zones, privacy: Privacy, store: CourseStore, workers: Workers, nodes: Nodes) -> None:
        self._zones, self._privacy, self._store, self._workers = zones, privacy, store, workers
        self._versions: dict[tuple[str, str], Version] = {}  # by zone and fingerprint, the least recently used first
        self._finished: dict[tuple[str, str], str] = {}  # by zone and player: the fingerprint of their latest test
        self._plays: Counter[str] = Counter()  # that are yet to be stored
        self._nodes = nodes
        nodes.on(TestsFinished, self._note_tests)
        nodes.on_join.append(self._tell_tests)

    async def offer(self, player: Player, name: str) -> Offer:
        """The course as it is now for someone who may publish it, and for anyone else as it was published."""
        published = await asyncio.to_thread(self._store.course, name)
        listed = published if published and published.is_listed else None
        title = published.title if published else _default_title(name)
        owner = owner_of(name)
        # In any other case there is no need to load the original.
        if not listed or self._zones.find(name) or owner == player.name or owner in self._privacy.closed:
            live = (await self._zones.open(name)).zone
            self._privacy.check_admits(live, player.builder)
            if may_test(live, player.builder) and is_course(live):
                version = await self._workers.run(version_of, live)
                return Offer(version, title, listed if listed and listed.fingerprint == version.fingerprint else None)
            if not listed:
                check_is_course(live)
                raise Refused("forbidden", f"{name} has not been published.", "Its maker can /publish it.")
        return Offer(await self._published_version(name, listed.fingerprint), title, listed)

    def count_play(self, offer: Offer) -> None:
        self._plays[offer.version.zone.name] += offer.published is not None

    async def save(self) -> None:
        if plays := +self._plays:
            with suppress(Refused):  # the store has logged why, and they are kept for the next try
                await asyncio.to_thread(self._store.add_plays, dict(plays))
                self._plays -= plays

    def note_finish(self, name: str, offer: Offer) -> None:
        if offer.published is None:
            test = FinishedTest(offer.version.zone.name, name, offer.version.fingerprint)
            self._nodes.broadcast(TestsFinished((test,)))

    async def publish(self, player: Player, title: str) -> str:
        name = original_of(player.zone)
        zone = (await self._zones.open(name)).zone
        check_is_course(zone)
        _check_may_publish(player, zone)
        if len(title := plain(title).strip()) > MAX_TITLE_CHARACTERS:
            raise Refused("invalid", f"A title has at most {MAX_TITLE_CHARACTERS} characters.", "Shorten it.")
        fingerprint, content = await self._workers.run(packed, zone)
        before = await asyncio.to_thread(self._store.course, name)
        if fingerprint not in (self._finished.get((name, player.name)), before and before.fingerprint):
            raise Refused(
                "blocked", f"You have not finished {name} as it is now.", f"/play {name} to its finish first."
            )
        title = title or (before.title if before else _default_title(name))
        author = None if is_built_in(name) else player.name
        self._keep(name, Version(bare(zone), fingerprint))
        cleared = await asyncio.to_thread(self._store.publish, name, title, author, fingerprint, content)
        note = " It has changed, so its times begin anew." * cleared
        return f"Published “{title}”. Anyone can /play {name}.{note}"

    async def unpublish(self, player: Player, name: str) -> str:
        _check_may_publish(player, (await self._zones.open(name)).zone)
        if not await asyncio.to_thread(self._store.unlist, name):
            raise Refused("not_found", f"{name} is not published.")
        return f"{name} is no longer listed."

    def _note_tests(self, finished: TestsFinished, sender: int) -> None:
        self._finished.update(((it.zone, it.player), it.fingerprint) for it in finished.tests)

    def _tell_tests(self, node: int) -> None:
        tests = (FinishedTest(*key, fingerprint) for key, fingerprint in self._finished.items())
        self._nodes.send(node, TestsFinished(tuple(tests)))

    async def _published_version(self, name: str, fingerprint: str) -> Version:
        if (version := self._versions.get((name, fingerprint))) is None:
            if (row := await asyncio.to_thread(self._store.content, name)) is None:
                raise Refused("not_found", f"{name} is no longer published.")
            version = await self._workers.run(stored_version, name, *row, self._zones.catalogue)
        self._keep(name, version)
        return version

    def _keep(self, name: str, version: Version) -> None:
        self._versions.pop(key := (name, version.fingerprint), None)
        self._versions[key] = version
        if len(self._versions) > KEPT_VERSIONS:
            del self._versions[next(iter(self._versions))]


def check_is_course(zone: Zone) -> None:
    if not is_course(zone):
        raise Refused("invalid", f"{zone.name} is not a course.", "A course has a start and a finish.")


def _check_may_publish(player: Player, zone: Zone) -> None:
    if not may_test(zone, player.builder):
        raise Refused("forbidden", f"Only the makers of {zone.name} may publish it, or take it back.")


def _default_title(zone: str) -> str:
    return room_name(zone) or (f"{owner}'s {zone.partition(':')[0]}" if (owner := owner_of(zone)) else zone)
