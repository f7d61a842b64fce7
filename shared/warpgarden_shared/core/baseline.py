"""What one client was last told of a zone's players and props, and the rows that bring it up to date."""

from typing import Final, final

from .entity import Entity, Turnover
from .state import BodyState
from .vectors import Vec3

FULL_RATE_METRES: Final = 10.0  # players who are farther are sent in every second snapshot

PlainRows = tuple[str, bytes, bytes, bytes]  # a zone, the rows of its players and of its props, and the moves


@final
class Baseline:
    """Rows are told apart by identity: an entity keeps the same `bytes` until it changes."""

    def __init__(self, zone: str, exits: list[Vec3] | None, turnovers: tuple[Turnover, Turnover]) -> None:
        self.zone = zone
        self.turnovers = turnovers  # of its players and its props
        self.turnover = self.turnover_now()
        self.exits = exits  # of the portals near the client's body, if there are any
        self.players: list[Entity] = []
        self.player_rows: list[bytes] = []  # the latest that the client has of each, or else empty
        self.has_left_any = False  # for their next turn, in the latest call
        self.has_props = False
        self.props: list[Entity] = []
        self.prop_rows: list[bytes] = []

    def turnover_now(self) -> int:
        return self.turnovers[0].count + self.turnovers[1].count

    def changes(self, viewer: Vec3 | None, turn: int) -> tuple[bytes, bytes]:
        """The players' rows and moves. With a `turn` of 0 or 1, one half of the far players wait for the next.

        Nobody waits twice, and nor does one who starts, stops, lands or warps.
        """
        rows: list[bytes] = []
        moves: list[bytes] = []
        self.has_left_any = False
        players, known = self.players, self.player_rows
        for index, player in enumerate(players):
            if (row := known[index]) is player.row:
                continue
            if index & 1 == turn and row is player.last_row and self._is_far(player.position, viewer):
                self.has_left_any = True
                continue
            if move := player.move_from(row):
                moves.append(move)
            elif row != player.row:
                rows.append(player.row)
            known[index] = player.row
        return b"".join(rows), b"".join(moves)

    def _is_far(self, position: Vec3, viewer: Vec3 | None) -> bool:
        if viewer is not None and position.distance(viewer) <= FULL_RATE_METRES:
            return False
        if self.exits is not None:
            for exit in self.exits:
                if position.distance(exit) <= FULL_RATE_METRES:
                    return False
        return True


@final
class Baselines:
    """Those of all the zones that a client sees into. Its body is in the first."""

    def __init__(self, takes_moves: bool) -> None:
        self.zones: list[Baseline] = []
        self._takes_moves = takes_moves
        self._turn = 0

    def is_stale(self) -> bool:
        """Whether any entity has come, gone or changed its appearance since they were made."""
        for it in self.zones:  # noqa: SIM110
            if it.turnover_now() != it.turnover:
                return True
        return False

    def changes(self, body: BodyState | None) -> list[PlainRows] | None:
        """None if they are stale."""
        if self.is_stale():
            return None
        if body is not None and self._takes_moves:
            self._turn ^= 1
            changes = self._changes(body.centre(), self._turn)
            if changes or not any(it.has_left_any for it in self.zones):
                return changes
        return self._changes(None, -1)  # nobody need wait if the snapshot would be empty without them

    def _changes(self, viewer: Vec3 | None, turn: int) -> list[PlainRows]:
        changes: list[PlainRows] = []
        for it in self.zones:
            if self._takes_moves:
                players, moves = it.changes(viewer, turn)
            else:
                players, moves = _whole_rows(it.players, it.player_rows), b""
            props = _whole_rows(it.props, it.prop_rows) if it.has_props else b""
            if players or props or moves:
                changes.append((it.zone, players, props, moves))
            viewer = None
        return changes


def _whole_rows(entities: list[Entity], known: list[bytes]) -> bytes:
    rows: list[bytes] = []
    for index, entity in enumerate(entities):
        if known[index] is not entity.row:
            if known[index] != entity.row:
                rows.append(entity.row)
            known[index] = entity.row
    return b"".join(rows)
