"""An event loop whose timers are fine enough for a tick on every system."""

import asyncio
import ctypes
import sys
import time

if sys.platform == "win32":

    class _FineLoop(asyncio.ProactorEventLoop):
        """Windows' waits end in steps of 15.6 ms, and up to Python 3.12 the loop's own clock moves in them too."""

        def __init__(self) -> None:
            super().__init__()
            self._clock_resolution = time.get_clock_info("perf_counter").resolution  # by which a timer may be early
            ctypes.windll.winmm.timeBeginPeriod(1)  # milliseconds, until the process ends

        def time(self) -> float:
            return time.perf_counter()


def new_event_loop() -> asyncio.AbstractEventLoop:
    if sys.platform == "win32":
        return _FineLoop()
    return asyncio.new_event_loop()
