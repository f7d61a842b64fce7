"""pyglet's X11 window, mended where a desktop's settings, input method or other programs would end or hang it."""

import ctypes
import time
from collections.abc import Callable, Sequence
from typing import Any

import pyglet
from pyglet.libs.x11 import xlib
from pyglet.window import key
from pyglet.window.xlib import XlibWindow

from warpgarden_shared.errors import Refused
from warpgarden_shared.text import number_of

DEFAULT_DPI, MAX_DPI = 96, 960
ANSWER_SECONDS = 1.0  # for which the window waits for another program
POLL_SECONDS = 0.005
MAX_TYPED_BYTES = 4096  # at once, from an input method; more than any text input holds


class X11Window(XlibWindow):
    is_typing = False
    _overtaken = _released_at = 0

    def get_clipboard_text(self) -> str:
        """Raises `Refused` if its owner hands over no text. pyglet would wait for ever for one that is paused."""
        display, window, clipboard, answer = self._x_display, self._window, self._clipboard_atom, xlib.XEvent()
        assert window
        if (owner := xlib.XGetSelectionOwner(display, clipboard)) == window:
            return self._clipboard_str or ""
        if not owner:
            return ""
        xlib.XConvertSelection(display, clipboard, self._utf8_atom, clipboard, window, xlib.CurrentTime)
        if not _wait_for(lambda: xlib.XCheckTypedWindowEvent(display, window, xlib.SelectionNotify, answer)):
            raise Refused("blocked", "The program that you copied from does not answer.", "Try again, or type it.")
        if answer.xselection.property:
            data, size, kind = self.get_single_property(window, clipboard, self._utf8_atom)
            text = ctypes.string_at(data, size).decode(errors="replace")
            xlib.XFree(data)
            if kind == self._utf8_atom:
                return text
            if kind == self._incr_atom:
                raise Refused("limit", "What you copied is too long to paste.")
        raise Refused("invalid", "What you copied is not text.")

    def dispatch_platform_event(self, e: Any) -> None:
        if e.type == xlib.DestroyNotify:  # or the game would go on with no window to close
            pyglet.app.exit()
        else:
            super().dispatch_platform_event(e)

    def _event_drag_enter(self, ev: Any) -> None:
        """pyglet fails on a drag that offers three types or fewer, which come in the message itself."""
        source, flags, *types = ev.xclient.data.l
        if flags & 1:
            super()._event_drag_enter(ev)
        else:
            files = self._xdnd_atoms["text/uri-list"]
            self._xdnd_source, self._xdnd_version = source, flags >> 24
            self._xdnd_format = files if files in types else None

    def _event_drag_drop(self, ev: Any) -> None:
        if self._xdnd_format:  # pyglet fails on a drop of anything but files
            super()._event_drag_drop(ev)

    def _create(self) -> None:
        display: Any = self.display
        if not display._x_im:  # pyglet would open none but the built-in one
            xlib.XSetLocaleModifiers(b"")
            display._x_im = xlib.XOpenIM(display._display, None, None, None)
        screen: Any = self.screen
        screen.get_dpi = lambda: _dpi(display._display)
        super()._create()

    def _recreate(self, changes: Sequence[str]) -> None:
        if "fullscreen" in changes and self._x_ic:  # it is tied to the native window, which is made anew
            xlib.XDestroyIC(self._x_ic)
            self._x_ic = None
        super()._recreate(changes)

    def _map(self) -> None:
        """Show the window. pyglet would wait for ever for a window manager that keeps it hidden."""
        if self._mapped:
            return
        display, window, attributes = self._x_display, self._window, xlib.XWindowAttributes()
        xlib.XSelectInput(display, window, xlib.StructureNotifyMask)
        xlib.XMapRaised(display, window)
        if _wait_for(lambda: xlib.XGetWindowAttributes(display, window, attributes) and attributes.map_state):
            super()._map()
        else:
            xlib.XSelectInput(display, window, self._default_event_mask)

    def _event_text_symbol(self, ev: Any) -> tuple[str | None, int]:
        """Give the input method every key while typing, and hide from the game the keys that it takes.

        pyglet alone asks it only while the pointer is outside the window, reports those keys as well, and fails on
        text of more than one character.
        """
        self.pressed_keys.discard(self._overtaken)
        ev.xany.window, is_press = self._window, ev.type == xlib.KeyPress
        if self.is_typing and is_press and xlib.XFilterEvent(ev, self._window):
            return None, 0
        symbol = _symbol_of(ev.xkey)
        # A press that the input method hands back may come after its own release, and would count as held for ever.
        self._overtaken = symbol if is_press and ev.xkey.time < self._released_at else 0
        self._released_at = self._released_at if is_press else ev.xkey.time
        return self._text_of(ev.xkey) if is_press else None, symbol

    def _text_of(self, press: Any) -> str | None:
        if not self._x_ic:
            return None
        buffer = ctypes.create_string_buffer(MAX_TYPED_BYTES + 1)
        xlib.Xutf8LookupString(self._x_ic, press, buffer, MAX_TYPED_BYTES, None, ctypes.c_int())
        text = buffer.value.decode(errors="replace")
        return None if text < " " or text == "\x7f" else text  # Enter, Tab, Delete and the like are keys, not text


def _symbol_of(event: Any) -> int:
    """pyglet's symbol for a key, or 0 for what an input method sends, which has no key."""
    if not event.keycode:
        return 0
    xlib.XLookupString(event, None, 0, keysym := xlib.KeySym(), None)
    symbol = ord(chr(keysym.value).lower()) if keysym.value < 128 else keysym.value
    return symbol if not symbol or symbol in key._key_names else key.user_key(event.keycode)


def _dpi(display: Any) -> int:
    """Desktops write fractions here, and pyglet reads only whole numbers."""
    dpi = number_of((xlib.XGetDefault(display, b"Xft", b"dpi") or b"").decode(errors="replace"))
    return round(dpi) if 1 <= dpi <= MAX_DPI else DEFAULT_DPI


def _wait_for(condition: Callable[[], object]) -> bool:
    deadline = time.monotonic() + ANSWER_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(POLL_SECONDS)
    return True
