import asyncio
import subprocess
import sys
import time
from contextlib import closing, nullcontext
from unittest.mock import Mock

import pytest
import typer

from tests.worlds import refused
from warpgarden import console, terminal
from warpgarden.loop import run
from warpgarden.own_server import own_server
from warpgarden_client.app.hosting import Hosting
from warpgarden_client.session.join import OwnWorld
from warpgarden_client.session.thread import SessionThread
from warpgarden_server.folder import WorldFolder

PRESSES_CTRL_C = """
import asyncio, ctypes, pathlib, signal, sys
from warpgarden.own_server import own_server
from warpgarden_client import connect
from warpgarden_client.app.hosting import Hosting
from warpgarden_client.session.join import OwnWorld

async def main():
    ctypes.windll.kernel32.SetConsoleCtrlHandler(None, False)
    async with own_server(Hosting(), OwnWorld(pathlib.Path(sys.argv[1]), False), "ada") as hosted:
        pressed = []
        signal.signal(signal.SIGINT, lambda *_: pressed.append(True))
        ctypes.windll.kernel32.GenerateConsoleCtrlEvent(signal.CTRL_C_EVENT, 0)
        while not pressed:
            await asyncio.sleep(0.05)
        async with connect(hosted.address, name="ada", reconnect=False) as ada:
            await ada.walk(1)
            print(await ada.command("/who"))

asyncio.run(main())
"""


def test_ctrl_c_in_the_games_console_does_not_reach_its_server(folder):
    command = [sys.executable, "-c", PRESSES_CTRL_C, folder]
    result = subprocess.run(
        command, input="", capture_output=True, text=True, timeout=60, creationflags=subprocess.CREATE_NO_WINDOW
    )
    assert result.stdout == "ada (admin) in lab\n", result.stderr


async def test_what_the_games_server_says_arrives_in_any_script(folder):
    (folder / "world.toml").write_text('"Zoë Зоя" = 1', encoding="utf-8")
    with refused("invalid", "Zoë Зоя"):
        async with own_server(Hosting(), OwnWorld(folder, False), "ada"):
            pass


async def test_the_console_names_the_keys_that_end_input_on_windows(world, folder, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", Mock(isatty=lambda: True))
    monkeypatch.setattr(terminal, "read_lines", lambda take: take(None))
    with pytest.raises(typer.Exit):
        await console._console(WorldFolder(folder), "")
    assert "press Ctrl-Z and Enter" in capsys.readouterr().out


async def repeated_readings():
    """Of 200 readings of the loop's clock, each after a finer clock has moved on, how many say the same as another."""
    readings = set()
    for _ in range(200):
        start = time.perf_counter()
        while time.perf_counter() < start + 1e-5:
            pass
        readings.add(asyncio.get_running_loop().time())
    return 200 - len(readings)


def test_the_servers_loop_has_a_fine_clock():
    assert run(repeated_readings()) == 0


def test_the_sessions_loop_has_a_fine_clock():
    with closing(SessionThread(nullcontext())) as thread:
        assert thread.submit(repeated_readings()).result() == 0
