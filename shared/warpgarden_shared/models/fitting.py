"""Fitting a model to an avatar, as its hat or as its whole body."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..errors import Refused
from ..movement.collision import HEIGHT
from .mesh import NO_LAYER, Clip, ClipName, Floats, Mesh

ModelSlot = Literal["hat", "body"]

# Metres: the height and the width that a model is scaled to fit. A body may overhang the capsule, as arms and tails do.
ROOM: Mapping[ModelSlot, tuple[float, float]] = {"hat": (0.55, 0.8), "body": (HEIGHT, 1.6)}
MIN_BODY_HEIGHT = 0.3  # metres
MIN_BODY_AREA = 0.06  # square metres, as it is seen from the front and from the side on average
LEAST_SEEN_ALPHA = 64  # of 255, from which a blended face counts as something that others can see
CLIP_SPANS = (0.4, 2.0)  # a clip is not played if it makes a body smaller or larger than these factors
MAX_CLIP_REACH = 3.0  # metres from the feet
PROBES, PROBED_FRAMES = 256, 24  # the vertices that are followed through a clip, and at how many moments


@dataclass(frozen=True, eq=False)
class Fit:
    scale: float
    turn: float  # degrees
    matrix: Floats  # (3, 4): it scales and turns the mesh by those, and puts the middle of its base at the origin
    height: float  # metres
    is_upright: bool  # whether it stands as a person does, and so has a lap
    crown: int  # the vertex that a hat sits on
    crown_offset: Floats  # from there to the middle of the body's top
    clips: Mapping[ClipName, Clip]


def fit_of(mesh: Mesh, turn: float, slot: ModelSlot) -> Fit:
    """Raises `Refused` for a body that could hardly be seen. It takes a while for a large mesh."""
    cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
    rotation, points = np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]]), mesh.vertices["position"]
    clips = mesh.clips if slot == "body" else {}
    if clips:  # a figure rests with its arms spread, and is never seen so
        points = skinned(mesh, slice(None), next(iter(clips.values())).poses[0])
    points, faces = points @ rotation.T, np.concatenate([mesh.opaque, mesh.blended])
    used, faces = np.flatnonzero(np.bincount(faces.ravel())), faces[_is_seen(mesh, faces)]
    if not len(faces):
        raise Refused("invalid", "That model is too clear to be worn.", "Choose another.")
    low, high = points[used].min(axis=0), points[used].max(axis=0)
    (width, height, depth), (most_height, most_width) = high - low, ROOM[slot]
    scale = 1 / max(height / most_height, width / most_width, depth / most_width, 1e-3)
    points = (points - (base := (low + high) / 2 - (0, height / 2, 0))) * scale
    if slot == "body" and (height * scale < MIN_BODY_HEIGHT or _side_area(points[faces]) < MIN_BODY_AREA):
        raise Refused("invalid", "That model is too flat, thin or clear to be a body.", "Wear it as a hat.")
    matrix = (np.column_stack([rotation, -base]) * scale).astype(np.float32)
    probes, span = used[:: len(used) // PROBES + 1], float(np.linalg.norm(high - low) * scale)
    kept = {name: clip for name, clip in clips.items() if _keeps_its_size(mesh, clip, probes, matrix, span)}
    crown = used[(points[used, 1] - 0.2 * np.abs(points[used, 0])).argmax()]  # between two ears, and not on one
    top = points[used][points[used, 1] > points[crown, 1] - 0.06]
    offset = ((top.min(axis=0) + top.max(axis=0)) / 2 - points[crown]) * (1, 0, 1)
    is_upright = bool(height > 1.8 * depth)
    return Fit(float(scale), turn, matrix, float(height * scale), is_upright, int(crown), offset, kept)


def skinned(mesh: Mesh, which: slice | NDArray[np.intp], pose: Floats) -> Floats:
    """Where a pose puts some of a mesh's vertices."""
    influences, points = mesh.influences[which], mesh.vertices["position"][which]
    matrices = np.einsum("vjab,vj->vab", pose[influences["joints"]], influences["weights"] / np.float32(255))
    return np.asarray(np.einsum("vab,vb->va", matrices[..., :3], points) + matrices[..., 3])


def _is_seen(mesh: Mesh, faces: NDArray[np.uint32]) -> NDArray[np.bool_]:
    """Whether each face is no hole, at its middle or near a corner."""
    vertices, (_, rows, columns, _) = mesh.vertices, mesh.layers.shape
    alpha, layers = vertices["colour"][faces, 3].max(axis=1).astype(np.float32), vertices["layer"][faces[:, 0]]
    textured = layers != NO_LAYER
    corners = vertices["uv"][faces[textured]]
    middles = corners.mean(axis=1, keepdims=True)
    u, v = np.concatenate([middles, (corners + middles) / 2], axis=1).T % 1
    texels = mesh.layers[layers[textured], (v * rows).astype(int) % rows, (u * columns).astype(int) % columns, 3]
    alpha[textured] *= texels.max(axis=0) / 255
    is_blended = np.arange(len(faces)) >= len(mesh.opaque)
    return np.asarray(alpha >= np.where(is_blended, LEAST_SEEN_ALPHA, vertices["cutoff"][faces[:, 0]]))


def _side_area(triangles: Floats) -> float:
    edges = triangles[:, 1:] - triangles[:, :1]
    # The mean over four sides. A cross product is twice as long as its triangle's area.
    return float(np.abs(np.cross(edges[:, 0], edges[:, 1])[:, ::2]).sum() / 8)


def _keeps_its_size(mesh: Mesh, clip: Clip, probes: NDArray[np.intp], matrix: Floats, span: float) -> bool:
    poses = clip.poses[:: len(clip.poses) // PROBED_FRAMES + 1]
    points = np.array([skinned(mesh, probes, pose) for pose in poses]) @ matrix[:, :3].T + matrix[:, 3]
    spans = np.linalg.norm(np.ptp(points, axis=1), axis=1) / span
    return bool(CLIP_SPANS[0] <= spans.min() and spans.max() <= CLIP_SPANS[1] and abs(points).max() <= MAX_CLIP_REACH)
