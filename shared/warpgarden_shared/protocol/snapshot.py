"""Reading a snapshot's rows, and packing a prop's 18 bytes. A player's are packed in `core/rows.py`."""

import struct
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from pyglm import glm

from ..core import rows as packing
from ..core.rows import FULL_SCALE, PLAYER
from ..geometry import Pose, Vec, quat, to_core, turned, xyzw
from ..zones.shape import Shape
from .codec import Malformed

MAX_PLAYER_ROWS = 64
MAX_PROP_ROWS = 128

_PROP = struct.Struct("<H3h4hBB")


class Row(NamedTuple):
    id: int  # a player keeps theirs for as long as they stay connected
    pose: Pose  # by the centre; a player's is upright
    step_count: int  # how many steps have moved it, modulo 256: the clock that it is played back by
    warps: int  # modulo 8; a change means that it came through a portal
    teleports: int  # modulo 4; a change means that it did not travel the way between
    grounded: bool
    moving: bool
    carrying: bool = False


def pack_prop(row: Row, shape: Shape) -> bytes:
    rotation = (round(value * FULL_SCALE) for value in xyzw(glm.normalize(row.pose.rotation)))
    flags = packing.flags_of(row.warps, row.teleports, row.grounded, row.moving, row.carrying)
    place = packing.quantised(to_core(row.pose.position), shape.extent)
    return _PROP.pack(row.id, *place, *rotation, row.step_count % 256, flags)


class LatestRows:
    """The latest row of each player in each zone, which is what their next move there starts from."""

    def __init__(self) -> None:
        self._zones: dict[str, dict[int, bytes]] = {}

    def whole(self, zone: str, rows: bytes, moves: bytes, is_known: Callable[[int], bool]) -> bytes:
        """The rows, and after them those that the moves lead to. Those of known players become the latest."""
        latest = self._zones.setdefault(zone, {})
        try:
            rows += packing.apply_moves(moves, latest)
        except ValueError as error:
            raise Malformed(str(error)) from None
        for at, (id, *_) in enumerate(_split(rows, PLAYER)):
            if is_known(id):
                latest[id] = rows[at * PLAYER.size : (at + 1) * PLAYER.size]
        return rows

    def forget(self, ids: set[int]) -> None:
        kept = ((zone, {id: row for id, row in it.items() if id not in ids}) for zone, it in self._zones.items())
        self._zones = {zone: latest for zone, latest in kept if latest}


def unpack_players(rows: bytes, shape: Shape) -> Iterator[Row]:
    for id, *place, turn, step_count, flags in _split(rows, PLAYER):
        position = _position(place, shape)
        yield _row(id, Pose(position, shape.upright(position) * turned(turn * 360 / 256)), step_count, flags)


def unpack_props(rows: bytes, shape: Shape) -> Iterator[Row]:
    for id, *place, x, y, z, w, step_count, flags in _split(rows, _PROP):
        if not (w or x or y or z):
            raise Malformed(f"prop {id} has no rotation")
        yield _row(id, Pose(_position(place, shape), glm.normalize(quat((x, y, z, w)))), step_count, flags)


def _split(rows: bytes, layout: struct.Struct) -> Iterator[tuple[int, ...]]:
    if len(rows) % layout.size:
        raise Malformed(f"{len(rows)} bytes are no whole number of rows of {layout.size}")
    return layout.iter_unpack(rows)


def _position(place: Sequence[int], shape: Shape) -> Vec:
    return Vec(*place) * (shape.extent / FULL_SCALE)


def _row(id: int, pose: Pose, step_count: int, flags: int) -> Row:
    warps = (flags >> packing.WARPS_SHIFT) % packing.WARPS
    teleports = (flags >> packing.TELEPORTS_SHIFT) % packing.TELEPORTS
    grounded, moving, carrying = flags & packing.GROUNDED, flags & packing.MOVING, flags & packing.CARRYING
    return Row(id, pose, step_count, warps, teleports, bool(grounded), bool(moving), bool(carrying))
