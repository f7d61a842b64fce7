"""How an avatar moves: it walks, jumps, swims, carries, sits, gestures, blinks and turns its head. No GL here."""

import math
import zlib
from typing import NamedTuple

from pyglm import glm

from warpgarden_shared.gameplay.appearance import Gesture
from warpgarden_shared.geometry import NO_TURN, UP, Pose, Quat, Vec, aimed, flattened, rolled
from warpgarden_shared.movement.collision import HEIGHT

from ..scene import SceneAvatar
from .figure import HIP

STRIDE_METRES = 2.2  # covered by a left and a right step
MAX_STRIDES_PER_SECOND = 3.5
BLINK_INTERVAL_SECONDS, BLINK_SECONDS = 3.7, 0.13
SHUT = 0.85  # the share of their height that eyes lose


class Posture(NamedTuple):
    trunk: Pose  # of the point between the feet
    bends: tuple[Quat, ...]  # from the trunk: of the head, the left arm and leg, and the right arm and leg
    shut: float  # how far the eyes are


def strides_per_second(speed: float) -> float:
    return min(speed / STRIDE_METRES, MAX_STRIDES_PER_SECOND)


class _AnimationState(NamedTuple):
    """`walking` and the fields after it ease from frame to frame. All but the head's angles are weights from 0 to 1."""

    age: float = 0.0  # seconds
    phase: float = 0.0  # of a stride, in radians
    gesture: Gesture | None = None  # the latest
    walking: float = 0.0
    running: float = 0.0
    airborne: float = 0.0
    carrying: float = 0.0
    sitting: float = 0.0
    gesturing: float = 0.0
    swimming: float = 0.0
    head_yaw: float = 0.0
    head_pitch: float = 0.0


class _BodyPose(NamedTuple):
    """`rise` is in metres, and the rest are joint angles in degrees. An arm is raised forward, then sideways."""

    rise: float = 0.0
    twist: float = 0.0
    stoop: float = 0.0
    left_forward: float = 0.0
    left_out: float = 28.0
    right_forward: float = 0.0
    right_out: float = 28.0
    nod: float = 0.0
    tilt: float = 0.0


class Animator:
    """Animates avatars procedurally. It keeps state only for those that were posed in the last frame."""

    def __init__(self) -> None:
        self.bobs = True
        self._seconds = 0.0
        self._before: dict[str, _AnimationState] = {}
        self._states: dict[str, _AnimationState] = {}

    def begin_frame(self, seconds: float) -> None:
        self._before, self._states, self._seconds = self._states, {}, seconds

    def posture(self, avatar: SceneAvatar, *, swims: bool = False) -> Posture:
        """Advance an avatar's animation by this frame's time, and return how it stands."""
        seconds, ease = self._seconds, 1 - math.exp(-self._seconds / 0.08)
        _, (_, rotation), velocity, grounded = avatar.motion
        _, gesture, seat, _ = avatar.appearance or (None, None, None, None)
        speed = glm.length(flattened(velocity, rotation * UP))
        moving = (min(speed / 3, 1) * grounded, glm.smoothstep(6.0, 12.0, speed), not grounded)
        wanted = (*moving, avatar.carrying, bool(seat), bool(gesture), swims and not seat, *avatar.head)
        was = self._before.get(avatar.name) or _AnimationState(_first_age(avatar.name), 1.2, gesture, *wanted)
        phase = was.phase + math.tau * strides_per_second(speed) * seconds
        eased = [old + (new - old) * ease for old, new in zip(was[3:], wanted, strict=True)]
        state = self._states[avatar.name] = _AnimationState(was.age + seconds, phase, gesture or was.gesture, *eased)
        return _posture(avatar, state, self.bobs)


def _first_age(name: str) -> float:
    """So that a crowd does not blink as one."""
    return 0.5 + zlib.crc32(name.encode()) % 300 / 100


