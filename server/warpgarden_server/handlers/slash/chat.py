"""The slash commands about whom one talks to."""

import asyncio

from warpgarden_shared.errors import Refused

from ...players.player import Player
from ...world import World
from .home import someone_else

MAX_BLOCKED = 200


async def whisper(world: World, player: Player, name: str, text: str) -> str:
    world.talk.say(player, text, to=world.player_named(name).name)
    return ""


async def block(world: World, player: Player, name: str, *, blocked: bool) -> str:
    name = await someone_else(world, player, name)
    if blocked and len(player.blocked) >= MAX_BLOCKED:
        raise Refused("limit", f"You can block at most {MAX_BLOCKED} players.", "/unblock someone first.")
    await asyncio.to_thread(world.roster.set_block, player.name, name, blocked)
    for session in world.sessions_of(player.name):
        (session.blocked.add if blocked else session.blocked.discard)(name)
    return f"You no longer hear {name}. /unblock {name} ends that." if blocked else f"You hear {name} again."
