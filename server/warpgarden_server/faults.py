"""Keeping one part's failure from stopping the rest, and making sure that the host hears of it."""

import asyncio
import logging
import time
import traceback
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from typing import Any, ParamSpec, TypeVar

logger = logging.getLogger(__name__)

QUIET_SECONDS = 60.0  # for which the same fault is not logged again: what fails in one tick is likely to fail in each
MAX_VARIANTS = 5  # of the faults at one line of code that are logged in that time, for other players or other values
RESTART_SECONDS = 5.0

P = ParamSpec("P")
T = TypeVar("T")

counts: Counter[str] = Counter()  # of all faults, logged or not, by the part that failed
_logged: dict[tuple[object, ...], tuple[float, set[tuple[str, str]]]] = {}


def report(part: str, failure: BaseException, subject: str = "") -> None:
    """Count a fault, and log it unless it has just been logged. `subject` is the player or the zone concerned."""
    if isinstance(failure, KeyboardInterrupt | SystemExit):
        raise failure
    counts[part] += 1
    now, lines = time.monotonic(), [(frame.f_code, line) for frame, line in traceback.walk_tb(failure.__traceback__)]
    place, variant = (part, type(failure), *lines[-1:]), (subject, str(failure))
    if place not in _logged or now > _logged[place][0] + QUIET_SECONDS:
        _logged[place] = (now, set())
    if variant not in (variants := _logged[place][1]) and len(variants) < MAX_VARIANTS:
        variants.add(variant)
        logger.error("%s failed%s; the rest goes on", part, subject and f" for {subject}", exc_info=failure)


def contained(part: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T | None:
    """Gives None if the part fails."""
    try:
        return part(*arguments, **options)
    except BaseException as failure:  # a panic in Rapier is no Exception
        report(part.__qualname__, failure, _subject(getattr(part, "__self__", None), *arguments))
        return None


def contained_for_each(part: Callable[[T], None], things: Iterable[T]) -> list[T]:
    """Returns the things that it failed for."""
    failed = []
    for thing in things:
        try:
            part(thing)
        except BaseException as failure:
            report(part.__qualname__, failure, _subject(thing))
            failed.append(thing)
    return failed


def shared_task(job: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
    """A task that goes on when those who wait for it are cancelled. Its failure is then nobody's, and is not logged."""
    task = asyncio.create_task(job)
    task.add_done_callback(lambda _: task.cancelled() or task.exception())
    return task


def _subject(*things: object) -> str:
    return next((name for thing in things if isinstance(name := getattr(thing, "name", None), str)), "")


class Supervisor:
    """Runs the jobs that last as long as the server does, and starts one again if it fails."""

    def __init__(self) -> None:
        self._tasks: list[asyncio.Task[None]] = []
        self._failed_at: dict[str, float] = {}
        self._works: dict[str, bool] = {}

    @property
    def failing(self) -> list[str]:
        """The jobs that have failed lately, and what does not work now."""
        lately = {name for name, then in self._failed_at.items() if time.monotonic() < then + QUIET_SECONDS}
        return sorted(lately | {name for name, works in self._works.copy().items() if not works})

    def note(self, name: str, works: bool) -> None:
        """For a part that logs its own trouble and goes on, as with a full disk. Any thread may call this."""
        self._works[name] = works
        if not works:
            counts[name] += 1

    def start(self, name: str, job: Callable[[], Awaitable[None]]) -> None:
        self._tasks.append(asyncio.create_task(self._keep_running(name, job)))

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def _keep_running(self, name: str, job: Callable[[], Awaitable[None]]) -> None:
        while True:
            try:
                return await job()
            except Exception as failure:
                self._failed_at[name] = time.monotonic()
                report(name, failure)
            await asyncio.sleep(RESTART_SECONDS)
