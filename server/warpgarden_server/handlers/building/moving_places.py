"""The requests by which a player takes their planet, home and rooms from one world to another."""

from dataclasses import replace

from warpgarden_shared.building import layout_code, layout_file, layout_import
from warpgarden_shared.building.layout_file import Layout
from warpgarden_shared.building.layout_import import LoadReport
from warpgarden_shared.building.rooms import checked_name, checked_shape
from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol import requests
from warpgarden_shared.protocol.results import OwnPlace
from warpgarden_shared.zones.player_zones import home_of, planet_of, room_name, room_of, theme_name
from warpgarden_shared.zones.shape import Planet, Room
from warpgarden_shared.zones.zone import Zone

from ...building.gate_links import GateLinks
from ...keeper_channel.channel import KeeperChannel
from ...keeper_channel.edit_requests import EditResult, LoadLayout
from ...players.player import Player
from ...rooms.rooms import Rooms
from ...store.zones import ZoneStore
from ...workers import Workers
from ...zones.registry import Zones
from ..dispatch import handles
from ..slash.arguments import owner
from .layouts import LayoutHandlers


class MovingHandlers:
    def __init__(
        self,
        zones: Zones,
        channel: KeeperChannel,
        rooms: Rooms,
        links: GateLinks,
        layouts: LayoutHandlers,
        store: ZoneStore,
        workers: Workers,
    ) -> None:
        self._zones, self._channel, self._rooms, self._links = zones, channel, rooms, links
        self._layouts, self._store, self._workers = layouts, store, workers

    @handles(requests.OwnPlaces)
    async def own_places(self, player: Player, request: requests.OwnPlaces) -> list[OwnPlace]:
        name, store = owner(player), self._store

        def read() -> list[OwnPlace]:
            return [OwnPlace(zone, store.revision(zone)) for zone in store.rooms.all_places_of(name)]

        return await self._workers.run(read)

    @handles(requests.PackPlace)
    async def pack(self, player: Player, request: requests.PackPlace) -> bytes:
        if (name := await self._existing(player, request.zone)) is None:
            raise Refused("not_found", f"You have no {request.zone}.")
        live = await self._zones.open(name)
        zone, links = live.zone, live.links

        def pack() -> bytes:
            shape = zone.shape
            if isinstance(shape, Planet):  # a theme that follows from a name would be lost under another
                shape = shape.changed(theme=theme_name(name, shape))
            return layout_code.packed(layout_file.dump(replace(zone, shape=shape), links, author=player.name))

        return await self._workers.run(pack)

    @handles(requests.Bring)
    async def bring(self, player: Player, request: requests.Bring) -> LoadReport | None:
        layout = self._layouts.take_upload(player, request.surface)
        if zone := await self._existing(player, request.zone):
            return await self._load(player, zone, layout, request)
        if not isinstance(layout.surface, Room):
            raise Refused("invalid", "Only the layout of a room can become a room.")
        zone = room_of(player.name, checked_name(room_name(request.zone) or ""))
        shape = checked_shape(layout.surface.size)
        if request.dry_run:
            empty = Zone(zone, shape, self._zones.catalogue, False, (player.name,), None)
            return (await self._workers.run(layout_import.load, empty, player.builder, layout)).report
        await self._rooms.make(zone, shape)
        try:
            return await self._load(player, zone, layout, request)
        except Refused:
            await self._rooms.delete(player, zone, confirmed=False)
            raise

    async def _load(self, player: Player, zone: str, layout: Layout, request: requests.Bring) -> LoadReport | None:
        here, saved, radius = (await self._zones.open(zone)).zone.shape, layout.surface, None
        if isinstance(here, Planet) and isinstance(saved, Planet):
            radius = saved.radius if request.resize else here.radius
        load = LoadLayout(player.builder, layout, False, request.dry_run, radius)
        result = await self._channel.ask(zone, load, EditResult)
        await self._links.restore(zone, player.builder, result.links)
        return result.report

    async def _existing(self, player: Player, zone: str) -> str | None:
        """One of the player's own zones, or None for a room of theirs that is yet to be made."""
        name = owner(player)
        if zone in (planet_of(name), home_of(name)):
            return zone
        if not zone.startswith(room_of(name, "")):
            raise Refused("forbidden", f"{zone} is not your planet, your home or a room of yours.")
        return await self._rooms.find(name, room_name(zone) or "")
