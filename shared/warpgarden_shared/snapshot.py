"""How another player's pose is packed into a snapshot's 11-byte row."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from .geometry import Pose, Vec, turn_between, turned
from .shell import Shell

MAX_ROWS = 64

_ROW = struct.Struct("<HhhhBBB")
_FULL_SCALE = 32767
_GROUNDED, _MOVING, _TELEPORTS_SHIFT = 1, 2, 4


class Row(NamedTuple):
    number: int  # the player's, for as long as they stay connected
    pose: Pose
    strides: int  # how many steps have moved them, modulo 256: the clock that others play them back by
    teleports: int  # modulo 16; a change means that they did not travel the way between
    grounded: bool
    moving: bool


def pack_row(row: Row, shell: Shell) -> bytes:
    unit = shell.extent / _FULL_SCALE
    x, y, z = (round(value / unit) for value in row.pose.position)
    # Turn 0 swings wildly around the south pole, so measure it where the receiver will.
    turn = turn_between(shell.upright(Vec(x, y, z) * unit), row.pose.rotation)
    flags = row.grounded * _GROUNDED | row.moving * _MOVING | row.teleports % 16 << _TELEPORTS_SHIFT
    return _ROW.pack(row.number, x, y, z, round(turn * 256 / 360) % 256, row.strides % 256, flags)


def unpack_rows(rows: bytes, shell: Shell) -> Iterator[Row]:
    unit = shell.extent / _FULL_SCALE
    for number, x, y, z, turn, strides, flags in _ROW.iter_unpack(rows):
        position = Vec(x, y, z) * unit
        pose = Pose(position, shell.upright(position) * turned(turn * 360 / 256))
        yield Row(number, pose, strides, flags >> _TELEPORTS_SHIFT, bool(flags & _GROUNDED), bool(flags & _MOVING))
