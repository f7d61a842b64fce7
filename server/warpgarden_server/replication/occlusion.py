"""In and into a dark zone, a client is told only of what its player can see."""

from warpgarden_shared.core.entity import Entity
from warpgarden_shared.gameplay.props import HALF_SIZE
from warpgarden_shared.movement.collision import RADIUS
from warpgarden_shared.visibility.line_of_sight import SightRegion
from warpgarden_shared.zones.cone import Cone

from ..players.avatar import Avatar
from ..zones.entities import Entities
from ..zones.sight import Sight, in_sight
from .interest import ZoneInterest

NEARBY = 2.0  # metres within which someone is noticed outside the cone
# The cone is widened by these, so that a client hears of someone just before they show, and nobody pops in late.
SPARE_DEGREES, SPARE_METRES, SPARE_WIDTH = 16.0, 0.6, 0.15
LINGER_TICKS = 5  # for which what went out of sight stays at its last place: clients draw others a little in the past

_Seen = dict[tuple[str, int], tuple[Entity, int]]  # by zone and id, with the ticks for which each lingers


class Occlusion:
    def __init__(self, sight: Sight) -> None:
        self._sight = sight
        self._seen: _Seen = {}

    def narrowed(self, interests: list[ZoneInterest], viewer: Avatar | None) -> list[ZoneInterest]:
        """The same zones, without what the dark hides. The first is the viewer's own. With no viewer, it hides all."""
        before, self._seen, atlas = self._seen, {}, self._sight.atlas
        own_cone = atlas[interests[0].zone].cone
        if not own_cone and not any((it.players or it.props) and atlas[it.zone].cone for it in interests):
            return interests  # as beside the gate of an empty maze
        regions: dict[Cone, list[SightRegion]] = {}
        narrowed = []
        for interest in interests:
            if (cone := own_cone or atlas[interest.zone].cone) is None:
                narrowed.append(interest)
                continue
            kept = []
            for entities, radius in ((interest.players, RADIUS), (interest.props, HALF_SIZE)):
                seen: set[int] = set()
                if viewer and entities:
                    if cone not in regions:
                        regions[cone] = self._sight.regions(viewer.body, max(cone.distance + SPARE_METRES, NEARBY))
                    there = (region for region in regions[cone] if region.zone.name == interest.zone)
                    angle = cone.angle + SPARE_DEGREES
                    seen = in_sight(there, entities, radius + SPARE_WIDTH, viewer.aim[0], angle, NEARBY)
                kept.append(self._lingering(interest.zone, entities, seen, before))
            narrowed.append(interest._replace(players=kept[0], props=kept[1]))
        return narrowed

    def _lingering(self, zone: str, entities: Entities, seen: set[int], before: _Seen) -> Entities:
        kept = Entities()
        for id, now in entities.items():
            entity, ticks = (now.frozen(), LINGER_TICKS) if id in seen else before.get((zone, id), (now, 0))
            if ticks:
                kept.add(id, entity)
                self._seen[zone, id] = (entity, ticks - 1)
        return kept
