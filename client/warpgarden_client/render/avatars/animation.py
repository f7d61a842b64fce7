"""How an avatar moves: it walks, jumps, swims, carries, sits, gestures, talks, blinks and looks. No GL here."""

import math
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from pyglm import glm

from warpgarden_shared.gameplay.appearance import Gesture
from warpgarden_shared.gameplay.jukeboxes import DANCE_TEMPO
from warpgarden_shared.geometry import FORWARD, NO_TURN, RIGHT, UP, Pose, Quat, Vec, aimed, rolled
from warpgarden_shared.movement.collision import HEIGHT

from ..scene import SceneAvatar
from .avatar_mesh import HIP

STRIDE_METRES = 2.2  # covered by a left and a right step
MAX_STRIDES_PER_SECOND = 3.5
BLINK_INTERVAL_SECONDS, BLINK_SECONDS = 3.7, 0.13
SHUT = 0.85  # the share of their height that eyes lose
EASING_SECONDS = 0.08
TALKING_NOD_DEGREES = 5.0  # so that it shows from behind too
CROWD = 16  # with more avatars in sight, limbs are posed only every CROWD_LIMB_SECONDS
CROWD_LIMB_SECONDS = 1 / 40

_DEGREE = math.pi / 180
_HIP_METRES = HIP[1]


class Posture(NamedTuple):
    trunk: Pose  # of the point between the feet
    bends: tuple[Quat, ...]  # from the trunk: of the head, the left arm and leg, and the right arm and leg
    shut: float  # how far the eyes are shut
    mouth: float  # how far the mouth is open


def strides_per_second(speed: float) -> float:
    return min(speed / STRIDE_METRES, MAX_STRIDES_PER_SECOND)


class AnimationState(NamedTuple):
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
    talking: float = 0.0  # it follows a voice's loudness at once, since easing would blur the syllables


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
        self._time: float | None = None
        self._before: dict[str, AnimationState] = {}
        self._states: dict[str, AnimationState] = {}
        self._limbs_before: dict[str, tuple[Posture, float]] = {}
        self._limbs: dict[str, tuple[Posture, float]] = {}  # in each avatar's own frame, with how old that is

    def begin_frame(self, seconds: float, time: float | None = None) -> None:
        """With the `time` on the server's clock, dancers keep the jukeboxes' beat."""
        self._time = time
        self._before, self._states, self._seconds = self._states, {}, seconds
        self._limbs_before, self._limbs = self._limbs, {}

    def posture(self, avatar: SceneAvatar, *, swims: bool = False, loudness: float = 0.0) -> Posture:
        """Advance an avatar's animation by this frame's time, and return how it stands."""
        name, (centre, rotation) = avatar.name, avatar.motion.pose
        posture, seconds = self._limbs_before.get(name) or (None, 0.0)
        seconds += self._seconds
        if posture and seconds < CROWD_LIMB_SECONDS and len(self._before) > CROWD and not avatar.own:
            self._states[name] = self._before[name]
        else:
            state = self._states[name] = self._advanced(avatar, seconds, swims, loudness)
            posture, seconds = _posture(state, self.bobs, self._time), 0.0
        self._limbs[name] = posture, seconds
        (feet, lean), bends, shut, mouth = posture
        return Posture(Pose(centre + rotation * feet, rotation * lean), bends, shut, mouth)

    def state_of(self, name: str) -> AnimationState:
        """The state of an avatar that has been given its posture in this frame."""
        return self._states[name]

    def _advanced(self, avatar: SceneAvatar, seconds: float, swims: bool, loudness: float) -> AnimationState:
        name, (_, pose, velocity, grounded), _, carrying, appearance, _, (yaw, pitch), _ = avatar
        _, gesture, seat, _, _ = appearance or (None, None, None, None, None)
        local = velocity * pose.rotation
        speed, ease = math.hypot(local.x, local.z), 1 - math.exp(-seconds / EASING_SECONDS)
        walking, running = min(speed / 3, 1.0) if grounded else 0.0, glm.smoothstep(6.0, 12.0, speed)
        wanted = (walking, running, not grounded, carrying, bool(seat), bool(gesture), swims and not seat, yaw, pitch)
        age, phase, latest, *was, _ = self._before.get(name) or (_first_age(name), 1.2, gesture, *wanted, 0.0)
        phase += math.tau * strides_per_second(speed) * seconds
        eased = [old + (new - old) * ease for old, new in zip(was, wanted, strict=True)]
        eased.append(loudness)
        return AnimationState(age + seconds, phase, gesture or latest, *eased)


