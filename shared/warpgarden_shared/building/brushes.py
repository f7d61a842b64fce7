"""What one dab of a brush does to a planet's terrain."""

from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field

from ..core.terrain import MAX_LEVEL
from ..geometry import Vec, xyz
from ..zones import terrain
from ..zones.shape import Planet
from ..zones.terrain import SURFACES, Floats, GroundSurface

MIN_BRUSH_RADIUS, MAX_BRUSH_RADIUS = 0.5, 40.0  # metres
MAX_AMOUNT = 200.0  # metres
FLAT_SHARE = 0.6  # of its radius, within which a flattening brush has its whole strength
SMOOTHING_SHARE = 0.4  # of its radius, over which a smoothing brush takes the mean

SculptTool = Literal["raise", "lower", "flatten", "smooth"]
BrushRadius = Annotated[float, Field(ge=MIN_BRUSH_RADIUS, le=MAX_BRUSH_RADIUS)]
Amount = Annotated[float, Field(gt=0, le=MAX_AMOUNT)]


class Dab(NamedTuple):
    point: Vec  # only its direction counts
    tool: SculptTool | GroundSurface
    radius: float
    amount: float = 1.0  # metres at the centre; to flatten or smooth, the share of the way, up to 1
    altitude: float | None = None  # to flatten to, if not that of the ground at the point


def reach_of(planet: Planet, radius: float) -> float:
    """A brush's radius, but wide enough to take in a corner wherever it is."""
    return max(radius, 1.2 * terrain.cell_metres(planet.radius))


def dabbed(planet: Planet, dab: Dab) -> Planet:
    centre, reach = np.array(xyz(planet.up(dab.point))), reach_of(planet, dab.radius)
    numbers = terrain.patches_near(planet.across, centre, reach / planet.radius)
    directions, corners = terrain.directions(planet.across, numbers), planet.corners
    # Of the brush's radius. Rounded, or two patches might differ in the last digit about a corner that they share.
    shares = np.minimum(np.arccos(np.clip((directions @ centre).round(12), -1, 1)) * planet.radius / reach, 1)
    levels: Floats = terrain.levels_of(corners[numbers]).astype(float)
    surfaces, bell = terrain.surfaces_of(corners[numbers]), (1 - shares**2) ** 2
    metres = terrain.level_metres(planet.radius)
    if dab.tool in ("raise", "lower"):
        levels += bell / _at_centre(planet, numbers, bell, centre) * dab.amount / metres * (-1) ** (dab.tool == "lower")
    elif dab.tool == "flatten":
        target = round((planet.ground_altitude(dab.point) if dab.altitude is None else dab.altitude) / metres)
        edge = np.clip((1 - shares) / (1 - FLAT_SHARE), 0, 1)
        levels += (target - levels) * edge**2 * (3 - 2 * edge) * min(dab.amount, 1)
    elif dab.tool == "smooth":
        inside, step = shares < 1, max(reach * SMOOTHING_SHARE, terrain.cell_metres(planet.radius)) / planet.radius
        around = directions[inside][:, None] + step * np.concatenate((np.eye(3), -np.eye(3)))
        means = terrain.sampled(corners, around)[0].mean(axis=1).round(4)
        levels[inside] += (means - levels[inside]) * bell[inside] * min(dab.amount, 1)
    else:
        surfaces = np.where(shares < 1, SURFACES.index(dab.tool), surfaces)
    patches = zip(numbers.tolist(), terrain.packed(levels, surfaces), strict=True)
    changed = [(number, patch) for number, patch in patches if patch != planet.patches[number]]
    return planet.changed(terrain=terrain.patched(planet.terrain, len(corners), changed))


def _at_centre(planet: Planet, numbers: terrain.Ints, bell: Floats, centre: Floats) -> float:
    """The centre lies between corners, where the bell is a little lower than its top."""
    patches = zip(numbers.tolist(), terrain.packed(bell * MAX_LEVEL, np.zeros(bell.shape, int)), strict=True)
    alone = terrain.corners_of(terrain.patched((), len(planet.patches), patches))
    return max(float(terrain.sampled(alone, centre[None])[0][0]) / MAX_LEVEL, 0.5)