def _posture(avatar: SceneAvatar, state: _AnimationState, bobs: bool) -> Posture:
    age, phase, gesture, walking, running, airborne, carrying, sitting, gesturing, swimming, yaw, pitch = state
    swing, out = math.sin(phase) * walking * (40 + 25 * running), (28 + 85 * airborne) * (1 - 0.8 * carrying)
    body_pose = _BodyPose(
        0.05 * abs(math.cos(phase)) * walking + 0.008 * math.sin(2 * age),
        5 * math.sin(phase) * walking,
        (4 + 12 * running) * walking,
        *(glm.mix(swing + 25 * sitting, 100.0, carrying), out),
        *(glm.mix(25 * sitting - swing, 100.0, carrying), out),
    )
    if swimming > 0.01:
        body_pose = _blended(body_pose, _swimming_pose(age, walking, carrying), swimming)
        swing = glm.mix(swing, 22 * math.sin(9 * age), swimming)
    if gesture and gesturing > 0.01:
        body_pose = _blended(body_pose, _gesture_pose(gesture, age), gesturing)
    centre, rotation = avatar.motion.pose
    # A swimmer who lies forward comes up, and back, so that their head stays out of the water and over their place.
    afloat = Vec(0, 0.12 + 0.55 * body_pose.stoop / 90, 0.7 * body_pose.stoop / 90) * swimming
    rise, twist, stoop, left_forward, left_out, right_forward, right_out, nod, tilt = body_pose
    hips = centre + rotation * (UP * (rise * bobs * (1 - sitting) + HIP[1] - HEIGHT / 2) + afloat)
    lean = rotation * aimed(twist, -stoop)
    head = aimed(yaw, pitch + nod) * rolled(tilt) if yaw or pitch or nod or tilt else NO_TURN
    stride, legs = swing + 32 * airborne, 75 * sitting + stoop * (1 - swimming)
    bends = (
        head,
        *(aimed(0, left_forward) * rolled(-left_out), aimed(0, legs - stride)),
        *(aimed(0, right_forward) * rolled(right_out), aimed(0, legs + stride)),
    )
    is_shut = age % BLINK_INTERVAL_SECONDS < BLINK_SECONDS or (gesture in ("laugh", "bow") and gesturing > 0.5)
    return Posture(Pose(hips - lean * UP * HIP[1], lean), bends, SHUT * is_shut)


def _blended(first: _BodyPose, second: _BodyPose, share: float) -> _BodyPose:
    return _BodyPose(*(glm.mix(*it, share) for it in zip(first, second, strict=True)))


def _swimming_pose(age: float, moving: float, carrying: float) -> _BodyPose:
    """From treading water to a breaststroke."""
    stroke = 5 * age
    forward = glm.mix(55 + 60 * moving + (10 + 30 * moving) * math.cos(stroke), 130.0, carrying)
    out = (50 + (18 + 20 * moving) * math.sin(stroke)) * (1 - 0.8 * carrying)
    return _BodyPose(0.03 * math.sin(stroke), 0.0, 8 + 55 * moving, forward, out, forward, out, 35 * moving)


def _gesture_pose(gesture: Gesture, age: float) -> _BodyPose:
    beat = math.sin(9 * age)
    match gesture:
        case "wave":
            return _BodyPose(twist=8.0, right_forward=-25.0, right_out=112 + 22 * math.sin(13 * age))
        case "cheer":
            return _BodyPose(0.22 * abs(beat), 0.0, -8.0, -20.0, 122 + 10 * beat, -20.0, 122 + 10 * beat)
        case "bow":
            return _BodyPose(stoop=48.0, left_forward=-20.0, right_forward=70.0, right_out=-30.0)
        case "clap":
            out = -14 + 20 * math.sin(16 * age)
            return _BodyPose(0.02 * abs(beat), 0.0, 0.0, 88.0, out, 88.0, out, 6.0, 5 * math.sin(4 * age))
        case "laugh":
            shake = math.sin(20 * age)
            return _BodyPose(0.025 * abs(shake), 0.0, -14 + 4 * shake, 50.0, -8.0, 50.0, -8.0, 16 + 4 * shake)
        case "shrug":
            out = 78 + 8 * math.sin(5 * age)
            return _BodyPose(0.03, 0.0, -4.0, 25.0, out, 25.0, out, 0.0, 18.0)
        case "point":
            return _BodyPose(0.0, 14.0, 6.0, -25.0, 35.0, 88 + 4 * beat, 14.0, 6.0)
    sway = math.sin(4.5 * age)
    return _BodyPose(0.1 * abs(beat), 45 * sway, 5.0, 20.0, 75 + 45 * sway, 20.0, 75 - 45 * sway)
