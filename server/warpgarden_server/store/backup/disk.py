"""Making sure that a file's bytes are on the disk itself."""

import os
import sys
from contextlib import suppress
from typing import BinaryIO


def flush_to_disk(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())
    if sys.platform == "darwin":  # where that leaves them in the drive's cache
        import fcntl

        with suppress(OSError):  # not every file system can
            fcntl.fcntl(file, fcntl.F_FULLFSYNC)
