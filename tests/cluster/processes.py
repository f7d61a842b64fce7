"""A cluster of real processes, for the fault run and the benchmarks."""

import shutil
import subprocess
import threading
from contextlib import ExitStack, contextmanager

from scripts.services import free_port
from tests.processes import COMMAND, environment, wait_for


class NodeProcess:
    """It keeps its port and its folder when it is started again."""

    def __init__(self, folder, database, nats, start):
        self._start = start
        self.port = free_port()
        self.folder, self.address, self.process = folder, f"ws://127.0.0.1:{self.port}", None
        self._environment = environment(WARPGARDEN_DATABASE=database, WARPGARDEN_NATS=nats)

    @property
    def log(self):
        if self.process.poll() is not None:
            self._logging.join()
        return (self.folder / "log").read_text()

    @property
    def is_ready(self):
        return self.process.poll() is None and (self.folder / "console.json").exists()

    def start(self):
        (self.folder / "console.json").unlink(missing_ok=True)
        command = [*COMMAND, "host", "--world", self.folder, "--bind", "127.0.0.1", "--port", str(self.port)]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = self._start(command, env=self._environment, text=True, **pipes)
        self._logging = threading.Thread(target=self._keep_log, args=[self.process], daemon=True)
        self._logging.start()

    def _keep_log(self, process):
        with (self.folder / "log").open("a", buffering=1) as log, process.stdin, process.stdout, process.stderr:
            for line in process.stderr:
                log.write(line)

    def wait_until_ready(self):
        wait_for(lambda: self.is_ready or self.process.poll() is not None)
        assert self.is_ready, self.log

    def kill(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def running_nodes(world, services, start=subprocess.Popen):
    """One for each pair of a database's URL and NATS's, with a copy of that world's folder inside it."""
    with ExitStack() as stack:
        nodes, files = [], [it for it in world.iterdir() if it.is_file()]
        for number, urls in enumerate(services):
            (folder := world / f"node-{number}").mkdir()
            for file in files:
                shutil.copy(file, folder)
            nodes.append(node := NodeProcess(folder, *urls, start))
            node.start()
            stack.callback(node.kill)
        for node in nodes:
            node.wait_until_ready()
        yield nodes
