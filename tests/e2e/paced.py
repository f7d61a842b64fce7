"""The command, with a window that draws only when a test needs it to.

Left alone, a window with no GPU keeps every core busy with frames that nobody looks at. This one draws after any
input or answer from the server, and otherwise a few times a second. A test makes the file that WARPGARDEN_DRAW names,
and the window removes it once all the input so far has been answered and drawn.
"""

import os
import time
from pathlib import Path

import warpgarden.main

# isort: split
import pyglet

from warpgarden_client.session.thread import SessionThread
from warpgarden_client.settings import resolution

IDLE_SECONDS = 0.25
ANSWER_SECONDS = 5  # after which a call is taken to be one that lasts
FRAMES_AFTER_INPUT = 2  # a widget acts in one frame, and what it opens is drawn in the next
INPUTS = ("key_press", "key_release", "text", "text_motion", "resize", "close", "file_drop")
INPUTS += ("mouse_press", "mouse_release", "mouse_motion", "mouse_drag", "mouse_scroll")


class Pacer:
    def __init__(self, window, request):
        self._window, self._request = window, request
        self._owed, self._is_asked, self._drawn_at = FRAMES_AFTER_INPUT, False, 0.0
        self._calls = []  # what the window has asked of the server, and when
        window.push_handlers(**{f"on_{it}": self._owe_frames for it in INPUTS})

    def note_call(self, future):
        self._calls.append((future, time.monotonic()))
        return future

    def tick(self, seconds):
        if not self._is_asked and self._request.exists():
            self._is_asked = True
            return  # so that input which was sent before the request is read first
        now = time.monotonic()
        for call in [it for it in self._calls if it[0].done() or now > it[1] + ANSWER_SECONDS]:
            self._calls.remove(call)
            self._owe_frames()
        if self._owed or now > self._drawn_at + IDLE_SECONDS:
            self._owed = max(0, self._owed - 1)
            self._window.draw(seconds)
            self._drawn_at = time.monotonic()
        if self._is_asked and not self._owed and not self._calls:
            self._is_asked = False
            self._request.unlink()

    def _owe_frames(self, *_):
        self._owed = FRAMES_AFTER_INPUT


def run_paced(frame_seconds):
    (window,) = pyglet.app.windows
    pacer = Pacer(window, Path(os.environ["WARPGARDEN_DRAW"]))
    submit = SessionThread.submit
    SessionThread.submit = lambda *arguments: pacer.note_call(submit(*arguments))
    pyglet.clock.schedule_interval(pacer.tick, frame_seconds)
    pyglet.app.event_loop.run(None)


if __name__ == "__main__":
    resolution.SCALES = (1.0,)  # or so few frames would pass for a slow machine
    pyglet.app.run = run_paced
    warpgarden.main.main()
