"""A player or a prop, as snapshots show it. It is packed once, for all the clients that get it."""

from typing import final

from .rows import has_same_flags, pack_move
from .vectors import Vec3


@final
class Entity:
    __slots__ = ("_last_move", "_older_move", "appearance", "last_row", "name", "older_row", "position", "row")

    def __init__(self, name: str, position: Vec3, row: bytes, appearance: object = None) -> None:
        self.name = name  # a prop's is its kind
        self.appearance = appearance
        self.position = position  # the centre
        self.row = row
        # A player's two rows before that, back to when they last started, stopped, landed or warped.
        self.last_row: bytes | None = None
        self.older_row: bytes | None = None
        self._last_move: bytes | None = None
        self._older_move: bytes | None = None

    def update_player(self, position: Vec3, row: bytes) -> None:
        self.position = position
        if row != self.row:
            goes_on = has_same_flags(row, self.row)
            self.older_row = self.last_row if goes_on else None
            self.last_row = self.row if goes_on else None
            self.row, self._last_move, self._older_move = row, None, None

    def update_prop(self, position: Vec3, row: bytes) -> None:
        self.position = position
        if row != self.row:
            self.row = row

    def move_from(self, row: bytes) -> bytes:
        """The move from a row that a client has to the present one, or nothing if it must have the whole row."""
        if row is self.older_row:
            if self._older_move is None:
                self._older_move = pack_move(row, self.row)
            return self._older_move
        if row is self.last_row:
            if self._last_move is None:
                self._last_move = pack_move(row, self.row)
            return self._last_move
        return b""

    def frozen(self) -> "Entity":
        """A copy that stays as this is now."""
        return Entity(self.name, self.position, self.row, self.appearance)


@final
class Turnover:
    """How often one of a zone's players, or of its props, has come, gone or changed its appearance."""

    def __init__(self) -> None:
        self.count = 0
