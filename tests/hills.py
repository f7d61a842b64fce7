"""Planets with hills, for tests."""

import math
from random import Random

from tests.scenes import CATALOGUE
from warpgarden_shared.building.brushes import Dab, dabbed
from warpgarden_shared.geometry import Vec
from warpgarden_shared.zones.shape import Planet
from warpgarden_shared.zones.zone import Zone


def ahead(metres, right=0.0, radius=30):
    """The point at altitude 0 that is so far from the point of arrival, along -Z and then along +X."""
    a, b = metres / radius, right / radius
    return Vec(math.sin(b), math.cos(b) * math.cos(a), -math.cos(b) * math.sin(a)) * radius


def anywhere(random):
    return Vec(*(random.gauss(0, 1) for _ in range(3)))


def shaped(*dabs, radius=30.0, water=None):
    planet = Planet(radius=radius, water=water)
    for dab in dabs:
        planet = dabbed(planet, Dab(*dab))
    return planet


def rolling(seed=0, radius=30.0, steepness=0.3, count=40, water=None):
    """With hills and hollows all over."""
    random = Random(seed)
    sizes = [random.uniform(0.15, 0.35) * min(radius, 100) for _ in range(count)]
    dabs = ((anywhere(random), random.choice(("raise", "lower")), it, it * steepness) for it in sizes)
    return shaped(*dabs, radius=radius, water=water)


def zone_of(planet, name="planet:ada", **rules):
    return Zone(name, planet, CATALOGUE, **({"builders": ("ada",)} | rules))
