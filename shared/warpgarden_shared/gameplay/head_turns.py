"""How far an avatar's head turns toward where its player looks."""

import struct
from typing import NamedTuple

from ..geometry import wrapped

STEP_DEGREES = 6  # coarse, so that a hand resting on a mouse sends nothing
MAX_TURN_DEGREES, MAX_NOD_DEGREES = 66.0, 36.0
RESTING_PITCH_DEGREES = -25.0  # the walking camera looks down this far when its player looks ahead
PACKED = struct.Struct("<Hbb")  # a player's id, and their head's yaw and pitch


class HeadTurn(NamedTuple):
    """In degrees, from the way that the body faces: to the left, and up."""

    yaw: int = 0
    pitch: int = 0


AHEAD = HeadTurn()


def head_turn(yaw: float, pitch: float) -> HeadTurn:
    """For an aim that is measured from the way the body faces.

    The head comes back as the aim goes behind, so that a player who turns the camera round sees their own face.
    """
    yaw = wrapped(yaw)
    turn = min(abs(yaw), MAX_TURN_DEGREES, max(2 * (160 - abs(yaw)), 0)) * (1 if yaw > 0 else -1)
    nod = 0.6 * (pitch if pitch > 0 else min(pitch - RESTING_PITCH_DEGREES, 0))
    nod = min(max(nod, -MAX_NOD_DEGREES), MAX_NOD_DEGREES)
    return HeadTurn(round(turn / STEP_DEGREES) * STEP_DEGREES, round(nod / STEP_DEGREES) * STEP_DEGREES)
