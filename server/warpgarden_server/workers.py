"""Threads for the work that grows with a zone's size, which must stay off the tick."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

THREADS = 2  # so that one long job holds up no other; more would only take the interpreter from the tick


class Workers:
    """A pool for one kind of job. Short reads and writes of the store use asyncio's own, so they never wait here."""

    def __init__(self, name: str) -> None:
        self._pool = ThreadPoolExecutor(THREADS, name)

    async def run(self, job: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._pool, partial(job, *arguments, **options))

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
