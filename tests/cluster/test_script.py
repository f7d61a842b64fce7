"""`scripts/cluster`, with real processes behind HAProxy."""

import os
import re
import signal
import subprocess
import sys
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from websockets.asyncio.client import connect as open_websocket

from scripts.services import missing_programs
from tests.conftest import require
from tests.invitations import is_running
from tests.processes import PATIENCE, environment
from tests.raw import SECRET, call
from tests.worlds import WORLD_TOML, until
from warpgarden_client import connect

SCRIPT = Path(__file__).parents[2] / "scripts/local_cluster.py"

pytestmark = pytest.mark.own_database


async def test_it_runs_a_cluster_that_outlasts_a_node_and_stops_it_all():
    require(missing_programs(), "postgresql nats-server haproxy")
    with TemporaryDirectory(dir="/tmp") as name:  # pytest's are private, and PostgreSQL may run as another user
        (folder := Path(name)).chmod(0o755)
        (folder / "world.toml").write_text(WORLD_TOML)
        command, pipe = [sys.executable, SCRIPT, "2", "--folder", folder, "--port", "0"], subprocess.PIPE
        with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True, env=environment()) as script:
            try:
                said = "".join(takewhile(lambda line: "Players join" not in line, script.stderr))
                pids = {name: int(pid) for name, pid in re.findall(r"(?m)^(Node \d|\w+).* process (\d+)", said)}
                assert list(pids) == ["PostgreSQL", "NATS", "Node 1", "Node 2", "HAProxy"] and name in said, said
                await play(script.stdout.readline().strip(), pids["Node 1"])
                assert "cy joined from 127.0.0.9" in "".join(it.read_text() for it in folder.glob("node-*.log"))
            finally:
                script.send_signal(signal.SIGINT)
            assert script.wait(PATIENCE) == 0
    assert not any(map(is_running, pids.values()))


async def play(address, node):
    async with connect(address, name="ada") as ada, connect(address, name="bob") as bob:
        chair = await ada.place("chair", (5, 0, 5))
        await until(lambda: chair.id in bob.items)
        os.kill(node, signal.SIGTERM)
        leaver = await until(lambda: next((it for it in (ada, bob) if it.interrupted), None))
        await leaver.place("table", (-5, 0, 5))
        await until(lambda: len(ada.items) == len(bob.items) == 2)
    claim = {"X-Forwarded-For": "127.0.0.66"}
    async with open_websocket(address, proxy=None, local_addr=("127.0.0.9", 0), additional_headers=claim) as cy:
        await call(cy, "hello", 1, "cy", SECRET)
