"""In and into a dark zone, a client is told only of what its player can see."""

from collections.abc import Iterable

import numpy as np

from warpgarden_shared.gameplay.props import HALF_SIZE
from warpgarden_shared.movement.collision import RADIUS
from warpgarden_shared.visibility.line_of_sight import SightRegion
from warpgarden_shared.zones.cone import Cone

from ..players.avatar import Avatar
from ..zones.entities import Entities, EntityState
from ..zones.registry import Zones
from .interest import ZoneInterest

NEARBY = 2.0  # metres within which someone is noticed outside the cone
# What a client is told of before it shows, so that nobody pops in late.
SPARE_DEGREES, SPARE_METRES, SPARE_WIDTH = 16.0, 0.6, 0.15
LINGER_TICKS = 5  # that it keeps what went out of sight, at its last place: it shows others a little in the past


def regions_of(zones: Zones, avatar: Avatar, distance: float) -> list[SightRegion]:
    body = avatar.body
    return zones.line_of_sight.regions(zones, zones[body.zone], body.eye, body.frame, distance)


def in_sight(
    regions: Iterable[SightRegion], entities: Entities, radius: float, yaw: float, angle: float, nearby: float = 0.0
) -> set[int]:
    """The numbers of those that show in any of some regions on their zone."""
    numbers, points = entities.arrays
    seen = np.zeros(len(numbers), dtype=bool)
    for region in regions if entities else ():
        seen |= region.sees(points, radius, yaw, angle, nearby)
    return set(numbers[seen].tolist())


class Occlusion:
    def __init__(self) -> None:
        self._glimpsed: dict[tuple[str, int], tuple[EntityState, int]] = {}  # by zone and number, with the ticks left

    def narrowed(
        self, sights: list[ZoneInterest], zones: Zones, avatar: Avatar | None, *, blind: bool
    ) -> list[ZoneInterest]:
        """The same sights, without what the dark hides. The first is of the viewer's own zone."""
        before, self._glimpsed = self._glimpsed, {}
        own_cone = zones[sights[0].zone].cone
        if not own_cone and not any((it.players or it.props) and zones[it.zone].cone for it in sights):
            return sights  # as beside the gate of an empty maze
        regions: dict[Cone, list[SightRegion]] = {}
        narrowed = []
        for sight in sights:
            if (cone := own_cone or zones[sight.zone].cone) is None:
                narrowed.append(sight)
                continue
            kept = []
            for entities, radius in ((sight.players, RADIUS), (sight.props, HALF_SIZE)):
                seen: set[int] = set()
                if avatar and entities and not blind:
                    if cone not in regions:
                        regions[cone] = regions_of(zones, avatar, max(cone.distance + SPARE_METRES, NEARBY))
                    onto = (region for region in regions[cone] if region.zone.name == sight.zone)
                    seen = in_sight(
                        onto, entities, radius + SPARE_WIDTH, avatar.aim[0], cone.angle + SPARE_DEGREES, NEARBY
                    )
                kept.append(self._lingering(sight.zone, entities, seen, before))
            narrowed.append(sight._replace(players=kept[0], props=kept[1]))
        return narrowed

    def _lingering(
        self, zone: str, entities: Entities, seen: set[int], before: dict[tuple[str, int], tuple[EntityState, int]]
    ) -> Entities:
        kept = Entities()
        for number, now in entities.items():
            entity, ticks = (now, LINGER_TICKS) if number in seen else before.get((zone, number), (now, 0))
            if ticks:
                kept.show(number, entity)
                self._glimpsed[zone, number] = (entity, ticks - 1)
        return kept
