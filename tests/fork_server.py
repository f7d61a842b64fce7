"""Starts the command without its second of loading, by forking a process that has loaded it already. Linux only.

What comes of it is an ordinary child of the test's process, with its own arguments, environment, streams and signals.
"""

import atexit
import ctypes
import gc
import json
import os
import runpy
import socket
import subprocess
import sys
from functools import cache
from pathlib import Path
from threading import Lock

READ_WHILE_LOADING = ("PYTHON", "LANG", "LC_", "LD_", "WARPGARDEN_PLAIN")  # how those variables' names start
MAX_REQUEST_BYTES = 200_000
PR_SET_CHILD_SUBREAPER = 36

_first_environment = dict(os.environ)
_one_at_a_time = Lock()


def can_fork(env):
    """Not for a benchmark, which measures a process, nor if a new Python would load otherwise in that environment."""
    changed = env.items() ^ _first_environment.items()
    is_test = sys.platform == "linux" and "PYTEST_CURRENT_TEST" in env
    return is_test and not any(name.startswith(READ_WHILE_LOADING) for name, _ in changed)


class Forked(subprocess.Popen):
    """For `python -m MODULE ...` or `python -P SCRIPT ...`, with pipes for all three streams."""

    def __init__(self, command, *, env, **options):
        self._request = json.dumps([[os.fspath(it) for it in command[1:]], env, str(Path.cwd())]).encode()
        super().__init__(command, **options)

    def _get_handles(self, *streams):
        stdin, _, _, stdout, _, stderr = handles = super()._get_handles(*streams)
        self._far_ends = stdin, stdout, stderr
        return handles

    def _execute_child(self, *_):
        with _one_at_a_time:
            server, prctl = _server(), ctypes.CDLL(None).prctl
            prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # so that this process adopts the orphan that the server makes
            socket.send_fds(server, [self._request], self._far_ends)
            self.pid, self._child_created = int(server.recv(20)), True
            server.recv(20)  # its parent has ended
            prctl(PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)
        for it in self._far_ends:
            os.close(it)


@cache
def _server():
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)  # Python sets its streams up for their kind
    with theirs:
        command = [sys.executable, "-P", __file__, str(theirs.fileno())]
        process = subprocess.Popen(command, env=_first_environment, pass_fds=[theirs.fileno()], **pipes)
    atexit.register(lambda: (ours.close(), process.communicate()))
    assert ours.recv(20), process.communicate()[1].decode()
    return ours


def _load():
    import warpgarden.main  # noqa: F401
    from warpgarden_assets import catalogue_entries
    from warpgarden_shared.zones.catalogue import Catalogue

    Catalogue.from_toml(catalogue_entries())  # which keeps what it has parsed
    gc.freeze()


def _serve(tests):
    """Return in each new process, with its request and its streams."""
    while True:
        tests.send(b"ready")
        request, streams, *_ = socket.recv_fds(tests, MAX_REQUEST_BYTES, 3)
        if not request:
            sys.exit()
        if not (parent := os.fork()):
            if not (child := os.fork()):
                return json.loads(request), streams
            tests.send(b"%d" % child)
            os._exit(0)
        for it in streams:
            os.close(it)
        os.waitpid(parent, 0)


def _run(command, env, folder, streams):
    for number, it in enumerate(streams):
        os.dup2(it, number)
        os.close(it)
    os.environ.clear()
    os.environ.update(env)
    os.chdir(folder)
    flag, *sys.argv = command
    (runpy.run_module if flag == "-m" else runpy.run_path)(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    _load()
    with socket.socket(fileno=int(sys.argv[1])) as tests:
        request, streams = _serve(tests)
    _run(*request, streams)
