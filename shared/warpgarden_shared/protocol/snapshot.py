"""How what moves is packed into a snapshot's rows: 11 bytes for a player, 18 for a prop."""

import math
import struct
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pyglm import glm

from ..geometry import Pose, Vec, levelled, quat, turned, xyzw
from ..movement.body import Body
from ..zones.shape import Shape
from .codec import Malformed

MAX_PLAYER_ROWS = 64
MAX_PROP_ROWS = 128

_PLAYER = struct.Struct("<H3hBBB")
_PROP = struct.Struct("<H3h4hBB")
_FULL_SCALE = 32767
_GROUNDED, _MOVING, _CARRYING = 1, 2, 128
_WARPS_SHIFT, _WARPS, _TELEPORTS_SHIFT, _TELEPORTS = 2, 8, 5, 4


class Row(NamedTuple):
    id: int  # a player keeps theirs for as long as they stay connected
    pose: Pose  # by the centre; a player's is upright
    step_count: int  # how many steps have moved it, modulo 256: the clock that it is played back by
    warps: int  # modulo 8; a change means that it came through a portal
    teleports: int  # modulo 4; a change means that it did not travel the way between
    grounded: bool
    moving: bool
    carrying: bool = False


def pack_player(id: int, body: Body, step_count: int, teleports: int, carrying: bool, shape: Shape) -> bytes:
    x, y, z = place = _quantised(body.centre, shape)
    frame = body.frame
    if abs(frame.w) + abs(frame.y) < 0.1:  # turn 0 swings wildly around the south pole: measure as the receiver will
        received = _position(place, shape)
        frame = glm.conjugate(shape.upright(received)) * levelled(frame, shape.up(received))
    turn = math.atan2(frame.y, frame.w) / math.pi + body.facing / 360  # the frame's twist about its own up
    flags = _flags(body.warps, teleports, body.grounded, not body.at_rest, carrying)
    return _PLAYER.pack(id, x, y, z, round(turn * 256) % 256, step_count % 256, flags)


def pack_prop(row: Row, shape: Shape) -> bytes:
    rotation = (round(value * _FULL_SCALE) for value in xyzw(glm.normalize(row.pose.rotation)))
    flags = _flags(row.warps, row.teleports, row.grounded, row.moving, row.carrying)
    return _PROP.pack(row.id, *_quantised(row.pose.position, shape), *rotation, row.step_count % 256, flags)


def unpack_players(rows: bytes, shape: Shape) -> Iterator[Row]:
    for id, *place, turn, step_count, flags in _split(rows, _PLAYER):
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


def _quantised(position: Vec, shape: Shape) -> Sequence[int]:
    x, y, z = glm.clamp(position / shape.extent, -1.0, 1.0) * _FULL_SCALE
    return round(x), round(y), round(z)


def _position(place: Sequence[int], shape: Shape) -> Vec:
    return Vec(*place) * (shape.extent / _FULL_SCALE)


def _flags(warps: int, teleports: int, grounded: bool, moving: bool, carrying: bool) -> int:
    counts = warps % _WARPS << _WARPS_SHIFT | teleports % _TELEPORTS << _TELEPORTS_SHIFT
    return grounded * _GROUNDED | moving * _MOVING | carrying * _CARRYING | counts


def _row(id: int, pose: Pose, step_count: int, flags: int) -> Row:
    warps, teleports = (flags >> _WARPS_SHIFT) % _WARPS, (flags >> _TELEPORTS_SHIFT) % _TELEPORTS
    return Row(id, pose, step_count, warps, teleports, *(bool(flags & it) for it in (_GROUNDED, _MOVING, _CARRYING)))
