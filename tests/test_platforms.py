"""What differs between the systems, as far as Linux can show it. `scripts/test-windows` has the rest."""

import asyncio
import sys
import tomllib
from contextlib import closing
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.processes import fail, succeed
from warpgarden_client.session.saves import file_name
from warpgarden_server.folder import WorldFolder
from warpgarden_server.store.sqlite import SqliteFile

PROJECT = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text())["project"]


@pytest.mark.parametrize(
    ("system", "machine", "can_host"),
    [
        ("win32", "AMD64", True),
        ("win32", "ARM64", False),
        ("darwin", "arm64", True),
        ("darwin", "x86_64", False),
        ("linux", "x86_64", True),
        ("linux", "aarch64", True),
    ],
)
def test_rapier_is_asked_for_only_where_it_has_a_build(system, machine, can_host):
    (rapier,) = (it for it in map(Requirement, PROJECT["dependencies"]) if it.name == "rapier3d")
    assert rapier.marker.evaluate({"sys_platform": system, "platform_machine": machine}) == can_host


def test_the_codec_is_asked_for_only_where_it_has_a_build():
    (codec,) = (it for it in map(Requirement, PROJECT["dependencies"]) if it.name == "opuslib-next-bundled")
    machines = ["AMD64", "ARM64", "x86", "arm64", "x86_64", "aarch64", "armv7l"]
    served = [it for it in machines if codec.marker.evaluate({"platform_machine": it})]
    assert served == ["AMD64", "arm64", "x86_64", "aarch64"]


async def test_a_machine_with_no_rapier_joins_and_is_told_why_it_cannot_host(world, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['rapier3d'] = None")
    line = await asyncio.to_thread(fail, "console", "/who", "--world", tmp_path / "new", PYTHONPATH=tmp_path)
    assert "Windows on ARM" in line and not (tmp_path / "new").exists()
    save = ("layout", "save", tmp_path / "lab.json", "--zone", "lab", "--server", world.address, "--name", "ada")
    assert "Saved" in await asyncio.to_thread(succeed, *save, PYTHONPATH=tmp_path)


def test_the_database_asks_for_macos_full_sync(folder):
    with closing(SqliteFile(WorldFolder(folder))) as file:
        assert file.read("PRAGMA fullfsync") == [(1,)]


async def test_the_name_of_a_windows_device_is_like_any_other_elsewhere(world, saves):
    ada = await world.join("ada")
    await ada.command("/save con")
    assert (saves / "layouts/con.json").is_file() and "Loaded" in await ada.command("/load con")
    assert file_name("aux", "world") == "aux"


def test_a_name_that_only_begins_like_a_device_is_taken_on_windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert [file_name(it, "world") for it in ("console", "com10", "my.con")] == ["console", "com10", "my.con"]


def test_piped_input_is_utf8_in_any_locale(folder):
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": 0, "PYTHONUTF8": 0}
    assert r"Zo\xeb" in succeed("console", "--world", folder, input="/invite Zoë\n", **ascii_only)
