"""How a worn model moves. A body plays its clips, or else it bobs along, and a hat keeps to the head. No GL here."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from pyglm import glm

from warpgarden_shared.core.step import JUMP_SPEED
from warpgarden_shared.gameplay.appearance import Gesture
from warpgarden_shared.gameplay.outfits import Outfit
from warpgarden_shared.geometry import UP, Pose, Vec, aimed, rolled
from warpgarden_shared.models.fitting import Fit, skinned
from warpgarden_shared.models.mesh import Clip, ClipName, Floats
from warpgarden_shared.movement.collision import HEIGHT

from ...session.models.fittings import Worn, WornModel
from ...session.world.interpolation import Motion
from ..view_tree import Plane
from .animation import AnimationState, Posture
from .avatar_mesh import HIP, NECK
from .clothes import BUILDS, PIECES
from .costumes import CROWN_METRES, SEAT_METRES, WET_SHARE, floating, has_lap

LAP_SHARE, LAP_DEGREES = 0.4, 80.0  # how far up its height a body bends to sit, and by how much
HAT_SINK_METRES = 0.04  # into the top of a body, which is seldom flat
TALKING_METRES = 0.04  # a model has no mouth that the game knows of, so it bobs with its voice
STAND_INS: dict[ClipName, ClipName] = {"walk": "run", "run": "walk"}


class PosedModel(NamedTuple):
    model: WornModel
    base: Pose  # of the middle of its base
    joints: Floats | None = None  # as one of a clip's poses
    lap_degrees: float = 0.0


Wearer = tuple[str, Iterable[PosedModel], Plane]  # a name, what they wear, and where a portal cuts them


class _Sway(NamedTuple):
    """A movement of the whole body. `rise` is in metres, and the rest are in degrees."""

    rise: float = 0.0
    twist: float = 0.0
    stoop: float = 0.0
    roll: float = 0.0


def under_hat(outfit: Outfit) -> Outfit:
    """The outfit without what would poke through a hat that is a model."""
    return outfit._replace(hat="none", hair="fringe" if PIECES["hair"][outfit.hair].high_hair else outfit.hair)


def posed_hat(hat: WornModel, outfit: Outfit, posture: Posture) -> PosedModel:
    """A hat's model, on the head of an avatar whose body is not a model."""
    (feet, lean), neck = posture.trunk, HIP[1] + (NECK[1] - HIP[1]) * BUILDS[outfit.body].height
    head = lean * posture.bends[0]
    return PosedModel(hat, Pose(feet + lean * UP * neck + head * Vec(0, CROWN_METRES - NECK[1], -0.02), head))


def posed_body(
    worn: Worn, pose: Pose, motion: Motion, state: AnimationState, depth: float, *, bobs: bool
) -> list[PosedModel]:
    """The body and any hat on it, with their centre at `pose`. Their feet are `depth` under water."""
    assert worn.body
    fit, (centre, rotation) = worn.body.fit, pose
    rise, twist, stoop, roll = _sway(fit, state, bobs)
    lap = LAP_SHARE * fit.height if has_lap(fit) else 0.0
    lift = glm.mix(floating(depth, fit.height), SEAT_METRES + 0.1 - lap if lap else SEAT_METRES, state.sitting)
    pivot = UP * (WET_SHARE * fit.height * state.swimming)  # a swimmer leans about the water's surface
    lean = rotation * aimed(twist, -stoop) * rolled(roll)
    base = Pose(centre + rotation * (pivot + UP * (rise + lift - HEIGHT / 2)) - lean * pivot, lean)
    joints = joints_of(fit, state, glm.dot(motion.velocity, motion.pose.rotation * UP)) if fit.clips else None
    posed = [PosedModel(worn.body, base, joints, LAP_DEGREES * state.sitting * bool(lap))]
    if worn.hat:
        mesh, crown = worn.body.mesh, slice(fit.crown, fit.crown + 1)
        point = mesh.vertices["position"][fit.crown] if joints is None else skinned(mesh, crown, joints)[0]
        top = Vec(*(fit.matrix[:, :3] @ point + fit.matrix[:, 3] + fit.crown_offset).tolist())
        posed.append(PosedModel(worn.hat, Pose(base.position + lean * (top - UP * HAT_SINK_METRES), lean)))
    return posed


