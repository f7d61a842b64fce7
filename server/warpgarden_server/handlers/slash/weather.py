"""The slash commands that set a zone's hour and weather."""

from types import NoneType
from typing import cast, get_args

from warpgarden_shared.errors import Refused
from warpgarden_shared.text import number_of
from warpgarden_shared.zones.climate import DAWN, DUSK, NOON, Pace, Weather
from warpgarden_shared.zones.player_zones import owner_of

from ...keeper_channel.channel import KeeperChannel
from ...keeper_channel.keeper_requests import HoldHour, SetHour, SetWeather
from ...players.player import Player
from ...zones.names import ZoneNames
from ...zones.registry import Zones

_NAMED_HOURS = {"dawn": DAWN, "day": NOON, "noon": NOON, "dusk": DUSK, "night": 0.0, "midnight": 0.0}


class WeatherCommands:
    def __init__(self, zones: Zones, names: ZoneNames, channel: KeeperChannel, pace: Pace) -> None:
        self._zones, self._names, self._channel, self._pace = zones, names, channel, pace

    async def time(self, player: Player, *words: str) -> str:
        zone, word = await self._zone(player, words), words[-1].lower()
        if word in ("hold", "run"):
            if not owner_of(zone):
                raise Refused("invalid", f"Only world.toml can hold the hour of {zone}.", "Give that zone an hour.")
            reply = "The hour stands still." if word == "hold" else "The day runs on."
            return await self._change(zone, HoldHour(word == "hold"), reply)
        hour = _NAMED_HOURS.get(word, number_of(word))
        if not 0 <= hour <= 1:
            remedy = "Give a number from 0 to 1, or dawn, noon, dusk or night."
            raise Refused("invalid", f"{word!r} is no hour.", remedy)
        return await self._change(zone, SetHour(hour), f"The hour in {zone} is {hour:g}.")

    async def weather(self, player: Player, *words: str) -> str:
        zone, word = await self._zone(player, words), words[-1].lower()
        if word not in get_args(Weather):
            raise Refused("invalid", f"There is no weather {word!r}.", f"Choose from {', '.join(get_args(Weather))}.")
        reply = f"The weather in {zone} turns to {word} over {self._pace.transition_seconds:g} s."
        return await self._change(zone, SetWeather(cast(Weather, word)), reply)

    async def _change(self, zone: str, change: SetHour | HoldHour | SetWeather, reply: str) -> str:
        has_sky = (await self._zones.open(zone)).zone.shape.curvature
        await self._channel.ask(zone, change, NoneType)
        return reply if has_sky else f"{reply} That is a room: name a planet to change the sky outside a home."

    async def _zone(self, player: Player, words: tuple[str, ...]) -> str:
        """The zone that a command names first, or else the one that the player is in."""
        name = await self._names.resolve(words[0]) if len(words) > 1 else player.zone
        if not (player.admin or owner_of(name) == player.name):
            who = f"{owner_of(name)} and admins" if owner_of(name) else "admins"
            raise Refused("forbidden", f"Only {who} may change the sky of {name}.")
        return name