def _first_age(name: str) -> float:
    """An age that differs by name, so that a crowd does not blink as one."""
    return 0.5 + zlib.crc32(name.encode()) % 300 / 100


def _posture(state: AnimationState, bobs: bool, time: float | None) -> Posture:
    """Its trunk is relative to the avatar's centre. It runs for each avatar in sight, so it makes few calls."""
    age, phase, gesture, walking, running, airborne, carrying, sitting, gesturing, swimming, yaw, pitch, mouth = state
    sway = math.sin(phase) * walking
    swing, out = sway * (40 + 25 * running), (28 + 85 * airborne) * (1 - 0.8 * carrying)
    bob = 0.05 * abs(math.cos(phase)) * walking + 0.008 * math.sin(2 * age)
    arms, arm_swing = 25 * sitting * (1 - carrying) + 100 * carrying, swing * (1 - carrying)
    body_pose: Sequence[float] = (  # the fields of a _BodyPose
        (bob, 5 * sway, (4 + 12 * running) * walking, arms + arm_swing, out, arms - arm_swing, out, 0.0, 0.0)
    )
    if swimming > 0.01:
        body_pose = _blended(body_pose, _swimming_pose(age, walking, carrying), swimming)
        swing = glm.mix(swing, 22 * math.sin(9 * age), swimming)
    if gesture and gesturing > 0.01:
        body_pose = _blended(body_pose, _gesture_pose(gesture, age, time), gesturing)
    rise, twist, stoop, left_forward, left_out, right_forward, right_out, nod, tilt = body_pose
    nod += TALKING_NOD_DEGREES * mouth * bobs
    turn = glm.angleAxis
    # A swimmer who lies forward comes up, and back, so that their head stays out of the water and over their place.
    lift, back = (0.12 + 0.55 * stoop / 90) * swimming, 0.7 * stoop / 90 * swimming
    hips = Vec(0, rise * bobs * (1 - sitting) + _HIP_METRES - HEIGHT / 2 + lift, back)
    lean = turn(twist * _DEGREE, UP) * turn(-stoop * _DEGREE, RIGHT)
    stride, legs = swing + 32 * airborne, 75 * sitting + stoop * (1 - swimming)
    bends = (
        aimed(yaw, pitch + nod) * rolled(tilt) if yaw or pitch or nod or tilt else NO_TURN,
        turn(left_forward * _DEGREE, RIGHT) * turn(left_out * _DEGREE, FORWARD),
        turn((legs - stride) * _DEGREE, RIGHT),
        turn(right_forward * _DEGREE, RIGHT) * turn(-right_out * _DEGREE, FORWARD),
        turn((legs + stride) * _DEGREE, RIGHT),
    )
    is_shut = age % BLINK_INTERVAL_SECONDS < BLINK_SECONDS or (gesturing > 0.5 and gesture in ("laugh", "bow"))
    return Posture(Pose(hips - lean * UP * _HIP_METRES, lean), bends, SHUT * is_shut, mouth)


def _blended(first: Sequence[float], second: _BodyPose, share: float) -> Sequence[float]:
    return [glm.mix(*it, share) for it in zip(first, second, strict=True)]


def _swimming_pose(age: float, moving: float, carrying: float) -> _BodyPose:
    """From treading water to a breaststroke."""
    stroke = 5 * age
    forward = glm.mix(55 + 60 * moving + (10 + 30 * moving) * math.cos(stroke), 130.0, carrying)
    out = (50 + (18 + 20 * moving) * math.sin(stroke)) * (1 - 0.8 * carrying)
    return _BodyPose(0.03 * math.sin(stroke), 0.0, 8 + 55 * moving, forward, out, forward, out, 35 * moving)


def _gesture_pose(gesture: Gesture, age: float, time: float | None) -> _BodyPose:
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
    angle = 9 * age if time is None else math.pi * time * DANCE_TEMPO / 60  # a dancer lands on each beat
    sway = math.sin(angle / 2)
    return _BodyPose(0.1 * abs(math.sin(angle)), 45 * sway, 5.0, 20.0, 75 + 45 * sway, 20.0, 75 - 45 * sway)
