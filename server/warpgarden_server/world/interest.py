"""Who is told about what moves, and what each client has been told already."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from warpgarden_shared.geometry import Vec
from warpgarden_shared.manners import Manner
from warpgarden_shared.notices import Rows, Snapshot
from warpgarden_shared.snapshot import MAX_PLAYER_ROWS, MAX_PROP_ROWS


class Figure(NamedTuple):
    """An avatar or a prop, as others get it."""

    name: str  # a prop's is its kind
    position: Vec
    row: bytes
    manner: Manner | None = None


class Figures(dict[int, Figure]):
    """A zone's avatars, or its props, by number."""

    def __init__(self) -> None:
        super().__init__()
        self._arrays: tuple[NDArray[np.int64], NDArray[np.float64]] | None = None

    def show(self, number: int, figure: Figure) -> None:
        self[number], self._arrays = figure, None

    def hide(self, number: int) -> None:
        del self[number]
        self._arrays = None

    @property
    def arrays(self) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """Their numbers, and their positions."""
        if self._arrays is None:
            positions = np.array([figure.position.to_tuple() for figure in self.values()]).reshape(-1, 3)
            self._arrays = np.fromiter(self, dtype=np.int64), positions
        return self._arrays

    def distances(self, point: Vec) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        numbers, positions = self.arrays
        return numbers, np.linalg.norm(positions - point.to_tuple(), axis=1)


class Sight(NamedTuple):
    """A zone, as a client sees into it: from a point of it that is some way from their own body."""

    zone: str
    players: Figures
    props: Figures
    point: Vec
    distance: float = 0.0


class Interest:
    def __init__(self) -> None:
        self._wanted: set[int] = set()
        self._told: dict[int, tuple[str, bytes, Manner | None]] = {}

    def choose(self, sights: list[Sight], but: int | None) -> None:
        """Settle on the nearest players and props, those seen through portals included."""
        players = _nearest([(it.players, it) for it in sights], MAX_PLAYER_ROWS + (but is not None))
        self._wanted = (players - {but}) | _nearest([(it.props, it) for it in sights], MAX_PROP_ROWS)

    def snapshot(self, sights: Iterable[Sight]) -> Snapshot | None:
        """What has changed since the last one, however many ticks ago that was."""
        before, now = self._told, {}
        entered: list[tuple[int, str, Manner | None]] = []

        def changed(zone: str, figures: Mapping[int, Figure]) -> bytes:
            rows = []
            for number in self._wanted & figures.keys():
                name, _, row, manner = figures[number]
                now[number] = told = (zone, row, manner)
                if (earlier := before.get(number)) != told:
                    rows.append(row)
                    if earlier is None or earlier[2] != manner:
                        entered.append((number, name, manner))
            return b"".join(rows)

        zones = (Rows(it.zone, changed(it.zone, it.players), changed(it.zone, it.props)) for it in sights)
        rows = tuple(it for it in zones if it.players or it.props)
        self._told, left = now, tuple(before.keys() - now.keys())
        return Snapshot(rows, tuple(entered), left) if rows or left else None


def _nearest(crowds: list[tuple[Figures, Sight]], count: int) -> set[int]:
    if sum(len(figures) for figures, _ in crowds) <= count:
        return {number for figures, _ in crowds for number in figures}
    measured = [(*figures.distances(sight.point), sight.distance) for figures, sight in crowds]
    numbers = np.concatenate([numbers for numbers, _, _ in measured])
    distances = np.concatenate([distances + farther for _, distances, farther in measured])
    return set(numbers[np.argpartition(distances, count)[:count]].tolist())
