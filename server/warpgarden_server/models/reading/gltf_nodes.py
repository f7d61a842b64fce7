"""A glTF file's tree of nodes, at rest and in its animations."""

import math
from collections.abc import Mapping

import numpy as np

from warpgarden_shared.errors import Refused
from warpgarden_shared.models.mesh import MAX_CLIP_FRAMES, Clip

from .gltf_data import Document, Json
from .surfaces import Array

MAX_NODES = 20_000
FRAME_RATE = 30
AT_REST = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}


class Nodes:
    def __init__(self, document: Document) -> None:
        self._document, nodes = document, document.json.get("nodes", ())
        if len(nodes) > MAX_NODES:
            raise Refused("limit", f"The model has over {MAX_NODES:,} nodes.", "Join its parts, and export it again.")
        self.parents = {child: index for index, node in enumerate(nodes) for child in node.get("children", ())}
        self._roots = [index for index in range(len(nodes)) if index not in self.parents]
        self._order = self._under(self._roots)  # parents first
        if len(self._order) < len(nodes):
            raise _tangled()
        self.rest = self._placed({}, self._order)  # the matrix of each, from its own frame to the model's

    def shown(self) -> list[int]:
        """Those of the scene that the file opens with."""
        if not self._document.json.get("scenes"):
            return self._order
        return self._under(self._document.get("scenes", self._document.json.get("scene", 0)).get("nodes", []))

    def baked(self, animation: Json, joints: list[int]) -> Clip:
        """Its poses are whole matrices, which move what rests on each of these nodes."""
        channels = [it for it in animation["channels"] if it["target"]["path"] in AT_REST and "node" in it["target"]]
        samplers = [animation["samplers"][it["sampler"]] for it in channels]
        keys = [self._document.floats(it["input"])[:, 0] for it in samplers]
        start, end = min((it[0] for it in keys), default=0), max((it[-1] for it in keys), default=0)
        times = np.linspace(start, end, min(math.ceil((end - start) * FRAME_RATE - 1e-3) + 1, MAX_CLIP_FRAMES))
        moves: dict[int, Json] = {}
        for channel, sampler, at in zip(channels, samplers, keys, strict=True):
            values, method = self._document.floats(sampler["output"]), sampler.get("interpolation", "LINEAR")
            target = channel["target"]
            moves.setdefault(target["node"], {})[target["path"]] = _interpolated(at, values, method, times)
        needed = set(joints)
        for index in reversed(self._order):
            if index in needed and index in self.parents:
                needed.add(self.parents[index])
        placed = self._placed(moves, [it for it in self._order if it in needed])
        poses = [np.broadcast_to(placed[it] @ np.linalg.pinv(self.rest[it]), (len(times), 4, 4)) for it in joints]
        return Clip(float(end - start) or 1.0, np.stack(poses, axis=1))

    def _under(self, roots: list[int]) -> list[int]:
        found = list(dict.fromkeys(roots))
        seen = set(found)
        for index in found:
            for child in self._document.get("nodes", index).get("children", ()):
                if child in seen:
                    raise _tangled()
                seen.add(child)
                found.append(child)
        return found

    def _placed(self, moves: Mapping[int, Json], order: list[int]) -> dict[int, Array]:
        placed: dict[int, Array] = {}
        for index in order:
            node = self._document.get("nodes", index)
            if "matrix" in node and index not in moves:
                own = np.array(node["matrix"], float).reshape(4, 4).T
            else:
                own = matrices(node | moves.get(index, {}))
            placed[index] = placed[self.parents[index]] @ own if index in self.parents else own
        return placed


def matrices(parts: Json) -> Array:
    """Of a translation, a rotation and a scale, any of which may be missing or be a row of them."""
    translation, rotation, scale = (np.asarray(parts.get(name, rest), float) for name, rest in AT_REST.items())
    x, y, z, w = np.moveaxis(rotation / np.maximum(np.linalg.norm(rotation, axis=-1, keepdims=True), 1e-12), -1, 0)
    rows = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
    ]
    whole = np.zeros((*np.broadcast_shapes(translation.shape[:-1], rotation.shape[:-1], scale.shape[:-1]), 4, 4))
    whole[..., :3, :3] = np.moveaxis(np.array(rows), (0, 1), (-2, -1)) * scale[..., None, :]
    whole[..., :3, 3], whole[..., 3, 3] = translation, 1
    return whole


def _interpolated(keys: Array, values: Array, method: str, times: Array) -> Array:
    before = np.clip(np.searchsorted(keys, times + 1e-6, side="right") - 1, 0, len(keys) - 1)
    after = np.minimum(before + 1, len(keys) - 1)
    span = (keys[after] - keys[before])[:, None]
    t = np.clip((times - keys[before])[:, None] / np.maximum(span, 1e-9), 0, 1)
    if method == "STEP":
        return np.asarray(values[before])
    if method == "CUBICSPLINE":
        arriving, points, leaving = values[0::3], values[1::3], values[2::3]
        bend = span * t * (1 - t) * ((1 - t) * leaving[before] - t * arriving[after])
        return np.asarray(points[before] + (points[after] - points[before]) * t * t * (3 - 2 * t) + bend)
    first, second = values[before], values[after]
    if values.shape[1] == 3:
        return np.asarray(first + (second - first) * t)
    cosine = (first * second).sum(axis=1, keepdims=True)
    angle = np.maximum(np.arccos(np.minimum(np.abs(cosine), 1)), 1e-6)  # a rotation takes the shorter arc, evenly
    return np.asarray(
        (np.sin((1 - t) * angle) * first + np.copysign(np.sin(t * angle), cosine) * second) / np.sin(angle)
    )


def _tangled() -> Refused:
    cause = "The model's nodes form a cycle, or one has two parents."
    return Refused("invalid", cause, "Open it in a 3D editor, and export it again.")
