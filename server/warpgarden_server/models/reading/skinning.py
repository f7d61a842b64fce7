"""Fitting a model's skin and clips to its mesh, so that they play on the spot."""

from collections.abc import Mapping

import numpy as np

from warpgarden_shared.models.mesh import INFLUENCE, MAX_JOINTS, Clip, ClipName

from .surfaces import Array, Model, Skin

PROBES = 400  # vertices that are followed to see where a clip takes the model
MAX_POSE = 16


def skinned(model: Model, skins: list[Skin], positions: Array, fit: Array) -> tuple[Array, dict[ClipName, Clip]]:
    """The influences and the clips. `fit` is the matrix that took the model's vertices to `positions`."""
    assert model.clips
    joints, weights = (np.concatenate(it) for it in zip(*map(_strongest, skins), strict=True))
    used, joints = np.unique(_fewer(joints, weights, model.parents), return_inverse=True)
    influences = np.zeros(len(positions), INFLUENCE)
    influences["joints"], influences["weights"] = joints.reshape(-1, 4), np.floor(weights * 255)
    influences["weights"][:, 0] += 255 - influences["weights"].sum(axis=1, dtype=np.uint8)
    probes, clips = slice(None, None, len(positions) // PROBES + 1), {}
    for name, clip in model.clips(used.tolist()).items():
        poses = (fit @ clip.poses @ np.linalg.inv(fit))[:, :, :3]
        poses[..., 3] -= _drift(name, poses, positions[probes], influences[probes])[:, None]
        if (np.abs(poses) <= MAX_POSE).all():  # a model is still of use without a clip that flings it apart
            clips[name] = Clip(clip.seconds, poses.astype(np.float32))
    return influences if clips else influences[:0], clips


def _strongest(skin: Skin) -> Skin:
    """Four joints for each vertex. One that has no weight is the same as the first, and so is not counted as used."""
    joints, weights = (np.pad(it, ((0, 0), (0, 3))) for it in skin)
    order = np.argsort(-weights, axis=1, kind="stable")[:, :4]
    joints, weights = np.take_along_axis(joints, order, axis=1), np.take_along_axis(weights, order, axis=1)
    return Skin(np.where(weights > 0, joints, joints[:, :1]), weights / weights.sum(axis=1, keepdims=True))


def _fewer(joints: Array, weights: Array, parents: Mapping[int, int]) -> Array:
    """Past the limit, the joints that move least of the skin, such as fingers, follow their parents."""
    used = np.unique(joints)
    kept = used[np.argsort(-np.bincount(joints.ravel(), weights.ravel())[used], kind="stable")[:MAX_JOINTS]].tolist()
    followed = np.arange(used[-1] + 1)
    for joint in used.tolist():
        leader = joint
        while leader not in kept:
            leader = parents.get(leader, kept[0])
        followed[joint] = leader
    return np.asarray(followed[joints])


def _drift(name: ClipName, poses: Array, positions: Array, influences: Array) -> Array:
    """How far the clip has carried the whole model at each frame, which is the game's job. Its sway is left in."""
    blended = np.einsum("fvjab,vj->fvab", poses[:, influences["joints"]], influences["weights"] / 255)
    moved = np.einsum("fvab,vb->fva", blended[..., :3], positions) + blended[..., 3]
    middles = moved.mean(axis=1) - positions.mean(axis=0)
    if name != "jump":
        return np.asarray(np.linspace(0, 1, len(poses))[:, None] * (middles[-1] - middles[0]) * (1, 0, 1))
    drift = middles - middles[0]
    drift[:, 1] = np.maximum(np.minimum(middles[:, 1], moved[..., 1].min(axis=1) - positions[:, 1].min()), 0)
    return np.asarray(drift)
