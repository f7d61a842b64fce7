"""A NATS server of the tests' own, on a free port of loopback."""

import subprocess
from contextlib import contextmanager

from scripts.services import free_port, is_listening, program
from tests.processes import wait_for

PACKAGES = "nats-server"
USER, PASSWORD = "garden", "marlinspike"


class NatsServer:
    def __init__(self, options):
        self.port, self._options = free_port(), options
        self.url = f"nats://{USER}:{PASSWORD}@127.0.0.1:{self.port}"
        self.process = None

    def start(self):
        options = ["--addr", "127.0.0.1", "--port", str(self.port), "--user", USER, "--pass", PASSWORD]
        self.process = subprocess.Popen([program("nats-server"), *options, *self._options], stderr=subprocess.DEVNULL)
        wait_for(self._answers)

    def stop(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        assert self.process.poll() is None
        return is_listening(self.port)


@contextmanager
def running_nats(*options):
    (server := NatsServer(options)).start()
    try:
        yield server
    finally:
        server.stop()
