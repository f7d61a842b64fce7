"""The slash commands that put out a ball and light fireworks."""

import random
import time
from itertools import count

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.party import ahead_of, firework_spot
from warpgarden_shared.gameplay.props import HALF_SIZE, HOLD_DISTANCE
from warpgarden_shared.geometry import ZERO, xyz
from warpgarden_shared.protocol.rate_limits import TokenBuckets

from ...keeper_channel.channel import KeeperChannel
from ...keeper_channel.keeper_requests import LightFirework
from ...keeper_channel.prop_requests import Owner, RemovePropOf, SpawnProp
from ...players.player import Player
from ...players.registry import Players
from ...zones.registry import Zones

# Each is how many a second, and how many at once.
BALL_RATE, PLAYER_FIREWORK_RATE, ZONE_FIREWORK_RATE = (1.0, 3), (1 / 3, 3), (1.0, 4)


class ToyCommands:
    def __init__(self, players: Players, zones: Zones, channel: KeeperChannel, node: int) -> None:
        self._zones, self._channel = zones, channel
        self._new_owners = (Owner(node, number) for number in count())
        self._balls, self._owners = TokenBuckets(*BALL_RATE), dict[Player, Owner]()
        self._fireworks_by, self._fireworks_in = TokenBuckets(*PLAYER_FIREWORK_RATE), TokenBuckets(*ZONE_FIREWORK_RATE)
        players.on_leave.append(self._take_ball_in)

    async def ball(self, player: Player) -> str:
        """A player has one ball, which goes when they leave. So nobody can fill a zone with them."""
        avatar, zone = player.require_avatar(), self._zones[player.zone]
        if not player.builder.may_build(zone):
            raise Refused("forbidden", "You can put out a ball only where you may build.")
        if not self._balls.take(player.name, time.monotonic()):
            raise Refused("limit", "You have only just put out a ball.", "Wait a second.")
        centre, way = avatar.body.centre, ahead_of(avatar.body, avatar.aim[0])
        hit = zone.ray(centre, way, HOLD_DISTANCE + HALF_SIZE)
        position = centre + way * (hit.distance - HALF_SIZE if hit else HOLD_DISTANCE)
        self._take_ball_in(player)
        owner = self._owners[player] = next(self._new_owners)
        await self._channel.ask(zone.name, SpawnProp("ball", position, ZERO, owner), int)
        if self._owners.get(player) != owner:  # they have left meanwhile
            self._channel.tell(None, RemovePropOf(owner))
        return "Your ball is out. Run into it, or pick it up and throw it."

    async def fireworks(self, player: Player) -> str:
        avatar, now = player.require_avatar(), time.monotonic()
        spot = firework_spot(self._zones[player.zone], avatar.body, avatar.aim[0])
        if not (self._fireworks_by.take(player.name, now) and self._fireworks_in.take(player.zone, now)):
            raise Refused("limit", "The sky is full of fireworks.", "Wait a few seconds.")
        self._channel.tell(player.zone, LightFirework(xyz(spot), random.randrange(2**16)))
        return ""

    def _take_ball_in(self, player: Player) -> None:
        if owner := self._owners.pop(player, None):
            self._channel.tell(None, RemovePropOf(owner))
