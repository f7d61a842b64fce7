"""From a zone's sky to its light, and to where the sun and the moon stand. No GL here."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pyglm import glm

from warpgarden_shared.geometry import FORWARD, UP, XYZ, Quat, Vec, aim_along, aimed, xyz
from warpgarden_shared.zones.climate import DAWN, DUSK, NOON, Sky

from ..meshes.mesh import linear
from .panoramas import Panorama, weights

MIN_LIGHT_DEGREES = 24.0  # of elevation; any lower, and most of a small planet would be in its own shadow
MOONLIGHT_FROM = 0.8  # the night weight at which the sun has faded, and the moon starts to light
TWILIGHT_DAY_FRACTION = 0.09  # on either side of dawn and dusk

# For each panorama: its hue comes from the picture, but its strength is set, so that any night stays playable.
_AMBIENT = (Vec(0.66, 0.62, 0.6), Vec(0.13, 0.17, 0.29), Vec(0.74, 0.75, 0.76), Vec(0.16, 0.195, 0.3))
_SUN, _LOW_SUN, _MOON = Vec(0.6, 0.54, 0.38), Vec(1.35, 0.62, 0.2), Vec(0.11, 0.18, 0.29)
_DUSK_AMBIENT, _DUSK_HAZE = Vec(0.58, 0.39, 0.46), Vec(0.95, 0.45, 0.33)


class Light(NamedTuple):
    """The sun and ambient light of one view. Each field is the shader uniform of that name. Colours are linear."""

    up: XYZ
    sun: XYZ
    sun_light: XYZ
    sky_light: XYZ
    ground_light: XYZ
    haze: XYZ
    max_haze: float
    darkness: float  # from 0 to 1: how strongly lamps and windows glow
    wetness: float = 0.0
    snow: float = 0.0

    def turned(self, frame: Quat) -> "Light":
        return self._replace(up=xyz(frame * Vec(*self.up)), sun=xyz(frame * Vec(*self.sun)))


_OVERHEAD = xyz(glm.normalize(Vec(0.25, 0.9, 0.4)))
INDOORS = Light(xyz(UP), _OVERHEAD, (0.42, 0.35, 0.25), (0.7, 0.65, 0.6), (0.8, 0.7, 0.6), linear("#f6dcb8"), 0.3, 1)
DARKNESS = Light(
    xyz(UP), _OVERHEAD, (0.004, 0.005, 0.008), (0.012, 0.016, 0.036), (0.008, 0.01, 0.022), (0, 0, 0), 0.6, 1
)
NEUTRAL_LIGHT = Light(
    xyz(UP), (0.55, 0.78, -0.3), (0.62, 0.56, 0.44), (0.5, 0.56, 0.66), (0.4, 0.42, 0.36), (0, 0, 0), 0, 0
)


def sun_at(hour: float) -> Vec:
    """The sun's direction in the sky's frame. It rises and sets ahead of the viewer, and is behind them at noon."""
    share = (hour - DAWN) / (DUSK - DAWN)
    return aimed(-25 - 310 * share, 3 + 58 * math.sin(math.pi * share)) * FORWARD


def moon_at(hour: float) -> Vec:
    share = (hour - DUSK) % 1 / (1 - DUSK + DAWN)
    return aimed(-70 + 110 * share, 24 * math.sin(math.pi * min(share, 1.5)) - 2) * FORWARD


def twilight(sky: Sky) -> float:
    """How warm dawn or dusk makes the sky."""
    away = abs(abs(sky.hour - NOON) - (DUSK - NOON)) / TWILIGHT_DAY_FRACTION
    return (1 - glm.smoothstep(0.1, 1.0, away)) * (1 - glm.smoothstep(0.5, 1.0, sky.night)) * (1 - 0.6 * sky.cloud)


def outdoors(sky: Sky, panoramas: Sequence[Panorama]) -> Light:
    """The light in the sky's own frame."""
    ambient = haze = Vec()
    for weight, panorama, strength in zip(weights(sky), panoramas, _AMBIENT, strict=True):
        hue = (panorama.overhead + 1e-4) / (sum(panorama.overhead) / 3 + 1e-4)
        ambient = ambient + strength * glm.mix(Vec(1), hue, 0.22) * weight
        haze = haze + panorama.horizon * weight
    warmth = twilight(sky)
    ambient = glm.mix(ambient, _DUSK_AMBIENT, 0.7 * warmth) * rain_dimming(sky)
    if sky.night < MOONLIGHT_FROM:
        direction, direct = sun_at(sky.hour), glm.mix(_SUN, _LOW_SUN, warmth) * (1 - (sky.night / MOONLIGHT_FROM) ** 3)
    else:
        direction, direct = moon_at(sky.hour), _MOON * (sky.night - MOONLIGHT_FROM) / (1 - MOONLIGHT_FROM)
    yaw, pitch = aim_along(direction)
    return Light(
        up=xyz(UP),
        sun=xyz(aimed(yaw, math.hypot(max(pitch, 0) * 0.85, MIN_LIGHT_DEGREES)) * FORWARD),
        sun_light=xyz(direct * (1 - 0.74 * sky.cloud - 0.08 * sky.rain)),
        sky_light=xyz(ambient),
        ground_light=xyz(ambient * Vec(0.98, 0.86, 0.66)),
        haze=xyz(glm.mix(haze, _DUSK_HAZE, warmth) * rain_dimming(sky)),
        max_haze=0.5 + 0.2 * sky.cloud,
        darkness=max(glm.smoothstep(0.0, 0.7, sky.night), 0.45 * sky.rain, 0.3 * sky.snow),
        wetness=sky.rain,
        snow=sky.snow,
    )


def rain_dimming(sky: Sky) -> float:
    """The share of the light that rain clouds let through."""
    return 1 - 0.3 * sky.rain * (1 - sky.night)
