"""Making macOS's events like those of the other systems. It needs nothing of macOS, so it can be tested anywhere."""

import math
from typing import Any

from pyglet.window import BaseWindow, key

# The US letter or digit of each key, by its code.
_BY_KEYCODE = "asdfhgzxcv bqweryt123465 97 80 ou ip lj k    nm"
_TEXT_EVENTS = ("on_text", "on_text_motion", "on_text_motion_select")
_ENDING_KEYS = (key.ENTER, key.NUM_ENTER, key.TAB, key.ESCAPE)  # with which an input method hands over its text


def symbol_at(keycode: int) -> int:
    """A symbol for a key that pyglet has none for, such as a Cyrillic letter's."""
    letter = _BY_KEYCODE[keycode : keycode + 1].strip()
    return ord(letter) if letter else key.user_key(keycode)


def wheel_notches(lines: float) -> float:
    """macOS reports a slow notch of a mouse's wheel as a tenth of a line."""
    return math.copysign(max(abs(lines), 1), lines) if lines else 0


class CocoaEvents(BaseWindow):
    """It goes before pyglet's window among a class's bases."""

    _held_text: tuple[Any, ...] = ()
    _windowed_points = (0, 0)

    def dispatch_event(self, *event: Any) -> None:
        """Text comes before its key's press, so it is held until the next event. A repeat has no press."""
        held, self._held_text = self._held_text, ()
        match event:
            case ("on_key_press", symbol, _) if symbol not in _ENDING_KEYS or held == ("on_text", "\r"):
                in_order = [event, held]
            case (name, *_) if name in _TEXT_EVENTS:
                in_order, self._held_text = [held], event
            case ("on_mouse_motion", x, y, dx, dy):  # in pixels, while a drag is in points
                in_order = [held, ("on_mouse_motion", x, y, dx / self.scale, dy / self.scale)]
            case _:
                in_order = [held, event]
        for due in filter(None, in_order):
            super().dispatch_event(*due)

    def set_fullscreen(self, fullscreen: bool = True, *arguments: Any, **options: Any) -> None:
        """pyglet remembers the window's size in pixels, and restores it as points."""
        if fullscreen and not self.fullscreen:
            self._windowed_points = (round(self.width / self.scale), round(self.height / self.scale))
        elif self.fullscreen:
            self._windowed_size = self._windowed_points
        super().set_fullscreen(fullscreen, *arguments, **options)
