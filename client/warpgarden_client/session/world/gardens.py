"""The crops of each zone that is held. They grow here by the server's clock, with no further word from it."""

from collections.abc import Mapping
from typing import NamedTuple

from warpgarden_shared.protocol.notifications import Crops
from warpgarden_shared.zones.crops import Crop, rains_of, stage_of
from warpgarden_shared.zones.zone import Item, Zone

from . import consistency
from .skies import Skies

LOOK_SECONDS = 0.5  # how long the looks of a zone's crops are cached, unless the server tells of a change


class CropLook(NamedTuple):
    stage: int
    is_wet: bool
    tended: int = 0  # rises with each watering by hand and each harvest


CropLooks = Mapping[int, CropLook]  # by item


class _Seen(NamedTuple):
    """Looks, and what they were worked out from."""

    looks: CropLooks
    time: float
    crops: object
    items: object


class Gardens:
    def __init__(self, skies: Skies) -> None:
        self._skies = skies
        self._crops: Mapping[str, Mapping[int, Crop]] = {}
        self._outdated: set[str] = set()  # zones that are being sent afresh, whose crops show as they were meanwhile
        self._seen: dict[str, _Seen] = {}  # only the window's thread touches it

    def __contains__(self, item: int) -> bool:
        return any(item in crops for crops in self._crops.values())

    def start_over(self, zone: str) -> None:
        self._outdated.add(zone)

    def apply(self, notification: Crops) -> None:
        zone, changed, gone = notification
        kept = {} if zone in self._outdated else self._crops.get(zone, {})
        crops = {**kept, **{crop.item: crop for crop in changed}}
        self._outdated.discard(zone)
        for id in gone:
            crops.pop(id, None)
        consistency.check_count(crops, consistency.MAX_ZONE_ITEMS, f"crops in {zone}")
        self._crops = {**self._crops, zone: crops}

    def keep_only(self, zones: Mapping[str, object]) -> None:
        self._crops = {zone: crops for zone, crops in self._crops.items() if zone in zones}
        self._outdated.intersection_update(zones)

    def crop(self, zone: Zone, item: Item) -> Crop:
        """Its state now. One that has none, as in a room, stays a dry seedling."""
        skies = self._skies
        now, schedule = skies.now(), skies.schedule(zone.name)
        if (crop := self._crops.get(zone.name, {}).get(item.id)) is None:
            return Crop(item.id, now)
        return crop.at(now, zone.catalogue[item.kind], rains_of(schedule) if schedule else (), skies.pace)

    def growing(self, zone: Zone) -> dict[int, Crop]:
        """The states of a zone's crops now."""
        items = zone.mechanisms.items
        return {id: self.crop(zone, items[id]) for id in self._crops.get(zone.name, ()) if id in items}

    def looks(self, atlas: Mapping[str, Zone]) -> dict[str, CropLooks]:
        """By zone. Each is the very same mapping for as long as nothing in it changes."""
        now, before, self._seen = self._skies.now(), self._seen, {}
        for name, zone in atlas.items():
            seen, crops, items = before.get(name), self._crops.get(name), zone.mechanisms.items
            if not (seen and seen.crops is crops and seen.items is items and abs(now - seen.time) < LOOK_SECONDS):
                looks = {id: CropLook(0, False) for id, it in items.items() if zone.catalogue[it.kind].is_crop}
                looks |= {id: _look(crop) for id, crop in self.growing(zone).items() if id in looks}
                seen = _Seen(seen.looks if seen and seen.looks == looks else looks, now, crops, items)
            self._seen[name] = seen
        return {name: seen.looks for name, seen in self._seen.items() if seen.looks}


def _look(crop: Crop) -> CropLook:
    return CropLook(stage_of(crop.growth), crop.is_wet, crop.tended)
