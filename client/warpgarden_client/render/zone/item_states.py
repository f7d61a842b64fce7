"""Which pieces of items show, and where, as those items go on and off, or grow. No GL here."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones.catalogue import RIPE_STAGE, Catalogue, Kind
from warpgarden_shared.zones.crops import stage_of
from warpgarden_shared.zones.zone import Item

from ...session.world.gardens import CropLooks
from ..gl.instances import INSTANCE_LAYOUT, POSITION, ROTATION, Instances, item_instance
from ..meshes.pieces import Piece, displacement, pieces_of
from ..meshes.quaternions import product, rotated

MOVE_SECONDS = 0.3
MIN_ROOF_SQUARE_METRES = 1.0  # a bridge keeps the rain off, and a door does not

Run = tuple[Piece, Sequence[Item]]  # a piece, and the items that have it
PlacedPiece = tuple[Piece, Instances]


class ItemStates:
    """Holds an instance row for each item of each run. A change of state writes only to its own item's rows."""

    def __init__(self, runs: Sequence[Run], flipped: frozenset[int]) -> None:
        packed = b"".join([item_instance(item) for _, items in runs for item in items])
        self.resting = _rows(packed).copy()
        self.instances, self.shown = self.resting.copy(), np.ones(len(self.resting), np.bool)
        self.shelter = object()  # replaced whenever something that keeps the rain off comes, goes or moves
        self.changes = 0  # how often `instances` or `shown` has changed
        self._flipped, self._clock = flipped, 0.0
        self._switched_rows: defaultdict[int, list[int]] = defaultdict(list)  # by item
        self._movers: defaultdict[int, list[int]] = defaultdict(list)  # by item, as indices of the arrays below
        self._kickers: defaultdict[int, list[int]] = defaultdict(list)  # likewise, for launch pads
        self._roofs: set[int] = set()
        self._looks: CropLooks = {}
        self._growing: defaultdict[int, list[tuple[int, Piece]]] = defaultdict(list)  # by crop: rows, and their pieces
        rows: list[int] = []
        movements, goals, roofs = [], [], []
        for first, piece, items in _changing(runs):
            kind = piece.kind
            kicks, is_roof = kind.behaviour == "launch_pad", _is_roof(kind)
            for row, item in enumerate(items, first):
                is_on = kind.traits.rests_on != (item.id in flipped)
                if piece.depends_on_growth:
                    self._growing[item.id].append((row, piece))
                    self.shown[row] = piece.shows_at(RIPE_STAGE if item.growth is None else stage_of(item.growth), True)
                if is_roof:
                    self._roofs.add(item.id)
                if piece.on is not None:
                    self._switched_rows[item.id].append(row)
                    self.shown[row] = piece.on == is_on
                if piece.movement:
                    (self._kickers if kicks else self._movers)[item.id].append(len(rows))
                    rows.append(row)
                    movements.append(piece.movement)
                    goals.append(is_on and not kicks)
                    roofs.append(is_roof)
        self._rows, self._movements = np.array(rows, np.intp), np.array(movements, float).reshape(-1, 3, 3)
        self._goals, self._is_roof = np.array(goals, np.bool), np.array(roofs, np.bool)
        self._progress = self._goals.astype(float)
        self._is_moving = False
        if self._goals.any():
            self._pose(self._goals.nonzero()[0])

    def switch(self, flipped: frozenset[int]) -> None:
        changed, self._flipped = flipped ^ self._flipped, flipped
        self.shown[[row for id in changed for row in self._switched_rows.get(id, ())]] ^= True
        self.changes += 1
        if movers := [mover for id in changed for mover in self._movers.get(id, ())]:
            self._goals[movers] ^= True
            self._is_moving = True
        if not self._roofs.isdisjoint(changed):
            self.shelter = object()

    def move(self, moved: Mapping[int, Item]) -> None:
        """Give some rows the new places of their items."""
        rows = list(moved)
        self.resting[rows] = self.instances[rows] = _rows(b"".join(map(item_instance, moved.values())))
        self.changes += 1
        self.shelter = object()
        if len(movers := np.isin(self._rows, rows).nonzero()[0]):
            self._pose(movers)

    def grow(self, looks: CropLooks) -> None:
        was, self._looks = self._looks, looks
        if looks is not was:
            for id, look in looks.items():
                for row, piece in self._growing.get(id, ()) if look != was.get(id) else ():
                    self.shown[row] = piece.shows_at(look.stage, look.is_wet)
                    self.changes += 1

    def kick(self, pad: int) -> None:
        """Throw a launch pad's moving pieces all the way out, from where they sink back."""
        if kickers := self._kickers.get(pad):
            self._progress[kickers], self._is_moving = 1, True
            self._pose(np.array(kickers))

    def advance(self, clock: float) -> None:
        """Move the pieces that are in motion, by the time since the last call."""
        most, self._clock = (clock - self._clock) / MOVE_SECONDS, clock
        if self._is_moving and most:
            (movers,) = (self._progress != self._goals).nonzero()
            was = self._progress[movers]
            self._progress[movers] = np.clip(self._goals[movers], was - most, was + most)
            self._is_moving = bool(len(movers))
            self._pose(movers)

    def _pose(self, movers: NDArray[np.intp]) -> None:
        rows, progress = self._rows[movers], self._progress[movers]
        offsets, turns = displacement(self._movements[movers], progress * progress * (3 - 2 * progress))
        resting = self.resting[rows]
        self.instances[rows, POSITION] = resting[:, POSITION] + rotated(resting[:, ROTATION], offsets)
        self.instances[rows, ROTATION] = product(resting[:, ROTATION], turns)
        self.changes += 1
        if self._is_roof[movers].any():
            self.shelter = object()


def runs_of(kind: Kind, items: Sequence[Item]) -> Iterator[Run]:
    for piece in pieces_of(kind):
        if having := [item for item in items if _is(item, piece.needs)] if piece.needs else items:
            yield piece, having


def placed_pieces(
    catalogue: Catalogue, items: Iterable[Item], flipped: frozenset[int] = frozenset()
) -> list[PlacedPiece]:
    """What shows of some loose items, once they have come to rest."""
    by_kind: defaultdict[str, list[Item]] = defaultdict(list)
    for item in items:
        by_kind[item.kind].append(item)
    runs = [run for name, alike in by_kind.items() for run in runs_of(catalogue[name], alike)]
    states, placed, start = ItemStates(runs, flipped), [], 0
    for piece, having in runs:
        rows = slice(start, start := start + len(having))
        placed.append((piece, states.instances[rows][states.shown[rows]].tobytes()))
    return placed


def _rows(packed: Instances) -> Floats:
    return np.frombuffer(packed, np.float32).reshape(-1, sum(INSTANCE_LAYOUT))


def _changing(runs: Sequence[Run]) -> Iterator[tuple[int, Piece, Sequence[Item]]]:
    """The runs that depend on a state, each after the number of its first row."""
    first = 0
    for piece, items in runs:
        if piece.on is not None or piece.movement or piece.depends_on_growth:
            yield first, piece, items
        first += len(items)


def _is(item: Item, condition: str) -> bool:
    if condition in ("wet", "dry"):  # these change without an edit, so the item gets rows for both
        return True
    settings = item.settings
    return settings.get("locked") is True if condition == "locked" else not str(settings.get("text", "")).strip()


def _is_roof(kind: Kind) -> bool:
    area = max(solid.size[0] * solid.size[2] for solid in kind.solids)
    return kind.traits.passable == "flipped" and area > MIN_ROOF_SQUARE_METRES
