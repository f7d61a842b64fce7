"""A window that X11's input methods work in: dead keys for accents, and the desktop's own for Korean or Chinese."""

from collections.abc import Sequence
from typing import Any

from pyglet.libs.x11 import xlib
from pyglet.window.xlib import XlibWindow


class TypingWindow(XlibWindow):
    is_typing = False
    _overtaken = _released_at = 0

    def _create(self) -> None:
        display: Any = self.display
        if not display._x_im:  # pyglet would open none but the built-in one
            xlib.XSetLocaleModifiers(b"")
            display._x_im = xlib.XOpenIM(display._display, None, None, None)
        super()._create()

    def _recreate(self, changes: Sequence[str]) -> None:
        if "fullscreen" in changes and self._x_ic:  # it is tied to the native window, which is made anew
            xlib.XDestroyIC(self._x_ic)
            self._x_ic = None
        super()._recreate(changes)

    def _event_text_symbol(self, ev: Any) -> tuple[str | None, int]:
        """Give the input method every key while typing, and hide from the game the keys that it takes.

        pyglet alone asks it only while the pointer is outside the window, and reports those keys as well.
        """
        self.pressed_keys.discard(self._overtaken)
        ev.xany.window, is_press = self._window, ev.type == xlib.KeyPress
        if self.is_typing and is_press and xlib.XFilterEvent(ev, self._window):
            return None, 0
        ev.xany.window = self._view
        text, symbol = super()._event_text_symbol(ev)
        # A press that the input method hands back may come after its own release, and would count as held for ever.
        self._overtaken = symbol if is_press and ev.xkey.time < self._released_at else 0
        self._released_at = self._released_at if is_press else ev.xkey.time
        return text, symbol
