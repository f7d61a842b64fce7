"""The avatar: a round gardener with a sprout, who walks, jumps, swims, carries, sits and gestures. No GL here."""

import math
from typing import Literal, NamedTuple

from pyglm import glm

from warpgarden_shared.gameplay.appearance import Gesture
from warpgarden_shared.geometry import UP, XYZ, Pose, Vec, aimed, flattened, rolled
from warpgarden_shared.movement.collision import HEIGHT
from warpgarden_shared.visibility.projection import Floats
from warpgarden_shared.zones.catalogue import Part

from ..scene import SceneAvatar
from .mesh import linear, mesh_of

MITTEN_COLOUR = "#fff3dc"
STRIDE_METRES = 2.2  # covered by a left and a right step
MAX_STRIDES_PER_SECOND = 3.5
BLINK_INTERVAL_SECONDS, BLINK_SECONDS = 3.7, 0.13
HIP, SHOULDER = Vec(0.15, 0.42, 0), Vec(0.25, 0.9, 0)

PosedMesh = tuple[str, Pose, XYZ]  # a mesh's name, where it goes, and its tint


def _ball(at: XYZ, size: XYZ, colour: str, *, pair: bool = False, roll: float = 0, tint: bool = False) -> Part:
    mirror: Literal["x", ""] = "x" if pair else ""
    return Part(shape="ball", at=at, size=size, colour=colour, mirror=mirror, rotate=(0, 0, roll), tint=tint)


def meshes(*, fine: bool) -> dict[str, Floats]:
    """The avatar's meshes by name. The origin of an arm or a leg is its joint."""
    face = _ball((0, 1.31, -0.05), (0.68, 0.6, 0.64), "#ffffff", tint=True)
    parts = {
        "body": [
            _ball((0, 0.68, 0), (0.62, 0.72, 0.54), "#ffffff", tint=True),
            _ball((0, 1.37, 0.06), (0.78, 0.7, 0.72), "#ffffff", tint=True),
            _ball((0.09, 1.55, -0.23), (0.3, 0.13, 0.14), "#8a5a3a", pair=True, roll=-8),
            _ball((0.21, 1.23, -0.275), (0.11, 0.07, 0.05), "#ffa494", pair=True),
            _ball((0, 1.2, -0.34), (0.08, 0.04, 0.03), "#b8564d"),
            _ball((0, 1.0, 0), (0.52, 0.16, 0.5), "#fff3dc"),
            _ball((0, 0.8, -0.255), (0.06, 0.06, 0.03), "#fff3dc"),
            _ball((0, 0.64, -0.27), (0.06, 0.06, 0.03), "#fff3dc"),
            Part(at=(0, 0.74, 0.3), size=(0.38, 0.36, 0.2), taper=0.88, colour="#4f8a5b"),
            Part(at=(0, 0.87, 0.305), size=(0.37, 0.14, 0.22), taper=0.9, colour="#6fae72"),
            Part(at=(0.09, 0.8, 0.41), size=(0.05, 0.13, 0.025), colour="#ffd66e", mirror="x"),
            _ball((0, 1.75, 0.04), (0.04, 0.16, 0.04), "#4da14f"),
            _ball((0.1, 1.84, 0.04), (0.22, 0.07, 0.13), "#6cbf55", pair=True, roll=25),
        ],
        "open eyes": [
            face,
            _ball((0.13, 1.34, -0.335), (0.085, 0.13, 0.05), "#33303d", pair=True),
            _ball((0.12, 1.365, -0.357), (0.03, 0.035, 0.015), "#ffffff", pair=True),
        ],
        "shut eyes": [face, _ball((0.13, 1.32, -0.335), (0.1, 0.025, 0.05), "#33303d", pair=True)],
        "arm": [
            _ball((0, -0.15, 0), (0.18, 0.39, 0.18), "#ffffff", tint=True),
            _ball((0, -0.36, 0), (0.16, 0.17, 0.16), MITTEN_COLOUR),
        ],
        "leg": [
            _ball((0, -0.13, 0), (0.2, 0.39, 0.2), "#4d5675"),
            _ball((0, -0.34, -0.04), (0.22, 0.18, 0.32), "#7a4e35"),
        ],
    }
    return {
        name: _painted(mesh_of(them, smooth=True, fine=fine), any(it.tint for it in them))
        for name, them in parts.items()
    }


def _painted(mesh: Floats, takes_tint: bool) -> Floats:
    mesh[:, -2] *= takes_tint
    return mesh


def strides_per_second(speed: float) -> float:
    return min(speed / STRIDE_METRES, MAX_STRIDES_PER_SECOND)


class _AnimationState(NamedTuple):
    """`walking` and the fields after it are blend weights from 0 to 1, which ease from frame to frame."""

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


