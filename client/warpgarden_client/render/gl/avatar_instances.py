"""An avatar's pose, packed as the GPU takes it. No GL here."""

import struct
from collections.abc import Hashable
from typing import NamedTuple

from warpgarden_shared.gameplay.outfits import Outfit
from warpgarden_shared.geometry import NO_TURN

from ..avatars.animation import Posture
from ..view_tree import NO_CLIP, Plane

ROW_TEXELS = 10  # the position with the blink, the lean, the clip plane, a bend for each joint, and the mouth's size

_pack = struct.Struct(f"{4 * ROW_TEXELS}f").pack
_UNBENT, _UNCLIPPED = NO_TURN.to_tuple(), NO_CLIP.as_vec4()


class AvatarInstance(NamedTuple):
    """One posed avatar. Its `key` identifies it from frame to frame."""

    key: Hashable
    outfit: Outfit
    row: bytes  # as joints.glsl reads it


def avatar_instance(key: Hashable, outfit: Outfit, posture: Posture, clip: Plane) -> AvatarInstance:
    (position, lean), (head, left_arm, left_leg, right_arm, right_leg), shut, mouth = posture
    left, right = left_arm.to_tuple() + left_leg.to_tuple(), right_arm.to_tuple() + right_leg.to_tuple()
    trunk = (*position.to_tuple(), shut, *lean.to_tuple(), *(_UNCLIPPED if clip is NO_CLIP else clip.as_vec4()))
    width = min(8 * mouth, 0.8 + 0.2 * mouth)  # lips part along their whole length before the jaw drops
    return AvatarInstance(key, outfit, _pack(*trunk, *_UNBENT, *head.to_tuple(), *left, *right, width, mouth, 0, 0))
