"""The slash commands with which admins keep order."""

import asyncio
import math

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.notifications import Chat, Role
from warpgarden_shared.protocol.requests import player_name
from warpgarden_shared.text import CONSOLE_NAME, name_key, number_of, plain

from ...ip_addresses import is_among
from ...players.bans import network_of, notice
from ...players.player import Player
from ...world import World
from .home import someone_else


async def op(world: World, player: Player, name: str, *, admin: bool) -> str:
    name = (await world.accounts.named(name)).name
    await asyncio.to_thread(world.roster.set_flag, name, "admin", admin)
    for other in world.sessions_of(name):
        other.admin = admin
        other.tell(Role(admin))
        world.refresh(other)  # an admin who only watches sees in the dark
    return f"{name} is {'an' if admin else 'no longer an'} admin."


async def kick(world: World, player: Player, name: str, reason: str = "") -> str:
    name = await _other(world, player, name)
    if not _expel(world, name, f"An admin kicked you out{': ' + plain(reason) if reason else '.'}"):
        raise Refused("not_found", f"{name} is not here.", "/who lists who is.")
    return f"{name} has been kicked out, and may join again."


async def mute(world: World, player: Player, name: str, *, muted: bool) -> str:
    name = (await world.accounts.named(name)).name
    await asyncio.to_thread(world.roster.set_flag, name, "muted", muted)
    for other in world.sessions_of(name):
        other.muted = muted
        other.tell(Chat(None, "An admin has muted you." if muted else "You may chat again."))
    return f"{name} is muted. /unmute {name} ends that." if muted else f"{name} may chat again."


async def ban(world: World, player: Player, who: str, reason: str = "") -> str:
    if network := network_of(who):
        if player.name != CONSOLE_NAME and is_among(player.address, [network]):
            raise Refused("invalid", "That is your own address.", "Only the console can ban it.")
        words = notice(await world.bans.add(str(network), plain(reason)))
        for other in [it for it in world.connected if it.name != CONSOLE_NAME and is_among(it.address, [network])]:
            world.expel(other, words)
        return f"Everyone at {network} is banned."
    account = await world.accounts.named(await _other(world, player, who))
    made = await world.bans.add(account.name, plain(reason), world.whereabouts.address_of(account))
    _expel(world, account.name, notice(made))
    more = f", and no new name is taken from {made.address}. /ban {made.address} bans everyone there"
    return f"{account.name} is banned{more if made.address else ''}."


async def unban(world: World, player: Player, who: str) -> str:
    who = str(network_of(who) or (await world.accounts.named(who)).name)
    await world.bans.lift(who)
    return f"{who} is no longer banned."


async def bans(world: World, player: Player) -> str:
    return "\n".join(f"{it.who}: {it.reason or 'no reason given'}" for it in world.bans.all.values()) or "Nobody."


async def whois(world: World, player: Player, name: str) -> str:
    account = await world.accounts.named(name)
    marks = {"an admin": account.admin, "muted": account.muted, "banned": account.name in world.bans.all}
    address = world.whereabouts.address_of(account) or "an unknown address"
    return ", ".join([f"{account.name} last came from {address}", *(f"is {it}" for it in marks if marks[it])]) + "."


async def invite(world: World, player: Player, name: str, *, invited: bool) -> str:
    name = player_name(name)
    await asyncio.to_thread(world.roster.set_invitation, name, invited)
    if world.config.invite_only and not invited:
        for other in [it for it in world.connected if name_key(it.name) == name_key(name) and not it.admin]:
            world.expel(other, "Your invitation to this world has been taken back.")
    note = "" if world.config.invite_only else " Anyone may join until world.toml has invite_only = true."
    return f"{name} is {'' if invited else 'no longer '}invited.{note}"


async def roll_back(world: World, player: Player, name: str, minutes: str) -> str:
    if not 0 < (span := number_of(minutes)) < math.inf:
        raise Refused("invalid", f"{minutes!r} is no number of minutes.", "Give one such as 30.")
    return await world.building.roll_back(player.builder, (await world.accounts.named(name)).name, span)


async def reset_secret(world: World, player: Player, name: str) -> str:
    if player.name != CONSOLE_NAME:
        raise Refused("forbidden", "Only the host may reset a secret, with `warpgarden console`.")
    name = (await world.accounts.named(name)).name
    secret = await world.accounts.reset_secret(name)
    _expel(world, name, "The host has reset your secret. Ask them for the new one.")
    return f"Give this to {name} alone, for `warpgarden secret set ADDRESS --name {name}`:\n{secret}"


async def _other(world: World, player: Player, name: str) -> str:
    if player.name == CONSOLE_NAME:
        return (await world.accounts.named(name)).name
    return await someone_else(world, player, name)


def _expel(world: World, name: str, reason: str) -> bool:
    sessions = world.sessions_of(name)
    for session in sessions:
        world.expel(session, reason)
    return bool(sessions)
