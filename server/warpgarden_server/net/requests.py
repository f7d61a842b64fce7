"""What each request does."""

from warpgarden_shared import loading, placement
from warpgarden_shared.geometry import Vec
from warpgarden_shared.layout import Layout
from warpgarden_shared.protocol import Load, Move, Ping, Place, Remove, Say, Slash, Upload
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
    }


async def handle(world: World, player: Player, request: object) -> object:
    """Do what a player who has said hello asks, and return the result."""
    live, builder = player.zone, player.builder
    match request:
        case Ping():
            pass
        case Say(text):
            world.say(player, text)
        case Slash(line):
            return await slash.run(world, player, line)
        case Place(kind, point, turn):
            edit = await live.edit(lambda zone, feet: placement.place(zone, builder, kind, Vec(*point), turn, feet))
            return edit.added[0]
        case Move(item, point, turn):
            edit = await live.edit(lambda zone, feet: placement.move(zone, builder, item, Vec(*point), turn, feet))
            return edit.added[0]
        case Remove(item):
            await live.edit(lambda zone, feet: placement.remove(zone, builder, item))
        case Upload():
            _upload(player, request)
        case Load():
            return await _load(player, request)
        case _:
            raise Refused("forbidden", "You have said hello already.")
    return None


def _upload(player: Player, upload: Upload) -> None:
    if upload.offset == 0:
        player.upload = []
    elif player.upload is None or upload.offset != len(player.upload):
        raise Refused("invalid", "That chunk does not follow the last one. Start again from offset 0.")
    if upload.offset + len(upload.entries) > MAX_ITEMS:
        player.upload = None
        raise Refused("limit", f"A layout has at most {MAX_ITEMS:,} items.")
    player.upload.extend(upload.entries)


async def _load(player: Player, load: Load) -> loading.LoadReport:
    entries, player.upload = player.upload, None
    if entries is None:  # never taken for an empty layout, which would clear the zone
        raise Refused("invalid", "Upload a layout first.")
    if load.zone != player.zone.name:
        raise Refused("invalid", f"You are no longer in {load.zone}.")
    layout, builder = Layout(load.surface, tuple(entries)), player.builder
    reports = []

    def plan(zone: Zone, feet: object) -> Edit:
        edit, report = loading.load(zone, builder, layout, merge=load.merge)
        reports.append(report)
        return Edit() if load.dry_run else edit

    await player.zone.edit(plan)
    return reports[0]
