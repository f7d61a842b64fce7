"""The requests and the slash command that shape a planet. Each is an edit, which its keeper checks."""

import math

from warpgarden_shared.building.brushes import Dab
from warpgarden_shared.building.ground import PlanetSettings, planet_in
from warpgarden_shared.errors import Refused
from warpgarden_shared.geometry import Vec
from warpgarden_shared.protocol import requests
from warpgarden_shared.text import counted, name_key, number_of
from warpgarden_shared.zones.player_zones import THEMES, owner_of, planet_of, theme_name

from ...keeper_channel.channel import KeeperChannel
from ...keeper_channel.edit_requests import DabGround, EditResult, SetPlanet
from ...players.player import Player
from ...zones.registry import Zones
from ..dispatch import handles


class GroundHandlers:
    def __init__(self, zones: Zones, channel: KeeperChannel) -> None:
        self._zones, self._channel = zones, channel

    @handles(requests.Sculpt)
    async def sculpt(self, player: Player, request: requests.Sculpt) -> None:
        dab = Dab(Vec(*request.position), request.tool, request.radius, request.amount, request.altitude)
        await self._channel.ask(player.zone, DabGround(player.builder, dab, request.stroke), EditResult)

    @handles(requests.PaintGround)
    async def paint(self, player: Player, request: requests.PaintGround) -> None:
        dab = Dab(Vec(*request.position), request.surface, request.radius)
        await self._channel.ask(player.zone, DabGround(player.builder, dab, request.stroke), EditResult)

    @handles(requests.SetPlanet)
    async def set_planet(self, player: Player, request: requests.SetPlanet) -> None:
        await self._channel.ask(_planet_of(player), SetPlanet(player.builder, PlanetSettings(*request)), EditResult)

    async def slash(self, player: Player, what: str = "", value: str = "") -> str:
        name = _planet_of(player)
        paid = planet_in((await self._zones.open(name)).zone).paid
        if what:
            await self._channel.ask(name, SetPlanet(player.builder, _settings(name_key(what), value)), EditResult)
        planet = planet_in((await self._zones.open(name)).zone)
        water = "no water" if planet.water is None else f"water at {planet.water:.3g} m"
        cost = planet.paid - paid
        coins = f" That {'cost' if cost > 0 else 'paid back'} {counted(abs(cost), 'coin')}." if cost else ""
        return f"{name} has the theme {theme_name(name, planet)}, a radius of {planet.radius:g} m, and {water}.{coins}"


def _planet_of(player: Player) -> str:
    """The one that they are on or, indoors in their own place, theirs."""
    return planet_of(player.name) if owner_of(player.zone) == player.name else player.zone


def _settings(what: str, value: str) -> PlanetSettings:
    if what == "theme":
        if not value:
            raise Refused("invalid", "Name a theme.", f"Choose from {', '.join(THEMES)}.")
        return PlanetSettings(theme=name_key(value))
    if what == "water" and name_key(value) == "off":
        return PlanetSettings(water="off")
    if not math.isfinite(metres := number_of(value)):
        example = "30" if what == "radius" else "-0.5, or off"
        raise Refused("invalid", f"{value[:40]!r} is no number of metres.", f"Give one such as {example}.")
    return PlanetSettings(radius=metres) if what == "radius" else PlanetSettings(water=metres)
