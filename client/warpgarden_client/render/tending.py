"""Which crops have just been watered or harvested. Drawing and sound both find that by comparing two scenes."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from warpgarden_shared.zones.catalogue import RIPE_STAGE
from warpgarden_shared.zones.zone import Item

from ..session.world.gardens import CropLooks
from .scene import Scene


class Tending(NamedTuple):
    item: Item
    is_harvest: bool


def tendings(before: Mapping[str, CropLooks], scene: Scene) -> Iterator[Tending]:
    for zone, looks in scene.gardens.items():
        if (earlier := before.get(zone, looks)) is not looks:
            for id, look in looks.items():
                if (was := earlier.get(id, look)).tended < look.tended:
                    yield Tending(scene.atlas[zone].items[id], was.stage == RIPE_STAGE > look.stage)
