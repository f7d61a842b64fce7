"""The slash commands about one's own planet and home."""

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol.notifications import Chat
from warpgarden_shared.text import counted, name_key
from warpgarden_shared.zones.player_zones import planet_of

from ...players.player import Player
from ...world import World


def owner(player: Player) -> str:
    if player.builder.name is None:
        raise Refused("invalid", "The console has no planet or home.", "Join as a player.")
    return player.name


async def trust(world: World, player: Player, name: str, *, trusted: bool) -> str:
    friend = await someone_else(world, player, name)
    await world.estates.set_trust(player.name, friend, trusted)
    await world.send_out_visitors(player.name)
    if trusted and (other := world.playing.get(name_key(friend))):
        world.talk.mention(
            player, f"{player.name} trusts you to build on their planet. /visit {planet_of(player.name)}", other
        )
    return f"{friend} may {'now' if trusted else 'no longer'} build on your planet and in your home."


async def close(world: World, player: Player, *, closed: bool) -> str:
    await world.estates.set_closed(owner(player), closed)
    await world.send_out_visitors(player.name)
    await world.load_view(player)
    return f"Your planet and home are {'closed to all but those whom you trust' if closed else 'open to visitors'}."


async def portals(world: World, player: Player, what: str) -> str:
    match what.lower():
        case "clear":
            return f"Closed {counted(world.estates.clear_portals(owner(player)), 'portal')} of others."
        case "forbid":
            await world.estates.forbid_portals(owner(player), True)
            return "Only you and those whom you trust may fire portals on your planet and in your home."
        case "allow":
            await world.estates.forbid_portals(owner(player), False)
            return "Visitors may fire portals on your planet and in your home."
    raise Refused("invalid", "Usage: /portals clear|forbid|allow")


async def link(world: World, player: Player, name: str) -> str:
    """Link at once if they trust me or have asked for it; otherwise ask them."""
    friend = await someone_else(world, player, name)
    other, theirs = world.playing.get(name_key(friend)), await world.zones.open(planet_of(friend))
    if any(link.zone == planet_of(player.name) for link in theirs.links):
        return f"They are linked already. {_linked(world, player, friend)}"
    if other and player.name in other.offers:
        their_builder = other.builder
    elif player.builder.may_build(theirs.zone):
        their_builder = player.builder
    elif other:
        player.offers.add(friend)
        cost = " Whoever has no spare gate buys one." if player.pays else ""
        offer = f"{player.name} would like to link planets. Type /link {player.name} to agree.{cost}"
        world.talk.mention(player, offer, other)
        return f"You have asked {friend}. The gates open when they type /link {player.name}.{cost}"
    else:
        raise Refused("forbidden", f"{friend} is away.", "Ask when they are here, or have them /trust you.")
    await world.linking.join_planets((planet_of(player.name), player.builder), (theirs.name, their_builder))
    if other:
        other.offers.discard(player.name)
        other.tell(Chat(None, _linked(world, other, player.name)))
    await world.load_view(player)
    return _linked(world, player, friend)


def _linked(world: World, player: Player, friend: str) -> str:
    if closed := [name for name in (player.name, friend) if world.estates.is_closed(name)]:
        return f"Your planet is linked to {friend}'s. The gates stay shut while {closed[0]}'s is closed."
    way = "" if player.zone.name == planet_of(player.name) else f" /visit {planet_of(player.name)} takes you there."
    return f"A gate on your planet leads to {friend}'s.{way}"


async def someone_else(world: World, player: Player, name: str) -> str:
    account = await world.accounts.named(name)
    if account.name == owner(player):
        raise Refused("invalid", "That is you.", "Name someone else.")
    return account.name
