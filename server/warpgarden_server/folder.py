"""A world's folder: its files, the lock that admits one server, and the console's way in."""

import json
import os
import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from warpgarden_assets.lookup import in_any_case, with_extension
from warpgarden_shared.errors import Refused

AUTOMATIC_NAME = "world-%Y%m%d-%H%M%S"  # of a backup, in UTC
CLOCK_SLACK = 60  # seconds by which a file server's clock may be ahead of ours


class Backup(NamedTuple):
    path: Path
    made_at: float
    is_automatic: bool

    @classmethod
    def at(cls, path: Path) -> "Backup":
        """An automatic one is dated by its name, which outlasts copying."""
        with suppress(ValueError):
            if re.fullmatch(r"world-\d{8}-\d{6}", path.stem):
                return cls(path, datetime.strptime(path.stem, AUTOMATIC_NAME).replace(tzinfo=UTC).timestamp(), True)
        return cls(path, path.stat().st_mtime, False)

    @property
    def age(self) -> float | None:
        """In seconds. It is unknown if its date is still to come, since some clock was wrong."""
        age = time.time() - self.made_at
        return max(age, 0) if age > -CLOCK_SLACK else None


class ConsoleAccess(NamedTuple):
    address: str
    secret: str


class AlreadyHosted(Refused):
    """Another server holds the folder."""


@contextmanager
def holding(lock: Path, wait: float) -> Iterator[None]:
    """Lock a file, or raise `BlockingIOError`. SQLite's lock works on every system and dies with its process."""
    with closing(sqlite3.connect(lock, timeout=wait, isolation_level=None)) as db:
        try:
            db.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise BlockingIOError(f"{lock} is locked") from None
        yield


class WorldFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.database = path / "world.db"
        self.catalogue = path / "catalogue"
        self.backups = path / "backups"
        self.admin_log = path / "admin.log"
        self.suspect = path / "world.db.damaged"  # there from when damage is found, until a full check passes
        self._lock = path / "server.lock"
        self._console = path / "console.json"

    @property
    def config(self) -> Path:
        return in_any_case(self.path / "world.toml")

    def backups_by_age(self) -> list[Backup]:
        """The newest first. Those of unknown age come last, or they would pass for the newest until their date."""
        backups = (Backup.at(path) for path in with_extension(self.backups, ".zip") if path.exists())
        return sorted(backups, key=lambda it: (it.age is None, -it.made_at))

    def newest_backup(self) -> Path | None:
        return next((backup.path for backup in self.backups_by_age()), None)

    @contextmanager
    def locked(self, wait: float = 0.5) -> Iterator[None]:
        """Be the folder's only server."""
        with ExitStack() as stack:
            try:
                stack.enter_context(holding(self._lock, wait))
            except BlockingIOError:
                raise AlreadyHosted(
                    "blocked",
                    f"A server is already running on {self.path}.",
                    "Stop it, or choose another --world.",
                ) from None
            self._console.unlink(missing_ok=True)  # left by a server that was killed
            yield

    @contextmanager
    def offering(self, access: ConsoleAccess) -> Iterator[None]:
        """Let whoever can read the folder's owner-only file act as the host."""
        draft = self._console.with_suffix(".tmp")
        with open(draft, "w", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            json.dump(access._asdict(), file)
        draft.replace(self._console)
        try:
            yield
        finally:
            self._console.unlink(missing_ok=True)

    def console_access(self) -> ConsoleAccess | None:
        """The way into this world's server, if one is running and ready."""
        if not self._console.exists():
            return None
        try:
            with self.locked(wait=0):
                return None
        except AlreadyHosted:
            pass
        try:
            return ConsoleAccess(**json.loads(self._console.read_bytes()))
        except FileNotFoundError:
            return None
