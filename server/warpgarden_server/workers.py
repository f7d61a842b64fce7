"""Threads for the work that grows with a zone's size, which must stay off the tick."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

from warpgarden_shared.errors import Refused

from .usage import Seconds, current_usage

P = ParamSpec("P")
T = TypeVar("T")

THREADS = 2  # so that one long job holds up no other; more would only take the interpreter from the tick


class Workers:
    """A pool for one kind of job. Short reads and writes of the store use asyncio's own, so they never wait here."""

    def __init__(self, name: str) -> None:
        self.stopping = False  # a long job looks at this, and gives up
        self._is_closed = False
        self._pool = ThreadPoolExecutor(THREADS, name)

    async def run(self, job: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T:
        """The time that it takes is charged to the player whose request this is."""
        if self._is_closed:
            raise Refused("storage", "The server is stopping.")
        seconds = 0.0

        def timed() -> T:
            nonlocal seconds
            start = time.thread_time()
            try:
                return job(*arguments, **options)
            finally:
                seconds = time.thread_time() - start

        try:
            return await asyncio.get_running_loop().run_in_executor(self._pool, timed)
        finally:
            if usage := current_usage.get():
                usage.spend(Seconds(workers=seconds))

    def close(self) -> None:
        self.stopping = self._is_closed = True
        self._pool.shutdown(cancel_futures=True)
