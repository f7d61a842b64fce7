"""Writing an edit: its items, its coins, and its entry in the journal that undo reads. All run inside a transaction.

An entry's id is drawn while the locks of its zone and of all whose coins it changes are held. So ids put in order the
edits of one zone, and the balances of one player. They say nothing about the order of any others.
"""

import json
import time
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from warpgarden_shared.building.permissions import Builder, check_affords, costs
from warpgarden_shared.building.undo import EditRecord
from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol import records
from warpgarden_shared.text import counted, name_key
from warpgarden_shared.zones.player_zones import owner_of
from warpgarden_shared.zones.zone import Edit, Item

from . import shapes
from .database import Transaction, batches, insert_rows, marks

# Each player's latest entries are kept, and those of the last day, for as long as they fit.
KEPT_ENTRIES = 100
KEPT_SECONDS = 24 * 3600
KEPT_BYTES = 32 * 1024 * 1024
SURE_SECONDS = 3600  # that a rollback is sure to reach back, for anyone but an admin
MAX_OLD_BYTES = 256 * 1024 * 1024  # of all players' entries that are over a day old
MAX_STROKE_BYTES = 256 * 1024  # each dab writes its stroke's entry again, so a longer one goes on in a new entry
ITEM_COLUMNS = "id, kind, zone, x, y, z, qx, qy, qz, qw, owner, saved_as, tint, paid, settings, wires"

Stack = Literal["undo", "redo"]


class JournalEntry(NamedTuple):
    id: int
    stack: Stack
    zone: str
    record: EditRecord


class Receipt(NamedTuple):
    entry: int
    balances: dict[str, int]  # of those who paid or were paid


def item_of(row: tuple[Any, ...]) -> Item:
    id, kind, zone, x, y, z, qx, qy, qz, qw, owner, saved_as, tint, paid, settings, wires = row
    saved_as, wires = saved_as and tuple(json.loads(saved_as)), tuple(json.loads(wires)) if wires else ()
    chosen = tuple(json.loads(settings).items()) if settings else ()
    return Item(id, kind, zone, (x, y, z), (qx, qy, qz, qw), owner, saved_as, tint, paid, chosen, wires)


def write_items(db: Transaction, edit: Edit, entry: int = 0, author: str | None = None) -> None:
    """Its items must have their ids."""
    for ids in batches(edit.removed):
        db.execute(f"DELETE FROM items WHERE id IN {marks(ids)}", ids)
        db.execute(f"UPDATE links SET removed_by = ? WHERE gate IN {marks(ids)}", (entry, *ids))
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
            json.dumps(dict(it.chosen)) if it.chosen else None,
            json.dumps(it.wires) if it.wires else None,
            entry,
            author,
        )
        for it in edit.added
    ]
    insert_rows(db, f"items ({ITEM_COLUMNS}, changed_at, changed_by)", rows)


def charges(zone: str, record: EditRecord) -> dict[str, int]:
    """What each player owes for an edit."""
    owed = costs(record.removed, record.added)
    if record.reshaped and record.reshaped.cost and (owner := owner_of(zone)):
        owed[owner] = owed.get(owner, 0) + record.reshaped.cost
    return owed


def commit(
    db: Transaction,
    zone: str,
    builder: Builder,
    record: EditRecord,
    owed: Mapping[str, int],
    reversing: JournalEntry | None,
    erasing: Sequence[JournalEntry],
    stroke: JournalEntry | None,
) -> Receipt:
    """Store an edit. One that is `reversing` an entry takes that off its stack, and goes on the other.

    One that is `erasing` entries is a rollback, which no empty purse may hold up. One that goes on with a `stroke`
    takes the place of that entry, whose record already includes it.
    """
    player = builder.name or ""
    if record.reshaped:
        shapes.write(db, zone, record.reshaped.forth, record.reshaped.back.shape)
    packed, counted_before = records.pack(record), 0
    if stroke and len(whole := records.pack(stroke.record)) <= MAX_STROKE_BYTES:
        for (size,) in db.execute("SELECT length(done) FROM journal WHERE id = ?", (stroke.id,)).fetchall():
            packed, counted_before = whole, size
            drop(db, stroke)
    balances = {name: _charge(db, name, cost, on_credit=bool(erasing)) for name, cost in owed.items()}
    db.executemany("DELETE FROM journal WHERE id = ?", [(entry.id,) for entry in erasing])
    if reversing:
        drop(db, reversing)
    else:
        db.execute("DELETE FROM journal WHERE player = ? AND stack = 'redo'", (player,))
    (total,) = db.execute("SELECT coalesce(max(total), 0) FROM journal WHERE player = ?", (player,)).fetchone()
    stack = "redo" if reversing and reversing.stack == "undo" else "undo"
    insert = "INSERT INTO journal (player, stack, zone, time) VALUES (?, ?, ?, ?)"
    entry = db.insert(insert, (player, stack, zone, time.time()))
    write_items(db, Edit(tuple(item.id for item in record.removed), record.added), entry, builder.name)
    db.execute("UPDATE journal SET done = ?, total = ? WHERE id = ?", (packed, total + len(packed), entry))
    if not builder.admin:
        _check_history_fits(db, player, total + len(packed))
        _count_against_the_hour(db, player, max(len(packed) - counted_before, 0))
    _trim(db, player, total + len(packed))
    return Receipt(entry, balances)


