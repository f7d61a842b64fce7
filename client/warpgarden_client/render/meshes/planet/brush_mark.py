"""A brush's ring, which lies on the ground, and the contours of what its stroke would make. No GL here.

A vertex's tint share is its opacity.
"""

import math

import numpy as np

from warpgarden_shared.building.brushes import Dab, dabbed
from warpgarden_shared.geometry import FORWARD, RIGHT, UP, xyz
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones import terrain
from warpgarden_shared.zones.shape import Planet
from warpgarden_shared.zones.terrain import SURFACES

from ..mesh import linear, quads, vertices
from .surfaces import PAINTS

SEGMENTS, SPOKES = 64, 6
CONTOURS = (0.3, 0.62)  # shares of the radius
LIFT_METRES = 0.05
WHITE, DARK, RED = "#ffffff", "#23283a", "#ff4a3d"
TOOL_COLOURS = {"raise": "#ffb84d", "lower": "#6ec6ff", "flatten": "#ffffff", "smooth": "#e2c8ff", "natural": "#ffffff"}

_AROUND, _OUTWARD = np.linspace(0, math.tau, SEGMENTS + 1), np.linspace(0, 1, 13)


def brush_mark_mesh(planet: Planet, dab: Dab, line: float, *, allowed: bool) -> Floats:
    """`line` is the width of its thin lines, in metres. Later triangles cover earlier ones."""
    frame, is_paint = planet.upright(dab.point), dab.tool in SURFACES
    right, forward, up = (np.array(xyz(frame * it)) for it in (RIGHT, FORWARD, UP))
    before = planet.corners
    after = dabbed(planet, dab).corners if allowed and not is_paint else before
    colour = RED if not allowed else PAINTS[dab.tool][0] if dab.tool in PAINTS else TOOL_COLOURS[dab.tool]

    def sheet(on: terrain.Ints, metres: Floats, bearings: Floats, colour: str, opacity: float) -> Floats:
        """A grid of points on the ground that has those corners, each some metres from the middle at a bearing."""
        angles = metres[..., None] / planet.radius
        ways = np.cos(bearings)[..., None] * right + np.sin(bearings)[..., None] * forward
        ups = up * np.cos(angles) + ways * np.sin(angles)
        altitudes = terrain.sampled(on, ups)[0] * terrain.level_metres(planet.radius)
        points = ups * (planet.radius + LIFT_METRES + altitudes)[..., None]
        return vertices(quads(points), np.zeros(3), np.array(linear(colour)), (opacity, 0))

    def circle(on: terrain.Ints, metres: float, width: float, colour: str, opacity: float) -> Floats:
        return sheet(on, np.array([[metres - width / 2], [metres + width / 2]]), _AROUND[None], colour, opacity)

    metres = _OUTWARD[:, None] * dab.radius
    parts = [sheet(after, metres, _AROUND[None, ::2], colour, 0.55 if dab.tool in PAINTS else 0.2)]
    # Each line lies on a wider dark one, which keeps it plain on sand and on snow.
    for width, ink, opacity in ((2.4 * line, DARK, 0.4), (line, colour, 1.0)) if allowed and not is_paint else ():
        parts += [circle(after, share * dab.radius, width, ink, opacity) for share in CONTOURS]
        aside = np.arctan2(width / 2, metres) * (-1, 1)
        parts += [sheet(after, metres, aside + math.tau * it / SPOKES, ink, opacity) for it in range(SPOKES)]
    parts += [circle(before, dab.radius, 4.4 * line, DARK, 0.7)]
    parts += [circle(before, dab.radius, 2.4 * line, WHITE if allowed else RED, 1)]
    return np.concatenate(parts)
