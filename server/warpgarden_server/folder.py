"""A world's folder: its files, the lock that admits one server, and the console's way in."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from warpgarden_shared.errors import Refused


class ConsoleAccess(NamedTuple):
    address: str
    secret: str


class AlreadyHosted(Refused):
    """Another server holds the folder."""


class WorldFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.config = path / "world.toml"
        self.database = path / "world.db"
        self.catalogue = path / "catalogue"
        self.backups = path / "backups"
        self.admin_log = path / "admin.log"
        self.suspect = path / "world.db.damaged"  # there from when damage is found, until a full check passes
        self._lock = path / "server.lock"
        self._console = path / "console.json"

    def newest_backup(self) -> Path | None:
        return max(self.backups.glob("*.zip"), key=lambda path: path.stat().st_mtime, default=None)

    @contextmanager
    def locked(self, wait: float = 0.5) -> Iterator[None]:
        """Be the folder's only server. SQLite's lock works on every system and dies with its process."""
        with closing(sqlite3.connect(self._lock, timeout=wait, isolation_level=None)) as lock:
            try:
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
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
