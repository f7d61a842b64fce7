"""Where a crop can grow."""

from ..errors import Refused
from ..geometry import Vec
from ..zones.zone import Item, Zone
from .groups import supports

ROOT_METRES = 0.3  # the farthest that a crop's origin can be from the ground


def check_soil(zone: Zone, item: Item) -> None:
    """A crop that a layout or a flood has left elsewhere stays, but cannot be tended there."""
    if not zone.catalogue[item.kind].is_crop:
        return
    if not zone.shape.curvature:
        raise Refused("blocked", "Crops grow only on a planet, not in a room.")
    if abs(zone.shape.height(Vec(*item.position))) > ROOT_METRES or supports(zone, item):
        raise Refused("blocked", "Crops grow only in the ground.")
    if zone.shape.depth(Vec(*item.position)):
        raise Refused("blocked", "Crops do not grow under water.")
