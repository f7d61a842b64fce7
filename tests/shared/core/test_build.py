"""The compiled core and its source, each in a process of its own."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import require
from tests.processes import PATIENCE, environment, hosting, succeed
from tests.released.traces import TRACES
from warpgarden_shared import core

ROOT = Path(__file__).parents[3]
WHICH = """
from warpgarden_shared.core import BUILD, step
print(BUILD, step.__file__.endswith(".py"), step.GRAVITY)
"""
REPLAY = """
import json, sys
from tests.released.traces import TRACES, replayed
json.dump({it.name: replayed(json.loads(it.read_text())) for it in TRACES.glob("*.json")}, sys.stdout)
"""
PLAY = """
import asyncio, sys
from warpgarden_client import connect
from warpgarden_shared.core import BUILD

async def play():
    async with connect(sys.argv[1], name="ada") as ada:
        start = ada.position
        for keys in ({"forward": 1, "run": True}, {"right": 1, "jump": True}, {"forward": -1, "run": True}):
            await ada.walk(0.6, **keys)
        print(BUILD, ada.position != start, ada.replica.prediction.corrections)

asyncio.run(play())
"""


@pytest.fixture(autouse=True)
def compiled(monkeypatch):
    monkeypatch.delenv("WARPGARDEN_PLAIN", raising=False)
    stamp = core.COMPILED / core.STAMP
    is_built = stamp.is_file() and stamp.read_text() == core.fingerprint()
    require([] if is_built else ["the compiled core"], "gcc python3-dev, and run packaging/build_hook.py")


def python(code, *arguments, **env):
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.check_output(command, cwd=ROOT, env=environment(**env), text=True, timeout=PATIENCE)


@pytest.mark.parametrize(("plain", "ending"), [(None, "(compiled)"), ("0", "(compiled)"), ("1", "(plain Python)")])
def test_the_version_says_which_runs(plain, ending):
    assert succeed("--version", WARPGARDEN_PLAIN=plain).strip().endswith(ending)


def test_an_edit_of_the_source_takes_effect_at_once(tmp_path):
    copy = shutil.copytree(core.FOLDER, tmp_path / "warpgarden_shared/core")
    (copy.parent / "__init__.py").touch()
    assert python(WHICH, PYTHONPATH=tmp_path) == "compiled False 20.0\n"
    (copy / "step.py").write_text((copy / "step.py").read_text().replace("GRAVITY: Final = 20.0", "GRAVITY = 3.25"))
    assert python(WHICH, PYTHONPATH=tmp_path) == "plain Python True 3.25\n"


def test_with_no_compiler_the_build_says_so_and_leaves_nothing(tmp_path):
    code = "import build_hook, pathlib, sys; sys.exit(build_hook.compile_core(pathlib.Path(sys.argv[1])))"
    env = environment(CC=tmp_path / "no-compiler", PYTHONPATH=ROOT / "packaging")
    command = [sys.executable, "-c", code, tmp_path / "compiled"]
    build = subprocess.run(command, env=env, capture_output=True, text=True, timeout=3 * PATIENCE)
    assert build.returncode == 0 and "will run as plain Python" in build.stderr
    assert not any(tmp_path.iterdir())


def test_both_give_the_very_same_numbers_on_the_recorded_traces():
    compiled, plain = (json.loads(python(REPLAY, WARPGARDEN_PLAIN=it)) for it in "01")
    assert len(compiled) == len(list(TRACES.glob("*.json"))) >= 10
    assert compiled == plain


def test_a_plain_client_is_never_corrected_by_a_compiled_server(tmp_path):
    with hosting(tmp_path / "world") as (_, address):
        assert python(PLAY, address, WARPGARDEN_PLAIN=1) == "plain Python True 0\n"
