"""In and into a dark zone, a client is told only of what its player can see."""

from collections.abc import Iterable

import numpy as np

from warpgarden_shared.gameplay.props import HALF_SIZE
from warpgarden_shared.movement.collision import RADIUS
from warpgarden_shared.visibility.line_of_sight import Outlook
from warpgarden_shared.zones.cone import Cone

from ..players.avatar import Avatar
from ..zones.entities import Figure, Figures
from ..zones.registry import Zones
from .interest import Sight

NEARBY = 2.0  # metres within which someone is noticed outside the cone
# What a client is told of before it shows, so that nobody pops in late.
SPARE_DEGREES, SPARE_METRES, SPARE_WIDTH = 16.0, 0.6, 0.15
LINGER_TICKS = 5  # that it keeps what went out of sight, at its last place: it shows others a little in the past


def outlooks_of(zones: Zones, avatar: Avatar, distance: float) -> list[Outlook]:
    body = avatar.body
    return zones.lookout.outlooks(zones, zones[body.zone], body.eye, body.frame, distance)


def in_sight(
    outlooks: Iterable[Outlook], figures: Figures, radius: float, yaw: float, angle: float, nearby: float = 0.0
) -> set[int]:
    """The numbers of those that show in any of some outlooks on their zone."""
    numbers, points = figures.arrays
    seen = np.zeros(len(numbers), dtype=bool)
    for outlook in outlooks if figures else ():
        seen |= outlook.sees(points, radius, yaw, angle, nearby)
    return set(numbers[seen].tolist())


class Darkness:
    def __init__(self) -> None:
        self._glimpsed: dict[tuple[str, int], tuple[Figure, int]] = {}  # by zone and number, with the ticks left

    def narrowed(self, sights: list[Sight], zones: Zones, avatar: Avatar | None, *, blind: bool) -> list[Sight]:
        """The same sights, without what the dark hides. The first is of the viewer's own zone."""
        before, self._glimpsed = self._glimpsed, {}
        own_cone = zones[sights[0].zone].cone
        if not own_cone and not any((it.players or it.props) and zones[it.zone].cone for it in sights):
            return sights  # as beside the gate of an empty maze
        outlooks: dict[Cone, list[Outlook]] = {}
        narrowed = []
        for sight in sights:
            if (cone := own_cone or zones[sight.zone].cone) is None:
                narrowed.append(sight)
                continue
            kept = []
            for figures, radius in ((sight.players, RADIUS), (sight.props, HALF_SIZE)):
                seen: set[int] = set()
                if avatar and figures and not blind:
                    if cone not in outlooks:
                        outlooks[cone] = outlooks_of(zones, avatar, max(cone.distance + SPARE_METRES, NEARBY))
                    onto = (outlook for outlook in outlooks[cone] if outlook.zone.name == sight.zone)
                    seen = in_sight(
                        onto, figures, radius + SPARE_WIDTH, avatar.aim[0], cone.angle + SPARE_DEGREES, NEARBY
                    )
                kept.append(self._lingering(sight.zone, figures, seen, before))
            narrowed.append(sight._replace(players=kept[0], props=kept[1]))
        return narrowed

    def _lingering(
        self, zone: str, figures: Figures, seen: set[int], before: dict[tuple[str, int], tuple[Figure, int]]
    ) -> Figures:
        kept = Figures()
        for number, now in figures.items():
            figure, ticks = (now, LINGER_TICKS) if number in seen else before.get((zone, number), (now, 0))
            if ticks:
                kept.show(number, figure)
                self._glimpsed[zone, number] = (figure, ticks - 1)
        return kept
