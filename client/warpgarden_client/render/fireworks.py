"""Where a firework's sparks are, as a function of its seed and its age. No GL here."""

import colorsys
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from pyglm import glm

from warpgarden_shared.gameplay.party import Firework
from warpgarden_shared.geometry import XYZ, Vec, xyz
from warpgarden_shared.zones.terrain import Floats

ROCKETS, SPARKS, TRAIL = 3, 60, 4  # rockets in a firework, sparks in a rocket, and dots in the trail of a spark
STAGGER_SECONDS, RISE_SECONDS, BURST_SECONDS, TRAIL_SECONDS = 0.55, 0.9, 2.2, 0.06
FIREWORK_SECONDS = (ROCKETS - 1) * STAGGER_SECONDS + RISE_SECONDS + BURST_SECONDS
HEIGHT_METRES, SIDEWAYS_METRES, BURST_METRES, SPARK_METRES = (4.8, 6.5), 3.5, 3.2, 0.2
SPREAD_SECONDS = 0.35  # the time constant of a burst
SINKING = 0.35  # metres that a spark sinks, for each second squared
_GOLD = (1.0, 0.8, 0.4)


class Rocket(NamedTuple):
    delay: float  # seconds after the firework was lit
    top: XYZ
    reaches: Floats  # from the top to where each spark ends
    colours: Floats


@lru_cache(maxsize=16)
def rockets_of(firework: Firework) -> tuple[Rocket, ...]:
    random, foot, rockets = np.random.default_rng(firework.seed), np.array(firework.position), []
    up = _up(firework)
    for number in range(ROCKETS):
        aside = np.cross(up, random.uniform(-SIDEWAYS_METRES, SIDEWAYS_METRES, 3))
        top = foot + up * random.uniform(*HEIGHT_METRES) + aside
        ways, hue = random.normal(size=(SPARKS, 3)), random.random()
        is_inner = (np.arange(SPARKS) % 3 == 0)[:, None]
        reaches = ways / np.linalg.norm(ways, axis=1, keepdims=True) * BURST_METRES * np.where(is_inner, 0.5, 1)
        colours = np.where(is_inner, _GOLD, colorsys.hsv_to_rgb(hue, 0.75, 1))
        rockets.append(Rocket(number * STAGGER_SECONDS, xyz(Vec(*top.tolist())), reaches, colours))
    return tuple(rockets)


def sparks_of(firework: Firework, age: float, *, is_still: bool) -> Floats:
    """Rows of position, colour and radius. If it `is_still`, each burst only fades in and out where it ends."""
    up, rows = _up(firework), [np.zeros((0, 7))]
    for rocket in rockets_of(firework):
        for dot in range(1 if is_still else TRAIL):
            since, strength = age - rocket.delay - RISE_SECONDS - dot * TRAIL_SECONDS, 1 - dot / TRAIL
            if -RISE_SECONDS < since < 0 and not is_still:
                point = glm.mix(Vec(*rocket.top), Vec(*firework.position), (since / RISE_SECONDS) ** 2)
                rows.append(np.array([(*xyz(point), *np.multiply(_GOLD, strength), SPARK_METRES * strength)]))
            elif 0 <= since < BURST_SECONDS:
                share = since / BURST_SECONDS
                offsets, glow = rocket.reaches, np.sin(np.pi * share)
                if not is_still:
                    offsets = offsets * (1 - np.exp(-since / SPREAD_SECONDS)) - up * SINKING * since**2
                    glow = strength * (1 - share**3)
                radii = np.full(SPARKS, SPARK_METRES * strength)
                rows.append(np.column_stack((np.add(rocket.top, offsets), rocket.colours * glow, radii)))
    return np.concatenate(rows)


def _up(firework: Firework) -> Floats:
    """Fireworks are lit only on planets."""
    foot: Floats = np.array(firework.position)
    return foot / max(float(np.linalg.norm(foot)), 1e-9)
