"""The requests that list places and people, and that star a friend."""

import asyncio
from collections import Counter

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.places import Person, PlaceInfo, PlaceLook, PlacePage
from warpgarden_shared.protocol import requests
from warpgarden_shared.text import name_key, plain
from warpgarden_shared.zones.player_zones import owner_of

from ..places.directory import Directory, Viewer
from ..players.accounts import Accounts
from ..players.link_offers import LinkOffers
from ..players.player import Player
from ..players.roster import Roster
from ..store.places import PlaceStore
from ..workers import Workers
from ..zones.names import ZoneNames
from .dispatch import handles
from .slash.arguments import owner


class PlaceHandlers:
    """No answer depends on who has blocked the asker, so none tells them."""

    def __init__(
        self,
        directory: Directory,
        store: PlaceStore,
        names: ZoneNames,
        roster: Roster,
        accounts: Accounts,
        offers: LinkOffers,
        workers: Workers,
    ) -> None:
        self._directory, self._store, self._names, self._roster = directory, store, names, roster
        self._accounts, self._offers, self._workers = accounts, offers, workers

    @handles(requests.PlacesOf)
    async def places_of(self, player: Player, request: requests.PlacesOf) -> tuple[PlaceInfo, ...]:
        if request.owner is None:
            return await asyncio.to_thread(self._directory.of_world, self._viewer(player))
        name = (await self._accounts.named(request.owner)).name
        return await asyncio.to_thread(self._directory.of_owner, self._viewer(player), name)

    @handles(requests.Planets)
    async def planets(self, player: Player, request: requests.Planets) -> PlacePage:
        search, viewer = plain(request.search).strip(), self._viewer(player)
        return await asyncio.to_thread(self._directory.planets, viewer, search, request.after, indoors=request.indoors)

    @handles(requests.LookAtPlace)
    async def look(self, player: Player, request: requests.LookAtPlace) -> PlaceLook:
        zone = await self._names.resolve(request.zone)
        if closed := await asyncio.to_thread(self._directory.closed_to, self._viewer(player), [owner_of(zone)]):
            raise Refused("forbidden", f"{closed.pop()} has closed their places to visitors.")
        return await self._workers.run(self._directory.look, zone)

    @handles(requests.People)
    async def people(self, player: Player, request: requests.People) -> list[Person]:
        playing = {it.name: (it.zone, it.milliseconds) for it in self._roster.all()}
        search, asking = plain(request.search).strip(), self._offers.asking(player.name)
        return await asyncio.to_thread(self._people, self._viewer(player), playing, asking, search)

    @handles(requests.Star)
    async def star(self, player: Player, request: requests.Star) -> None:
        friend = (await self._accounts.other_than(player, request.name)).name
        await asyncio.to_thread(self._store.set_star, owner(player), friend, request.starred)

    def _viewer(self, player: Player) -> Viewer:
        return Viewer(player.name, player.admin, Counter(it.zone for it in self._roster.all()))

    def _people(
        self, viewer: Viewer, playing: dict[str, tuple[str, int]], asking: set[str], search: str
    ) -> list[Person]:
        ties = self._store.ties(viewer.name)
        names = {*playing, *ties.starred, *ties.trusted, *ties.gates, *ties.blocked}
        if key := name_key(search):
            names = {it for it in names if key in name_key(it)} | self._store.names_like(search)
        places = {it.zone: it for it in self._directory.described(viewer, viewer.crowds)}
        closed = self._directory.closed_to(viewer, names)

        def person(name: str) -> Person:
            zone, ping = playing.get(name, ("", 0))
            return Person(
                name,
                is_playing=name in playing,
                place=places.get(zone),
                ping_ms=ping,
                is_open=name not in closed,
                is_starred=name in ties.starred,
                is_trusted=name in ties.trusted,
                trusts_me=name in ties.trusting,
                gate=ties.gates.get(name),
                asks_to_link=name in asking,
                is_blocked=name in ties.blocked,
            )

        people = map(person, names - {viewer.name})
        return sorted(people, key=lambda it: (it.is_blocked, not it.is_playing, not it.is_friend, name_key(it.name)))
