"""Who is told about whom, and what each client has been told already."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from warpgarden_shared.geometry import Vec
from warpgarden_shared.protocol import Snapshot
from warpgarden_shared.snapshot import MAX_ROWS


class Figure(NamedTuple):
    """An avatar as others get it."""

    name: str
    position: Vec
    row: bytes


class Crowd:
    """Where a zone's figures stand at one moment."""

    def __init__(self, figures: Mapping[int, Figure]) -> None:
        self._numbers = np.fromiter(figures, dtype=np.int64)
        self._positions = np.array([figure.position.to_tuple() for figure in figures.values()]).reshape(-1, 3)

    def nearest(self, point: Vec, but: int | None) -> list[int]:
        others = self._numbers != but
        numbers = self._numbers[others]
        if len(numbers) > MAX_ROWS:
            distances = np.square(self._positions[others] - point.to_tuple()).sum(axis=1)
            numbers = numbers[np.argpartition(distances, MAX_ROWS)[:MAX_ROWS]]
        return list(numbers.tolist())


class Interest:
    def __init__(self) -> None:
        self.wanted: list[int] = []
        self._told: dict[int, bytes] = {}

    def snapshot(self, figures: Mapping[int, Figure]) -> Snapshot | None:
        """What has changed since the last one, however many ticks ago that was."""
        told = self._told
        rows = {number: figures[number].row for number in self.wanted if number in figures}
        if rows == told:
            return None
        self._told = rows
        return Snapshot(
            b"".join(row for number, row in rows.items() if told.get(number) != row),
            tuple((number, figures[number].name) for number in rows.keys() - told.keys()),
            tuple(told.keys() - rows.keys()),
        )
