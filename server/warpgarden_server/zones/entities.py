"""A zone's avatars or props, as snapshots show them. Clients with the same baseline share one delta."""

from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from warpgarden_shared.gameplay.appearance import Appearance
from warpgarden_shared.geometry import Vec

_serials = count()


@dataclass(slots=True)
class EntityState:
    name: str  # a prop's is its kind
    position: Vec  # the centre
    row: bytes
    appearance: Appearance | None = None


class Delta(NamedTuple):
    rows: dict[int, bytes]  # of every entity, and empty for one that has not changed
    structural: bool  # whether any entered, left or changed its appearance


class Frame:
    """The entities at one instant."""

    def __init__(self, entities: dict[int, EntityState]) -> None:
        self.entities = entities
        self._serial = next(_serials)
        self._deltas: dict[int, Delta] = {}  # by serial, or each frame would keep all the earlier ones alive

    def since(self, baseline: "Frame") -> Delta:
        if (delta := self._deltas.get(baseline._serial)) is None:
            before, rows = baseline.entities, {}
            structural = before.keys() != self.entities.keys()
            for id, entity in self.entities.items():
                was = before.get(id)
                rows[id] = b"" if was and was.row == entity.row else entity.row
                if was and was.appearance is not entity.appearance:
                    rows[id], structural = entity.row, True
            delta = self._deltas[baseline._serial] = Delta(rows, structural)
        return delta


class Entities(dict[int, EntityState]):
    """By id."""

    def __init__(self) -> None:
        super().__init__()
        self.turnover = 0  # how often one has entered or left
        self._frame: Frame | None = None
        self._arrays: tuple[NDArray[np.int64], NDArray[np.float64]] | None = None

    def show(self, id: int, entity: EntityState) -> None:
        if id not in self:
            self.turnover += 1
        self[id] = entity
        self._frame = self._arrays = None

    def hide(self, id: int) -> None:
        if self.pop(id, None):
            self.turnover += 1
            self._frame = self._arrays = None

    @property
    def frame(self) -> Frame:
        """The same object, until something changes."""
        if self._frame is None:
            self._frame = Frame(self.copy())
        return self._frame

    @property
    def arrays(self) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """Their ids, and their positions."""
        if self._arrays is None:
            positions = np.array([entity.position.to_tuple() for entity in self.values()]).reshape(-1, 3)
            self._arrays = np.fromiter(self, dtype=np.int64), positions
        return self._arrays

    def distances(self, point: Vec) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        ids, positions = self.arrays
        offsets = positions - point.to_tuple()
        return ids, np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
