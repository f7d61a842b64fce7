"""Players' rows between the nodes of a cluster. Each node knows a player by an id of its own."""

from typing import Final, final

from .entity import Entity
from .rows import FULL_SCALE, PLAYER, coordinate
from .vectors import Vec3

_ROW_BYTES: Final[int] = PLAYER.size


@final
class SentRow:
    """One of this node's players, and the latest row that another node was sent."""

    def __init__(self, entity: Entity) -> None:
        self.entity = entity
        self.row = entity.row


@final
class RemoteRow:
    """Another node's player, as this one shows it."""

    def __init__(self, id: int, entity: Entity) -> None:
        self.id = id
        self.entity = entity
        self.extent = 0.0  # of its zone, once that is loaded here
        self._id_bytes = bytes([id & 255, id >> 8])

    def update(self, row: bytes) -> None:
        scale = self.extent / FULL_SCALE
        centre = Vec3(coordinate(row, 2) * scale, coordinate(row, 4) * scale, coordinate(row, 6) * scale)
        self.entity.update_player(centre, self._id_bytes + row[2:])


def take_changed_rows(players: dict[int, SentRow]) -> bytes:
    rows: list[bytes] = []
    for sent in players.values():
        if sent.entity.row is not sent.row:
            sent.row = sent.entity.row
            rows.append(sent.row)
    return b"".join(rows)


def apply_rows(rows: bytes, players: dict[int, RemoteRow]) -> None:
    """The players are listed by the ids that the sender has for them."""
    for at in range(0, len(rows), _ROW_BYTES):
        players[rows[at] | rows[at + 1] << 8].update(rows[at : at + _ROW_BYTES])
