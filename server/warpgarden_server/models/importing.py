"""Importing a stranger's model, in a child process that can neither hold up the server nor bring it down."""

import asyncio
import logging
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryFile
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

logger = logging.getLogger(__name__)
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
        """It talks through files. On Windows, writing to a pipe and closing one can both wait past any timeout."""
        command = [sys.executable, "-P", "-m", CHILD]
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each thread would reserve memory
        with TemporaryFile() as given, TemporaryFile() as output, TemporaryFile() as errors:
            given.write(bundle)
            given.seek(0)
            self._process = process = subprocess.Popen(
                command, stdin=given, stdout=output, stderr=errors, env=environment, creationflags=_NO_CONSOLE
            )
            try:
                process.wait(0 if self._is_stopped else MAX_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
                raise too_slow() from None
            (said := errors if process.returncode else output).seek(0)
            answer = said.read()
        if process.returncode:
            if not self._is_stopped:
                logger.warning("An import ended with status %d: %r", process.returncode, answer[-2000:])
            raise too_much_memory(is_certain=False)
        is_imported, fields = msgpack.unpackb(answer)
        if not is_imported:
            raise Refused(*fields)
        return Imported(*fields)

    def stop(self) -> None:
        self._is_stopped = True
        if self._process:
            self._process.kill()
