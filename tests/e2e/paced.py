"""The command, with a window that draws only when a test needs it to.

Left alone, a window with no GPU keeps every core busy with frames that nobody looks at. This one draws after any
input or answer from the server, and otherwise a few times a second. Each frame runs all of the game's code, but the
driver fills in its pixels only if someone is going to look at them.

A test asks by making a file in the folder that WARPGARDEN_REQUESTS names, and the window answers by removing it:
`settle` once all the input so far has been answered and drawn, and `show` once a new frame is on the screen.
"""

import os
import time
from contextlib import contextmanager, nullcontext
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


@contextmanager
def unseen(window):
    """GL skips what is drawn into the window. It still draws into textures, which later frames may show."""
    gl, bind, is_skipping = pyglet.gl, pyglet.gl.glBindFramebuffer, False
    gl.glGenQueries(1, nothing := gl.GLuint())
    gl.glBeginQuery(gl.GL_SAMPLES_PASSED, nothing)
    gl.glEndQuery(gl.GL_SAMPLES_PASSED)

    def skip(is_wanted):
        nonlocal is_skipping
        if is_wanted != is_skipping:
            gl.glBeginConditionalRender(nothing, gl.GL_QUERY_WAIT) if is_wanted else gl.glEndConditionalRender()
        is_skipping = is_wanted

    def bind_and_skip(target, framebuffer):
        bind(target, framebuffer)
        if target != gl.GL_READ_FRAMEBUFFER:
            skip(not framebuffer)

    skip(True)
    gl.glBindFramebuffer, window.context.flip = bind_and_skip, gl.glFlush
    yield
    gl.glBindFramebuffer = bind
    del window.context.flip
    skip(False)
    gl.glDeleteQueries(1, nothing)


class Pacer:
    def __init__(self, window, requests):
        self._window, self._settle, self._show = window, requests / "settle", requests / "show"
        self._takes_screenshot = False
        self._owed, self._is_asked, self._drawn_at = FRAMES_AFTER_INPUT, False, 0.0
        self._calls = []  # what the window has asked of the server, and when
        window.push_handlers(**{f"on_{it}": self._owe_frames for it in INPUTS})
        window.push_handlers(on_key_press=self._note_screenshot)

    def note_call(self, future):
        self._calls.append((future, time.monotonic()))
        return future

    def tick(self, seconds):
        if not self._is_asked and self._settle.exists():
            self._is_asked = True
            return  # so that input which was sent before the request is read first
        now = time.monotonic()
        for call in [it for it in self._calls if it[0].done() or now > it[1] + ANSWER_SECONDS]:
            self._calls.remove(call)
            self._owe_frames()
        if self._show.exists():
            self._draw(seconds, is_seen=True)
            self._window.get_location()  # a round trip, after which the X server has the frame
            self._show.unlink()
        elif self._owed or now > self._drawn_at + IDLE_SECONDS:
            self._draw(seconds, is_seen=self._takes_screenshot)
        if self._is_asked and not self._owed and not self._calls:
            self._is_asked = False
            self._settle.unlink()

    def _draw(self, seconds, *, is_seen):
        self._owed, self._takes_screenshot = max(0, self._owed - 1), False
        with nullcontext() if is_seen else unseen(self._window):
            self._window.draw(seconds)
        self._drawn_at = time.monotonic()

    def _note_screenshot(self, symbol, modifiers):
        self._takes_screenshot |= symbol == pyglet.window.key.F2

    def _owe_frames(self, *_):
        self._owed = FRAMES_AFTER_INPUT


def run_paced(frame_seconds):
    (window,) = pyglet.app.windows
    pacer = Pacer(window, Path(os.environ["WARPGARDEN_REQUESTS"]))
    submit = SessionThread.submit
    SessionThread.submit = lambda *arguments: pacer.note_call(submit(*arguments))
    pyglet.clock.schedule_interval(pacer.tick, frame_seconds)
    pyglet.app.event_loop.run(None)


if __name__ == "__main__":
    # One scale, or so few frames would pass for a slow machine.
    resolution.SCALES = (float(os.environ.get("WARPGARDEN_RESOLUTION", 1)),)
    pyglet.app.run = run_paced
    warpgarden.main.main()
