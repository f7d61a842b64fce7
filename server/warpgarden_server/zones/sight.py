"""Which entities a body can see."""

from collections.abc import Iterable

import numpy as np

from warpgarden_shared.movement.body import Body
from warpgarden_shared.visibility.line_of_sight import LineOfSight, SightRegion
from warpgarden_shared.zones.zone import Atlas

from .entities import Entities


class Sight:
    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        self._line_of_sight = LineOfSight()

    def regions(self, body: Body, distance: float) -> list[SightRegion]:
        return self._line_of_sight.regions(self.atlas, self.atlas[body.zone], body.eye, body.frame, distance)


def in_sight(
    regions: Iterable[SightRegion], entities: Entities, radius: float, yaw: float, angle: float, nearby: float = 0.0
) -> set[int]:
    """The ids of a zone's entities that show in any of some regions of that zone."""
    ids, points = entities.arrays
    seen = np.zeros(len(ids), dtype=bool)
    for region in regions if entities else ():
        seen |= region.sees(points, radius, yaw, angle, nearby)
    return set(ids[seen].tolist())
