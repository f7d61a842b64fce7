"""The shapes of a portal, in its own axes. No GL here."""

import math

import numpy as np

from warpgarden_shared.geometry import Vec
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones.portals import HALF_HEIGHT, HALF_WIDTH, skirt_foot

from .mesh import face_normals, linear, quads, vertices

CORNER_RADIUS_METRES = 0.3  # less than the distance that a camera keeps from the rim
GLOW_INSIDE_METRES, GLOW_OUTSIDE_METRES = 0.16, 0.22
BEAM_METRES = 1.3  # how high the light rises from a portal in the ground
BORDER_METRES = 0.14  # the width of a skirt's flat top
FOOTING_METRES = 0.4  # by which a skirt goes on under the ground, for where a hillside falls away from it


def _outline(grown: float) -> tuple[Floats, Floats]:
    """The points of the opening's edge, anticlockwise and moved out by `grown`, and the outward direction at each."""
    points, directions = [], []
    for quarter, (x, y) in enumerate(((1, 1), (-1, 1), (-1, -1), (1, -1))):
        middle = np.array((x * (HALF_WIDTH - CORNER_RADIUS_METRES), y * (HALF_HEIGHT - CORNER_RADIUS_METRES), 0))
        for angle in np.linspace(quarter, quarter + 1, 6) * math.pi / 2:
            directions.append(np.array((math.cos(angle), math.sin(angle), 0)))
            points.append(middle + directions[-1] * (CORNER_RADIUS_METRES + grown))
    return np.array(points), np.array(directions)


def _band(inner: Floats, outer: Floats) -> Floats:
    return quads(np.stack([np.concatenate((ring, ring[:1])) for ring in (inner, outer)]))


def opening_mesh() -> Floats:
    edge, _ = _outline(0)
    return vertices(np.stack((np.zeros_like(edge), edge, np.roll(edge, -1, axis=0)), axis=1), np.zeros(3), np.zeros(3))


def glow_mesh() -> Floats:
    return vertices(_band(_outline(-GLOW_INSIDE_METRES)[0], _outline(GLOW_OUTSIDE_METRES)[0]), np.zeros(3), np.zeros(3))


def beam_mesh() -> Floats:
    """A wall that stands on the opening's edge, and is seen from both sides."""
    foot, _ = _outline(0)
    top = np.add(foot, (0, 0, BEAM_METRES))
    return vertices(np.concatenate((_band(foot, top), _band(top, foot))), np.zeros(3), np.zeros(3))


def skirt_mesh(radius: float) -> Floats:
    """A stone border around a portal on a planet's ground, and the slope from it down into the grass."""
    edge, (border, directions) = _outline(0)[0], _outline(BORDER_METRES)
    core = np.array((0, 0, -radius))
    foot = np.array(
        [
            skirt_foot(Vec(*point), Vec(*direction), radius).to_tuple()
            for point, direction in zip(border, directions, strict=True)
        ]
    )
    # Sunk, so that a straight side's foot stays under the ground's curve.
    foot = core + (foot - core) * (1 - 0.03 / radius)
    footing = foot + (directions - (0, 0, 1.2)) * FOOTING_METRES
    parts = ((_band(edge, border), "#f3e9d6"), (_band(border, foot), "#c9bba4"), (_band(foot, footing), "#b3a590"))
    return np.concatenate([vertices(it, face_normals(it), np.array(linear(colour))) for it, colour in parts])
