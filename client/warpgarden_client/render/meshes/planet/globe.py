"""A whole planet with its sea, coarse enough to be built again in every frame. No GL here."""

import numpy as np

from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones import terrain
from warpgarden_shared.zones.player_zones import Theme
from warpgarden_shared.zones.shape import Planet

from ..mesh import face_normals, vertices
from . import surfaces

ACROSS = 2  # patches along a face, whatever the radius

_UPS = terrain.directions(ACROSS, np.arange(6 * ACROSS**2))
_TRIANGLES = np.concatenate([terrain.triangles(ACROSS, it) + it * _UPS[0, ..., 0].size for it in range(len(_UPS))])


def globe_mesh(planet: Planet, theme: Theme) -> Floats:
    ups = _UPS.reshape(-1, 3)
    altitudes, shown = surfaces.ground_under(planet, ups)
    points = (ups * (planet.radius + altitudes)[:, None]).astype(np.float32)
    colours = surfaces.surface_colours(planet, theme, points[:, None], shown)[:, 0].astype(np.float32)
    triangles = points[_TRIANGLES]
    land = vertices(triangles, face_normals(triangles), colours[_TRIANGLES])
    if planet.water is None:
        return land
    depths = planet.water - altitudes
    wet = _TRIANGLES[(depths[_TRIANGLES] > 0).any(axis=1)]
    blues = surfaces.under_water(np.array(surfaces.SHALLOW_WATER), np.maximum(depths, 0)[:, None])
    return np.concatenate((land, vertices(ups[wet] * (planet.radius + planet.water), ups[wet], blues[wet])))
