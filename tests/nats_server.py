"""A NATS server of the tests' own, on a free port of loopback."""

import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress

from tests.processes import wait_for

PACKAGES = "nats-server"
USER, PASSWORD = "garden", "marlinspike"


def program():
    return shutil.which("nats-server") or shutil.which("/usr/sbin/nats-server")


class NatsServer:
    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"nats://{USER}:{PASSWORD}@127.0.0.1:{self.port}"
        self.process = None

    def start(self):
        options = ["--addr", "127.0.0.1", "--port", str(self.port), "--user", USER, "--pass", PASSWORD]
        self.process = subprocess.Popen([program(), *options], stderr=subprocess.DEVNULL)
        wait_for(self._answers)

    def stop(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        assert self.process.poll() is None
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True


@contextmanager
def running_nats():
    (server := NatsServer()).start()
    try:
        yield server
    finally:
        server.stop()
