"""A bundle as a friend has it: unpacked somewhere, on a machine with no Python. Windows' runs under Wine."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

from tests.processes import PATIENCE, wait_for

WINDOWED, CONSOLE = "Warpgarden", "warpgarden-cli"
SYSTEM = os.environ.get("WARPGARDEN_PACKAGED")
UNDER_WINE = SYSTEM == "windows"


def path_for_bundle(path):
    return "Z:" + str(path).replace("/", "\\") if UNDER_WINE else str(path)


class Friend:
    """Someone with a copy of the bundle, a home folder and, unless they have only a terminal, a screen."""

    def __init__(self, bundle, home, screen=None):
        self.bundle, self.home, self.screen = bundle, home, screen
        self.programs = home / "bin"  # all that is on the PATH
        self.programs.mkdir(parents=True)
        self.environment = {"HOME": str(home), "PATH": str(self.programs), "LANG": "C.UTF-8"}
        self.environment |= {"DISPLAY": screen.display} if screen else {}
        self.saves = home / ".local/share/warpgarden"
        if UNDER_WINE:  # where all friends are one user
            self.environment |= {name: os.environ[name] for name in ("WINEPREFIX", "WINEDEBUG", "WINEDLLOVERRIDES")}
            self.environment |= {"PATH": os.defpath, "WARPGARDEN_SAVES": path_for_bundle(self.saves)}

    def command(self, program, *arguments):
        arguments = [path_for_bundle(it) if isinstance(it, Path) else str(it) for it in arguments]
        if UNDER_WINE:
            return [shutil.which("wine"), str(self.bundle / f"{program}.exe"), *arguments]
        return [str(self.bundle / program), *arguments]

    def run(self, *arguments, program=CONSOLE):
        options = {"input": "", "capture_output": True, "encoding": "utf-8", "timeout": PATIENCE}
        return subprocess.run(self.command(program, *arguments), env=self.environment, cwd=self.home, **options)

    def succeed(self, *arguments):
        result = self.run(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def started(self, *arguments, program=CONSOLE):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return self.process(self.command(program, *arguments), encoding="utf-8", **pipes)

    @contextmanager
    def double_clicked(self, *arguments, title="^Warpgarden$"):
        """The windowed program, started as a file manager does, once a window with that title has the keyboard."""
        command = self.command(WINDOWED, *arguments)
        if UNDER_WINE:  # `start` hands on no standard streams
            command[1:1] = ["start", "/wait", "/unix"]
        with self.process(command, **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)) as process:

            def has_window():
                assert process.poll() is None, self.log()
                return self.screen.titled(title)

            wait_for(has_window)
            self.focus(title)
            yield process

    def focus(self, title):
        self.screen.window = wait_for(lambda: self.screen.titled(title))
        self.screen.do("windowmove", self.screen.window, 0, 0, "windowfocus", "--sync", self.screen.window)

    def picture(self, name):
        """What F2 saves, since under Wine the screen stays black. It also shows that the window takes keys by now."""
        folder = self.saves / "screenshots"
        shutil.rmtree(folder, ignore_errors=True)
        self.screen.press("F2")
        with Image.open(wait_for(lambda: next(folder.glob("*.png"), None))) as picture:
            if kept := os.environ.get("WARPGARDEN_SHOTS"):
                Path(kept).mkdir(parents=True, exist_ok=True)
                picture.save(Path(kept, f"packaged-{SYSTEM}-{name}.png"))
            return picture.convert("RGB")

    def log(self):
        log = self.saves / "warpgarden.log"
        return log.read_text(encoding="utf-8") if log.exists() else ""

    @contextmanager
    def process(self, command, env=None, **options):
        with subprocess.Popen(command, env=env or self.environment, cwd=self.bundle, **options) as process:
            try:
                yield process
            finally:
                process.kill()


def stop_wine():
    """End what runs in the tests' own prefix."""
    subprocess.run(["wineserver", "--kill"], check=False)
    subprocess.run(["wineserver", "--wait"], check=True, timeout=PATIENCE)
