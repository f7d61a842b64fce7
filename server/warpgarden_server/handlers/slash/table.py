"""Slash commands."""

import math
import re
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple, cast, get_args

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.appearance import GESTURE_SECONDS, Gesture
from warpgarden_shared.gameplay.props import PropKind
from warpgarden_shared.geometry import MAX_COORDINATE, Vec
from warpgarden_shared.movement.body import standing
from warpgarden_shared.movement.collision import free_spot
from warpgarden_shared.movement.step import SPEED_CAP
from warpgarden_shared.protocol.rate_limits import Budget
from warpgarden_shared.text import number_of

from ...gameplay import emotes
from ...players.player import Player
from ...store.journal import Stack
from ...world import World
from . import admin, chat, home, travel, weather


class SlashCommand(NamedTuple):
    usage: str
    summary: str
    handler: Callable[..., Awaitable[str]]  # takes the world, the player and one word for each in `usage`
    admin: bool = False
    budget: Budget | None = "commands"


def listing() -> tuple[tuple[str, str, bool], ...]:
    return tuple((it.usage, it.summary, it.admin) for it in _COMMANDS.values())


def budget_of(line: str) -> Budget | None:
    command = _COMMANDS.get(_split(line)[0])
    return command.budget if command else "commands"


async def run(world: World, player: Player, line: str) -> str:
    """Run a line, with or without its slash, and return the reply."""
    name, rest = _split(line)
    command = _COMMANDS.get(name)
    if command is None:
        raise Refused("not_found", f"There is no command /{name}.", "/help lists them.")
    if command.admin and not player.admin:
        raise Refused("forbidden", f"Only admins may use /{name}.")
    least, most = (len(usage.split()) - 1 for usage in (re.sub(r"\[.*]", "", command.usage), command.usage))
    words = rest.split(maxsplit=most - 1 if "..." in command.usage else -1)
    if len(words) not in (least, most):
        raise Refused("invalid", f"Usage: {command.usage}")
    by_admin = player.admin and (command.admin or name in ("time", "weather"))
    reply = await command.handler(world, player, *words)
    if by_admin:
        world.audit(f"{player.name}: /{' '.join([name, *words])}")
    return reply


def _split(line: str) -> tuple[str, str]:
    name, *rest = line.strip().removeprefix("/").split(maxsplit=1) or [""]
    return name.lower(), "".join(rest)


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


async def _take_back(world: World, player: Player, *, stack: Stack) -> str:
    return await world.building.take_back(player.builder, stack)


async def _on_client(world: World, player: Player, name: str) -> str:
    raise Refused("invalid", "Layout files are on the client's machine, so the client runs this command.")


async def _tp(world: World, player: Player, name: str, zone: str, *coordinates: str) -> str:
    point = Vec(*map(_coordinate, coordinates))
    live = await world.zones.open(zone)
    target = world.player_named(name)
    assert target.avatar
    shape = live.zone.shape
    if not shape.contains(point if shape.height(point) > 0 else shape.ground(point)):
        raise Refused("invalid", f"That point is outside {live.name}, a {shape}.")
    was = target.avatar.body if live is target.zone else None
    world.send(target, live, standing(live.zone, free_spot(live.zone, point), was))
    await world.load_view(target)
    return f"{target.name} is in {live.name}."


async def _clear_portals(world: World, player: Player) -> str:
    world.guns.clear(player.name)
    return "Your portals are closed."


async def _emote(world: World, player: Player, *, gesture: Gesture) -> str:
    emotes.emote(player, gesture)
    return ""


async def _seek(world: World, player: Player) -> str:
    return world.rounds.start(player)


async def _prop(world: World, player: Player, zone: str, kind: str, *numbers: str) -> str:
    if (kind := kind.lower()) not in get_args(PropKind):
        raise Refused("invalid", f"There is no prop {kind!r}.", f"A prop is a {' or a '.join(get_args(PropKind))}.")
    position, velocity = Vec(*map(_coordinate, numbers[:3])), Vec(*map(_coordinate, numbers[3:]))
    if math.hypot(*velocity) > SPEED_CAP + 0.01:
        raise Refused("invalid", f"Nothing moves faster than {SPEED_CAP:g} m/s.", "Give a lower speed.")
    prop = world.props.make((await world.zones.open(zone)).zone, cast(PropKind, kind), position, velocity)
    world.refresh(player)
    return f"Made {prop.kind} {prop.id} in {prop.zone}."


