"""What each request does."""

from collections.abc import Callable

from warpgarden_shared.building import layout_import, placement
from warpgarden_shared.building.blueprints import Target
from warpgarden_shared.building.layout_file import Layout
from warpgarden_shared.building.placement import Selection
from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import XYZ, Vec
from warpgarden_shared.movement.body import Body
from warpgarden_shared.protocol import codec, notifications, requests
from warpgarden_shared.protocol.rate_limits import Budget
from warpgarden_shared.text import CONSOLE_NAME
from warpgarden_shared.zones.shape import AnyShape
from warpgarden_shared.zones.zone import MAX_ITEMS, Edit, Item, Zone

from ..gameplay import emotes
from ..players.player import Player
from ..world import World
from .slash import table


def welcome(world: World, player: Player) -> dict[str, object]:
    """The result of hello."""
    config = world.config
    return notifications.Welcome(
        world=config.name,
        name=player.name,
        session=player.session,
        speeds=config.movement,
        pace=config.climate,
        rates=None if player.name == CONSOLE_NAME else config.limits,
        catalogue=(),
        colours=world.guns.colours(player.name),
        pays=player.builder.pays,
        zones=tuple(world.zones.names),
        commands=table.listing(),
    ).model_dump() | {"catalogue": world.catalogue_rows}


def budget_of(call: codec.Call) -> Budget | None:
    match call:
        case codec.Call(method="slash", params=(str(line),)):
            return table.budget_of(line)
    return requests.METHODS[call.method].budget if call.method in requests.METHODS else None


async def handle(world: World, player: Player, request: object) -> object:
    """Do what a player who has said hello asks, and return the result."""
    match request:
        case requests.Hello():
            raise Refused("forbidden", "You have said hello already.")
        case requests.Ping():
            pass
        case requests.Say(text):
            world.talk.say(player, text)
        case requests.Who():
            return [(it.name, it.zone.name, round(1000 * it.outbox.latency)) for _, it in sorted(world.playing.items())]
        case requests.Upload():
            _upload(player, request)
        case requests.Links():
            return player.zone.links
        case requests.Gates():
            return await world.linking.linkable(player.builder, player.zone.name)
        case _:
            await world.caught_up(player)
            return await _act(world, player, request)
    return None


async def _act(world: World, player: Player, request: object) -> object:
    """Do something in the world, from where the player's commands have taken them."""
    builder, result = player.builder, None
    match request:
        case requests.Slash(line):
            return await table.run(world, player, line)
        case requests.Fire(slot, number, yaw, pitch):
            result = world.guns.fire(player.name, slot, _body_after(world, player, number), yaw, pitch)
        case requests.ClearPortals():
            world.guns.clear(player.name)
        case requests.Grab(prop, number):
            world.hands.grab(player, _body_after(world, player, number), prop)
        case requests.Throw(number, yaw, pitch):
            world.hands.throw(player, _body_after(world, player, number), yaw, pitch)
        case requests.Drop():
            world.hands.drop(player)
        case requests.Dress(look):
            emotes.dress(player, look)
        case requests.Emote(gesture):
            emotes.emote(player, gesture)
        case requests.Sit(item):
            emotes.sit(player, item)
        case requests.LinkGates(gate, other):
            await world.linking.link(builder, gate, other)
        case requests.Unlink(gate):
            await world.linking.unlink(builder, gate)
        case _:
            return await _build(world, player, request)
    await world.load_view(player)
    return result


async def _build(world: World, player: Player, request: object) -> object:
    live, builder, building = player.zone, player.builder, world.building

    async def put_down(
        verb: str, take: Callable[[Zone], Selection], point: XYZ, turn: float, snap: bool
    ) -> tuple[Item, ...]:
        def plan(zone: Zone, players: placement.Players) -> Edit:
            builder.check_may_build(zone)
            return take(zone).at(builder, Target(Vec(*point), turn, snap)).checked(builder, players)

        return (await building.edit(live, builder, verb, plan)).added

    match request:
        case requests.Place(kind, point, turn, snap, tint):
            return (await put_down("place", lambda zone: placement.new(zone, kind, tint), point, turn, snap))[0]
        case requests.Move(ids):
            moved = await put_down("move", lambda zone: placement.picked_up(zone, builder, _many(ids)), *request[1:])
            return next(item for item in moved if item.id == _many(ids)[0])
        case requests.Copy(ids):
            return [
                it.id for it in await put_down("copy", lambda zone: placement.copied(zone, _many(ids)), *request[1:])
            ]
        case requests.Stamp(surface):
            layout = _uploaded(player, surface)
            items = await put_down(
                "stamp", lambda zone: Selection(layout_import.blueprint_of(zone, layout), zone), *request[1:]
            )
            return [item.id for item in items]
        case requests.Remove(ids):
            await building.edit(live, builder, "remove", lambda zone, _: placement.remove(zone, builder, _many(ids)))
        case requests.Paint(ids, tint):
            await building.edit(
                live, builder, "paint", lambda zone, _: placement.paint(zone, builder, _many(ids), tint)
            )
        case requests.Undo():
            return await building.take_back(builder, "undo")
        case requests.Redo():
            return await building.take_back(builder, "redo")
        case requests.Load():
            return await _load(world, player, request)
    return None


def _many(ids: int | tuple[int, ...]) -> tuple[int, ...]:
    return (ids,) if isinstance(ids, int) else ids


def _body_after(world: World, player: Player, number: int) -> Body:
    assert player.avatar
    then = player.avatar.body_after(number)
    return then if then.zone in world.zones else player.avatar.body


def _upload(player: Player, upload: requests.Upload) -> None:
    if upload.offset == 0:
        player.upload = []
    elif player.upload is None or upload.offset != len(player.upload):
        raise Refused("invalid", "That chunk does not follow the last one.", "Start again from offset 0.")
    if upload.offset + len(upload.entries) > MAX_ITEMS:
        player.upload = None
        raise Refused("limit", f"A layout has at most {MAX_ITEMS:,} items.")
    player.upload.extend(upload.entries)


def _uploaded(player: Player, surface: AnyShape | None) -> Layout:
    entries, player.upload = player.upload, None
    if entries is None:  # never taken for an empty layout, which would clear the zone
        raise Refused("invalid", "Upload a layout first.")
    return Layout(surface, tuple(entries))


async def _load(world: World, player: Player, load: requests.Load) -> layout_import.LoadReport:
    live, builder, layout = player.zone, player.builder, _uploaded(player, load.surface)
    if load.zone != live.name:
        raise Refused("invalid", f"You are no longer in {load.zone}.")
    outcomes = []

    def plan(zone: Zone, players: object) -> Edit:
        outcomes.append(layout_import.load(zone, builder, layout, merge=load.merge))
        return Edit() if load.dry_run else outcomes[0].edit

    await world.building.edit(live, builder, "load", plan)
    if not load.dry_run:
        if player.admin:
            world.audit(f"{player.name} loaded a layout in {live.name}")
        await world.linking.restore(live, builder, outcomes[0].links)
        await world.load_view(player)
    return outcomes[0].report
