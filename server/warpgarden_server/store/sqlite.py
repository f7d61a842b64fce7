"""The database's file: checking it, bringing it up to date, and what is said when it fails."""

import logging
import re
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from warpgarden_shared.errors import Refused

from ..folder import WorldFolder
from .database import CLOSED, Database, Transaction, refusal
from .schema import MIGRATIONS

logger = logging.getLogger(__name__)

WAIT_MS = 1000  # for another program's lock
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Damaged(Exception):
    """A file is not a whole database of a world."""


def _reader(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(_read_only(path), uri=True))


def _read_only(path: Path) -> str:
    # SQLite takes no host in a URI, so that of a Windows share goes into the path.
    return re.sub("^file://(?!/)", "file:////", path.absolute().as_uri()) + "?mode=ro"


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection that cannot change the file, and raises `Damaged` where that is what is wrong."""
    try:
        with _reader(path) as db:
            yield db
    except sqlite3.Error as error:
        if _code(error) in DAMAGE:
            raise Damaged(str(error)) from None
        raise


def checked_version(path: Path, *, thoroughly: bool) -> int:
    with reading(path) as db:
        (version,) = db.execute("PRAGMA user_version").fetchone()
        tables = {name for (name,) in db.execute("SELECT name FROM sqlite_schema")}
        if version > len(MIGRATIONS):
            raise Refused("version", f"{path} was written by a newer Warpgarden.", "Update this one.")
        if not ({"world", "players", "zones", "items"} <= tables if version > 0 else not tables):
            raise Damaged("it holds no world")
        if thoroughly and db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise Damaged("it fails SQLite's check")
    return int(version)


def damage_report(folder: WorldFolder, what: object) -> Refused:
    with suppress(OSError):
        folder.suspect.touch()
    newest = folder.newest_backup()
    remedy = "It has no automatic backup; put back one of your own with `warpgarden restore`."
    if newest:
        remedy = f'The newest backup is put back by: warpgarden restore "{newest}" --world "{folder.path}"'
    return Refused("storage", f"{folder.database} is damaged ({what}), and has been left as it is.", remedy)


def migrate(db: sqlite3.Connection, scripts: Sequence[str]) -> None:
    (version,) = db.execute("PRAGMA user_version").fetchone()
    for number, script in enumerate(scripts[version:], start=version + 1):
        db.executescript(f"BEGIN; {script} PRAGMA user_version = {number}; COMMIT;")


class _Connection(sqlite3.Connection):
    def insert(self, statement: str, values: Sequence[Any] = (), /) -> int:
        return self.execute(statement, values).lastrowid or 0


class SqliteFile(Database):
    """One connection for any thread, and a second for look-ups that must not wait while a large edit is written.

    Only the server that holds the folder writes, and one transaction at a time, so it needs none of their locks.
    """

    def __init__(self, folder: WorldFolder) -> None:
        super().__init__()
        self._folder = folder
        self._lock, self._lookup_lock, self._ids_lock = threading.Lock(), threading.Lock(), threading.Lock()
        self._trouble: str | None = None  # why the latest write failed
        self._damaged = self._is_closed = False
        self._db = db = sqlite3.connect(
            folder.database, timeout=WAIT_MS / 1000, isolation_level=None, check_same_thread=False, factory=_Connection
        )
        try:
            db.execute("PRAGMA fullfsync = ON")  # on macOS, a plain sync leaves an edit in the drive's cache
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA synchronous = FULL")
            migrate(db, MIGRATIONS)
            last_id = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'items'"
            self._last_item_id: int = db.execute(last_id).fetchone()[0]
            db.execute("PRAGMA foreign_keys = ON")
            self._lookups = sqlite3.connect(
                _read_only(folder.database), timeout=WAIT_MS / 1000, check_same_thread=False, uri=True
            )
        except BaseException:
            db.close()
            raise

    @property
    def changes(self) -> int:
        with self._lock:
            return 0 if self._is_closed else self._db.total_changes

    def give_up_in(self, seconds: float) -> None:
        """SQLite waits for no other machine."""

    def close(self) -> None:
        with self._lock, self._lookup_lock, ExitStack() as stack:
            self._is_closed = True
            self._lookups.close()
            if self._damaged:  # the last connection to close would move the log into the file, unless it only reads
                with suppress(sqlite3.Error):
                    stack.enter_context(_reader(self._folder.database)).execute("PRAGMA user_version")
            self._db.close()

    def give_up(self, what: object) -> None:
        """Write no more, since that could make damage worse."""
        if not self._damaged:
            self._damaged = True
            self.on_health(False)
            logger.error("%s", damage_report(self._folder, what))

    def read(self, query: str, *values: object) -> list[Any]:
        with self._transaction(writes=False) as db:
            return db.execute(query, values).fetchall()

    def look_up(self, query: str, *values: object) -> list[Any]:
        with self._lookup_lock:
            try:
                return self._lookups.execute(query, values).fetchall()
            except sqlite3.Error:
                pass
        return self.read(query, *values)  # which says what is wrong, if it fails too

    def give_way(self) -> None:
        """Wait for the transaction that is under way, if any.

        SQLite lets go of the interpreter at each row, and beside a busy thread would wait for it again at each.
        """
        with self._lock:
            pass

    @contextmanager
    def new_item_ids(self, count: int) -> Iterator[Sequence[int]]:
        """They are counted in memory, to save a write. If the block is refused, they are handed out again."""
        with self._ids_lock:
            before = self._last_item_id
            self._last_item_id = last = before + count
        try:
            yield range(before + 1, last + 1)
        except Refused:
            with self._ids_lock:
                if self._last_item_id == last:
                    self._last_item_id = before
            raise

    def transaction(self, *locks: str) -> AbstractContextManager[Transaction]:
        return self._transaction(writes=True)

    @contextmanager
    def _transaction(self, *, writes: bool) -> Iterator[Transaction]:
        with self._lock:
            if self._is_closed:
                raise refusal(CLOSED)
            if writes and self._damaged:
                raise refusal("is damaged")
            try:
                with self._db:
                    self._db.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                    yield self._db
            except sqlite3.Error as error:
                raise refusal(self._note(error)) from None
            if writes and self._trouble:
                self._trouble = None
                self.on_health(True)
                self._db.execute(f"PRAGMA busy_timeout = {WAIT_MS}")
                logger.warning("%s takes changes again.", self._folder.database)

    def _note(self, error: sqlite3.Error) -> str:
        code, trouble = _code(error), f"failed ({error})"
        if code in DAMAGE:
            self.give_up(error)
            return "is damaged"
        if code == sqlite3.SQLITE_BUSY:
            trouble = "is locked by another program"
            self._db.execute("PRAGMA busy_timeout = 0")  # or everyone in line would wait in turn
        elif code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
            trouble = f"cannot be written ({error}); the host's disk may be full"
        if trouble != self._trouble:
            logger.error("%s %s. Changes are refused until that is mended.", self._folder.database, trouble)
        self._trouble = trouble
        self.on_health(False)
        return trouble


def _code(error: sqlite3.Error) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