class _BodyPose(NamedTuple):
    """`rise` is in metres, and the rest are joint angles in degrees. An arm is raised forward, then sideways."""

    rise: float = 0.0
    twist: float = 0.0
    stoop: float = 0.0
    left_forward: float = 0.0
    left_out: float = 28.0
    right_forward: float = 0.0
    right_out: float = 28.0


class Animator:
    """Animates avatars procedurally. It keeps state only for those that were posed in the last frame."""

    def __init__(self) -> None:
        self.bobs = True
        self._seconds = 0.0
        self._before: dict[str, _AnimationState] = {}
        self._states: dict[str, _AnimationState] = {}

    def begin_frame(self, seconds: float) -> None:
        self._before, self._states, self._seconds = self._states, {}, seconds

    def posed_meshes(self, avatar: SceneAvatar, *, swims: bool = False) -> list[PosedMesh]:
        """Advance an avatar's animation by this frame's time, and return its body parts in place."""
        seconds, ease = self._seconds, 1 - math.exp(-self._seconds / 0.08)
        _, (_, rotation), velocity, grounded = avatar.motion
        _, gesture, seat = avatar.appearance or (None, None, None)
        speed = glm.length(flattened(velocity, rotation * UP))
        moving = (min(speed / 3, 1) * grounded, glm.smoothstep(6.0, 12.0, speed), not grounded)
        wanted = (*moving, avatar.carrying, bool(seat), bool(gesture), swims and not seat)
        was = self._before.get(avatar.name) or _AnimationState(0.5 + len(avatar.name) % 3, 1.2, gesture, *wanted)
        phase = was.phase + math.tau * strides_per_second(speed) * seconds
        eased = [old + (new - old) * ease for old, new in zip(was[3:], wanted, strict=True)]
        state = self._states[avatar.name] = _AnimationState(was.age + seconds, phase, gesture or was.gesture, *eased)
        return _posed_meshes(avatar, state, self.bobs)


def _posed_meshes(avatar: SceneAvatar, state: _AnimationState, bobs: bool) -> list[PosedMesh]:
    age, phase, gesture, walking, running, airborne, carrying, sitting, gesturing, swimming = state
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
    (centre, rotation), (clothes, skin) = avatar.motion.pose, map(linear, avatar.look)
    # A swimmer who lies forward comes up, and back, so that their head stays out of the water and over their place.
    afloat = Vec(0, 0.12 + 0.55 * body_pose.stoop / 90, 0.7 * body_pose.stoop / 90) * swimming
    hips = centre + rotation * (UP * (body_pose.rise * bobs * (1 - sitting) + HIP.y - HEIGHT / 2) + afloat)
    lean = rotation * aimed(body_pose.twist, -body_pose.stoop)
    trunk = Pose(hips - lean * UP * HIP.y, lean)
    pieces = [
        ("body", trunk, clothes),
        ("shut eyes" if age % BLINK_INTERVAL_SECONDS < BLINK_SECONDS else "open eyes", trunk, skin),
    ]
    for side, forward, sideways in ((-1, *body_pose[3:5]), (1, *body_pose[5:])):
        mirror, arm = Vec(side, 1, 1), aimed(0, forward) * rolled(side * sideways)
        leg = aimed(0, side * (swing + 32 * airborne) + 75 * sitting - body_pose.stoop * swimming)
        pieces.append(("arm", Pose(trunk.position + lean * (SHOULDER * mirror), lean * arm), clothes))
        pieces.append(("leg", Pose(trunk.position + lean * (HIP * mirror), rotation * leg), clothes))
    return pieces


def _blended(first: _BodyPose, second: _BodyPose, share: float) -> _BodyPose:
    return _BodyPose(*(glm.mix(*it, share) for it in zip(first, second, strict=True)))


def _swimming_pose(age: float, moving: float, carrying: float) -> _BodyPose:
    """From treading water to a breaststroke."""
    stroke = 5 * age
    forward = glm.mix(55 + 60 * moving + (10 + 30 * moving) * math.cos(stroke), 130.0, carrying)
    out = (50 + (18 + 20 * moving) * math.sin(stroke)) * (1 - 0.8 * carrying)
    return _BodyPose(0.03 * math.sin(stroke), 0.0, 8 + 55 * moving, forward, out, forward, out)


def _gesture_pose(gesture: Gesture, age: float) -> _BodyPose:
    beat = math.sin(9 * age)
    match gesture:
        case "wave":
            return _BodyPose(twist=8.0, right_forward=-25.0, right_out=112 + 22 * math.sin(13 * age))
        case "cheer":
            return _BodyPose(0.22 * abs(beat), 0.0, -8.0, -20.0, 122 + 10 * beat, -20.0, 122 + 10 * beat)
        case "bow":
            return _BodyPose(stoop=48.0, left_forward=-20.0, right_forward=70.0, right_out=-30.0)
    sway = math.sin(4.5 * age)
    return _BodyPose(0.1 * abs(beat), 45 * sway, 5.0, 20.0, 75 + 45 * sway, 20.0, 75 - 45 * sway)
