"""The shapes in a planet's sky: the dome, the stars and the other planets. No GL here."""

import math
from functools import cache
from random import Random

import numpy as np

from warpgarden_shared.geometry import FORWARD, UP, Vec, aimed, smallest_rotation, xyz
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones.catalogue import Catalogue
from warpgarden_shared.zones.player_zones import THEMES

from .ground import ground_mesh
from .mesh import SQUARE, linear, particle_mesh, quads, transformed_mesh, vertices
from .pieces import kind_mesh

HORIZON_EYE_METRES = 3.0  # from this height, the sky's horizon meets the planet's
STAR_COUNT = 1500
PLANET_DISTANCE_METRES = 1300.0  # to the planets in the sky
MODEL_RADIUS_METRES = 7.0  # so small that trees stand out from afar
# Bearing and elevation, size, all in degrees; and whether it has a ring.
_PLANETS = (
    (-38, 21, 4.2, 0),
    (31, 36, 3.0, 1),
    (80, 17, 4.6, 0),
    (165, 20, 3.6, 1),
    (-105, 33, 3.2, 0),
    (3, 17, 1.7, 0),
)


def horizon_of(curvature: float) -> float:
    """The sine of the angle at which a planet's horizon is seen, which is under level."""
    return -math.sqrt(1 - (1 + HORIZON_EYE_METRES * curvature) ** -2)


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
    return [lowered_direction(aimed(bearing, elevation) * FORWARD, horizon) for bearing, elevation, *_ in _PLANETS]


def planet_meshes(catalogue: Catalogue) -> list[Floats]:
    """Each planet in the sky, around its own centre, and as large as it must be at `PLANET_DISTANCE_METRES`."""
    random, meshes = Random(2), []
    for (bearing, _, size, ringed), theme in zip(_PLANETS, THEMES.values(), strict=False):
        parts = [ground_mesh(MODEL_RADIUS_METRES, theme, cuts=4)]
        for number in range(0 if ringed or size < 2 else 6):
            up = (
                aimed(bearing, 0)
                * aimed(90 + random.uniform(-35, 35), 70 + 55 * number + random.uniform(-14, 14))
                * FORWARD
            )
            kind = catalogue["cottage" if number == 0 and size > 3 else random.choice(theme.trees)]
            parts.append(
                transformed_mesh(
                    kind_mesh(kind), smallest_rotation(UP, up), xyz(up * (MODEL_RADIUS_METRES - 0.4)), 0.75
                )
            )
        if ringed:
            parts.append(
                transformed_mesh(_ring(theme.ground[2]), aimed(bearing + 55, 28), (0, 0, 0), MODEL_RADIUS_METRES)
            )
        scale = PLANET_DISTANCE_METRES * math.radians(size) / MODEL_RADIUS_METRES
        meshes.append(transformed_mesh(np.concatenate(parts), aimed(0, 0), (0, 0, 0), scale))
    return meshes


def _ring(colour: str) -> Floats:
    angles = np.linspace(0, math.tau, 41)
    circle = np.stack((np.sin(angles), 0 * angles, np.cos(angles)), axis=1)
    bands = np.concatenate(
        [quads(np.stack((circle * inner, circle * outer))) for inner, outer in ((1.4, 1.7), (1.78, 2))]
    )
    return vertices(np.concatenate((bands, bands[:, ::-1])), np.array(xyz(UP)), np.array(linear(colour)))
