"""What covers a shaped planet's ground, and its colours: paints, beaches, cliffs and the bed of the sea. No GL here."""

import math

import numpy as np

from warpgarden_shared.core.surfaces import WALKABLE
from warpgarden_shared.zones import terrain
from warpgarden_shared.zones.player_zones import Theme
from warpgarden_shared.zones.shape import Planet
from warpgarden_shared.zones.terrain import SURFACES, Floats, Ints

from ..mesh import linear
from .ground import ground_colours, noise

NATURAL, GRASS, SAND, STONE = (SURFACES.index(it) for it in ("natural", "grass", "sand", "stone"))
BEACH_METRES = 0.18  # over the water, up to which unpainted ground is sand
ROCK_FROM = WALKABLE + 0.05  # the cosine of the slope at which rock starts to show
SHALLOW_WATER, DEEP_WATER = linear("#5fdcd8"), linear("#2489c6")

PAINTS = {  # where each is dark, and where it is light
    "grass": ("#4fae4e", "#8ccb5c"),
    "sand": ("#e6cd94", "#f5e4b4"),
    "soil": ("#7d5638", "#9c7149"),
    "stone": ("#96979d", "#b7b6b4"),
    "snow": ("#e0ecf7", "#fcfdff"),
}
_PAINT_COLOURS = np.array([[linear(it) for it in PAINTS.get(name, PAINTS["grass"])] for name in SURFACES])
_ROCK = np.array((linear("#85776f"), linear("#b3a190")))
_WET = np.array((0.74, 0.72, 0.68))


def beach_altitude(planet: Planet) -> float:
    """Level ground stays as it is when the water is just under it."""
    if planet.water is None:
        return -math.inf
    return min(planet.water + BEACH_METRES, planet.water / 2 if planet.water <= 0 else math.inf)


def shown_surfaces(planet: Planet, painted: Ints, altitudes: Floats) -> Ints:
    return np.where((painted == NATURAL) & (altitudes < beach_altitude(planet)), SAND, painted)


def ground_under(planet: Planet, points: Floats) -> tuple[Floats, Ints]:
    """The altitude of the ground in the direction of each point, and the surface that shows there."""
    levels, painted = terrain.sampled(planet.patches, points)
    altitudes = levels * terrain.level_metres(planet.radius)
    return altitudes, shown_surfaces(planet, painted, altitudes)


def surface_colours(planet: Planet, theme: Theme, points: Floats, surfaces: Ints) -> Floats:
    """The colours of rows of points on the ground, with one surface for each row. Hills are paler."""
    distances = np.linalg.norm(points, axis=-1, keepdims=True)
    bases, altitudes = points * (planet.radius / distances), distances - planet.radius
    colours = ground_colours(bases, theme)
    if (is_painted := surfaces != NATURAL).any():
        paints, spots = _PAINT_COLOURS[surfaces[is_painted], None], bases[is_painted]
        lightness = np.clip(0.5 + 0.25 * noise(spots, 4, 1) + 0.2 * noise(spots, 1.5, 3), 0, 1)
        colours[is_painted] = _mixed(paints[:, :, 0], paints[:, :, 1], lightness[..., None])
    paling: Floats = np.tanh(altitudes / (2 + planet.radius / 12)) * (0.3, 0.2, 0.06)
    return _mixed(colours, colours * (2 - colours), paling)


def with_rock(colours: Floats, altitudes: Floats, cosines: Floats) -> Floats:
    """Facets that are too steep to walk on are all rock, in layers. `cosines` are those of their slopes."""
    layers = _mixed(_ROCK[0], _ROCK[1], 0.5 + 0.3 * np.sin(2.3 * altitudes) + 0.2 * np.sin(0.9 * altitudes + 1))
    return _mixed(colours, layers, rockiness(cosines)[:, None, None])


def rockiness(cosines: Floats) -> Floats:
    return np.clip((ROCK_FROM - cosines) / (ROCK_FROM - WALKABLE), 0, 1)


def under_water(colours: Floats, depths: Floats) -> Floats:
    """The bed takes the water's colour. So the surface can stay clear, and what swims just under it shows."""
    wet = _mixed(colours, colours * _WET, np.clip(1 + depths / BEACH_METRES, 0, 1))
    shallow = _mixed(wet, np.array(SHALLOW_WATER), 0.85 * (1 - np.exp(-np.maximum(depths, 0) / 0.28)))
    return _mixed(shallow, np.array(DEEP_WATER), 1 - np.exp(-np.maximum(depths - 0.3, 0) / 0.9))


def _mixed(first: Floats, second: Floats, shares: Floats) -> Floats:
    mixed: Floats = first + (second - first) * shares
    return mixed
