"""The presets that trade looks for speed."""

from typing import Literal, NamedTuple

Preset = Literal["auto", "low", "medium", "high"]

_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")


class Quality(NamedTuple):
    samples: int  # multisampling of the window; 0 for none
    shadow_views: int  # how many render views get a shadow map, largest first
    shadow_texels: int  # the side of a shadow map
    shadow_metres: float  # the radius that a shadow map covers
    shadow_taps: int  # samples along each axis of the filter that softens shadows
    lamps: int  # the most that light one render view
    per_pixel_lamps: bool  # if not, they light each vertex
    grass_metres: float  # how far from the viewer grass is drawn
    drops: int  # particles of rain or snow
    wildlife_metres: float  # how far from the viewer butterflies, fireflies and fish are drawn
    costume_faces: int  # how many the worn models that are drawn in full may have together


_PRESETS = {
    "low": Quality(0, 2, 1024, 17, 1, 6, False, 15, 2500, 16, 20_000),
    "medium": Quality(2, 3, 2048, 26, 2, 12, True, 24, 5000, 24, 400_000),
    "high": Quality(4, 4, 3072, 36, 3, 24, True, 34, 8000, 32, 1_000_000),
}


def quality_of(preset: Preset, renderer: str) -> Quality:
    """Return a preset's values. "auto" chooses by `renderer`, the name that the GL driver reports."""
    if preset == "auto":
        preset = "low" if any(name in renderer.lower() for name in _SOFTWARE_RENDERERS) else "medium"
    return _PRESETS[preset]
