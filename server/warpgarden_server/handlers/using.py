"""The request to use an item."""

import asyncio
from types import NoneType

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay import using
from warpgarden_shared.protocol import requests
from warpgarden_shared.zones.zone import Atlas, Item, Zone

from ..gardens.news import GardenNews
from ..keeper_channel.channel import KeeperChannel
from ..keeper_channel.keeper_requests import TendCrop, UseItem
from ..players.player import Player
from ..store.players import PlayerStore
from .dispatch import handles


class UseHandler:
    """Anyone may use an item, whether or not they may change it."""

    def __init__(self, atlas: Atlas, channel: KeeperChannel, store: PlayerStore, news: GardenNews) -> None:
        self._atlas, self._channel, self._store, self._news = atlas, channel, store, news

    @handles(requests.Use)
    async def use(self, player: Player, request: requests.Use) -> None:
        zone, item = using.reached(self._atlas, player.require_avatar().body, request.item)
        if zone.catalogue[item.kind].is_crop:
            harvested = await self._channel.ask(zone.name, TendCrop(player.builder, item.id), bool)
            await self._news.report(player, item, harvested=harvested)
            return
        if using.is_locked(zone, item) and not await self._has_key(player, zone, item):
            owner = zone.builders[0] if zone.builders else item.owner
            remedy = f"Ask {owner} to /trust you." if owner else ""
            raise Refused("forbidden", f"That {item.kind.replace('_', ' ')} is locked.", remedy)
        await self._channel.ask(zone.name, UseItem(item.id), NoneType)

    async def _has_key(self, player: Player, zone: Zone, item: Item) -> bool:
        if (has_key := using.has_key(zone, item, player.builder)) is not None:
            return has_key
        assert item.owner
        return player.name in await asyncio.to_thread(self._store.trusted_by, item.owner)
