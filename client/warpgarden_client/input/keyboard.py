"""Names for keys that hold in any keyboard layout, and control of the system's input method."""

import ctypes
import sys
from typing import Any

from pyglet.window import BaseWindow, key, mouse

from warpgarden_shared.errors import Refused

from ..settings.bindings import Keymap
from ..settings.settings import settings_path

BUTTONS = {mouse.LEFT: "MOUSE_LEFT", mouse.RIGHT: "MOUSE_RIGHT", mouse.MIDDLE: "MOUSE_MIDDLE"}
BUTTONS |= {mouse.MOUSE4: "MOUSE_4", mouse.MOUSE5: "MOUSE_5"}

# For a non-Latin letter, X11 gives only a keycode. These are the US letters of each row, by the row's first keycode.
_X11_ROWS = {10: "1234567890", 24: "QWERTYUIOP", 38: "ASDFGHJKL", 52: "ZXCVBNM"}
_BY_KEYCODE = {key.user_key(first + at): name for first, row in _X11_ROWS.items() for at, name in enumerate(row)}
_BY_KEYCODE = _BY_KEYCODE if sys.platform == "linux" else {}
_NAMES = {symbol: name.removeprefix("_") for symbol, name in key._key_names.items()}
_NAMES |= {key.ENTER: "ENTER", key.NUM_ENTER: "ENTER", **_BY_KEYCODE}


def name_of(symbol: int) -> str:
    return _NAMES.get(symbol) or f"KEY_{symbol >> 32 or symbol}"


def check_names(keymap: Keymap) -> None:
    """Raise `Refused` if the settings bind a key that does not exist."""
    for action, names in keymap.items():
        for name in set(names) - {*_NAMES.values(), *BUTTONS.values()}:
            if not name.startswith("KEY_"):
                remedy = 'Give one such as "W", "LSHIFT" or "MOUSE_LEFT".'
                raise Refused("invalid", f"{settings_path()}: keys.{action}: there is no key {name!r}.", remedy)


def allow_input_method(window: BaseWindow, allowed: bool) -> None:
    """Switch the input method on or off. Left on, one such as Korean's would swallow the movement keys."""
    native: Any = window
    if sys.platform == "win32":
        ctypes.windll.imm32.ImmAssociateContextEx(native._hwnd, None, 0x10 * allowed)  # IACE_DEFAULT
    else:
        native.is_typing = allowed
