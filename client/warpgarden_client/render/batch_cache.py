"""The batches of the zones that have been drawn. Each is brought up to date whenever it is asked for."""

from collections.abc import Mapping

from warpgarden_shared.zones.zone import Atlas, Zone

from ..session.world.gardens import CropLooks
from .budget import Budget
from .launches import launching
from .models.model_drawing import ModelDrawing
from .scene import Scene
from .zone_batch import ZoneBatch

_NO_CROPS: CropLooks = {}


class BatchCache:
    def __init__(self, budget: Budget, models: ModelDrawing) -> None:
        self.new: set[str] = set()  # the zones whose batches were made in this frame, unless it is a still
        self._budget, self._models = budget, models
        self._batches: dict[str, ZoneBatch] = {}
        self._gardens: Mapping[str, CropLooks] = {}
        self._clock, self._is_still = 0.0, True

    def begin_frame(self, scene: Scene, clock: float, *, is_still: bool) -> None:
        self.new, self._gardens, self._clock, self._is_still = set(), scene.gardens, clock, is_still
        self.free_unused(scene.atlas)
        for zone, pad in launching(scene):
            if zone in self._batches:
                self.get(scene.atlas[zone]).states.kick(pad)

    def get(self, zone: Zone) -> ZoneBatch:
        if zone.name not in self._batches:
            self._batches[zone.name] = ZoneBatch(zone, self._budget, self._models)
            if not self._is_still:
                self.new.add(zone.name)
        (batch := self._batches[zone.name]).update(zone)
        batch.states.advance(self._clock)
        batch.states.grow(self._gardens.get(zone.name, _NO_CROPS))
        return batch

    def free_unused(self, atlas: Atlas) -> None:
        """Free the GPU data of zones that have left the atlas, or whose size has changed."""
        for name, batch in list(self._batches.items()):
            zone = atlas.get(name)
            if not zone or not batch.can_update_to(zone.shape):
                self._batches.pop(name).delete()
