"""Which places a player may visit, with their titles and their looks. No zone is loaded to tell."""

from collections.abc import Iterable, Mapping
from heapq import nlargest
from typing import NamedTuple

from warpgarden_shared.building.rooms import no_room
from warpgarden_shared.gameplay.courses import original_of
from warpgarden_shared.gameplay.places import (
    MAX_PICTURE_ITEMS,
    MAX_WORLD_PLACES,
    PLANETS_AT_ONCE,
    Bookmark,
    PlaceInfo,
    PlaceLook,
    PlacePage,
)
from warpgarden_shared.gameplay.titles import COURSE_HALL
from warpgarden_shared.zones.player_zones import owner_of, planet_of, room_name
from warpgarden_shared.zones.shape import Planet, Room, Shape

from ..starting_zones import generation
from ..store.zones import ZoneStore
from ..zones.names import ZoneNames
from ..zones.registry import Zones
from .privacy import Privacy
from .titles import ZoneTitles


class Viewer(NamedTuple):
    """Who asks, and how many players were in each zone when they did."""

    name: str
    is_admin: bool
    crowds: Mapping[str, int]


class Directory:
    """Its methods block, so they are not for the tick's thread."""

    def __init__(self, store: ZoneStore, names: ZoneNames, titles: ZoneTitles, privacy: Privacy, zones: Zones) -> None:
        self._store, self._names, self._titles, self._privacy, self._zones = store, names, titles, privacy, zones

    def closed_to(self, viewer: Viewer, owners: Iterable[str | None]) -> set[str]:
        """Those of the owners whose places would turn the viewer away."""
        closed = {it for it in owners if it and it != viewer.name and it in self._privacy.closed}
        return closed - self._store.places.trusting(viewer.name) if closed and not viewer.is_admin else set()

    def described(self, viewer: Viewer, zones: Iterable[str]) -> tuple[PlaceInfo, ...]:
        """Those of the zones that the viewer may visit."""
        owners = {zone: owner_of(original_of(zone)) for zone in zones}
        closed, titles = self.closed_to(viewer, owners.values()), self._titles.of(owners)
        return tuple(
            PlaceInfo(zone, titles[zone], owner, viewer.crowds.get(zone, 0))
            for zone, owner in owners.items()
            if owner not in closed
        )

    def of_world(self, viewer: Viewer) -> tuple[PlaceInfo, ...]:
        hall = [COURSE_HALL] if self._store.shape(COURSE_HALL) else []
        return self.described(viewer, [self._names.spawn, *self._names.configured[:MAX_WORLD_PLACES], *hall])

    def of_owner(self, viewer: Viewer, owner: str) -> tuple[PlaceInfo, ...]:
        return self.described(viewer, self._store.rooms.all_places_of(owner))

    def planets(self, viewer: Viewer, search: str, after: Bookmark | None, *, indoors: bool) -> PlacePage:
        found = self._store.places.owners(viewer.name, search, after, PLANETS_AT_ONCE + 1, is_admin=viewer.is_admin)
        page = found[:PLANETS_AT_ONCE]
        zones = [
            zone
            for owner, _ in page
            for zone in (self._store.rooms.all_places_of(owner) if indoors else [planet_of(owner)])
        ]
        return PlacePage(self.described(viewer, zones), page[-1][1] if len(found) > len(page) else None)

    def look(self, zone: str) -> PlaceLook:
        """A planet or a home that nobody has been to yet is shown as it will be made."""
        shape: Shape | None = self._store.shape(zone)
        is_dark = zone in self._names.dark
        if shape:
            items = () if is_dark else self._store.items(zone)
        elif (owner := owner_of(zone)) and not room_name(zone):
            setup = next(it for it in generation.planet_and_home(owner) if it.name == zone)
            shape, items = setup.shape, setup.edit.added
        else:
            raise no_room(zone)
        largest = nlargest(MAX_PICTURE_ITEMS, items, key=lambda item: self._zones.catalogue[item.kind].reach)
        assert isinstance(shape, Planet | Room)
        return PlaceLook(shape, tuple(item._replace(chosen=(), wires=()) for item in largest), is_dark)
