"""Keeping one part's failure from stopping the tick."""

import logging
import time
from collections.abc import Callable, Iterable
from typing import ParamSpec, TypeVar

logger = logging.getLogger(__name__)

QUIET_SECONDS = 60.0

P = ParamSpec("P")
T = TypeVar("T")


def contained(part: Callable[P, T], *arguments: P.args, **options: P.kwargs) -> T | None:
    try:
        return part(*arguments, **options)
    except BaseException as failure:  # a panic in Rapier is no Exception
        _log(part, failure)
        return None


def contained_for_each(part: Callable[[T], None], things: Iterable[T]) -> None:
    for thing in things:
        try:
            part(thing)
        except BaseException as failure:
            _log(part, failure)


def _log(part: object, failure: BaseException) -> None:
    if isinstance(failure, KeyboardInterrupt | SystemExit):
        raise failure
    logger.error("%s failed; the rest of the tick goes on", getattr(part, "__qualname__", part), exc_info=failure)


class _Once(logging.Filter):
    """What fails in one tick is likely to fail in each, which would fill the log."""

    def __init__(self) -> None:
        super().__init__()
        self._logged: dict[str, float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        now, message = time.monotonic(), record.getMessage()
        if now < self._logged.get(message, now - QUIET_SECONDS) + QUIET_SECONDS:
            return False
        self._logged[message] = now
        return True


logger.addFilter(_Once())
