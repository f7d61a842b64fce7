"""A world in SQLite. Each method is one transaction and may be called from any thread."""

import json
import secrets
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from warpgarden_shared.refusal import Refused
from warpgarden_shared.shell import SHELL, Shell
from warpgarden_shared.text import name_key
from warpgarden_shared.zone import Edit, Item

# Script n takes a database from version n to n + 1. Never change one that has been released.
MIGRATIONS = (
    """
    CREATE TABLE world (id TEXT NOT NULL);
    CREATE TABLE players (
        key TEXT PRIMARY KEY, name TEXT NOT NULL, secret_hash BLOB NOT NULL, admin INTEGER NOT NULL DEFAULT 0
    );
    CREATE TABLE zones (name TEXT PRIMARY KEY, shell TEXT NOT NULL);
    CREATE TABLE items (
        id INTEGER PRIMARY KEY AUTOINCREMENT,  -- so that a removed item's id is never used again
        kind TEXT NOT NULL,
        zone TEXT NOT NULL REFERENCES zones,
        x REAL NOT NULL, y REAL NOT NULL, z REAL NOT NULL,
        qx REAL NOT NULL, qy REAL NOT NULL, qz REAL NOT NULL, qw REAL NOT NULL,
        owner TEXT,
        saved_as TEXT
    );
    CREATE INDEX items_by_zone ON items (zone);
    """,
)


class Account(NamedTuple):
    name: str
    secret_hash: bytes
    admin: bool


class ZoneChange(NamedTuple):
    name: str
    shell: Shell
    edit: Edit


class Database:
    def __init__(self, path: Path) -> None:
        self._lock = threading.Lock()
        self._db = sqlite3.connect(path, timeout=2, isolation_level=None, check_same_thread=False)
        try:
            self._migrate(path)
            self.world_id = self._world_id()
        except BaseException:
            self._db.close()
            raise

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def account(self, name: str) -> Account | None:
        with self._transaction("DEFERRED") as db:
            query = "SELECT name, secret_hash, admin FROM players WHERE key = ?"
            row = db.execute(query, (name_key(name),)).fetchone()
        return Account(row[0], row[1], bool(row[2])) if row else None

    def claim(self, name: str, secret_hash: bytes) -> Account:
        """The account of that name, made with this secret if the name is free."""
        while (account := self.account(name)) is None:
            with self._transaction() as db:
                db.execute("INSERT OR IGNORE INTO players VALUES (?, ?, ?, 0)", (name_key(name), name, secret_hash))
        return account

    def make_admin(self, name: str) -> None:
        with self._transaction() as db:
            db.execute("UPDATE players SET admin = 1 WHERE key = ?", (name_key(name),))

    def shell(self, zone: str) -> Shell | None:
        with self._transaction("DEFERRED") as db:
            row = db.execute("SELECT shell FROM zones WHERE name = ?", (zone,)).fetchone()
        return SHELL.validate_json(row[0]) if row else None

    def items(self, zone: str) -> tuple[Item, ...]:
        with self._transaction("DEFERRED") as db:
            rows = db.execute("SELECT * FROM items WHERE zone = ? ORDER BY id", (zone,)).fetchall()
        return tuple(
            Item(id, kind, zone, (x, y, z), (qx, qy, qz, qw), owner, saved_as and tuple(json.loads(saved_as)))
            for id, kind, zone, x, y, z, qx, qy, qz, qw, owner, saved_as in rows
        )

    def change_zones(self, changes: Iterable[ZoneChange]) -> None:
        with self._transaction() as db:
            for name, shell, edit in changes:
                db.execute("INSERT OR REPLACE INTO zones VALUES (?, ?)", (name, shell.model_dump_json()))
                self._write(edit)

    def commit(self, edit: Edit) -> Edit:
        """Store an edit for good. Returns it with ids for its new items."""
        with self._transaction():
            return self._write(edit)

    def _write(self, edit: Edit) -> Edit:
        self._db.executemany("DELETE FROM items WHERE id = ?", ((item_id,) for item_id in edit.removed))
        added = []
        for item in edit.added:
            saved_as = item.saved_as and json.dumps(item.saved_as)
            row = (
                item.id or None,
                item.kind,
                item.zone,
                *item.position,
                *item.rotation,
                item.owner,
                saved_as,
            )
            cursor = self._db.execute("INSERT INTO items VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
            added.append(item._replace(id=cursor.lastrowid or 0))
        return Edit(edit.removed, tuple(added))

    @contextmanager
    def _transaction(self, mode: str = "IMMEDIATE") -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._db:
                self._db.execute(f"BEGIN {mode}")
                yield self._db
        except sqlite3.Error as error:
            raise Refused("storage", f"The world's database failed ({error}), so nothing was changed.") from None

    def _migrate(self, path: Path) -> None:
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version > len(MIGRATIONS):
            raise Refused("version", f"{path} was written by a newer Warpgarden. Update this one.")
        self._db.execute("PRAGMA journal_mode = WAL")
        self._db.execute("PRAGMA synchronous = FULL")
        for number, script in enumerate(MIGRATIONS[version:], start=version + 1):
            self._db.executescript(f"BEGIN; {script} PRAGMA user_version = {number}; COMMIT;")

    def _world_id(self) -> str:
        while not (row := self._db.execute("SELECT id FROM world").fetchone()):
            self._db.execute("INSERT INTO world VALUES (?)", (secrets.token_hex(16),))
        return str(row[0])
