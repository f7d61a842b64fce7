"""Each player's share of the server's processor. Whoever uses more is not refused, but has their requests held back.

Rates count requests, but one request can cost a thousand times another. So the time that they take is measured too.
"""

import asyncio
import time
from collections.abc import Awaitable, Coroutine, Generator
from contextvars import ContextVar
from typing import Any, Generic, NamedTuple, TypeVar

from warpgarden_shared.core.token_bucket import TokenBucket

T = TypeVar("T")

LOOP_SHARE, LOOP_BURST_SECONDS = 0.04, 0.5  # of the thread that also runs the tick
WORKER_SHARE, WORKER_BURST_SECONDS = 0.25, 15.0  # of a worker's thread, which edits and loads zones


class Seconds(NamedTuple):
    loop: float = 0.0
    workers: float = 0.0


class Usage:
    def __init__(self) -> None:
        now = time.monotonic()
        self.loop = TokenBucket(LOOP_SHARE, LOOP_BURST_SECONDS, now)
        self.workers = TokenBucket(WORKER_SHARE, WORKER_BURST_SECONDS, now)
        self.spent = Seconds()
        self.editing = asyncio.Lock()  # one edit at a time, however many connections they have

    def is_fresh(self, now: float) -> bool:
        return self.loop.is_full(now) and self.workers.is_full(now) and not self.editing.locked()

    def seconds_to_wait(self, *, workers: bool) -> float:
        """Until the player has paid off their time on the loop and, for a request that may need them, the workers."""
        now = time.monotonic()
        return max(self.loop.seconds_until(now, 0), self.workers.seconds_until(now, 0) if workers else 0.0)

    def spend(self, seconds: Seconds) -> None:
        now = time.monotonic()
        self.loop.borrow(now, seconds.loop)
        self.workers.borrow(now, seconds.workers)
        self.spent = Seconds(self.spent.loop + seconds.loop, self.spent.workers + seconds.workers)

    async def charge(self, work: Coroutine[Any, Any, T]) -> T:
        """Run a request, and charge this player for its time on the loop and on the workers."""
        token = current_usage.set(self)
        try:
            return await _Timed(work, self)
        finally:
            current_usage.reset(token)


current_usage: ContextVar[Usage | None] = ContextVar("current_usage", default=None)


class _Timed(Awaitable[T], Generic[T]):
    """Runs a coroutine as `await` would, but times each stretch between its waits."""

    def __init__(self, work: Coroutine[Any, Any, T], usage: Usage) -> None:
        self._work, self._usage = work, usage

    def __await__(self) -> Generator[Any, None, T]:
        error: BaseException | None = None
        while True:
            start = time.thread_time()
            try:
                waited_for = self._work.throw(error) if error else self._work.send(None)
            except StopIteration as done:
                result: T = done.value
                return result
            finally:
                self._usage.spend(Seconds(loop=time.thread_time() - start))
            try:
                error = yield waited_for
            except BaseException as thrown:
                error = thrown
