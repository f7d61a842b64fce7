"""Which entities a body can see."""

import time
from collections.abc import Iterable

import numpy as np

from warpgarden_shared.movement.body import Body
from warpgarden_shared.visibility.line_of_sight import LineOfSight, SightRegion
from warpgarden_shared.zones.zone import Atlas

from ..clock import Clock
from .entities import Entities

BUILD_SECONDS = 0.004  # of each tick, for making occluders


class Sight:
    def __init__(self, atlas: Atlas, clock: Clock) -> None:
        self.atlas, self._clock = atlas, clock
        self._line_of_sight = LineOfSight()
        self._deadline = (-1, 0.0)  # a tick, and when its time for building is up

    def regions(self, body: Body, distance: float) -> list[SightRegion]:
        """There are none while the occluders there are being made, so for a few ticks the body sees nobody new."""
        viewer = self.atlas[body.zone], body.eye, body.frame, distance
        return self._line_of_sight.regions_if_ready(self.atlas, *viewer, self._may_build) or []

    def _may_build(self) -> bool:
        if self._deadline[0] != self._clock.ticks:
            self._deadline = (self._clock.ticks, time.perf_counter() + BUILD_SECONDS)
            return True
        return time.perf_counter() < self._deadline[1]


def in_sight(
    regions: Iterable[SightRegion], entities: Entities, radius: float, yaw: float, angle: float, nearby: float = 0.0
) -> set[int]:
    """The ids of a zone's entities that show in any of some regions of that zone."""
    ids, points = entities.arrays
    seen = np.zeros(len(ids), dtype=bool)
    for region in regions if entities else ():
        seen |= region.sees(points, radius, yaw, angle, nearby)
    return set(ids[seen].tolist())
