"""A zone's avatars or props, as snapshots show them."""

import numpy as np
from numpy.typing import NDArray

from warpgarden_shared.core.entity import Entity, Turnover
from warpgarden_shared.geometry import Vec


class Entities(dict[int, Entity]):
    """By id."""

    __slots__ = ("_arrays", "turnover")

    def __init__(self) -> None:
        super().__init__()
        self.turnover = Turnover()
        self._arrays: tuple[NDArray[np.int64], NDArray[np.float64]] | None = None

    def add(self, id: int, entity: Entity) -> None:
        """Also for one that is here already, when its appearance has changed."""
        self[id] = entity
        self.turnover.count += 1
        self._arrays = None

    def hide(self, id: int) -> None:
        if self.pop(id, None):
            self.turnover.count += 1
            self._arrays = None

    def note_movement(self) -> None:
        self._arrays = None

    @property
    def arrays(self) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """Their ids, and their positions."""
        if self._arrays is None:
            positions = [entity.position for entity in self.values()]
            self._arrays = (
                np.fromiter(self, dtype=np.int64),
                np.array([(it.x, it.y, it.z) for it in positions]).reshape(-1, 3),
            )
        return self._arrays

    def distances(self, point: Vec) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        ids, positions = self.arrays
        offsets = positions - point.to_tuple()
        return ids, np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
