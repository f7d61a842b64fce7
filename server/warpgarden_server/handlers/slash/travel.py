"""The slash commands that take a player somewhere."""

import math
import time
from contextlib import suppress
from dataclasses import replace

from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import FORWARD, turned
from warpgarden_shared.movement.body import standing
from warpgarden_shared.movement.collision import RADIUS, free_spot
from warpgarden_shared.zones.player_zones import home_of

from ...players.player import Player
from ...world import World
from .home import owner

STILL_STUCK_SECONDS = 30.0
MEETING = 2.5  # metres


async def visit(world: World, player: Player, zone: str) -> str:
    live = await world.zones.open(zone)
    world.estates.check_admits(live, player)
    world.send(player, live, replace(live.arrival(), facing=player.avatar.aim[0] if player.avatar else 0.0))
    await world.load_view(player)
    return f"You are in {live.name}."


async def meet(world: World, player: Player, name: str) -> str:
    other = world.player_named(name)
    assert other.avatar
    if other is player:
        raise Refused("invalid", "That is you.", "Name someone else.")
    live, body = other.zone, other.avatar.body
    # Where someone is in the dark is their secret, and whoever is blocked gets no nearer than anyone.
    if live.zone.cone or player.name in other.blocked or not body.grounded:
        return await visit(world, player, live.name)
    world.estates.check_admits(live, player)
    yaw = player.avatar.aim[0] if player.avatar else 0.0
    way = body.frame * turned(yaw + 25) * -FORWARD  # so that they are in view, and not behind one's own head
    room = hit.distance - RADIUS if (hit := live.zone.ray(body.centre, way, MEETING + RADIUS)) else MEETING
    feet = free_spot(live.zone, body.position + way * room, firm=True)
    world.send(player, live, replace(standing(live.zone, feet, body), facing=yaw))
    await world.load_view(player)
    return f"You are with {other.name} in {live.name}."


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
