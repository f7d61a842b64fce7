"""How a player is packed for a snapshot: a row of 11 bytes, or a move of 8 from the row before."""

import math
import struct
from typing import Final

from .state import BodyState
from .surfaces import Surface
from .vectors import UP, Vec3, clamped, levelled, smallest_rotation

PLAYER: Final = struct.Struct("<H3hBBB")  # id, place, turn, step count and flags
MOVE: Final = struct.Struct("<4H")  # id, and three numbers: 12 bits of an axis over half of the turn, or the steps
FULL_SCALE: Final = 32767

GROUNDED: Final = 1
MOVING: Final = 2
WARPS_SHIFT: Final = 2
WARPS: Final = 8
TELEPORTS_SHIFT: Final = 5
TELEPORTS: Final = 4
CARRYING: Final = 128

_FLAGS_AT: Final = 10
_HALF_SPAN: Final = 2048  # of a move's 12 bits along each axis

_pack_player: Final = PLAYER.pack
_unpack_player: Final = PLAYER.unpack
_pack_move: Final = MOVE.pack
_moves_of: Final = MOVE.iter_unpack

_Fields = tuple[int, int, int, int, int, int, int]


def flags_of(warps: int, teleports: int, grounded: bool, moving: bool, carrying: bool) -> int:
    counts = warps % WARPS << WARPS_SHIFT | teleports % TELEPORTS << TELEPORTS_SHIFT
    return (GROUNDED if grounded else 0) | (MOVING if moving else 0) | (CARRYING if carrying else 0) | counts


def quantised(position: Vec3, extent: float) -> tuple[int, int, int]:
    return _scaled(position.x / extent), _scaled(position.y / extent), _scaled(position.z / extent)


def _scaled(share: float) -> int:
    return round(clamped(share, -1.0, 1.0) * FULL_SCALE)


def pack_player(id: int, body: BodyState, step_count: int, teleports: int, carrying: bool, surface: Surface) -> bytes:
    x, y, z = quantised(body.centre(), surface.extent)
    frame = body.frame
    if abs(frame.w) + abs(frame.y) < 0.1:  # turn 0 swings wildly around the south pole: measure as the receiver will
        up = surface.up(Vec3(float(x), float(y), float(z)) * (surface.extent / FULL_SCALE))
        frame = smallest_rotation(UP, up).conjugate() @ levelled(frame, up)
    turn = math.atan2(frame.y, frame.w) / math.pi + body.facing / 360  # the frame's twist about its own up
    flags = flags_of(body.warps, teleports, body.grounded, not body.is_at_rest(), carrying)
    return _pack_player(id, x, y, z, round(turn * 256) % 256, step_count % 256, flags)


def has_same_flags(row: bytes, other: bytes) -> bool:
    return row[_FLAGS_AT] == other[_FLAGS_AT]


def pack_move(before: bytes, after: bytes) -> bytes:
    """What turns a player's row into a later one with the same flags. It is empty if that is more than a move holds."""
    x = coordinate(after, 2) - coordinate(before, 2) + _HALF_SPAN
    y = coordinate(after, 4) - coordinate(before, 4) + _HALF_SPAN
    z = coordinate(after, 6) - coordinate(before, 6) + _HALF_SPAN
    turn, steps = after[8], (after[9] - before[9]) % 256
    if not 0 <= x | y | z < 2 * _HALF_SPAN or steps > 15:
        return b""
    return _pack_move(after[0] | after[1] << 8, x << 4 | turn >> 4, y << 4 | turn & 15, z << 4 | steps)


def coordinate(row: bytes, at: int) -> int:
    """Once compiled, this is many times as quick as unpacking the row."""
    return ((row[at] | row[at + 1] << 8) ^ 0x8000) - 0x8000


def apply_moves(moves: bytes, rows: dict[int, bytes]) -> bytes:
    """The rows that some moves lead to from the latest `rows`, by id. Raises `ValueError` if they do not fit."""
    if len(moves) % MOVE.size:
        raise ValueError(f"{len(moves)} bytes are no whole number of moves of {MOVE.size}")
    results: list[bytes] = []
    for fields in _moves_of(moves):
        move: tuple[int, int, int, int] = fields
        id, first, second, third = move
        if (before := rows.get(id)) is None:
            raise ValueError(f"player {id} moves, but has had no row in that zone")
        old: _Fields = _unpack_player(before)
        x, y, z = _moved(old[1], first), _moved(old[2], second), _moved(old[3], third)
        results.append(
            _pack_player(id, x, y, z, (first & 15) << 4 | second & 15, (old[5] + (third & 15)) % 256, old[6])
        )
    return b"".join(results)


def _moved(coordinate: int, field: int) -> int:
    if abs(result := coordinate + (field >> 4) - _HALF_SPAN) > FULL_SCALE:
        raise ValueError("a move leads out of its zone")
    return result
