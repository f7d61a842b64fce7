"""Where birds, butterflies, fireflies and fish live. No GL here.

Each creature has a fixed home that follows from its planet alone, and wildlife.vert moves it about that home by the
server's clock. So friends see the same creatures in the same places, and the server knows nothing of them.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from warpgarden_shared.geometry import FORWARD, Pose, Vec, turned
from warpgarden_shared.zones.climate import Sky
from warpgarden_shared.zones.zone import Zone

from ..gl.instances import Instances, instance
from ..meshes.mesh import GOLDEN_ANGLE, linear

SITE_SQUARE_METRES = 6.0  # of ground for each place where something may live
MAX_LIFT_METRES = 12.0  # a roof that is higher than this keeps nothing away
FISH_DEPTH_METRES = 0.35  # that the water must have all along a fish's way


class Species(NamedTuple):
    name: str
    share: float  # of the sites that suit it, at which it lives
    group: int  # how many, at each of those
    colours: tuple[str, ...]
    orbit: float  # metres from its home
    lift: float  # metres over it
    pace: float  # radians a second round its home
    beat: float  # radians a second, of its wings or its tail
    wander: float  # metres by which it strays from its orbit


BIRD = Species("bird", 0.016, 3, ("#fffaf0", "#7fb2e8", "#f0a27f"), 6.0, 6.0, 0.45, 9.0, 0.5)
BUTTERFLY = Species(
    "butterfly", 0.09, 1, ("#ffd23f", "#ff8a3d", "#6ec3ff", "#fffaf0", "#ff8fd0"), 1.1, 1.1, 0.5, 15.0, 0.4
)
FIREFLY = Species("firefly", 0.3, 2, ("#e8ff6b", "#ffe45c"), 0.9, 0.9, 0.2, 1.3, 0.5)
FISH = Species("fish", 0.9, 1, ("#ff7a33", "#ffb340", "#fff4e6", "#e8483b"), 0.7, -0.14, 0.55, 8.0, 0.0)


def abundances(sky: Sky) -> dict[Species, float]:
    """How much of each species is out, from 0 to 1."""
    fair = 1 - max(sky.rain, sky.snow)
    return {BIRD: 1 - sky.night, BUTTERFLY: (1 - sky.night) * fair, FIREFLY: sky.night * fair, FISH: 1.0}


def creatures(zone: Zone, species: Species, middle: Vec, reach: float) -> Instances:
    """The creatures that live within `reach` of a point, along the ground. Each one's turn is also its seed."""
    if species is FISH and not zone.shape.is_uneven:
        return b""
    found = []
    for number, point in _sites(1 / zone.shape.curvature, species, middle, reach + species.orbit):
        if (home := _home(zone, species, point)) is not None:
            upright, colour = zone.shape.upright(home), linear(species.colours[number % len(species.colours)])
            spread = 14 if species is BIRD else 150  # degrees; birds fly as a flock
            turns = (number * 97 % 360 + spread * it for it in range(species.group))
            found += [instance(Pose(home, upright * turned(turn)), colour) for turn in turns]
    return b"".join(found)


def _sites(radius: float, species: Species, middle: Vec, reach: float) -> Iterator[tuple[int, Vec]]:
    """The numbered sites near a point. They lie on a spiral from pole to pole, so a band of latitude is a range."""
    count, angle = round(4 * math.pi * radius**2 / SITE_SQUARE_METRES), min(reach / radius, math.pi)
    up = np.array(middle) / max(math.hypot(*middle), 1e-9)
    polar = math.acos(min(max(up[1], -1), 1))
    first, last = ((1 - math.cos(min(max(polar + it, 0), math.pi))) / 2 * count for it in (-angle, angle))
    numbers = np.arange(int(first), math.ceil(last))
    numbers = numbers[np.sin(numbers * 12.9898 + species.pace) * 43758.5453 % 1 < species.share]
    heights = 1 - (2 * numbers + 1) / count
    across, turns = np.sqrt(1 - heights**2), numbers * GOLDEN_ANGLE
    ups = np.column_stack((across * np.cos(turns), heights, across * np.sin(turns)))
    near = ups @ up >= math.cos(angle)
    return zip(numbers[near].tolist(), (Vec(*it) for it in (ups[near] * radius).tolist()), strict=True)


def _home(zone: Zone, species: Species, point: Vec) -> Vec | None:
    shape = zone.shape
    up = shape.up(point)
    surface = shape.ground(point) + up * shape.depth(point)
    if species is FISH:
        if not shape.depth(point):
            return None
        frame = shape.upright(point)
        way = (point + frame * turned(turn) * FORWARD * (species.orbit + 0.2) for turn in range(0, 360, 90))
        return surface if all(shape.depth(it) > FISH_DEPTH_METRES for it in way) else None
    if species is not BIRD and (shape.is_steep(point) or zone.ray(surface + up * 0.5, up, MAX_LIFT_METRES)):
        return None
    return surface
