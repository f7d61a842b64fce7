"""The real command, in processes of its own."""

import os
import select
import subprocess
import sys
import time
from contextlib import contextmanager

from tests.fork_server import Forked, can_fork

COMMAND = FROM_SOURCE = [sys.executable, "-m", "warpgarden"]  # some tests put another program in COMMAND
PATIENCE = int(os.environ.get("WARPGARDEN_PATIENCE", 60))  # seconds; only a failing test waits this long


def environment(**changes):
    merged = {**os.environ, "DISPLAY": None, **changes}
    return {name: str(value) for name, value in merged.items() if value is not None}


def run(*arguments, input="", on=None, **env):
    """`on` is one of `tests.machines`."""
    with started(*arguments, on=on, **env) as process:
        output = process.communicate(input, timeout=PATIENCE)
    return subprocess.CompletedProcess(process.args, process.returncode, *output)


def succeed(*arguments, **options):
    result = run(*arguments, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def fail(*arguments, **options):
    """The one line that a failing command prints."""
    result = run(*arguments, **options)
    assert result.returncode != 0
    assert len(result.stderr.splitlines()) == 1, result.stderr
    return result.stderr


@contextmanager
def started(*arguments, on=None, program=None, **env):
    command = [*(on.prefix if on else ()), *(program or COMMAND), *map(str, arguments)]
    pipe, env = subprocess.PIPE, environment(**env)
    start = Forked if COMMAND is FROM_SOURCE and not on and can_fork(env) else subprocess.Popen
    with start(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True, env=env) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def hosting(world, port=0):
    """A server process, and its address."""
    with started("host", "--world", world, "--bind", "127.0.0.1", "--port", port) as process:
        assert select.select([process.stdout], [], [], PATIENCE)[0], "the server printed no address"
        address = process.stdout.readline().strip()
        assert address.startswith("ws://127.0.0.1:"), process.stderr.read()
        yield process, address


def wait_for(condition, every=0.03):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(every)
    return value
