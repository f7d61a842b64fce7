"""An avatar's pose, packed as the GPU takes it. No GL here."""

import struct
from collections.abc import Hashable
from typing import NamedTuple

from warpgarden_shared.gameplay.outfits import Outfit

from ..meshes.avatars import Posture
from ..view_tree import Plane

ROW_TEXELS = 9  # the position with the blink, the lean, the clip plane, and a bend for each joint

_pack = struct.Struct("12f").pack
_UNBENT = struct.pack("4f", 0, 0, 0, 1)
_pack_bends = struct.Struct("20f").pack


class Figure(NamedTuple):
    """One avatar in one place. Its `key` tells it from the others, and stays the same from frame to frame."""

    key: Hashable
    outfit: Outfit
    row: bytes  # as joints.glsl reads it


def figure(key: Hashable, outfit: Outfit, posture: Posture, clip: Plane) -> Figure:
    (position, lean), bends, shut = posture
    head = _pack(*position.to_tuple(), shut, lean.x, lean.y, lean.z, lean.w, *clip.as_vec4())
    return Figure(key, outfit, head + _UNBENT + _pack_bends(*[n for it in bends for n in (it.x, it.y, it.z, it.w)]))
