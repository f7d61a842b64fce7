"""The items that a camera sees past, such as a roof or a near wall. No GL here."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from warpgarden_shared.zones.zone import Atlas, Zone

STUB_METRES = 0.35  # what is left of a wall, so that a house's plan can still be read


@dataclass(frozen=True)
class Cutaway:
    """It applies to the camera's own view, and not to those through portals."""

    zone: str = ""
    opacities: Mapping[int, float] = field(default_factory=dict)  # of each item that is cut: over 0 while it fades
    stubs: frozenset[int] = frozenset()  # the cut items that are walls, whose foot stays
    casts_shadows: bool = True

    @cached_property
    def items(self) -> frozenset[int]:
        return frozenset(self.opacities)

    def applied(self, atlas: Atlas) -> Atlas:
        """The atlas as the camera sees it, in which rays pass what is cut away."""
        if not self.items or self.zone not in atlas:
            return atlas
        return {**atlas, self.zone: _without(atlas[self.zone], self.items)}


NO_CUTAWAY = Cutaway()


@lru_cache(4)
def _without(zone: Zone, items: frozenset[int]) -> Zone:
    zone = zone.with_portals(it.portal for it in zone.openings if it.portal.host not in items)
    return replace(zone, mechanisms=zone.mechanisms._replace(intangible=zone.mechanisms.intangible | items))
