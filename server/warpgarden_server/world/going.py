"""The slash commands that take a player somewhere."""

import math
import time
from contextlib import suppress
from dataclasses import replace

from warpgarden_shared.estates import home_of
from warpgarden_shared.refusal import Refused

from .owning import owner
from .player import Player
from .world import World

STILL_STUCK_SECONDS = 30.0


async def visit(world: World, player: Player, zone: str) -> str:
    live = await world.zones.open(zone)
    world.estates.check_admits(live, player)
    world.send(player, live, replace(live.arrival(), facing=player.avatar.aim[0] if player.avatar else 0.0))
    await world.load_view(player)
    return f"You are in {live.name}."


async def home(world: World, player: Player) -> str:
    return await visit(world, player, home_of(owner(player)))


async def unstuck(world: World, player: Player) -> str:
    """It needs no disk and no rights. But someone may have walled in the point of arrival, so it has a second step."""
    now, live = time.monotonic(), player.zone
    again, player.unstuck_at = now < player.unstuck_at + STILL_STUCK_SECONDS, now
    if again and player.avatar and math.dist(player.avatar.body.position, live.arrival().position) < 5:
        with suppress(Refused):
            at_home = live.name == home_of(player.name)
            return await visit(world, player, world.config.spawn_zone if at_home else home_of(player.name))
    world.send(player, player.zone, player.zone.arrival())
    return f"You are where players arrive in {player.zone.name}. If you are still stuck, type /unstuck again."
