"""Slash commands."""

import math
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from warpgarden_shared.collision import free_spot
from warpgarden_shared.geometry import MAX_COORDINATE, Vec
from warpgarden_shared.movement import standing
from warpgarden_shared.protocol import Role
from warpgarden_shared.refusal import Refused
from warpgarden_shared.text import name_key

from .player import Player
from .world import World


class SlashCommand(NamedTuple):
    usage: str
    summary: str
    handler: Callable[..., Awaitable[str]]  # takes the world, the player and one word for each in `usage`
    admin: bool = False


async def run(world: World, player: Player, line: str) -> str:
    """Run a line, with or without its slash, and return the reply."""
    name, *words = line.strip().removeprefix("/").split() or [""]
    command = _COMMANDS.get(name.lower())
    if command is None:
        raise Refused("not_found", f"There is no command /{name}. /help lists them.")
    if command.admin and not player.admin:
        raise Refused("forbidden", f"Only admins may use /{name}.")
    if len(words) != len(command.usage.split()) - 1:
        raise Refused("invalid", f"Usage: {command.usage}")
    return await command.handler(world, player, *words)


async def _help(world: World, player: Player) -> str:
    allowed = (command for command in _COMMANDS.values() if player.admin or not command.admin)
    lines = [f"{command.usage}: {command.summary}" for command in allowed]
    return "\n".join([*lines, f"Zones: {', '.join(world.zones.names)}"])


async def _who(world: World, player: Player) -> str:
    lines = (
        f"{other.name}{' (admin)' if other.admin else ''} in {other.zone.name}"
        for _, other in sorted(world.playing.items())
    )
    return "\n".join(lines) or "Nobody is playing."


async def _visit(world: World, player: Player, zone: str) -> str:
    live = await world.zones.open(zone)
    world.send(player, live, live.arrival())
    return f"You are in {live.name}."


async def _on_client(world: World, player: Player, name: str) -> str:
    raise Refused("invalid", "Layout files are on the client's machine, so the client runs this command.")


async def _op(world: World, player: Player, name: str) -> str:
    account = await world.accounts.make_admin(name)
    for other in world.connected:
        if other.name == account.name:
            other.admin = True
            other.tell(Role(admin=True))
    return f"{account.name} is an admin."


async def _tp(world: World, player: Player, name: str, zone: str, *coordinates: str) -> str:
    point = Vec(*map(_coordinate, coordinates))
    live = await world.zones.open(zone)
    target = world.playing.get(name_key(name))
    if target is None or target.avatar is None:
        raise Refused("not_found", f"Nobody called {name!r} is playing. /who lists who is.")
    shell = live.zone.shell
    if not shell.contains(point if shell.height(point) > 0 else shell.ground(point)):
        raise Refused("invalid", f"That point is outside {live.name}, a {shell}.")
    was = target.avatar.body if live is target.zone else None
    world.send(target, live, standing(live.zone, free_spot(live.zone, point), was))
    return f"{target.name} is in {live.name}."


def _coordinate(word: str) -> float:
    try:
        value = float(word)
    except ValueError:
        value = math.nan
    if not abs(value) <= MAX_COORDINATE:
        raise Refused("invalid", f"{word!r} is not a coordinate. Give a number of metres, such as -2.5.")
    return value


_COMMANDS = {
    command.usage.split()[0].removeprefix("/"): command
    for command in (
        SlashCommand("/help", "list the commands and the zones", _help),
        SlashCommand("/who", "list who is playing, and where", _who),
        SlashCommand("/visit ZONE", "go to a zone", _visit),
        SlashCommand("/save NAME", "save this zone as a layout on your machine", _on_client),
        SlashCommand("/load NAME", "replace what you may change here with a layout", _on_client),
        SlashCommand("/op NAME", "make a player an admin", _op, admin=True),
        SlashCommand("/tp NAME ZONE X Y Z", "put a player's feet at a point", _tp, admin=True),
    )
}
