"""Decoding images, and making a mesh's layers of them. Layers are all of one size, and can only repeat."""

import io
import math
import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image

from warpgarden_shared.errors import Refused
from warpgarden_shared.models.mesh import MAX_LAYERS, MAX_TEXELS, MAX_TEXTURE_SIDE, Bytes

from .surfaces import Array, Mapped, Texture, Wrap, linear

FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "GIF", "TGA")
MAX_IMAGE_SIDE = 8192
PALETTE_SIDE = 64  # an image that is no larger is a palette or pixel art, whose texels are never blended
MAX_MARGIN = 2.0  # widths of a clamped texture that are drawn out on each side of it


class Layers(NamedTuple):
    texels: Bytes
    is_smooth: bool
    placed: list[tuple[int, Array]]  # for each use of a texture: its layer, and its coordinates there


def no_ktx() -> Refused:
    cause = "The model's textures are compressed as KTX2, which cannot be read."
    return Refused("invalid", cause, "Export it with PNG or JPEG textures.")


def decoded(name: str, data: bytes) -> Bytes:
    """RGBA, scaled down to the limit."""
    if data.startswith(b"\xabKTX"):
        raise no_ktx()
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data), formats=FORMATS) as image:
            if image.width * image.height > MAX_IMAGE_SIDE**2:
                raise Image.DecompressionBombError
            image.draft(None, (MAX_TEXTURE_SIDE, MAX_TEXTURE_SIDE))
            rgba = (image.point(lambda it: it / 257) if image.mode == "I;16" else image).convert("RGBA")
    except Image.DecompressionBombError:
        cause = f"The texture {name} is larger than {MAX_IMAGE_SIDE:,} by {MAX_IMAGE_SIDE:,} pixels."
        raise Refused("limit", cause, f"Scale it down to {MAX_TEXTURE_SIDE:,}.") from None
    except (OSError, SyntaxError, ValueError):
        cause = f"The texture {name} is cut off, or is in a format that cannot be read."
        raise Refused("invalid", cause, "Download it again, or save it as PNG or JPEG.") from None
    return resized(rgba, min(rgba.width, MAX_TEXTURE_SIDE), min(rgba.height, MAX_TEXTURE_SIDE))


def resized(image: Image.Image, width: int, height: int, *, is_smooth: bool = False) -> Bytes:
    """Band by band, or Pillow would blacken what is clear. A box filter keeps the colours of flat areas exact."""
    grows = width >= image.width and height >= image.height
    method = Image.Resampling.BILINEAR if is_smooth and grows else Image.Resampling.BOX
    return np.stack([np.asarray(band.resize((width, height), method)) for band in image.split()], axis=-1)


def is_flat(mapped: Mapped, faces: Array) -> bool:
    """Whether each face lies in one texel, as with a palette. Then its vertices can carry the colour instead."""
    corners = np.floor(mapped.uv * mapped.texture.texels.shape[1::-1])[faces]
    return bool((corners == corners[:, :1]).all())


def sampled(mapped: Mapped) -> Array:
    """The linear RGBA at each vertex."""
    texels, wraps = mapped.texture.texels, mapped.texture.wraps
    columns, rows = (
        _wrapped(np.floor(mapped.uv[:, axis] * size).astype(np.int64), size, wraps[axis])
        for axis, size in enumerate(texels.shape[1::-1])
    )
    found = texels[rows, columns] / 255
    return np.column_stack([linear(found[:, :3]), found[:, 3]])


def layers_of(uses: Sequence[Mapped]) -> Layers:
    textures = list(dict.fromkeys(it.texture for it in uses))
    if not textures:
        return Layers(np.empty((0, 1, 1, 4), np.uint8), True, [])
    if len(textures) > MAX_LAYERS:
        raise Refused("limit", f"The model has over {MAX_LAYERS} textures.", "Bake them into one, and export it again.")
    spans = [_spans(it, np.concatenate([use.uv for use in uses if use.texture is it])) for it in textures]
    images = [_unrolled(texture, span) for texture, span in zip(textures, spans, strict=True)]
    width, height = (min(max(it.size[axis] for it in images), MAX_TEXTURE_SIDE) for axis in (0, 1))
    while len(images) * width * height > MAX_TEXELS:
        width, height = math.ceil(width / 2), math.ceil(height / 2)
    smooth = [it.is_smooth and max(it.texels.shape) > PALETTE_SIDE for it in textures]
    texels = [resized(image, width, height, is_smooth=it) for image, it in zip(images, smooth, strict=True)]
    placed = []
    for texture, uv in uses:
        start, stop = spans[layer := textures.index(texture)].T
        uv = (uv - start) / (stop - start)
        # Half a texel in from an edge that does not repeat, nothing of the opposite edge is blended in.
        inset = 0.5 / np.array((width, height)) if any(smooth) else 1e-5
        is_bounded = [
            it == "clamp" or (it == "mirror" and end == 1) for it, end in zip(texture.wraps, stop, strict=True)
        ]
        placed.append((layer, np.where(is_bounded, np.clip(uv, inset, 1 - inset), uv)))
    return Layers(np.stack(texels), any(smooth), placed)


def _spans(texture: Texture, uv: Array) -> Array:
    """Across and down, the range of the texture's coordinates that its layer has to hold."""
    spans = []
    for wrap, used, size in zip(texture.wraps, uv.T, texture.texels.shape[1::-1], strict=True):
        if wrap == "repeat" or (used.min() > -1e-3 and used.max() < 1 + 1e-3):
            spans.append((0.0, 1.0))
        elif wrap == "mirror":
            spans.append((0.0, 2.0))
        else:
            low, high = np.clip(used.min(), -MAX_MARGIN, 0), np.clip(used.max(), 1, 1 + MAX_MARGIN)
            spans.append((math.floor(low * size) / size, math.ceil(high * size) / size))
    return np.array(spans)


def _unrolled(texture: Texture, spans: Array) -> Image.Image:
    columns, rows = (
        _wrapped(np.arange(round(start * size), round(stop * size)), size, wrap)
        for (start, stop), size, wrap in zip(spans, texture.texels.shape[1::-1], texture.wraps, strict=True)
    )
    return Image.fromarray(texture.texels.take(rows, axis=0).take(columns, axis=1))


def _wrapped(indices: Array, size: int, wrap: Wrap) -> Array:
    if wrap == "mirror":
        return np.asarray(np.minimum(indices % (2 * size), (-1 - indices) % (2 * size)))
    return np.asarray(indices % size if wrap == "repeat" else np.clip(indices, 0, size - 1))
