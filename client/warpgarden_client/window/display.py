"""Getting a window or an offscreen context with OpenGL 3.3, or one line that says why not.

pyglet touches the display when its modules are imported, so that happens here, where it can be caught.
"""

from __future__ import annotations

import locale
import sys
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any

import pyglet

from warpgarden_shared.text import plain

from ..settings.quality import Preset, quality_of

if TYPE_CHECKING:
    from pyglet.window import BaseWindow

MAX_SHARE_OF_SCREEN = 0.85  # of its width and height, which leaves room for the title and a taskbar
_DEBIAN_GL_PACKAGES = "libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri"
_GL_FAILURES = ("NoSuchConfigException", "ShaderException")  # Windows hands over an old context, whose shaders fail


class NoDisplay(OSError):
    """There is nothing to draw on."""


def open_window(width: int, height: int, preset: Preset) -> BaseWindow:
    """A game window, hidden until the caller shows it. Its size follows the display's scale, and fits the screen."""
    window = _open(width, height, samples=0)
    size = _first_size(window, width, height)
    samples = quality_of(preset, window.context.get_info().get_renderer()).samples
    if sys.platform == "win32":  # which offers multisampling and a core profile only through a context that is open
        with closing(window):
            window = _open_best(*size, samples)
        screen = window.screen  # it would cascade the window, perhaps over the screen's edge
        window.set_location(screen.x + (screen.width - size[0]) // 2, screen.y + (screen.height - size[1]) // 2)
    elif samples or size != (width, height):
        window.close()
        window = _open_best(*size, samples)
    return window


def open_offscreen(width: int = 16, height: int = 16) -> BaseWindow:
    """A context that shows nothing. On Linux it needs no display."""
    pyglet.options.headless = sys.platform == "linux"
    return _open(width, height, samples=0)


def _first_size(window: BaseWindow, width: int, height: int) -> tuple[int, int]:
    scale = 1 if sys.platform == "darwin" else window.scale  # macOS measures windows and screens in points
    whole = min(window.screen.width / width, window.screen.height / height)
    most = whole * MAX_SHARE_OF_SCREEN
    if sys.platform == "linux":  # where a window manager trims a window to the room that there is
        most = max(most, min(whole, 1))
    return round(width * min(scale, most)), round(height * min(scale, most))


def _open_best(width: int, height: int, samples: int) -> BaseWindow:
    """With multisampling, if the driver has it."""
    try:
        return _open(width, height, samples)
    except NoDisplay:
        return _open(width, height, samples=0)


def _open(width: int, height: int, samples: int) -> BaseWindow:
    pyglet.options.shadow_window = False
    pyglet.options.debug_gl = False
    try:
        window_class = _window_class()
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
        window: BaseWindow = window_class(
            width, height, "Warpgarden", resizable=True, visible=False, config=config, file_drops=True
        )
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # each platform has exceptions of its own, and ShaderException is no Exception
        raise NoDisplay(_explanation(error)) from None
    try:
        pyglet.font.load(None).get_glyphs("a")
    except Exception as error:
        window.close()
        raise NoDisplay(
            f"Warpgarden found no font that it can use ({_words(error)}). "
            "Install one; on Debian, libfontconfig1 and fonts-dejavu-core."
        ) from None
    return window


def _window_class() -> Any:
    if sys.platform == "win32":
        from .win32 import WindowsWindow

        return WindowsWindow
    if sys.platform == "darwin":
        from .cocoa import MacWindow

        return MacWindow
    if sys.platform != "linux" or pyglet.options.headless:
        return pyglet.window.Window
    _use_utf8_locale()
    from .x11 import X11Window

    return X11Window


def _use_utf8_locale() -> None:
    """pyglet looks at the locale on import, and in any but a UTF-8 one it takes only ASCII from the keyboard."""
    with suppress(ValueError):  # a name that Python does not know
        if locale.getlocale()[1] == "UTF-8":
            return
    with suppress(locale.Error):
        locale.setlocale(locale.LC_CTYPE, "C.UTF-8")


def _explanation(error: BaseException) -> str:
    kind = type(error)
    if kind.__name__ == "NoSuchDisplayException":
        return (
            "There is no display to open a window on. Run this on a desktop, or set DISPLAY; "
            "`host` and `screenshot` need none."
        )
    if kind.__module__.startswith("pyglet.gl") or kind.__name__ in _GL_FAILURES or "GL" in str(error):
        packages = f"; on Debian, install {_DEBIAN_GL_PACKAGES}" * (sys.platform == "linux")
        remedy = f"Update your graphics driver{packages}."
        return f"Warpgarden needs OpenGL 3.3 and could not get it ({_words(error)}). {remedy}"
    return f"Warpgarden could not open a window ({_words(error)})."


def _words(error: BaseException) -> str:
    return plain(str(error)) or type(error).__name__
