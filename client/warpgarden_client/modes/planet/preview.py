"""A planet as some settings would leave it, worked out by the server's own rule on the client's copy."""

from typing import NamedTuple

from warpgarden_shared.building import ground
from warpgarden_shared.building.ground import PlanetSettings
from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.errors import Refused
from warpgarden_shared.text import counted
from warpgarden_shared.zones.zone import Zone


class Plan(NamedTuple):
    zone: Zone
    builder: Builder
    coins: int
    settings: PlanetSettings


class Preview(NamedTuple):
    zone: Zone
    refusal: str = ""


def preview_of(plan: Plan) -> Preview:
    """Even a planet that would be refused is shown, since that is the best way to see why."""
    zone, builder, coins, settings = plan
    try:
        planet = ground.planned(zone, builder, settings)
    except Refused as refusal:
        return Preview(zone, refusal.message)
    cost, why = planet.paid - ground.planet_in(zone).paid, ""
    try:
        edit = ground.set_planet(zone, builder, settings)
    except Refused as refusal:
        edit, why = ground.with_shape(zone, planet), refusal.message
    if cost > max(coins, 0):
        why = f"That costs {counted(cost, 'coin')}, and you have {coins:,}. Harvests and courses earn more."
    return Preview(zone.edited(edit), why)
