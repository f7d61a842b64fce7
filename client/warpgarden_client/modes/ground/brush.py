"""The brush in a player's hand: its tool, its size and its strength."""

import math
from typing import NamedTuple, get_args

from warpgarden_shared.building.brushes import Dab, SculptTool, reach_of
from warpgarden_shared.geometry import Vec
from warpgarden_shared.zones.shape import Planet
from warpgarden_shared.zones.terrain import SURFACES, GroundSurface

from ...ui.stepping import next_choice

Tool = SculptTool | GroundSurface

TOOLS: tuple[Tool, ...] = (*get_args(SculptTool), *SURFACES[1:], SURFACES[0])
RADII = (1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0, 10.0, 12.0, 15.0, 20.0, 25.0, 30.0, 40.0)  # metres
MAX_SHARE = 0.75  # of the planet's radius, so that the whole ring is on the side that one sees
RISES = (0.08, 0.15, 0.25, 0.5, 1.0)  # by strength: shares of the radius a second, so a slope forms alike at any size
EVENING_RATE = 16.0  # times the rise: how quickly flattening and smoothing close what is left


class Brush(NamedTuple):
    tool: Tool = "raise"
    radius: float = 3.0
    strength: int = 3  # from 1

    def with_next_tool(self, step: int) -> "Brush":
        return self._replace(tool=next_choice(TOOLS, self.tool, step))

    def resized(self, steps: int, planet: Planet) -> "Brush":
        """By some places in `RADII`, among those that suit the planet."""
        radii = [it for it in RADII if it <= planet.radius * MAX_SHARE]
        place = sum(it < self.radius for it in radii[:-1]) + steps
        return self._replace(radius=radii[min(max(place, 0), len(radii) - 1)])

    def strengthened(self, steps: int) -> "Brush":
        return self._replace(strength=min(max(self.strength + steps, 1), len(RISES)))

    def dab(self, planet: Planet, point: Vec, seconds: float, altitude: float | None = None) -> Dab:
        """What it does when it is held at a point for that long."""
        radius, rise = reach_of(planet, self.radius), RISES[self.strength - 1] * seconds
        amount = rise * radius if self.tool in ("raise", "lower") else 1 - math.exp(-EVENING_RATE * rise)
        return Dab(point, self.tool, radius, amount, altitude)
