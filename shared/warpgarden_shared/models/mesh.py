"""A model's mesh, as the server stores it and clients draw it. It is named by the hash of its packed bytes.

It holds only plain arrays, so a client needs no parser of models or of images to read what a server sends.
"""

import hashlib
import math
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args

import msgpack
import numpy as np
from numpy.typing import NDArray

from ..errors import Refused

FORMAT = 1
MAX_TRIANGLES = 100_000  # in a file
MAX_FACES = 2 * MAX_TRIANGLES  # in a mesh, where a double-sided triangle is there twice
MAX_TEXTURE_SIDE = 1024
MAX_LAYERS = 64
MAX_TEXELS = 4 * MAX_TEXTURE_SIDE**2  # over all layers
MAX_JOINTS = 128
MAX_CLIP_FRAMES = 240
MAX_UNPACKED_BYTES = 64_000_000
MAX_PACKED_BYTES = 40_000_000
NO_LAYER = 255

ClipName = Literal["idle", "walk", "run", "jump"]
Floats = NDArray[np.float32]
Bytes = NDArray[np.uint8]

VERTEX = np.dtype(
    [
        ("position", "<f4", 3),
        ("normal", "<f4", 3),
        ("uv", "<f4", 2),  # (0, 0) is a layer's first texel, and a layer repeats
        ("emission_shift", "<f4", 2),  # from there to its place in the emission layer
        ("colour", "u1", 4),  # sRGB and a linear alpha, which multiply the texel's
        ("emission", "u1", 3),  # sRGB, which multiplies the texel of the emission layer
        ("cutoff", "u1"),  # whatever has less alpha is a hole
        ("layer", "u1"),
        ("emission_layer", "u1"),
        ("padding", "u1", 2),
    ]
)
INFLUENCE = np.dtype([("joints", "u1", 4), ("weights", "u1", 4)])  # a vertex's weights add up to 255


@dataclass(frozen=True, eq=False)
class Clip:
    seconds: float
    poses: Floats  # (frames, joints, 3, 4), evenly spaced from its start to its end: each moves the resting vertices


@dataclass(frozen=True, eq=False)
class Mesh:
    """Y is up, and it faces -Z. It is centred on the Y axis with its base at 0, and its longest side is 1."""

    vertices: NDArray[np.void]  # of VERTEX
    opaque: NDArray[np.uint32]  # (faces, 3), each anticlockwise from its front
    blended: NDArray[np.uint32] = field(default_factory=lambda: np.empty((0, 3), np.uint32))
    layers: Bytes = field(default_factory=lambda: np.empty((0, 1, 1, 4), np.uint8))  # (layers, rows, columns, RGBA)
    is_smooth: bool = True  # whether texels are blended when they are magnified
    influences: NDArray[np.void] = field(default_factory=lambda: np.empty(0, INFLUENCE))  # none, or one a vertex
    clips: Mapping[ClipName, Clip] = field(default_factory=dict)


def hash_of(packed: bytes) -> str:
    return hashlib.sha256(packed).hexdigest()


def pack(mesh: Mesh) -> bytes:
    arrays = {name: _packed_array(getattr(mesh, name)) for name in ("vertices", "opaque", "blended", "layers")}
    clips = {name: (clip.seconds, _packed_array(clip.poses)) for name, clip in mesh.clips.items()}
    whole = {"format": FORMAT, **arrays, "is_smooth": mesh.is_smooth, "influences": _packed_array(mesh.influences)}
    return zlib.compress(msgpack.packb(whole | {"clips": clips}), 3)


def unpack(packed: bytes) -> Mesh:
    """Any bytes give a refusal, or a mesh that is within the limits and safe to draw."""
    stream = zlib.decompressobj()
    try:
        _require(len(packed) <= MAX_PACKED_BYTES, f"it is over {MAX_PACKED_BYTES // 10**6} MB")
        data = stream.decompress(packed, MAX_UNPACKED_BYTES)
        _require(stream.eof, f"it is cut short, or unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB")
        whole = msgpack.unpackb(data, max_array_len=4, max_map_len=32)
        if whole["format"] != FORMAT:
            raise Refused("version", "That model is from a later version of Warpgarden.", "Update it.")
        clips = {name: whole["clips"][name] for name in get_args(ClipName) if name in whole["clips"]}
        mesh = Mesh(
            _array(whole["vertices"], VERTEX, (None,)),
            _array(whole["opaque"], "<u4", (None, 3)),
            _array(whole["blended"], "<u4", (None, 3)),
            _array(whole["layers"], "u1", (None, None, None, 4)),
            bool(whole["is_smooth"]),
            _array(whole["influences"], INFLUENCE, (None,)),
            {name: Clip(float(it[0]), _array(it[1], "<f4", (None, None, 3, 4))) for name, it in clips.items()},
        )
    except (zlib.error, ValueError, TypeError, LookupError, OverflowError):
        raise Refused("invalid", "That model is damaged: it cannot be unpacked.") from None
    _check_surface(mesh)
    _check_skin(mesh)
    return mesh


def _packed_array(array: NDArray[Any]) -> tuple[tuple[int, ...], bytes]:
    return array.shape, array.tobytes()


def _array(packed: Any, dtype: Any, wanted: tuple[int | None, ...]) -> NDArray[Any]:
    shape, data = packed
    array = np.frombuffer(data, dtype).reshape(shape)
    _require(all(it in (None, side) for it, side in zip(wanted, array.shape, strict=True)), "an array is misshapen")
    return array


def _check_surface(mesh: Mesh) -> None:
    vertices, faces, (layers, rows, columns, _) = mesh.vertices, (mesh.opaque, mesh.blended), mesh.layers.shape
    _require(0 < sum(map(len, faces)) <= MAX_FACES, f"it needs 1 to {MAX_FACES:,} faces")
    _require(len(vertices) <= 3 * MAX_FACES, "it has too many vertices")
    _require(all((it < len(vertices)).all() for it in faces), "a face names a vertex that it lacks")
    for name, most in (("position", 1.001), ("normal", 1.001), ("uv", 1e6), ("emission_shift", 1e6)):
        _require((np.abs(vertices[name]) <= most).all(), f"a vertex's {name} is out of range")  # as NaN is
    fits = layers <= MAX_LAYERS and layers * rows * columns <= MAX_TEXELS
    _require(fits and all(0 < it <= MAX_TEXTURE_SIDE for it in (rows, columns)), "its textures are too large")
    for name in ("layer", "emission_layer"):
        _require(((vertices[name] < layers) | (vertices[name] == NO_LAYER)).all(), "it lacks a texture that it names")


def _check_skin(mesh: Mesh) -> None:
    _require(len(mesh.influences) == len(mesh.vertices) * bool(mesh.clips), "its skin does not fit it")
    _require(len({clip.poses.shape[1] for clip in mesh.clips.values()}) <= 1, "its clips differ in their joints")
    for clip in mesh.clips.values():
        frames, joints = clip.poses.shape[:2]
        _require(0 < frames <= MAX_CLIP_FRAMES and 0 < clip.seconds < math.inf, "a clip is empty or too long")
        _require(int(mesh.influences["joints"].max()) < joints <= MAX_JOINTS, "its joints are out of range")
        _require((np.abs(clip.poses) <= 16).all(), "a pose is out of range")


def _require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Refused("invalid", f"That model is damaged: {otherwise}.")
