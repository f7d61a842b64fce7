"""A session on a thread of its own, so that a slow frame never delays a command."""

import asyncio
import sys
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from contextlib import AbstractAsyncContextManager, suppress
from typing import Any, TypeVar

from .event_loop import new_event_loop
from .session import Session

T = TypeVar("T")

# Each GL call lets go of the interpreter. While a zone is being unpacked, it waits this long to get it back.
SWITCH_SECONDS = 0.0001


class SessionThread:
    def __init__(self, connection: AbstractAsyncContextManager[Session]) -> None:
        sys.setswitchinterval(SWITCH_SECONDS)
        self.opened: Future[Session] = Future()
        self._loop = new_event_loop()
        self._task = self._loop.create_task(self._stay(connection))
        self._thread = threading.Thread(target=self._run, name="session", daemon=True)
        self._thread.start()

    def submit(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def close(self) -> None:
        if self._loop.is_closed():
            return
        self._loop.call_soon_threadsafe(self._task.cancel)
        self._thread.join()
        self._loop.close()

    def _run(self) -> None:
        with suppress(asyncio.CancelledError):
            self._loop.run_until_complete(self._task)
        if left := asyncio.all_tasks(self._loop):  # calls that were still on their way
            for task in left:
                task.cancel()
            self._loop.run_until_complete(asyncio.gather(*left, return_exceptions=True))

    async def _stay(self, connection: AbstractAsyncContextManager[Session]) -> None:
        try:
            async with connection as session:
                self.opened.set_result(session)
                with suppress(asyncio.CancelledError):  # so that the socket closes as a farewell, not a failure
                    await asyncio.Future()
        except Exception as error:
            if self.opened.done():
                raise
            self.opened.set_exception(error)
