"""The requests for what an avatar does: firing portals, carrying props, gestures and sitting."""

from warpgarden_shared.protocol import requests
from warpgarden_shared.zones.portals import Portal
from warpgarden_shared.zones.zone import Atlas

from ..gameplay.emotes import Emotes
from ..players.player import Player
from ..portals.guns import Guns
from ..props.carrying import Carriers
from .dispatch import handles


class ActionHandlers:
    def __init__(self, atlas: Atlas, guns: Guns, carriers: Carriers, emotes: Emotes) -> None:
        self._atlas, self._guns, self._carriers, self._emotes = atlas, guns, carriers, emotes

    @handles(requests.Fire)
    async def fire(self, player: Player, request: requests.Fire) -> Portal:
        body = player.require_avatar().body_after(request.number, self._atlas)
        return await self._guns.fire(player.name, request.slot, body, request.yaw, request.pitch)

    @handles(requests.ClearPortals)
    async def clear_portals(self, player: Player, request: requests.ClearPortals) -> None:
        self._guns.clear(player.name)

    @handles(requests.Grab)
    async def grab(self, player: Player, request: requests.Grab) -> None:
        avatar = player.require_avatar()
        await self._carriers.grab(avatar, avatar.body_after(request.number, self._atlas), request.prop)

    @handles(requests.Throw)
    async def throw(self, player: Player, request: requests.Throw) -> None:
        avatar = player.require_avatar()
        self._carriers.throw(avatar, avatar.body_after(request.number, self._atlas), request.yaw, request.pitch)

    @handles(requests.Drop)
    async def drop(self, player: Player, request: requests.Drop) -> None:
        self._carriers.drop(player.require_avatar())

    @handles(requests.Dress)
    async def dress(self, player: Player, request: requests.Dress) -> None:
        self._emotes.dress(player.require_avatar(), request.look, request.outfit)

    @handles(requests.Emote)
    async def emote(self, player: Player, request: requests.Emote) -> None:
        self._emotes.emote(player.require_avatar(), request.gesture)

    @handles(requests.Sit)
    async def sit(self, player: Player, request: requests.Sit) -> None:
        self._emotes.sit(player.require_avatar(), request.item)
