"""What each request does."""

from warpgarden_shared import loading, placement
from warpgarden_shared.body import Body
from warpgarden_shared.geometry import Vec
from warpgarden_shared.layout import Layout
from warpgarden_shared.protocol import (
    ClearPortals,
    Drop,
    Fire,
    Grab,
    Load,
    Move,
    Ping,
    Place,
    Remove,
    Say,
    Slash,
    Throw,
    Upload,
)
from warpgarden_shared.refusal import Refused
from warpgarden_shared.zone import MAX_ITEMS, Edit, Zone

from ..world import slash
from ..world.player import Player
from ..world.world import World


def welcome(world: World, player: Player) -> dict[str, object]:
    """The result of hello."""
    return {
        "world": world.config.name,
        "name": player.name,
        "speeds": world.config.movement.model_dump(),
        "catalogue": [kind.model_dump() for kind in world.zones.catalogue],
        "colours": world.guns.colours(player.name),
    }


async def handle(world: World, player: Player, request: object) -> object:
    """Do what a player who has said hello asks, and return the result."""
    builder = player.builder
    match request:
        case Ping():
            pass
        case Say(text):
            world.say(player, text)
        case Slash(line):
            await world.caught_up(player)
            return await slash.run(world, player, line)
        case Place(kind, point, turn):
            edit = await world.edit(
                player, lambda zone, feet: placement.place(zone, builder, kind, Vec(*point), turn, feet)
            )
            return edit.added[0]
        case Move(item, point, turn):
            edit = await world.edit(
                player, lambda zone, feet: placement.move(zone, builder, item, Vec(*point), turn, feet)
            )
            return edit.added[0]
        case Remove(item):
            await world.edit(player, lambda zone, feet: placement.remove(zone, builder, item))
        case Upload():
            _upload(player, request)
        case Load():
            return await _load(world, player, request)
        case Fire(slot, number, yaw, pitch):
            return world.guns.fire(player.name, slot, await _body_after(world, player, number), yaw, pitch)
        case ClearPortals():
            world.guns.clear(player.name)
        case Grab(prop, number):
            world.hands.grab(player, await _body_after(world, player, number), prop)
        case Throw(number, yaw, pitch):
            world.hands.throw(player, await _body_after(world, player, number), yaw, pitch)
        case Drop():
            await world.caught_up(player)
            world.hands.drop(player)
        case _:
            raise Refused("forbidden", "You have said hello already.")
    return None


async def _body_after(world: World, player: Player, number: int) -> Body:
    await world.caught_up(player)
    assert player.avatar
    then = player.avatar.body_after(number)
    return then if then.zone in world.zones else player.avatar.body


def _upload(player: Player, upload: Upload) -> None:
    if upload.offset == 0:
        player.upload = []
    elif player.upload is None or upload.offset != len(player.upload):
        raise Refused("invalid", "That chunk does not follow the last one. Start again from offset 0.")
    if upload.offset + len(upload.entries) > MAX_ITEMS:
        player.upload = None
        raise Refused("limit", f"A layout has at most {MAX_ITEMS:,} items.")
    player.upload.extend(upload.entries)


async def _load(world: World, player: Player, load: Load) -> loading.LoadReport:
    entries, player.upload = player.upload, None
    if entries is None:  # never taken for an empty layout, which would clear the zone
        raise Refused("invalid", "Upload a layout first.")
    layout, builder = Layout(load.surface, tuple(entries)), player.builder
    reports = []

    def plan(zone: Zone, feet: object) -> Edit:
        if load.zone != zone.name:
            raise Refused("invalid", f"You are no longer in {load.zone}.")
        edit, report = loading.load(zone, builder, layout, merge=load.merge)
        reports.append(report)
        return Edit() if load.dry_run else edit

    await world.edit(player, plan)
    return reports[0]
