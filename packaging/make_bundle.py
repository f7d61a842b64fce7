"""Runs PyInstaller, and makes the folder and its archive. scripts/package runs this in its new environment."""

import os
import platform
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from icon import save_icon
from launcher import WINDOWED_PROGRAM

HERE = Path(__file__).resolve().parent
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
# patchelf has rewritten these wheels' libraries, and `strip` can break such a file.
NOT_STRIPPED = ("numpy", "PIL")


def make_bundle(scratch: Path, output: Path) -> Path:
    """Returns the archive, which is beside the folder."""
    built, name = scratch / "built", f"warpgarden-{version('warpgarden')}-{SYSTEM}-{_machine()}"
    command = [sys.executable, "-E", "-m", "PyInstaller", "--log-level", "WARN", str(HERE / "warpgarden.spec")]
    command += ["--distpath", str(built), "--workpath", str(scratch / "work")]
    subprocess.run(command, env={**os.environ, "PYINSTALLER_CONFIG_DIR": str(scratch / "cache")}, check=True)

    folder = output / name
    if folder.exists():
        shutil.rmtree(folder)
    output.mkdir(parents=True, exist_ok=True)
    if SYSTEM == "macos":
        folder.mkdir()
        shutil.move(built / f"{WINDOWED_PROGRAM}.app", folder)
    else:
        shutil.move(built / WINDOWED_PROGRAM, folder)
    shutil.move(built / "licences", folder)
    (folder / "READ-ME.txt").write_text(_read_me(), encoding="utf-8")
    if SYSTEM == "linux":
        save_icon(folder / "icon.png")
        _strip(folder / "_internal")
    return _archive(folder)


def _machine() -> str:
    machine = platform.machine().lower()
    return {"amd64": "x86_64", "aarch64": "arm64"}.get(machine, machine)


def _read_me() -> str:
    """A line that starts with a system's name in brackets is for that system only."""
    lines = (HERE / "READ-ME.txt").read_text(encoding="utf-8").splitlines(keepends=True)
    return "".join(it for it in (line.removeprefix(f"[{SYSTEM}] ") for line in lines) if not it.startswith("["))


def _strip(libraries: Path) -> None:
    """Drop the debugging symbols, which Python and some wheels come with."""
    for file in libraries.rglob("*.so*"):
        top = file.relative_to(libraries).parts[0]
        if not file.is_symlink() and top not in NOT_STRIPPED and not top.endswith(".libs"):
            subprocess.run(["strip", "--strip-unneeded", file], check=True)


def _archive(folder: Path) -> Path:
    if SYSTEM == "macos":  # zipfile would lose the app's symbolic links, and so its signature
        archive = folder.with_name(f"{folder.name}.zip")
        subprocess.run(["ditto", "-c", "-k", "--keepParent", folder, archive], check=True)
        return archive
    return Path(shutil.make_archive(str(folder), "zip" if SYSTEM == "windows" else "gztar", folder.parent, folder.name))


if __name__ == "__main__":
    try:
        print(make_bundle(Path(sys.argv[1]), Path(sys.argv[2])))
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)