def pay(db: Transaction, coins: Mapping[str, int]) -> Receipt:
    """Give players coins outside any edit. The transaction must hold their locks."""
    balances = {name: _charge(db, name, -amount, on_credit=True) for name, amount in coins.items()}
    return Receipt(next_id(db), balances)


def next_id(db: Transaction) -> int:
    """An entry's id with no entry, for a change that must be put in order with edits."""
    entry = db.insert("INSERT INTO journal (player, stack, zone, time) VALUES ('', 'skipped', '', 0)")
    db.execute("DELETE FROM journal WHERE id = ?", (entry,))
    return entry


def pay_back(db: Transaction, zone: str) -> Receipt:
    """Give their owners what all the items of a zone cost, as the zone is deleted with its entries."""
    query = "SELECT owner, sum(paid) FROM items WHERE zone = ? AND owner IS NOT NULL AND paid != 0 GROUP BY owner"
    return pay(db, dict(db.execute(query, (zone,)).fetchall()))


def skip(db: Transaction, entry: JournalEntry) -> None:
    """Take an entry off its stack. An edit that still stands is kept for a rollback."""
    if entry.stack == "redo":
        drop(db, entry)
    else:
        db.execute("UPDATE journal SET stack = 'skipped' WHERE id = ?", (entry.id,))


def tidy(db: Transaction) -> None:
    """Trim the entries of players who have not edited since, and drop the links that no undo could bring back."""
    for player, total in db.execute("SELECT player, max(total) FROM journal GROUP BY player").fetchall():
        _trim(db, player, total)
    newest_first = "SELECT id, sum(length(done)) OVER (ORDER BY id DESC) AS size FROM journal WHERE time < ?"
    db.execute(
        f"DELETE FROM journal WHERE id IN (SELECT id FROM ({newest_first}) AS old WHERE size > ?)",
        (time.time() - KEPT_SECONDS, MAX_OLD_BYTES),
    )
    db.execute("""
        DELETE FROM links WHERE removed_by IS NOT NULL AND NOT EXISTS (SELECT 1 FROM items WHERE id = gate)
        AND NOT EXISTS (SELECT 1 FROM journal WHERE id = removed_by)
    """)


def drop(db: Transaction, entry: JournalEntry) -> None:
    if not db.execute("DELETE FROM journal WHERE id = ?", (entry.id,)).rowcount:
        raise Refused("blocked", "Another session of yours has changed your history meanwhile.", "Try again.")


def entry_of(row: tuple[Any, ...]) -> JournalEntry:
    id, stack, zone, packed = row
    record = records.decode(EditRecord, records.unpack(packed))
    if any(item.zone != zone for item in (*record.removed[:1], *record.added[:1])):  # a room that has been renamed
        removed, added = (tuple(it._replace(zone=zone) for it in items) for items in (record.removed, record.added))
        record = record._replace(removed=removed, added=added)
    return JournalEntry(id, stack, zone, record)


def _check_history_fits(db: Transaction, player: str, total: int) -> None:
    query = "SELECT max(time) FROM journal INDEXED BY journal_by_total WHERE player = ? AND total < ?"
    (latest_lost,) = db.execute(query, (player, total - KEPT_BYTES)).fetchone()
    if latest_lost and (wait := latest_lost + SURE_SECONDS - time.time()) > 0:
        raise _too_much(wait)


def _count_against_the_hour(db: Transaction, player: str, size: int) -> None:
    """Undo and redo leave the journal no larger, so the bytes that were written are counted apart from it."""
    key, now, rate = name_key(player), time.time(), KEPT_BYTES / SURE_SECONDS
    edited, then = db.execute("SELECT edited_bytes, edited_at FROM players WHERE key = ?", (key,)).fetchone()
    edited = max(edited - max(now - then, 0) * rate, 0) + size
    if edited > KEPT_BYTES:
        raise _too_much((edited - KEPT_BYTES) / rate)
    db.execute("UPDATE players SET edited_bytes = ?, edited_at = ? WHERE key = ?", (edited, now, key))


def _too_much(wait: float) -> Refused:
    remedy = f"Wait {counted(int(wait // 60) + 1, 'minute')}."
    return Refused("limit", "You have changed more than this world takes in an hour.", remedy)


def _trim(db: Transaction, player: str, total: int) -> None:
    db.execute("DELETE FROM journal WHERE player = ? AND total < ?", (player, total - KEPT_BYTES))
    last_kept = "SELECT id FROM journal WHERE player = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2"
    db.execute(
        f"DELETE FROM journal INDEXED BY journal_by_time WHERE player = ?1 AND time < ?3 AND id < ({last_kept})",
        (player, KEPT_ENTRIES - 1, time.time() - KEPT_SECONDS),
    )


def _charge(db: Transaction, name: str, cost: int, *, on_credit: bool) -> int:
    db.execute("UPDATE players SET coins = coins - ? WHERE key = ?", (cost, name_key(name)))
    (balance,) = db.execute("SELECT coins FROM players WHERE key = ?", (name_key(name),)).fetchone()
    if not on_credit:
        check_affords({name: cost}, {name: balance + cost})  # a refusal takes the whole transaction back
    return int(balance)