def joints_of(fit: Fit, state: AnimationState, rising: float) -> Floats:
    """The clips, blended. A stride keeps pace with the ground and the footsteps, and a jump with the body's rise."""
    clips, strides = fit.clips, state.phase / math.tau % 1
    idle = clips.get("idle")
    joints = _at(idle, state.age / idle.seconds % 1) if idle else next(iter(clips.values())).poses[0]
    leaping = state.airborne * (1 - state.swimming) * (1 - state.sitting)
    layers: tuple[tuple[ClipName, float, float], ...] = (
        ("walk", state.walking, strides),
        ("run", state.walking * state.running, strides),
        ("jump", leaping, min(max(0.5 - 0.3 * rising / JUMP_SPEED, 0.2), 0.8)),  # it has left the ground already
    )
    for name, weight, share in layers:
        if weight > 0.01 and (clip := clips.get(name) or clips.get(STAND_INS.get(name, name))):
            joints = joints + (_at(clip, share) - joints) * np.float32(weight)
    return joints


def _at(clip: Clip, share: float) -> Floats:
    frame, between = divmod(share * (len(clip.poses) - 1), 1)
    before, after = clip.poses[int(frame)], clip.poses[min(int(frame) + 1, len(clip.poses) - 1)]
    return np.asarray(before + (after - before) * np.float32(between))


def _sway(fit: Fit, state: AnimationState, bobs: bool) -> _Sway:
    age, paddling = state.age, state.swimming
    hopping = state.walking * (1 - paddling) * bobs * ("walk" not in fit.clips and "run" not in fit.clips)
    resting = (1 - state.walking) * bobs * ("idle" not in fit.clips)
    step, leaning = math.sin(state.phase), 1.0 if fit.is_upright else 0.35  # a long body would dig its nose in
    sway = _Sway(
        0.14 * abs(step) * hopping + (0.03 * math.sin(4 * age) * paddling + TALKING_METRES * state.talking) * bobs,
        0.0,
        ((5 + 8 * state.running) * hopping + 45 * state.walking * paddling * fit.is_upright) * leaning,
        7 * step * hopping + 1.2 * math.sin(2 * age) * resting + 4 * math.sin(3 * age) * paddling * bobs,
    )
    if not (state.gesture and state.gesturing > 0.01):
        return sway
    rise, twist, stoop, roll = _gesture_sway(state.gesture, age)
    added = (rise * (1 - state.sitting) * bobs, twist, stoop * leaning, roll)
    return _Sway(*(was + more * state.gesturing for was, more in zip(sway, added, strict=True)))


def _gesture_sway(gesture: Gesture, age: float) -> _Sway:
    """A model has no arms that the game knows of, so it gestures with all of itself."""
    beat = math.sin(9 * age)
    match gesture:
        case "wave":
            return _Sway(roll=13 * beat)
        case "cheer":
            return _Sway(0.35 * abs(math.sin(6 * age)), stoop=-8.0)
        case "bow":
            return _Sway(stoop=32.0)
        case "clap":
            return _Sway(0.07 * abs(math.sin(12 * age)), 8 * math.sin(12 * age))
        case "laugh":
            return _Sway(0.03 * abs(math.sin(20 * age)), stoop=-14 + 4 * math.sin(20 * age))
        case "shrug":
            return _Sway(0.05, 18 * math.sin(7 * age), roll=10.0)
        case "point":
            return _Sway(stoop=14 + 5 * beat)
    return _Sway(0.12 * abs(beat), 45 * math.sin(4.5 * age), roll=9 * math.cos(4.5 * age))
