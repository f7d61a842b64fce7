"""A zone's avatars or props as others get them. What changed among them is worked out once, for all who watch."""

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
    position: Vec
    row: bytes
    appearance: Appearance | None = None


class News(NamedTuple):
    rows: dict[int, bytes]  # of every figure, and empty for one that is as it was
    recast: bool  # whether any came, went or changed their appearance


class Frame:
    """Figures as they were at one time."""

    def __init__(self, entities: dict[int, EntityState]) -> None:
        self.entities = entities
        self._serial = next(_serials)
        self._news: dict[int, News] = {}  # by serial, or each moment would keep all the earlier ones alive

    def since(self, earlier: "Frame") -> News:
        if (news := self._news.get(earlier._serial)) is None:
            before, rows = earlier.entities, {}
            recast = before.keys() != self.entities.keys()
            for number, entity in self.entities.items():
                was = before.get(number)
                rows[number] = b"" if was and was.row == entity.row else entity.row
                if was and was.appearance is not entity.appearance:
                    rows[number], recast = entity.row, True
            news = self._news[earlier._serial] = News(rows, recast)
        return news


class Entities(dict[int, EntityState]):
    """By number."""

    def __init__(self) -> None:
        super().__init__()
        self._moment: Frame | None = None
        self._arrays: tuple[NDArray[np.int64], NDArray[np.float64]] | None = None

    def show(self, number: int, entity: EntityState) -> None:
        self[number] = entity
        self._moment = self._arrays = None

    def hide(self, number: int) -> None:
        del self[number]
        self._moment = self._arrays = None

    @property
    def now(self) -> Frame:
        """The same object, until something changes."""
        if self._moment is None:
            self._moment = Frame(self.copy())
        return self._moment

    @property
    def arrays(self) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """Their numbers, and their positions."""
        if self._arrays is None:
            positions = np.array([entity.position.to_tuple() for entity in self.values()]).reshape(-1, 3)
            self._arrays = np.fromiter(self, dtype=np.int64), positions
        return self._arrays

    def distances(self, point: Vec) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        numbers, positions = self.arrays
        offsets = positions - point.to_tuple()
        return numbers, np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
