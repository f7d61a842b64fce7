"""Being asked to stop a server: by Ctrl-C, by SIGTERM, or from another thread."""

import asyncio
import logging
import os
import signal
import threading
from concurrent.futures import Future, InvalidStateError, wait
from contextlib import suppress
from typing import Any

logger = logging.getLogger("warpgarden_server")

STOP_SECONDS = 25.0  # after which the process ends, whatever it is waiting for


class StopRequest:
    """It belongs to no event loop, since a node gets a new loop each time that it starts anew."""

    def __init__(self) -> None:
        self._made = Future[None]()
        self._made.set_running_or_notify_cancel()  # so that a wait which is cancelled leaves it as it is
        self._made.add_done_callback(lambda _: _end_in_time())
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: self.make())

    def make(self) -> None:
        with suppress(InvalidStateError):
            self._made.set_result(None)

    def comes_within(self, seconds: float) -> bool:
        wait([self._made], seconds)
        return self._made.done()

    async def wait(self, or_for: asyncio.Event | None = None) -> None:
        waits: list[asyncio.Future[Any]] = [asyncio.wrap_future(self._made)]
        if or_for:
            waits.append(asyncio.create_task(or_for.wait()))
        await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        for it in waits:
            it.cancel()


def _end_in_time() -> None:
    def end() -> None:
        logger.error("It has not stopped within %g s, so it ends now. Every acknowledged edit is kept.", STOP_SECONDS)
        os._exit(1)

    timer = threading.Timer(STOP_SECONDS, end)
    timer.daemon = True
    timer.start()
