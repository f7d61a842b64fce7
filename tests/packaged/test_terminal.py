"""The console program, and the children that either program starts."""

import os
import subprocess
from pathlib import Path

import msgpack
import pytest

from tests.e2e.watching import joined
from tests.model_files import zipped
from tests.packaged.bundle import CONSOLE, UNDER_WINE, WINDOWED
from tests.processes import PATIENCE
from warpgarden_server.models import importing


@pytest.fixture
def ada(friend):
    return friend("ada", has_screen=False)


def test_the_core_is_compiled_if_there_was_a_compiler(ada):
    assert ada.succeed("--version").strip().endswith("(plain Python)" if UNDER_WINE else "(compiled)")  # Wine has none


def test_help_and_mistakes_are_printed(ada):
    assert "restore" in ada.succeed("--help") and "save" in ada.succeed("layout", "--help")
    mistake = ada.run("host", "--prot", 1)
    assert mistake.returncode == 2 and "No such option" in mistake.stderr and "Traceback" not in mistake.stderr


def test_a_server_takes_players_and_console_commands_and_is_backed_up(ada, folder):
    with ada.started("host", "--world", folder, "--bind", "127.0.0.1", "--port", 0) as server:
        address = server.stdout.readline().strip()
        assert address.startswith("ws://"), server.stderr.read()
        with joined(address, "Zoë"):
            assert ada.succeed("console", "/who", "--world", folder) == "Zoë in lab\n"
        ada.succeed("backup", ada.home / "copy.zip", "--world", folder)
    ada.succeed("restore", ada.home / "copy.zip", "--world", ada.home / "restored")
    assert (ada.home / "restored/world.toml").read_text() == (folder / "world.toml").read_text()


def test_a_clusters_world_is_refused_with_what_to_install(ada, folder):
    cluster = '[cluster]\ndatabase = "postgresql://127.0.0.1/garden"\nnats = "nats://127.0.0.1"'
    (folder / "world.toml").write_text(cluster)
    refused = ada.run("host", "--world", folder, "--bind", "127.0.0.1", "--port", 0)
    assert refused.returncode == 1 and "pip install '.[cluster]'" in refused.stderr
    assert "Traceback" not in refused.stderr


@pytest.mark.parametrize("program", [WINDOWED, CONSOLE])
def test_a_child_answers_through_its_pipes_and_ends_with_its_input(ada, folder, program):
    host = ["-P", "-m", "warpgarden", "host", "--child", "--world", folder, "--bind", "127.0.0.1", "--port", 0]
    with ada.started(*host, program=program) as child:
        assert child.stdout.readline().startswith("ws://127.0.0.1:"), child.stderr.read()
        second = ada.run(*host, program=program)
        assert second.returncode == 1 and second.stderr.startswith("warpgarden: ")
        child.stdin.close()
        assert child.wait(PATIENCE) == 0


@pytest.mark.parametrize("program", [WINDOWED, CONSOLE])
def test_a_child_imports_a_model_through_trimesh(ada, program):
    command = ada.command(program, "-P", "-m", importing.CHILD)
    bundle = zipped({"a.obj": "v 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3"})
    child = subprocess.run(command, input=bundle, capture_output=True, env=ada.environment, timeout=PATIENCE)
    assert child.returncode == 0, child.stderr
    assert msgpack.unpackb(child.stdout)[1][1:] == [2, 1, ""]


def test_no_other_module_is_run(ada):
    refused = ada.run("-P", "-m", "this")
    assert refused.returncode == 1 and "takes only" in refused.stderr


def test_files_go_to_the_users_folder_by_default(ada, tmp_path):
    ada.environment.pop("WARPGARDEN_SAVES", None)
    users = Path(os.environ["WINEPREFIX"], "drive_c/users") if UNDER_WINE else tmp_path
    expected = "*/AppData/Local/warpgarden" if UNDER_WINE else "ada/.local/share/warpgarden"
    with ada.started("host", "--bind", "127.0.0.1", "--port", 0) as server:
        address = server.stdout.readline().strip()
        (world,) = users.glob(f"{expected}/worlds/default")
        assert address and any(address.encode() in it.read_bytes() for it in world.iterdir() if it.is_file())
