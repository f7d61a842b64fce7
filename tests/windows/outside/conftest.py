"""In this folder, the commands that `tests.processes` and `Desktop` start are Windows' own, under Wine."""

import os

import pytest
from PIL import Image

from tests import processes
from tests.e2e.desktop import Desktop


@pytest.fixture(autouse=True)
def windows_command(monkeypatch):
    display, python, sources = (os.environ[it] for it in ("DISPLAY", "WINDOWS_PYTHON", "WINDOWS_SOURCES"))
    wine = ["env", f"DISPLAY={display}", f"PYTHONPATH={sources}", "LC_ALL=C.UTF-8", "wine"]
    monkeypatch.setattr(processes, "COMMAND", [*wine, python, "-m", "warpgarden"])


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
