"""A virtual screen with a keyboard and a mouse."""

import subprocess
from contextlib import contextmanager

from PIL import ImageGrab

from tests.processes import PATIENCE, environment, started, wait_for

WIDTH, HEIGHT = 1280, 720


class Desktop:
    def __init__(self, display):
        self.display = display
        self.window = None

    def do(self, *arguments, check=True):
        command = ["xdotool", *map(str, arguments)]
        env = environment(DISPLAY=self.display)
        return subprocess.run(command, env=env, capture_output=True, text=True, check=check, timeout=PATIENCE).stdout

    @contextmanager
    def running(self, *arguments, **env):
        """The command, once its window is up and has the keyboard."""
        with started(*arguments, DISPLAY=self.display, **env) as process:

            def window():
                assert process.poll() is None, process.stderr.read()
                return self.do("search", "--onlyvisible", "--name", "Warpgarden", check=False).strip()

            self.window = wait_for(window)
            self.do("windowmove", self.window, 0, 0, "windowfocus", "--sync", self.window)
            wait_for(lambda: self.picture().getbbox())
            yield process

    def enter(self, line):
        self.do("key", "Return", "type", "--delay", 5, line)
        self.do("key", "Return")

    def click(self, x, y):
        self.do("mousemove", round(x), round(y), "click", 1)

    def picture(self):
        return ImageGrab.grab(xdisplay=self.display).convert("RGB")


@contextmanager
def desktop():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield Desktop(f":{server.stdout.readline().strip()}")
        finally:
            server.terminate()
