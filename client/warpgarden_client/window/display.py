"""Getting a window or an offscreen context with OpenGL 3.3, or one line that says why not.

pyglet touches the display when its modules are imported, so that happens here, where it can be caught.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

import pyglet

from warpgarden_shared.text import plain

from ..settings.quality import Preset, quality_of

if TYPE_CHECKING:
    from pyglet.window import BaseWindow

_DEBIAN_PACKAGES = "libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri libfontconfig1"


class NoDisplay(OSError):
    """There is nothing to draw on."""


def open_window(width: int, height: int, preset: Preset) -> BaseWindow:
    """A game window, hidden until the caller shows it."""
    window = _open(width, height, samples=0)
    if not (samples := quality_of(preset, window.context.get_info().get_renderer()).samples):
        return window
    window.close()
    try:
        return _open(width, height, samples)
    except NoDisplay:
        return _open(width, height, samples=0)


def open_offscreen(width: int = 16, height: int = 16) -> BaseWindow:
    """A context that shows nothing. On Linux it needs no display."""
    pyglet.options.headless = sys.platform == "linux"
    return _open(width, height, samples=0)


def _window_class() -> Any:
    if sys.platform != "linux" or pyglet.options.headless:
        return pyglet.window.Window
    from .x11 import TypingWindow

    return TypingWindow


def _open(width: int, height: int, samples: int) -> BaseWindow:
    pyglet.options.shadow_window = False
    pyglet.options.debug_gl = False
    try:
        config = pyglet.gl.Config(  # type: ignore[abstract]
            major_version=3,
            minor_version=3,
            forward_compatible=True,
            double_buffer=True,
            depth_size=24,
            stencil_size=8,
            sample_buffers=int(samples > 0),
            samples=samples,
        )
        window: BaseWindow = _window_class()(width, height, "Warpgarden", resizable=True, visible=False, config=config)
        pyglet.font.load(None)  # loads the system's font libraries, which may be missing too
    except Exception as error:  # each platform has exceptions of its own, which cannot be imported on the others
        if type(error).__name__ == "NoSuchDisplayException":
            raise NoDisplay(
                "There is no display to open a window on. Run this on a desktop, or set DISPLAY; "
                "`host` and `screenshot` need none."
            ) from None
        raise NoDisplay(
            f"Warpgarden needs OpenGL 3.3 and could not get it ({plain(str(error)) or type(error).__name__}). "
            f"Update your graphics driver; on Debian, install {_DEBIAN_PACKAGES}."
        ) from None
    return window
