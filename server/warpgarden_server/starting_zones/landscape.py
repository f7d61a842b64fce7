"""The gentle hills and the pond that a new planet starts with. They are the same every time for one seed."""

import math
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from warpgarden_shared.geometry import FORWARD, UP, Vec, turned, xyz
from warpgarden_shared.zones import terrain
from warpgarden_shared.zones.shape import Planet
from warpgarden_shared.zones.terrain import Floats

WATER = -0.4  # metres
POND_DEPTH, POND_RADIUS = 2.0, 6.5  # metres, on a planet that is large enough
HILL_SLOPE = 0.22  # its height over its radius
RAMP = 7.0  # metres beyond level ground in which the hills reach their height
MAX_HILLS = 60


class Clearing(NamedTuple):
    """Ground that stays level."""

    point: Vec
    radius: float


def landscaped(
    planet: Planet, seed: int, lawn: float, clearings: Sequence[Clearing], dry: Sequence[Vec] = ()
) -> Planet:
    """It is level for `lawn` metres around the point of arrival. The pond keeps away from the `dry` points."""
    random, radius = Random(seed), planet.radius
    directions = terrain.directions(planet.across, np.arange(len(planet.patches)))

    def metres_from(point: Vec) -> Floats:
        # Rounded, so that patches agree on the corners that they share.
        metres: Floats = np.arccos(np.clip((directions @ xyz(planet.up(point))).round(12), -1, 1)) * radius
        return metres

    def somewhere(metres: float) -> Vec:
        angle = metres / radius
        return (UP * math.cos(angle) + turned(random.uniform(0, 360)) * FORWARD * math.sin(angle)) * radius

    clearings = [Clearing(planet.home, min(lawn, radius)), *clearings]
    size = min(POND_RADIUS, radius / 2.5)
    spots = [somewhere(min(lawn, radius) + size * random.uniform(0.8, 2.2)) for _ in range(100)]
    kept_dry = [*clearings, *(Clearing(it, 0.0) for it in dry)]

    def room_at(spot: Vec) -> float:
        return min(math.dist(spot, it.point) - it.radius for it in kept_dry)

    pond = max(spots, key=lambda it: (min(room_at(it), size), it.y))  # the nearest, so that it is soon found
    from_pond = metres_from(pond) / (size + 0.5 * np.sin(directions @ (7.0, 5.0, 6.0)).round(12))

    hills = np.zeros(directions.shape[:-1])
    for _ in range(min(round(radius**2 / 22) + 3, MAX_HILLS)):
        width = random.uniform(0.4, 0.65) * min(radius, 15 + radius / 4)
        top = somewhere(math.acos(random.uniform(-1, 0.6)) * radius)
        hills = np.maximum(hills, _bell(metres_from(top) / width) * width * HILL_SLOPE * random.uniform(0.8, 1.4))
    free = np.ones(hills.shape)
    for it in clearings:
        free = np.minimum(free, 1 - _bell(np.maximum(metres_from(it.point) - it.radius, 0) / RAMP))
    scale = size / POND_RADIUS
    altitudes = hills * free * (1 - _bell(from_pond / 2.2)) ** 2 - _bell(from_pond) * POND_DEPTH * scale
    surfaces = np.where(from_pond < 0.9, terrain.SURFACES.index("sand"), 0)
    patches = terrain.packed(altitudes / terrain.level_metres(radius), surfaces)
    return planet.changed(water=WATER * scale, terrain=terrain.patched((), len(patches), enumerate(patches)))


def _bell(shares: Floats) -> Floats:
    bell: Floats = (1 - np.minimum(shares, 1) ** 2) ** 2
    return bell
