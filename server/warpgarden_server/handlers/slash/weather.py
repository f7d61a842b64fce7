"""The slash commands that set a zone's hour and weather."""

from typing import cast, get_args

from warpgarden_shared.errors import Refused
from warpgarden_shared.text import number_of
from warpgarden_shared.zones.climate import DAWN, DUSK, NOON, Weather
from warpgarden_shared.zones.player_zones import owner_of

from ...players.player import Player
from ...world import World
from ...zones.live_zone import LiveZone

_NAMED_HOURS = {"dawn": DAWN, "day": NOON, "noon": NOON, "dusk": DUSK, "night": 0.0, "midnight": 0.0}


async def time(world: World, player: Player, *words: str) -> str:
    live, word = await _zone(world, player, words), words[-1].lower()
    hour = _NAMED_HOURS.get(word, number_of(word))
    if not 0 <= hour <= 1:
        raise Refused("invalid", f"{word!r} is no hour.", "Give a number from 0 to 1, or dawn, noon, dusk or night.")
    await world.climates.set_hour(live, hour)
    return f"The hour in {live.name} is {hour:g}.{_unseen(live)}"


async def weather(world: World, player: Player, *words: str) -> str:
    live, word = await _zone(world, player, words), words[-1].lower()
    if word not in get_args(Weather):
        raise Refused("invalid", f"There is no weather {word!r}.", f"Choose from {', '.join(get_args(Weather))}.")
    await world.climates.set_weather(live, cast(Weather, word))
    return (
        f"The weather in {live.name} turns to {word} over {world.config.climate.transition_seconds:g} s.{_unseen(live)}"
    )


def _unseen(live: LiveZone) -> str:
    return "" if live.zone.shape.curvature else " That does not show in a room: name a planet to change its sky."


async def _zone(world: World, player: Player, words: tuple[str, ...]) -> LiveZone:
    """The zone that a command names first, or else the one that the player is in."""
    name = await world.zones.name_of(words[0]) if len(words) > 1 else player.zone.name
    if not (player.admin or owner_of(name) == player.name):
        who = f"{owner_of(name)} and admins" if owner_of(name) else "admins"
        raise Refused("forbidden", f"Only {who} may change the sky of {name}.")
    return await world.zones.named(name)
