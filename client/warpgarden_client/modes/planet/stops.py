"""The values at which the planet's sliders stop. They are closest together where they matter most."""

from collections.abc import Sequence

from warpgarden_shared.building.ground import MAX_RADIUS, MIN_RADIUS
from warpgarden_shared.core.terrain import RELIEF

_RADII = (*range(MIN_RADIUS, 30), *range(30, 60, 2), *range(60, 100, 5), *range(100, MAX_RADIUS + 1, 10))
_DECIMETRES = (*range(10), *range(10, 30, 2), *range(30, 60, 5), *range(60, 120, 10), *range(120, 700, 40))


def radius_stops(present: float) -> list[float]:
    return sorted({*map(float, _RADII), present})


def water_stops(radius: float) -> list[float]:
    return sorted({sign * it / 10 for it in _DECIMETRES for sign in (-1, 1) if it / 10 <= radius * RELIEF})


def nearest(stops: Sequence[float], value: float) -> int:
    return min(range(len(stops)), key=lambda place: abs(stops[place] - value))
