"""What the archive holds."""

import re
import struct
import tomllib
from pathlib import Path

import pytest

from tests.packaged.bundle import CONSOLE, SYSTEM, UNDER_WINE, WINDOWED

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
WINDOWS_GUI, WINDOWS_CONSOLE = 2, 3  # subsystems, in a program's header


def test_everything_has_its_licence_and_no_tool_came_along(bundle):
    folders = [it for it in (bundle / "licences").iterdir() if it.is_dir()]
    licensed = {it.name.lower().replace("_", "-") for it in folders if any(it.iterdir())}
    needed = {re.match(r"[\w-]+", it)[0] for it in PROJECT["dependencies"] if ";" not in it}
    assert needed | {"warpgarden", "python", "pyinstaller", "iroh", "rapier3d", "pydantic-core"} <= licensed
    assert not licensed & {"mypy", "pytest", "pip", "setuptools", "rich", "tk"}
    assert not list(bundle.rglob("*tkinter*"))
    if "zeroconf" in needed:
        assert (bundle / "_internal/zeroconf/__init__.py").exists()


def test_the_codec_is_where_its_package_looks_for_it_and_has_its_own_licence(bundle):
    assert list(bundle.glob("_internal/opuslib_next/_native/*opus.*"))
    assert "Xiph.Org" in (bundle / "licences/opuslib-next-bundled/Opus.txt").read_text(encoding="utf-8")


def test_the_read_me_is_for_this_system(bundle):
    text = (bundle / "READ-ME.txt").read_text(encoding="utf-8")
    assert ("LOCALAPPDATA" in text, ".local/share" in text) == (SYSTEM == "windows", SYSTEM == "linux")
    assert "[" not in text and "Library" not in text


def test_no_two_names_differ_only_in_case(bundle):
    names = [str(it).lower() for it in bundle.rglob("*")]
    assert len(names) == len(set(names))


@pytest.mark.skipif(not UNDER_WINE, reason="only Windows opens a console for a program")
@pytest.mark.parametrize(("program", "subsystem"), [(WINDOWED, WINDOWS_GUI), (CONSOLE, WINDOWS_CONSOLE)])
def test_only_the_console_program_asks_for_a_console(bundle, program, subsystem):
    data = (bundle / f"{program}.exe").read_bytes()
    (header,) = struct.unpack_from("<I", data, 0x3C)
    assert struct.unpack_from("<H", data, header + 92) == (subsystem,)
