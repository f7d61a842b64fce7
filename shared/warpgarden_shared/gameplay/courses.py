"""What makes a zone a course."""

from ..geometry import UP, Vec
from ..zones.zone import Item, Zone

COPY_PREFIX = "copy:"


def start_of(zone: Zone) -> Item | None:
    """Of several, the oldest."""
    return _first(zone, "start")


def is_course(zone: Zone) -> bool:
    return bool(start_of(zone) and _first(zone, "finish"))


def top_of(zone: Zone, item: Item) -> Vec:
    """Where feet stand on a start or a checkpoint."""
    box = zone.boxes(item)[0]
    return box.centre + box.rotation * UP * box.half.y


def _first(zone: Zone, behaviour: str) -> Item | None:
    sensors = (zone.items[id] for id in sorted(zone.mechanisms.sensors))
    return next((it for it in sensors if zone.catalogue[it.kind].behaviour == behaviour), None)


def is_copy(zone: str) -> bool:
    """Whether a zone is the private, unsaved copy of a course."""
    return zone.startswith(COPY_PREFIX)
