"""The caps on an import's memory and time, which each system sets in its own way."""

import os
import sys

from warpgarden_shared.errors import Refused

MAX_SECONDS = 30
MAX_MEMORY_BYTES = 1_500_000_000
NICENESS = 5
SIMPLER = "Use a simpler one, or make its textures smaller."


def too_slow() -> Refused:
    return Refused("limit", f"The model took over {MAX_SECONDS} seconds to read.", SIMPLER)


def too_much_memory(*, is_certain: bool = True) -> Refused:
    cause = f"The model needs over {MAX_MEMORY_BYTES / 10**9:g} GB of memory to read"
    return Refused("limit", f"{cause}." if is_certain else f"{cause}, or its reader failed.", SIMPLER)


if sys.platform == "win32":
    import ctypes
    import struct
    from ctypes import wintypes

    _EXTENDED_LIMITS = 9
    _PROCESS_TIME, _PROCESS_MEMORY = 0x2, 0x100
    _BELOW_NORMAL = 0x4000

    def cap_this_process() -> None:
        """The server ends a child that is late. The cap on time here is for one whose server has died."""
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateJobObjectW.restype = kernel.GetCurrentProcess.restype = wintypes.HANDLE
        job, process = wintypes.HANDLE(kernel.CreateJobObjectW(None, None)), wintypes.HANDLE(kernel.GetCurrentProcess())
        # A JOBOBJECT_EXTENDED_LIMIT_INFORMATION of 64-bit Windows, whose times are in units of 100 ns.
        flags = _PROCESS_TIME | _PROCESS_MEMORY
        limits = struct.pack("<q8xI92xQ24x", MAX_SECONDS * 10**7, flags, MAX_MEMORY_BYTES)
        is_set = kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, len(limits))
        if not (is_set and kernel.AssignProcessToJobObject(job, process)):
            raise ctypes.WinError(ctypes.get_last_error())
        kernel.SetPriorityClass(process, _BELOW_NORMAL)

else:
    import resource
    import threading
    import time

    def cap_this_process() -> None:
        """The server ends a child that is late. The cap on time here is for one whose server has died."""
        os.nice(NICENESS)
        _lower(resource.RLIMIT_CPU, MAX_SECONDS + 1)
        _lower(resource.RLIMIT_CORE, 0)
        if sys.platform == "darwin":  # which enforces no limit on memory
            threading.Thread(target=_watch_memory, daemon=True).start()
        else:
            _lower(resource.RLIMIT_AS, MAX_MEMORY_BYTES)

    def _lower(limit: int, most: int) -> None:
        most = min(it for it in (most, *resource.getrlimit(limit)) if it != resource.RLIM_INFINITY)
        resource.setrlimit(limit, (most, most))

    def _watch_memory() -> None:
        while resource.getrusage(resource.RUSAGE_SELF).ru_maxrss < MAX_MEMORY_BYTES:
            time.sleep(0.02)
        os._exit(1)
