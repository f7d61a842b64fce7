"""The keys that work on every screen: the list of keys, screenshots, frame statistics and full screen."""

import io
import time
from collections import deque
from collections.abc import Callable
from itertools import count

from pyglet.window import BaseWindow

from warpgarden_shared.errors import Refused

from ..render.gl.gpu import read_pixels
from ..session.saves import saves_folder, write_whole
from ..session.session import Session, clock
from ..settings.settings import Preferences
from ..ui.gui import Gui
from ..ui.text_input import TextInput
from ..ui.theme import BACKDROP, MARGIN

TOAST_SECONDS = 4.0
STATS_INTERVAL_SECONDS = 0.5  # between updates of the frame statistics, so that they can be read


class Hotkeys:
    def __init__(self, window: BaseWindow, gui: Gui, preferences: Preferences, list_keys: Callable[[], None]) -> None:
        self._window, self._gui, self._preferences, self._list_keys = window, gui, preferences, list_keys
        self.wants_screenshot = self._wants_full_screen_toggle = self._shows_frame_stats = False
        self._frame_times: deque[float] = deque()
        self._frame_stats = ""
        self._toast = ("", 0.0)  # a short message, and the time at which it disappears

    def act(self, action: str | None) -> bool:
        """Perform an action if it is a hotkey's, and return whether it was."""
        if action == "help":
            self._list_keys()
        self.wants_screenshot |= action == "screenshot"
        self._wants_full_screen_toggle |= action == "full_screen"
        self._shows_frame_stats ^= action == "figures"
        return action in ("help", "screenshot", "full_screen", "figures")

    def copy(self, text: str) -> None:
        self._window.set_clipboard_text(text)
        self.show_toast(f"Copied {text}")

    def copy_quietly(self, text: str) -> None:
        self._window.set_clipboard_text(text)

    def paste(self, text_input: TextInput) -> None:
        try:
            text_input.type(self._window.get_clipboard_text())
        except Refused as refusal:
            self.show_toast(refusal.message)

    def frame_stats(self, session: Session, seconds: float, resolution_scale: float) -> str:
        """Record a frame's duration. Return the text of the statistics, which is empty while they are hidden."""
        self._frame_times.append(seconds)
        if (total := sum(self._frame_times)) >= STATS_INTERVAL_SECONDS:
            mean, worst = total / len(self._frame_times), max(self._frame_times)
            frames = f"Frame {1000 * mean:.1f} ms ({1 / mean:.0f} a second), worst {1000 * worst:.0f} ms"
            frames += f"\nResolution {resolution_scale:.0%}" * (resolution_scale < 1)
            self._frame_stats = f"{frames}\nPing {1000 * session.ping:.0f} ms\nCorrections {session.corrections}"
            self._frame_times.clear()
        return self._frame_stats * self._shows_frame_stats

    def finish_frame(self) -> None:
        """Draw the interface, then take any screenshot and toggle full screen if that was asked for."""
        gui, (toast, until) = self._gui, self._toast
        if error := self._preferences.save_error:
            self._preferences.save_error = None
            self.show_toast(error)
        if clock() < until and not self.wants_screenshot:
            gui.raise_layer()
            width, height = gui.size
            gui.text(toast, width / 2, height * 0.8, anchor_x=0.5, width=width - 2 * MARGIN, background=BACKDROP)
        gui.draw()
        if self.wants_screenshot:
            self._save_screenshot()
        # On X11 this replaces the native window, which is not safe inside an event handler.
        if self._wants_full_screen_toggle:
            self._window.set_fullscreen(not self._window.fullscreen)
        self.wants_screenshot = self._wants_full_screen_toggle = False

    def _save_screenshot(self) -> None:
        stem, file = time.strftime("%Y-%m-%d-%H%M%S"), io.BytesIO()
        paths = (saves_folder() / "screenshots" / f"{stem}{f'-{it}' if it > 1 else ''}.png" for it in count(1))
        path = next(path for path in paths if not path.exists())
        read_pixels(self._gui.pixels).convert("RGB").save(file, "PNG", compress_level=2)
        try:
            write_whole(path, file.getvalue())
        except Refused as refusal:
            self.show_toast(refusal.message)
        else:
            self.show_toast(f"Saved {path}")

    def show_toast(self, toast: str) -> None:
        self._toast = (toast, clock() + TOAST_SECONDS)