async def _reset_props(world: World, player: Player, zone: str) -> str:
    name = await world.zones.name_of(zone)
    world.hands.drop_props_of(name)
    world.props.reset(name)
    world.refresh(player)
    return f"The props of {name} are as world.toml has them."


def _coordinate(word: str) -> float:
    if not abs(value := number_of(word)) <= MAX_COORDINATE:
        raise Refused("invalid", f"{word!r} is not a coordinate.", "Give a number of metres, such as -2.5.")
    return value


_for_admins = partial(SlashCommand, admin=True)
_COMMANDS = {
    command.usage.split()[0].removeprefix("/"): command
    for command in (
        SlashCommand("/help", "list the commands and the zones", _help),
        SlashCommand("/who", "list who is playing, and where", _who),
        SlashCommand("/visit ZONE", "go to a zone, or by a player's name to their planet", travel.visit),
        SlashCommand("/meet NAME", "go to where a player is", travel.meet),
        SlashCommand("/home", "go to your home", travel.home),
        SlashCommand("/unstuck", "get out of wherever you are", travel.unstuck, budget=None),
        SlashCommand("/w NAME TEXT...", "whisper", chat.whisper, budget="chat"),
        *(SlashCommand(f"/{it}", "make that gesture", partial(_emote, gesture=it)) for it in GESTURE_SECONDS),
        SlashCommand("/block NAME", "stop hearing someone's chat", partial(chat.block, blocked=True)),
        SlashCommand("/unblock NAME", "hear it again", partial(chat.block, blocked=False)),
        SlashCommand("/link NAME", "join your planet to theirs with gates", home.link),
        SlashCommand(
            "/trust NAME", "let them build on your planet and in your home", partial(home.trust, trusted=True)
        ),
        SlashCommand("/untrust NAME", "take that back", partial(home.trust, trusted=False)),
        SlashCommand("/close", "close your planet and home to visitors", partial(home.close, closed=True)),
        SlashCommand("/open", "open them again", partial(home.close, closed=False)),
        SlashCommand("/portals clear|forbid|allow", "decide about others' portals in your place", home.portals),
        SlashCommand("/undo", "take back your latest edit", partial(_take_back, stack="undo")),
        SlashCommand("/redo", "take back your latest undo", partial(_take_back, stack="redo")),
        SlashCommand("/save NAME", "save this zone as a layout on your machine", _on_client),
        SlashCommand("/load NAME", "replace what you may change here with a layout", _on_client),
        SlashCommand("/clearportals", "close both of your portals", _clear_portals),
        SlashCommand("/seek", "start hide-and-seek in a dark zone, as the seeker", _seek),
        SlashCommand("/time [ZONE] HOUR", "set your planet's hour, from 0 to 1; 0.5 is noon", weather.time),
        SlashCommand("/weather [ZONE] clear|cloudy|rain|snow", "change your planet's weather", weather.weather),
        _for_admins("/op NAME", "make a player an admin", partial(admin.op, admin=True)),
        _for_admins("/deop NAME", "take that back", partial(admin.op, admin=False)),
        _for_admins("/kick NAME [REASON...]", "end their session", admin.kick),
        _for_admins("/mute NAME", "stop their chat", partial(admin.mute, muted=True)),
        _for_admins("/unmute NAME", "let them chat again", partial(admin.mute, muted=False)),
        _for_admins("/ban NAME|ADDRESS [REASON...]", "keep them out", admin.ban),
        _for_admins("/unban NAME|ADDRESS", "let them in again", admin.unban),
        _for_admins("/bans", "list who is banned", admin.bans),
        _for_admins("/whois NAME", "tell their latest address", admin.whois),
        _for_admins("/invite NAME", "let a name into an invite-only world", partial(admin.invite, invited=True)),
        _for_admins("/uninvite NAME", "take that back", partial(admin.invite, invited=False)),
        _for_admins("/rollback NAME MINUTES", "take back their recent edits", admin.roll_back),
        _for_admins("/resetsecret NAME", "make a new secret for a name, from the console", admin.reset_secret),
        _for_admins("/tp NAME ZONE X Y Z", "put a player's feet at a point", _tp),
        _for_admins("/prop ZONE cube|ball X Y Z [VX VY VZ]", "make a prop", _prop),
        _for_admins("/resetprops ZONE", "put a zone's props back as world.toml has them", _reset_props),
    )
}
