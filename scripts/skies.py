"""Paint the four panoramas of the sky.

Every pixel is a function of its direction alone, so there is no seam at the edges and no pinch at the poles. Night has
the same clouds as day, so that one fades cleanly into the other. Nights are painted bright, and shown with a low
exposure, which keeps their gradients smooth.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image

import warpgarden_assets
from warpgarden_client.render.lights.panoramas import SIZE
from warpgarden_client.render.meshes.mesh import linear
from warpgarden_shared.visibility.projection import Floats

WIDTH, HEIGHT = SIZE
PIXEL = math.tau / WIDTH  # radians


class Paints(NamedTuple):
    air: dict[float, str]  # by degrees over the horizon
    lit: str  # of clouds
    shaded: str
    opacity: float = 1.0


CLEAR_DAY = Paints(
    {-90: "#4f9fe6", -25: "#8fd0f5", -2: "#dff6f7", 7: "#b3e4f8", 22: "#74c0f5", 50: "#4a9bec", 90: "#3f86e0"},
    "#fffefa",
    "#b4d3f3",
)
CLEAR_NIGHT = Paints(
    {-90: "#2a2a6e", -25: "#3f54a3", -2: "#6f9fd3", 8: "#5273bf", 24: "#3a4699", 55: "#2b2d75", 90: "#242363"},
    "#93a7e0",
    "#4f62b0",
    0.85,
)
CLOUDY_DAY = Paints({-90: "#a3b6cc", -2: "#e2e9ec", 12: "#c3d0de", 45: "#a6b6cd", 90: "#9dadc8"}, "#eef1f4", "#9aabc6")
CLOUDY_NIGHT = Paints(
    {-90: "#404a7d", -2: "#8290bd", 12: "#626ea3", 45: "#474f85", 90: "#41477b"}, "#8590c2", "#3f477a"
)


class Puff(NamedTuple):
    """One ball of a cloud. Angles are in radians."""

    bearing: float
    elevation: float
    radius: float


def direction(bearing: Floats | float, elevation: Floats | float) -> Floats:
    level = np.cos(elevation)
    return np.stack(np.broadcast_arrays(level * np.sin(bearing), np.sin(elevation), level * np.cos(bearing)), axis=-1)


ELEVATIONS = (0.5 - (np.arange(HEIGHT)[:, None] + 0.5) / HEIGHT) * math.pi
DIRECTIONS = direction((np.arange(WIDTH) + 0.5) * PIXEL, ELEVATIONS).astype(np.float32)


def smooth(low: float, high: float, values: Floats) -> Floats:
    share = np.clip((values - low) / (high - low), 0, 1)
    eased: Floats = share * share * (3 - 2 * share)
    return eased


def mixed(a: Floats, b: Floats, share: Floats) -> Floats:
    return a + (b - a) * share[..., None]


def noise(seed: int, frequency: float, octaves: int, squash: float = 1.0) -> Floats:
    """Waves in space, from about -1 to 1, as they cut the sphere. Each octave is bent by those before."""
    random, total = np.random.default_rng(seed), np.zeros((HEIGHT, WIDTH), np.float32)
    for octave in range(octaves):
        bend = 2.5 * total
        for wave in random.normal(size=(7, 3)) * (1, squash, 1) * frequency * 2**octave:
            total += (
                np.sin(DIRECTIONS @ wave.astype(np.float32) + random.uniform(0, math.tau) + bend) / 4.5 / 1.9**octave
            )
    return total


def air(paints: Paints) -> Floats:
    stops = np.array([linear(colour) for colour in paints.air.values()]).T
    blur = np.degrees(ELEVATIONS) + np.linspace(-5, 5, 21)  # so that no stop shows as a line
    rows = np.stack([np.interp(blur, list(paints.air), channel).mean(axis=1) for channel in stops], axis=1)
    return rows[:, None].repeat(WIDTH, axis=1).astype(np.float32)


def cumulus(random: np.random.Generator, bearing: float, base: float, width: float) -> list[Puff]:
    """A heap of balls on a level base: the tallest first, so that the small ones lie before them."""
    puffs, peak = [], random.uniform(-0.3, 0.3)
    for size, count, rise in ((0.2, 4, 0.2), (0.14, 9, 0.1), (0.11, 13, 0.0)):
        for across in random.permutation(np.linspace(-1, 1, count)) * (0.8 - 2.2 * rise) + random.uniform(
            -0.04, 0.04, count
        ):
            fullness = max(1 - 0.55 * abs(across - peak) ** 1.5, 0.55)
            radius = width * size * fullness * random.uniform(0.75, 1.25)
            lift = width * rise * fullness * random.uniform(0.5, 1.2) + radius * random.uniform(0.45, 0.8)
            puffs.append(Puff(bearing + across * width * 0.55 / math.cos(base), base + lift, radius))
    return puffs


def paint_cloud(picture: Floats, puffs: list[Puff], paints: Paints, haze: Floats, depth: float) -> None:
    """`depth` is how far it has faded into the haze."""
    top, base = max(it.elevation + it.radius for it in puffs), min(it.elevation - it.radius for it in puffs)
    rows = slice(max(int((math.pi / 2 - top) / PIXEL) - 12, 0), int((math.pi / 2 - base) / PIXEL) + 12)
    spread = max(it.radius for it in puffs) * 1.3 / math.cos(min(max(top, -base), 1.4))
    left, right = min(it.bearing for it in puffs) - spread, max(it.bearing for it in puffs) + spread
    columns = np.arange(int(left / PIXEL), int(right / PIXEL)) % WIDTH
    ways, height = DIRECTIONS[rows, columns], (ELEVATIONS[rows] - base) / (top - base)
    cover, light = np.zeros((2, *ways.shape[:2]), np.float32)
    for bearing, elevation, radius in puffs:
        offset = (ways - direction(bearing, elevation)) / radius
        away, upward = np.linalg.norm(offset, axis=2), offset @ direction(bearing, elevation + math.pi / 2)
        inside = smooth(1, 1 - 3 * PIXEL / radius, away)
        # Against the balls behind it, each shows its lit top, and melts in toward its foot.
        share = inside * (1 - cover * smooth(0.7, -0.5, upward))
        light += (0.55 + 0.45 * upward - light) * np.where(cover < 0.5, inside > 0, share)
        cover = np.maximum(cover, inside)
    colour = mixed(
        np.array(linear(paints.shaded)), np.array(linear(paints.lit)), smooth(0, 0.9, 0.55 * light + 0.75 * height)
    )
    colour += (haze[rows, columns] - colour) * depth
    cover = cover * paints.opacity * (0.45 + 0.55 * smooth(0, 0.22, height))
    picture[rows, columns] = mixed(picture[rows, columns], colour, cover)


def banks(seed: int, rows: list[tuple[float, int, float, float]]) -> Iterator[tuple[list[Puff], float]]:
    """Clouds in rings, each given by its degrees over the horizon, their count, their width and their depth."""
    random = np.random.default_rng(seed)
    for degrees, count, width, depth in rows:
        for number in range(count):
            bearing = (number + random.uniform(0, 0.75)) * math.tau / count
            base = math.radians(degrees + random.normal(0, width / 9))
            yield cumulus(random, bearing, base, math.radians(width) * random.uniform(0.7, 1.25)), depth


def clear(paints: Paints, *, galaxy: bool) -> Floats:
    picture = air(paints)
    haze = picture.copy()
    if galaxy:
        band = np.exp(-(((DIRECTIONS @ (0.62, 0.62, 0.48) + 0.09 * noise(1, 2, 4)) / 0.24) ** 2))
        hue = mixed(np.array(linear("#b264d6")), np.array(linear("#3fb6d9")), smooth(-0.7, 0.7, noise(2, 1.5, 2)))
        picture += hue * (0.3 * band * smooth(-1.3, 1.2, noise(3, 4, 5)))[..., None]
    else:
        wisps = smooth(0.25, 1.5, noise(4, 1.3, 5, squash=7)) * smooth(0.15, 0.6, abs(ELEVATIONS))
        picture = mixed(picture, np.array(linear(paints.lit)), 0.16 * wisps)
    low = [(-50, 7, 24, 0.2), (-24, 12, 24, 0.3), (0, 22, 17, 0.55), (-4, 11, 25, 0.2)]
    for puffs, depth in banks(5, [*low, (14, 8, 11, 0.22), (25, 6, 17, 0.05), (46, 4, 20, 0.0)]):
        paint_cloud(picture, puffs, paints, haze, depth)
    return picture


def cloudy(paints: Paints) -> Floats:
    haze = air(paints)
    picture = mixed(haze, np.array(linear(paints.lit)), 0.3 * smooth(-0.8, 1.2, noise(6, 2.5, 4)))
    rows = [(-48, 9, 36, 0.5), (-26, 14, 36, 0.5), (-10, 18, 30, 0.6), (0, 22, 24, 0.62), (7, 17, 28, 0.5)]
    for puffs, depth in banks(7, [*rows, (16, 14, 33, 0.42), (28, 11, 38, 0.38), (43, 8, 38, 0.45)]):
        paint_cloud(picture, puffs, paints, haze, depth)
    return picture


def save(name: str, picture: Floats) -> None:
    pixels = np.round(np.clip(picture, 0, 1) ** (1 / 2.2) * 255).astype(np.uint8)
    Image.fromarray(pixels).save(warpgarden_assets.SKIES / f"{name}.jpg", quality=95, subsampling=0, optimize=True)


if __name__ == "__main__":
    save("clear_day", clear(CLEAR_DAY, galaxy=False))
    save("clear_night", clear(CLEAR_NIGHT, galaxy=True))
    save("cloudy_day", cloudy(CLOUDY_DAY))
    save("cloudy_night", cloudy(CLOUDY_NIGHT))
