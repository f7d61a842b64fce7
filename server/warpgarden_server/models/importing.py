"""Importing a stranger's model, in a child process that can neither hold up the server nor bring it down."""

import asyncio
import logging
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import msgpack

from warpgarden_shared.errors import Refused

from .reading.caps import MAX_SECONDS, too_much_memory, too_slow

AT_ONCE = 2
CHILD = "warpgarden_server.models.reading"

if sys.platform == "win32":
    _NO_CONSOLE = subprocess.CREATE_NO_WINDOW
else:
    _NO_CONSOLE = 0

log = logging.getLogger(__name__)
_waiters = ThreadPoolExecutor(AT_ONCE, "import")  # each thread only waits for one child


class Imported(NamedTuple):
    packed: bytes
    metres: float  # its longest side, in the file's own units
    triangles: int
    credit: str


async def import_model(bundle: bytes) -> Imported:
    """Takes a zip of one model with its files, and waits its turn. Raises `Refused`. Cancelling it ends the child."""
    child = _Child()
    try:
        return await asyncio.wrap_future(_waiters.submit(child.run, bundle))
    finally:
        child.stop()


def import_model_now(bundle: bytes) -> Imported:
    """The same, for start-up. It blocks."""
    return _Child().run(bundle)


class _Child:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._is_stopped = False

    def run(self, bundle: bytes) -> Imported:
        command, pipe = [sys.executable, "-P", "-m", CHILD], subprocess.PIPE
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each thread would reserve memory
        with subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, env=environment, creationflags=_NO_CONSOLE
        ) as process:
            self._process = process
            try:
                answer, errors = process.communicate(bundle, 0 if self._is_stopped else MAX_SECONDS)
            except subprocess.TimeoutExpired:
                raise too_slow() from None
            finally:
                process.kill()
        if process.returncode:
            if not self._is_stopped:
                log.warning("An import ended with status %d: %r", process.returncode, errors[-2000:])
            raise too_much_memory(is_certain=False)
        is_imported, fields = msgpack.unpackb(answer)
        if not is_imported:
            raise Refused(*fields)
        return Imported(*fields)

    def stop(self) -> None:
        self._is_stopped = True
        if self._process:
            self._process.kill()
