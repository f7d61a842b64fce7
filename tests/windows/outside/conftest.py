"""In this folder, the commands that `tests.processes` and `Desktop` start are Windows' own, under Wine."""

import os
import subprocess
from contextlib import ExitStack
from unittest.mock import patch

import pytest
from PIL import Image

from tests import processes
from tests.e2e.desktop import Desktop
from tests.e2e.watching import joined
from warpgarden_server.folder import WorldFolder

LINUX_COMMAND = processes.COMMAND


@pytest.fixture(scope="session", autouse=True)
def wines_desktop():
    """Wine starts it for the first window. If that were a test's, it would hold that command's pipes open."""
    script = "import ctypes, sys; print(ctypes.windll.user32.GetDesktopWindow(), flush=True); sys.stdin.read()"
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(["wine", os.environ["WINDOWS_PYTHON"], "-c", script], **pipes) as holder:
        assert int(holder.stdout.readline())
        yield


@pytest.fixture(autouse=True)
def windows_command(monkeypatch):
    display, python, sources = (os.environ[it] for it in ("DISPLAY", "WINDOWS_PYTHON", "WINDOWS_SOURCES"))
    wine = ["env", f"DISPLAY={display}", f"PYTHONPATH={sources}", "LC_ALL=C.UTF-8", "wine"]
    monkeypatch.setattr(processes, "COMMAND", [*wine, python, "-m", "warpgarden"])


@pytest.fixture
def linux_world(folder):
    """A server's address, and a function that runs its console. It starts far sooner than one under Wine."""
    with ExitStack() as stack:
        with patch.object(processes, "COMMAND", LINUX_COMMAND):
            _, address = stack.enter_context(processes.hosting(folder))
        secret = WorldFolder(folder).console_access().secret
        console, do = stack.enter_context(joined(address, "console", secret=secret, avatar=False))
        yield address, lambda line: do(console.command(line))


@pytest.fixture
def screen(saves):
    return WineDesktop(os.environ["DISPLAY"], saves)


class WineDesktop(Desktop):
    """What Wine draws never reaches the X screen, so pictures come from F2."""

    def __init__(self, display, saves):
        super().__init__(display)
        self._screenshots = saves / "screenshots"

    def picture(self):
        earlier = set(self._screenshots.glob("*.png"))
        self.do("key", "F2")
        (path,) = processes.wait_for(lambda: set(self._screenshots.glob("*.png")) - earlier)
        return Image.open(path).convert("RGB")
