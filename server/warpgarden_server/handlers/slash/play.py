"""The slash commands for gestures, portals and props."""

import math
from types import NoneType
from typing import cast, get_args

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.appearance import Gesture
from warpgarden_shared.gameplay.props import PropKind
from warpgarden_shared.movement.step import SPEED_CAP

from ...gameplay.emotes import Emotes
from ...keeper_channel.channel import KeeperChannel
from ...keeper_channel.prop_requests import ResetProps, SpawnProp
from ...players.player import Player
from ...portals.guns import Guns
from ...zones.names import ZoneNames
from .arguments import vector


class PlayCommands:
    def __init__(self, names: ZoneNames, channel: KeeperChannel, emotes: Emotes, guns: Guns) -> None:
        self._names, self._channel, self._emotes, self._guns = names, channel, emotes, guns

    async def emote(self, player: Player, *, gesture: Gesture) -> str:
        self._emotes.emote(player.require_avatar(), gesture)
        return ""

    async def clear_portals(self, player: Player) -> str:
        self._guns.clear(player.name)
        return "Your portals are closed."

    async def prop(self, player: Player, typed: str, kind: str, *numbers: str) -> str:
        if (kind := kind.lower()) not in get_args(PropKind):
            raise Refused("invalid", f"There is no prop {kind!r}.", f"A prop is a {' or a '.join(get_args(PropKind))}.")
        position, velocity = vector(numbers[:3]), vector(numbers[3:])
        if math.hypot(*velocity) > SPEED_CAP + 0.01:
            raise Refused("invalid", f"Nothing moves faster than {SPEED_CAP:g} m/s.", "Give a lower speed.")
        zone = await self._names.resolve(typed)
        id = await self._channel.ask(zone, SpawnProp(cast(PropKind, kind), position, velocity), int)
        return f"Made {kind} {id} in {zone}."

    async def reset_props(self, player: Player, typed: str) -> str:
        zone = await self._names.resolve(typed)
        await self._channel.ask(zone, ResetProps(), NoneType)
        return f"The props of {zone} are as world.toml has them."
