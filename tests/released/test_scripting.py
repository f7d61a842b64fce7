"""One script of the released interface against today's server: on today's client, and on the released one."""

import asyncio
import subprocess
import sys
from pathlib import Path

from tests.processes import PATIENCE, environment
from tests.released.source import unpacked
from tests.worlds import across_nodes, running
from warpgarden_client import connect

HERE = Path(__file__).parent

# Afterwards, so that whatever was imported on the way is listed too.
RUN_AND_LIST_MODULES = """
import runpy, sys
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
print(*(module.__file__ for name, module in sys.modules.items() if name.startswith("warpgarden")), sep="\\n")
"""


async def run_script(folder, **env):
    """Returns the files of Warpgarden that it imported."""
    async with running(folder / "new") as world:
        async with connect(world.address, name="ada", secret=(secret := "a" * 32), avatar=False):
            await world.order("/op ada")
        command = [sys.executable, "-c", RUN_AND_LIST_MODULES, HERE / "script.py", world.address, secret]
        options = {"cwd": folder, "env": environment(PYTHONOPTIMIZE=None, **env), "timeout": 3 * PATIENCE}
        result = await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    done, *files = result.stdout.splitlines()
    assert done == "done"
    return [Path(file).resolve() for file in files]


async def test_every_released_name_of_the_python_interface_works(tmp_path):
    await run_script(tmp_path)


@across_nodes
async def test_the_released_client_plays_on_todays_server(tmp_path):
    release = tmp_path.resolve() / "release"
    files = await run_script(tmp_path, PYTHONPATH=unpacked(release, "client", "shared", "assets"))
    assert [file for file in files if not file.is_relative_to(release)] == []
    assert {file.relative_to(release).parts[0] for file in files} >= {"client", "shared"}
