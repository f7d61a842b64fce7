"""The shapes in a planet's sky: the dome, the stars and the other planets. No GL here."""

import math
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np

from warpgarden_shared.geometry import FORWARD, UP, Quat, Vec, aimed, smallest_rotation, xyz
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones.catalogue import Catalogue
from warpgarden_shared.zones.player_zones import THEMES, Theme, theme_of
from warpgarden_shared.zones.shape import Planet

from ..scene import SkyPlanet
from .mesh import SQUARE, linear, particle_mesh, quads, sphere, transformed_mesh, vertices
from .pieces import kind_mesh
from .planet import surfaces
from .planet.ground import ground_mesh

HORIZON_EYE_METRES = 3.0  # from this height, the sky's horizon meets the planet's
STAR_COUNT = 1500
PLANET_DISTANCE_METRES = 1300.0  # to the planets in the sky
MODEL_RADIUS_METRES = 7.0  # so small that trees stand out from afar
RIM_ITEMS = 6  # that stand out from a planet's edge
RIM_REACH_METRES = 6.0  # larger ones are drawn this small


class Slot(NamedTuple):
    """Where a planet hangs, and how large it looks, in degrees. Only one that is nobody's has the ring."""

    bearing: float
    elevation: float
    size: float
    is_ringed: bool = False


# In the order in which friends' planets take them.
SKY_PLANETS = (
    Slot(-38, 21, 4.2),
    Slot(31, 36, 3.0, True),
    Slot(80, 17, 4.6),
    Slot(165, 20, 3.6, True),
    Slot(-105, 33, 3.2),
    Slot(3, 17, 1.7),
)


def horizon_of(curvature: float) -> float:
    """The sine of the angle at which a planet's horizon is seen, which is under level."""
    return -math.sqrt(1 - (1 + HORIZON_EYE_METRES * curvature) ** -2)


def shown_horizon(curvature: float) -> float:
    """`horizon_of`, rounded so that planets of about one size share a dome."""
    return round(horizon_of(curvature) * 20) / 20


def lowered(directions: Floats, horizon: float) -> Floats:
    """Map directions in the panoramas to where they are shown, lowering their horizon without distorting shapes."""
    heights = directions[..., 1:2]
    level = directions * math.sqrt(1 - horizon**2)
    shown: Floats = np.concatenate((level[..., :1], heights + horizon, level[..., 2:]), axis=-1) / (
        1 + horizon * heights
    )
    return shown


def lowered_direction(direction: Vec, horizon: float) -> Vec:
    """As `lowered`, for one direction."""
    level = direction * math.sqrt(1 - horizon**2)
    return Vec(level.x, direction.y + horizon, level.z) / (1 + horizon * direction.y)


def dome_mesh(horizon: float) -> Floats:
    """The sky dome. A vertex's colour attribute holds its texture coordinates."""
    across, down = np.meshgrid(np.linspace(0, 1, 57), np.linspace(0, 1, 33), indexing="ij")
    bearing, level = (across - 0.5) * math.tau, np.sin(down * math.pi)
    directions = np.stack((level * np.sin(bearing), np.cos(down * math.pi), -level * np.cos(bearing)), axis=2)
    grids = (lowered(directions, horizon), directions, np.stack((across, down, 0 * down), axis=2))
    shown, directions, places = (quads(grid[:, ::-1]) for grid in grids)
    return vertices(shown, directions, places)


def star_mesh() -> Floats:
    random = np.random.default_rng(3)
    directions = random.normal(size=(STAR_COUNT, 1, 1, 3))
    directions /= np.linalg.norm(directions, axis=3, keepdims=True)
    brightness = random.random((STAR_COUNT, 1, 1, 1)) ** 5
    corners = SQUARE + (0, 0, 1) * (0.0045 + 0.011 * brightness)
    colours = random.choice([(1, 0.95, 0.8), (0.8, 0.9, 1), (1, 1, 1)], (STAR_COUNT, 1, 1)) * (
        0.5 + 0.5 * brightness**0.3
    )
    return particle_mesh(directions, corners, colours)


@cache
def planet_directions(horizon: float) -> list[Vec]:
    return [lowered_direction(aimed(bearing, elevation) * FORWARD, horizon) for bearing, elevation, *_ in SKY_PLANETS]


def planet_mesh(number: int, planet: SkyPlanet | None, catalogue: Catalogue) -> Floats:
    """The planet in that slot, around its own centre, and as large as it must be at `PLANET_DISTANCE_METRES`.

    A friend's has their ground and sea, and their largest things round its edge. It is as coarse as any other.
    """
    (bearing, _, size, is_ringed), random = SKY_PLANETS[number], Random(number)
    count = 0 if size < 2 or (is_ringed and not planet) else RIM_ITEMS
    if planet and isinstance(shape := planet.look.shape, Planet):
        parts = [_real_ground(shape, theme_of(planet.zone, shape), aimed(bearing, 60))]
        largest = sorted(planet.look.items, key=lambda it: (it.kind != "cottage", -catalogue[it.kind].reach))
        things = [(catalogue[it.kind], it.tint) for it in largest[:count]]
    else:
        theme = list(THEMES.values())[number]
        parts = [ground_mesh(MODEL_RADIUS_METRES, theme, cuts=4)]
        things = [(catalogue[random.choice(theme.trees)], None) for _ in range(count)]
        if is_ringed:
            ring = _ring(theme.ground[2])
            parts.append(transformed_mesh(ring, aimed(bearing + 55, 28), (0, 0, 0), MODEL_RADIUS_METRES))
    for at, (kind, tint) in enumerate(things):
        up = aimed(bearing, 0) * aimed(90 + random.uniform(-35, 35), 70 + 55 * at + random.uniform(-14, 14)) * FORWARD
        scale, foot = 0.75 * min(RIM_REACH_METRES / kind.reach, 1), xyz(up * (MODEL_RADIUS_METRES - 0.4))
        parts.append(mesh := transformed_mesh(kind_mesh(kind), smallest_rotation(UP, up), foot, scale))
        if tint:
            shares = mesh[:, 9:10]
            mesh[:, 6:9] = np.where(shares > 0, shares * np.array(linear(tint)), mesh[:, 6:9])
    scale = PLANET_DISTANCE_METRES * math.radians(size) / MODEL_RADIUS_METRES
    return transformed_mesh(np.concatenate(parts), aimed(0, 0), (0, 0, 0), scale)


def _real_ground(planet: Planet, theme: Theme, turn: Quat) -> Floats:
    """`turn` brings the side where players arrive toward the viewer."""
    ups = sphere(4).reshape(-1, 3)
    altitudes, shown = surfaces.ground_under(planet, ups)
    points = ups * (planet.radius + altitudes)[:, None]
    colours = surfaces.surface_colours(planet, theme, points[:, None], shown)[:, 0]
    if planet.water is not None:
        colours[altitudes < planet.water] = surfaces.SHALLOW_WATER
        altitudes = np.maximum(altitudes, planet.water)
    ground = vertices(ups * (1 + altitudes / planet.radius)[:, None], ups, colours)
    return transformed_mesh(ground, turn, (0, 0, 0), MODEL_RADIUS_METRES)


def _ring(colour: str) -> Floats:
    angles = np.linspace(0, math.tau, 41)
    circle = np.stack((np.sin(angles), 0 * angles, np.cos(angles)), axis=1)
    bands = np.concatenate(
        [quads(np.stack((circle * inner, circle * outer))) for inner, outer in ((1.4, 1.7), (1.78, 2))]
    )
    return vertices(np.concatenate((bands, bands[:, ::-1])), np.array(xyz(UP)), np.array(linear(colour)))
