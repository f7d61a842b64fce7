"""The standard streams, and what differs between the systems' terminals."""

import io
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TextIO

if sys.platform == "win32":
    END_OF_INPUT = "Ctrl-Z and Enter"
    # For `creationflags`: a hidden console of the child's own, which our Ctrl-C does not reach.
    OWN_CONSOLE = subprocess.CREATE_NO_WINDOW
else:
    END_OF_INPUT = "Ctrl-D"
    OWN_CONSOLE = 0


def set_up_output(*, utf8: bool = sys.platform == "win32") -> None:
    """Names come in any script, and terminals do not. On Windows a pipe would get an old code page, such as cp1252."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8" if utf8 else None, errors="backslashreplace")


def open_input() -> TextIO:
    """Standard input, as a file of its own. What is piped in is UTF-8, before which PowerShell may put a mark."""
    return os.fdopen(os.dup(0), encoding=None if os.isatty(0) else "utf-8-sig", errors="replace")


def read_lines(take: Callable[[str | None], object]) -> None:
    """Hand each line of standard input to `take`, on another thread, and None at its end."""

    def read() -> None:
        # A file of its own: Python aborts if it exits while a thread is blocked in `sys.stdin`.
        with suppress(RuntimeError), open_input() as lines:  # raised once the taker's event loop is closed
            for line in lines:
                take(line)
            take(None)

    threading.Thread(target=read, daemon=True).start()
