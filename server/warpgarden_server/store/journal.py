"""Writing an edit: its items, its coins, and its entry in the journal that undo reads. All run inside a transaction."""

import json
import sqlite3
import time
from typing import Any, Literal, NamedTuple

import msgpack

from warpgarden_shared.refusal import Refused
from warpgarden_shared.rights import Builder, check_affords, costs
from warpgarden_shared.text import name_key
from warpgarden_shared.undoing import Done
from warpgarden_shared.zone import Edit, Item

KEPT_ENTRIES = 100  # for each player
ITEM_COLUMNS = "id, kind, zone, x, y, z, qx, qy, qz, qw, owner, saved_as, tint, paid"

Stack = Literal["undo", "redo"]


class Entry(NamedTuple):
    id: int
    stack: Stack
    zone: str
    done: Done


class Receipt(NamedTuple):
    added: tuple[Item, ...]  # with ids
    balances: dict[str, int]  # of those who paid or were paid


def item_of(row: tuple[Any, ...]) -> Item:
    id, kind, zone, x, y, z, qx, qy, qz, qw, owner, saved_as, tint, paid = row
    return Item(
        id, kind, zone, (x, y, z), (qx, qy, qz, qw), owner, saved_as and tuple(json.loads(saved_as)), tint, paid
    )


def write_items(db: sqlite3.Connection, edit: Edit, entry: int = 0, author: str | None = None) -> tuple[Item, ...]:
    db.executemany("DELETE FROM items WHERE id = ?", ((item_id,) for item_id in edit.removed))
    # Ids are counted here so that all rows go in one call: each call has to win the interpreter back from the tick.
    (last,) = db.execute("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'items'").fetchone()
    added = tuple(item if item.id else item._replace(id=(last := last + 1)) for item in edit.added)
    rows = [
        (
            it.id,
            it.kind,
            it.zone,
            *it.position,
            *it.rotation,
            it.owner,
            it.saved_as and json.dumps(it.saved_as),
            it.tint,
            it.paid,
            entry,
            author,
        )
        for it in added
    ]
    db.executemany(f"INSERT INTO items ({ITEM_COLUMNS}, changed_at, changed_by) VALUES ({', '.join('?' * 16)})", rows)
    return added


def record(db: sqlite3.Connection, zone: str, builder: Builder, done: Done, reversing: Entry | None) -> Receipt:
    """Store an edit. One that is `reversing` an entry takes that off its stack, and goes on the other."""
    balances = {name: _charge(db, name, cost) for name, cost in costs(done.removed, done.added).items()}
    if reversing:
        drop(db, reversing)
    else:
        db.execute("DELETE FROM journal WHERE player = ? AND stack = 'redo'", (builder.name or "",))
    stack = "redo" if reversing and reversing.stack == "undo" else "undo"
    insert = "INSERT INTO journal (player, stack, zone, time) VALUES (?, ?, ?, ?)"
    entry = db.execute(insert, (builder.name or "", stack, zone, time.time())).lastrowid or 0
    added = write_items(db, Edit(tuple(item.id for item in done.removed), done.added), entry, builder.name)
    db.execute("UPDATE journal SET done = ? WHERE id = ?", (msgpack.packb(done._replace(added=added)), entry))
    db.execute(
        "DELETE FROM journal WHERE id IN (SELECT id FROM journal WHERE player = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
        (builder.name or "", KEPT_ENTRIES),
    )
    return Receipt(added, balances)


def latest(db: sqlite3.Connection, player: str | None, stack: Stack) -> Entry | None:
    query = "SELECT id, zone, done FROM journal WHERE player = ? AND stack = ? ORDER BY id DESC LIMIT 1"
    if (row := db.execute(query, (player or "", stack)).fetchone()) is None:
        return None
    done = Done(*msgpack.unpackb(row[2], use_list=False))
    removed, added = (tuple(Item(*it) for it in items) for items in (done.removed, done.added))
    return Entry(row[0], stack, row[1], done._replace(removed=removed, added=added))


def drop(db: sqlite3.Connection, entry: Entry) -> None:
    if not db.execute("DELETE FROM journal WHERE id = ?", (entry.id,)).rowcount:
        raise Refused("blocked", "Another session of yours has changed your history meanwhile. Try again.")


def _charge(db: sqlite3.Connection, name: str, cost: int) -> int:
    (balance,) = db.execute("SELECT coins FROM players WHERE key = ?", (name_key(name),)).fetchone()
    check_affords(name, cost, balance)
    db.execute("UPDATE players SET coins = ? WHERE key = ?", (balance - cost, name_key(name)))
    return int(balance - cost)
