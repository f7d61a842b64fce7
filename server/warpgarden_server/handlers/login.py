"""From a hello to a player who stands where they last stood."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.appearance import look_of
from warpgarden_shared.geometry import Vec, levelled, quat
from warpgarden_shared.movement.body import Body, standing
from warpgarden_shared.movement.collision import free_spot
from warpgarden_shared.protocol.requests import Hello
from warpgarden_shared.text import CONSOLE_NAME, name_key

from ..players.avatar import Avatar
from ..players.player import Outbox, Player
from ..replication.client_view import MAX_FAR_ZONES
from ..store.players import Account, LastPosition
from ..world import World
from ..zones.live_zone import LiveZone

ELSEWHERE = "You joined this world from somewhere else."


async def admit(world: World, hello: Hello, outbox: Outbox, address: str) -> Player:
    """Check a hello. The player must `join` before the next await."""
    known = await asyncio.to_thread(world.roster.account, hello.name)
    if hello.resumes and not known and name_key(hello.name) != CONSOLE_NAME:
        raise Refused("not_found", f"Nobody called {hello.name!r} has joined this world.")
    _check_room(world, hello, known)  # also before logging in, so that a refusal claims no name
    account = await world.accounts.log_in(hello.name, hello.secret, address)
    noted = _place(world, account) if hello.avatar else None
    blocked = await asyncio.to_thread(world.roster.blocked_by, account.name)
    live = await _zone(world, account, noted)
    for way in live.ways[:MAX_FAR_ZONES]:
        with suppress(Refused):
            await world.zones.open(way.zone)  # so that the first picture has them
    live = await _zone(world, account, noted)

    _check_room(world, hello, account)
    if account.name != CONSOLE_NAME:
        world.bans.check_address(address)
        world.bans.check_name(account.name)
    session, avatar = hello.resumes.session if hello.resumes else world.talk.next_number(), None
    if hello.avatar:
        if older := world.playing.get(name_key(account.name)):
            if hello.resumes and older.session > session:
                raise Refused("forbidden", ELSEWHERE)
            world.expel(older, ELSEWHERE, quietly=True)
        avatar = Avatar(world.numbers.take(), _body(live, noted), hello.look or look_of(account.name))
    pays = world.config.coins.enabled and account.name != CONSOLE_NAME
    player = Player(account.name, account.admin, outbox, live, avatar, pays, account.coins or 0, session, address)
    player.muted, player.blocked = account.muted, set(blocked)
    world.whereabouts.note_address(account, address)
    if avatar:
        world.guns.issue(player)
    return player


def _check_room(world: World, hello: Hello, account: Account | None) -> None:
    limit = world.config.limits.players
    if account and account.admin:  # or a full world could not be moderated
        return
    if hello.avatar and len(world.playing) >= limit and name_key(hello.name) not in world.playing:
        raise Refused("limit", f"This world is full: it takes {limit} at a time.", "Try again later.")


def _place(world: World, account: Account) -> LastPosition | None:
    if older := world.playing.get(name_key(account.name)):
        world.whereabouts.note(older, leaving=True)
    return world.whereabouts.place_of(account)


async def _zone(world: World, account: Account, place: LastPosition | None) -> LiveZone:
    """The zone of that place, unless it has been closed or taken out of world.toml."""
    if place:
        with suppress(Refused):
            live = await world.zones.named(place.zone)
            if world.estates.admits(live, Builder(account.name, account.admin)):
                return live
    return await world.zones.open(world.config.spawn_zone)


def _body(live: LiveZone, place: LastPosition | None) -> Body:
    if place is None or place.zone != live.name:
        return live.arrival()
    body = standing(live.zone, free_spot(live.zone, Vec(*place.feet), firm=True))
    return replace(body, frame=levelled(quat(place.frame), body.up), facing=place.yaw)
