"""A world in SQLite. Each method is one transaction and may be called from any thread."""

import json
import secrets
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from warpgarden_shared.climate import Schedule
from warpgarden_shared.gates import Link
from warpgarden_shared.refusal import Refused
from warpgarden_shared.rights import Builder
from warpgarden_shared.shell import SHELL, Shell
from warpgarden_shared.text import name_key
from warpgarden_shared.undoing import Done
from warpgarden_shared.zone import Edit, Item

from . import journal
from .journal import ITEM_COLUMNS, Entry, Receipt, Stack, item_of, write_items
from .schema import MIGRATIONS

# Each item, with the gate that it is linked to as `far`.
_LINKED = """
    items LEFT JOIN links ON links.gate = items.id
    LEFT JOIN links AS back ON back.gate = links.other AND back.other = links.gate
    LEFT JOIN items AS far ON far.id = back.gate
"""


class Account(NamedTuple):
    name: str
    secret_hash: bytes
    admin: bool
    coins: int | None = 0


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
        rows = self._read("SELECT name, secret_hash, admin, coins FROM players WHERE key = ?", name_key(name))
        return next((Account(name, secret, bool(admin), coins) for name, secret, admin, coins in rows), None)

    def claim(self, name: str, secret_hash: bytes, coins: int) -> Account:
        """The account of that name, made with this secret and these coins if the name is free."""
        while (account := self.account(name)) is None or account.coins is None:
            with self._transaction() as db:
                insert = "INSERT OR IGNORE INTO players (key, name, secret_hash) VALUES (?, ?, ?)"
                db.execute(insert, (name_key(name), name, secret_hash))
                db.execute("UPDATE players SET coins = coalesce(coins, ?) WHERE key = ?", (coins, name_key(name)))
        return account

    def make_admin(self, name: str) -> None:
        self._write("UPDATE players SET admin = 1 WHERE key = ?", name_key(name))

    def closed_owners(self) -> set[str]:
        return {name for (name,) in self._read("SELECT name FROM players WHERE closed")}

    def set_closed(self, owner: str, closed: bool) -> None:
        self._write("UPDATE players SET closed = ? WHERE key = ?", closed, name_key(owner))

    def trusted_by(self, owner: str) -> tuple[str, ...]:
        return tuple(name for (name,) in self._read("SELECT friend FROM trust WHERE owner = ? ORDER BY friend", owner))

    def set_trust(self, owner: str, friend: str, trusted: bool) -> None:
        add, remove = "INSERT OR IGNORE INTO trust VALUES (?, ?)", "DELETE FROM trust WHERE owner = ? AND friend = ?"
        self._write(add if trusted else remove, owner, friend)

    def trusting(self, friend: str) -> list[str]:
        return [name for (name,) in self._read("SELECT owner FROM trust WHERE friend = ?", friend)]

    def shell(self, zone: str) -> Shell | None:
        return next(
            (SHELL.validate_json(it) for (it,) in self._read("SELECT shell FROM zones WHERE name = ?", zone)), None
        )

    def schedule(self, zone: str) -> Schedule | None:
        rows = self._read("SELECT schedule FROM climates WHERE zone = ?", zone)
        return next((Schedule.of(json.loads(row)) for (row,) in rows), None)

    def set_schedule(self, zone: str, schedule: Schedule) -> None:
        self._write("INSERT OR REPLACE INTO climates VALUES (?, ?)", zone, json.dumps(schedule))

    def items(self, zone: str) -> tuple[Item, ...]:
        return tuple(map(item_of, self._read(f"SELECT {ITEM_COLUMNS} FROM items WHERE zone = ? ORDER BY id", zone)))

    def item(self, id: int) -> Item | None:
        return next(map(item_of, self._read(f"SELECT {ITEM_COLUMNS} FROM items WHERE id = ?", id)), None)

    def change_zones(self, changes: Iterable[ZoneChange], *, link_first_items: bool = False) -> None:
        with self._transaction() as db:
            firsts = []
            for name, shell, edit in changes:
                db.execute("INSERT OR REPLACE INTO zones VALUES (?, ?)", (name, shell.model_dump_json()))
                db.execute("DELETE FROM journal WHERE zone = ?", (name,))  # its poses are those of the old shape
                firsts += [item.id for item in write_items(db, edit)[:1]]
            if link_first_items:
                _link(db, *firsts)

    def links(self, zone: str) -> list[Link]:
        query = f"SELECT items.id, far.id, far.zone, far.x, far.y, far.z FROM {_LINKED} WHERE items.zone = ? AND far.id"
        return [Link(gate, other, there, (x, y, z)) for gate, other, there, x, y, z in self._read(query, zone)]

    def gates(self, zone: str, kinds: list[str]) -> list[tuple[int, str | None, str | None]]:
        """A zone's items of those kinds: the id and owner of each, and the zone that it leads to."""
        among = ", ".join("?" * len(kinds))
        query = (
            f"SELECT items.id, items.owner, far.zone FROM {_LINKED} WHERE items.zone = ? AND items.kind IN ({among})"
        )
        return self._read(query, zone, *kinds)

    def link(self, gate: int, other: int, author: str | None = None) -> None:
        with self._transaction() as db:
            _link(db, gate, other)
            latest = "(SELECT coalesce(max(id), 0) + 1 FROM journal)"
            mark = f"UPDATE items SET changed_at = {latest}, changed_by = ? WHERE id IN (?, ?)"
            db.execute(mark, (author, gate, other))

    def last_linked_to(self, gate: int) -> Item | None:
        """The other end of a gate's link, also once the gate has been removed."""
        query = f"SELECT {ITEM_COLUMNS} FROM items JOIN links ON id = other WHERE gate = ?"
        return next(map(item_of, self._read(query, gate)), None)

    def unlink(self, gate: int) -> None:
        self._write("DELETE FROM links WHERE gate = ?", gate)

    def commit(self, zone: str, builder: Builder, done: Done, reversing: Entry | None = None) -> Receipt:
        """Store an edit for good, if everyone whom it charges can pay."""
        with self._transaction() as db:
            return journal.record(db, zone, builder, done, reversing)

    def latest_edit(self, player: str | None, stack: Stack) -> Entry | None:
        with self._transaction("DEFERRED") as db:
            return journal.latest(db, player, stack)

    def forget_edit(self, entry: Entry) -> None:
        with self._transaction() as db:
            journal.drop(db, entry)

    def changed_by_others(self, entry: Entry, player: str | None) -> list[int]:
        """The items of an entry's zone that have been written since, by anyone but that player or for them."""
        query = "SELECT id FROM items WHERE zone = ? AND changed_at > ? AND (changed_by IS NOT ? OR owner != ?)"
        return [id for (id,) in self._read(query, entry.zone, entry.id, player, player)]

    def _read(self, query: str, *values: object) -> list[Any]:
        with self._transaction("DEFERRED") as db:
            return db.execute(query, values).fetchall()

    def _write(self, statement: str, *values: object) -> None:
        with self._transaction() as db:
            db.execute(statement, values)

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


def _link(db: sqlite3.Connection, gate: int, other: int) -> None:
    db.executemany("INSERT OR REPLACE INTO links VALUES (?, ?)", [(gate, other), (other, gate)])
