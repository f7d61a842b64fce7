"""The presets that trade looks for speed."""

from typing import Literal, NamedTuple

Preset = Literal["auto", "low", "medium", "high"]

_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")


class Quality(NamedTuple):
    samples: int  # for each pixel of a window, which smooth its edges
    shadow_views: int  # that get a shadow map, largest first
    shadow_texels: int  # along its side
    shadow_metres: float  # metres
    shadow_taps: int  # each way
    lamps: int  # that light one view
    per_pixel_lamps: bool  # whether they light each pixel, or only each vertex
    grass_metres: float
    drops: int


_PRESETS = {
    "low": Quality(0, 2, 1024, 17, 1, 6, False, 15, 2500),
    "medium": Quality(2, 3, 2048, 26, 2, 12, True, 24, 5000),
    "high": Quality(4, 4, 3072, 36, 3, 24, True, 34, 8000),
}


def quality_of(preset: Preset, renderer: str) -> Quality:
    """`renderer` is the name that the driver gives."""
    if preset == "auto":
        preset = "low" if any(name in renderer.lower() for name in _SOFTWARE_RENDERERS) else "medium"
    return _PRESETS[preset]
