import subprocess
import sys

import pytest

from tests.processes import PATIENCE

# As on an M1 Mac, the system calls each round of the loop through ctypes.
FAILS_IN_A_CALLBACK = """
import ctypes, pyglet
from warpgarden_client.window.display import open_offscreen
window = open_offscreen()
from warpgarden_client.window.main_loop import run_main_loop

class CallbackLoop(pyglet.app.EventLoop):
    def run(self, interval):
        self.clock.schedule(self._redraw_windows)
        type(window)._enable_event_queue = self.has_exit = False
        step = ctypes.CFUNCTYPE(None)(lambda: (self.idle(), pyglet.app.platform_event_loop.dispatch_posted_events()))
        for _ in range(100):
            if not self.has_exit:
                step()
        print("exited" if self.has_exit else "went on")

def fail(*_):
    raise LookupError("the reason")

pyglet.app.event_loop, pad = CallbackLoop(), pyglet.event.EventDispatcher()
pad.register_event_type("on_button_press")
pad.on_button_press = fail
{}
try:
    run_main_loop(window, 0)
except LookupError as error:
    print(error)
"""


@pytest.mark.parametrize(
    "cause",
    [
        "window.push_handlers(on_draw=fail)",
        "pyglet.clock.schedule(fail)",
        "pyglet.app.platform_event_loop.post_event(pad, 'on_button_press')",
    ],
    ids=["drawing", "scheduled", "gamepad"],
)
def test_an_error_ends_the_loop_and_is_raised_after_it(has_gl, cause):
    command = [sys.executable, "-c", FAILS_IN_A_CALLBACK.format(cause)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert (result.stdout, result.stderr) == ("exited\nthe reason\n", "")
