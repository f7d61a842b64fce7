"""Setting up Python itself, in a process that does nothing but serve, so that it keeps the tick regular."""

import gc
import sys
import time
from typing import Any

SLOW_COLLECTION_SECONDS = 0.06  # more than ordinary play takes, since each freeze also keeps some garbage
THAW_SECONDS = 3600.0


def tune() -> None:
    sys.setswitchinterval(0.001)  # so that the tick soon gets the interpreter back from a worker
    gc.freeze()  # the modules stay for good, so no collection need walk them
    gc.set_threshold(5_000, 2, 2)  # rarely while players only walk, yet soon enough for what closed connections leave
    gc.callbacks.append(_ShortCollections())


class _ShortCollections:
    """A full garbage collection stops every thread for a time that grows with the zones that are loaded.

    So whatever survives a slow one is frozen, and later ones pass it over. Zones hold no cycles, and are freed all the
    same. Closed connections do, so once an hour one collection looks at everything.
    """

    def __init__(self) -> None:
        self._started = 0.0
        self._frozen_at: float | None = None

    def __call__(self, phase: str, info: dict[str, Any]) -> None:
        if info["generation"] < 2:
            return
        if phase == "start":
            self._started = time.thread_time()
            if self._frozen_at and time.monotonic() > self._frozen_at + THAW_SECONDS:
                self._frozen_at = None
                gc.unfreeze()
        elif time.thread_time() > self._started + SLOW_COLLECTION_SECONDS:
            self._frozen_at = self._frozen_at or time.monotonic()
            gc.freeze()
