"""Folders in which a backup or a restore is put together, and clearing away those of a process that was killed."""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from ...folder import holding

PREFIX = "warpgarden-unfinished-"  # not hidden, so that whoever runs no other backup there still finds it
LOCKING_SECONDS = 60  # that a process has, from making the folder to locking it


@contextmanager
def draft_in(parent: Path) -> Iterator[Path]:
    """An empty folder, from which a file reaches `parent` in one move."""
    parent.mkdir(parents=True, exist_ok=True)
    clear_drafts(parent)
    with TemporaryDirectory(prefix=PREFIX, dir=parent) as temporary, holding(Path(temporary, "lock"), wait=0):
        (files := Path(temporary, "files")).mkdir()
        yield files


def clear_drafts(parent: Path) -> None:
    """Remove those that no living process holds."""
    for draft in parent.glob(f"{PREFIX}*"):
        with suppress(OSError, sqlite3.Error):  # it is in use, or someone else's
            if (draft / "files").exists() or abs(time.time() - draft.stat().st_mtime) > LOCKING_SECONDS:
                with holding(draft / "lock", wait=0):
                    pass  # Windows removes no file that is open
                shutil.rmtree(draft)
