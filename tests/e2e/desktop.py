"""A virtual screen with a keyboard and a mouse."""

import select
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
    def running(self, *arguments, title="Warpgarden: ", **env):
        """The command, once its window is up with that title and has the keyboard."""
        with started(*arguments, DISPLAY=self.display, **env) as process:

            def window():
                assert process.poll() is None, process.stderr.read()
                return self.titled(title)

            self.window = wait_for(window)
            self.do("windowmove", self.window, 0, 0, "windowfocus", "--sync", self.window)
            wait_for(lambda: self.picture().getbbox())
            yield process

    def enter(self, line):
        self.do("key", "Return")
        self.submit(line)

    def submit(self, text):
        self.do("type", "--delay", 5, text)
        self.do("key", "Return")

    def click(self, x, y):
        self.do("mousemove", round(x), round(y), "click", 1)

    def press(self, *keys):
        """One by one, each after a frame or two, since a menu's widgets exist once it has been drawn."""
        for key in keys:
            self.do("key", key, "sleep", 0.25)

    def titled(self, title):
        return self.do("search", "--onlyvisible", "--name", title, check=False).strip()

    def picture(self):
        return ImageGrab.grab(xdisplay=self.display).convert("RGB")


@contextmanager
def desktop(width=WIDTH, height=HEIGHT):
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{width}x{height}x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert select.select([server.stdout], [], [], PATIENCE)[0], "Xvfb never started"
            yield Desktop(f":{server.stdout.readline().strip()}")
        finally:
            server.terminate()
