"""What one client was last told of a zone's players or props, and the rows that bring it up to date."""

from typing import Final, final

from .rows import has_same_flags, pack_move
from .vectors import Vec3

FULL_RATE_METRES: Final = 10.0  # players who are farther are sent in every second snapshot


@final
class EntityState:
    """A player or a prop at one instant. It is packed once, for all the clients that get it."""

    __slots__ = ("_moves", "appearance", "name", "position", "row")

    def __init__(self, name: str, position: Vec3, row: bytes, appearance: object = None) -> None:
        self.name = name  # a prop's is its kind
        self.position = position  # the centre
        self.row = row
        self.appearance = appearance
        self._moves: dict[bytes, bytes] = {}

    def move_from(self, row: bytes) -> bytes:
        if (move := self._moves.get(row)) is None:
            move = self._moves[row] = pack_move(row, self.row)
        return move


@final
class _Known:
    __slots__ = ("id", "is_odd", "row")

    def __init__(self, id: int, row: bytes) -> None:
        self.id: object = id  # only ever a key: a compiled `int` would be boxed anew for each look-up
        self.is_odd = id % 2 == 1
        self.row = row  # empty until the client has had one


@final
class Baseline:
    def __init__(self) -> None:
        self.is_behind = False  # whether the latest `changes` left a far player for the next
        self._known: list[_Known] = []

    def follow(self, ids: set[int], fresh: set[int]) -> None:
        """From now on, tell of these. Those that are new here, or `fresh`, get a whole row."""
        rows = {it.id: it.row for it in self._known}
        self._known = [_Known(id, b"" if id in fresh else rows.get(id, b"")) for id in ids]

    def rows(self, entities: dict[int, EntityState]) -> bytes:
        """The whole row of each that has changed."""
        rows: list[bytes] = []
        for known in self._known:
            row = _state(entities, known).row
            if row != known.row:
                known.row = row
                rows.append(row)
        return b"".join(rows)

    def changes(self, entities: dict[int, EntityState], near: list[Vec3] | None, is_odd: bool) -> tuple[bytes, bytes]:
        """The rows and the moves of players. Of those who are `near` no point, half are left for the next time.

        One who starts, stops, lands or warps is never left, so that others see that when they would at the full rate.
        """
        rows: list[bytes] = []
        moves: list[bytes] = []
        self.is_behind = False
        for known in self._known:
            state, before = _state(entities, known), known.row
            if state.row is before:
                continue
            if not before or not has_same_flags(before, state.row):
                rows.append(state.row)
            elif known.is_odd != is_odd and near is not None and not _is_near(state.position, near):
                self.is_behind = True
                continue
            elif state.row != before:
                if move := state.move_from(before):
                    moves.append(move)
                else:
                    rows.append(state.row)
            known.row = state.row
        return b"".join(rows), b"".join(moves)


def _state(entities: dict[int, EntityState], known: _Known) -> EntityState:
    return entities[known.id]  # type: ignore[index]


def _is_near(position: Vec3, points: list[Vec3]) -> bool:
    for point in points:  # noqa: SIM110
        if position.distance(point) <= FULL_RATE_METRES:
            return True
    return False
