"""Crops in SQLite, and what friends have done for them. Each method is one transaction, for any thread."""

import json
import sqlite3
from collections.abc import Iterable
from typing import NamedTuple

from warpgarden_shared.gameplay.gardening import Sales
from warpgarden_shared.text import name_key
from warpgarden_shared.zones.climate import Pace
from warpgarden_shared.zones.crops import MAX_CROPS, Crop

from . import journal
from .journal import Receipt
from .sqlite import SqliteFile

_PLANTED = "SELECT zone, kind, grower, item, time, growth, wet_until, tended FROM crops JOIN items ON id = item"


class Planted(NamedTuple):
    zone: str
    kind: str
    grower: str | None
    crop: Crop


class Favour(NamedTuple):
    """What a friend did in a player's garden while they were away."""

    friend: str
    watered: int
    harvested: int


class GardenStore:
    def __init__(self, file: SqliteFile) -> None:
        self._file = file

    def in_zone(self, zone: str) -> list[Planted]:
        return list(map(_planted, self._file.read(f"{_PLANTED} WHERE zone = ?", zone)))

    def of_grower(self, name: str) -> list[Planted]:
        """For a login, so it waits for no edit, and stops at a zone's worth."""
        return list(map(_planted, self._file.look_up(f"{_PLANTED} WHERE grower = ? LIMIT ?", name, MAX_CROPS)))

    def save(self, crops: Iterable[Planted]) -> None:
        with self._file.transaction() as db:
            _write(db, crops)

    def harvest(self, planted: Planted, payee: str, coins: int, pace: Pace) -> Receipt | None:
        """Store the harvested crop together with its pay, so that no crash leaves one without the other."""
        with self._file.transaction() as db:
            _write(db, [planted])
            query = "SELECT sold, sold_at FROM players WHERE key = ? AND coins IS NOT NULL"
            if not (coins and (row := db.execute(query, (name_key(payee),)).fetchone())):
                return None
            sales = Sales(*row).plus(coins, payee, planted.crop.time, pace)
            db.execute("UPDATE players SET sold = ?, sold_at = ? WHERE key = ?", (*sales, name_key(payee)))
            return journal.pay(db, {payee: coins})

    def add_favour(self, grower: str, favour: Favour) -> None:
        more = "watered = watered + excluded.watered, harvested = harvested + excluded.harvested"
        upsert = f"INSERT INTO favours VALUES (?, ?, ?, ?) ON CONFLICT (grower, friend) DO UPDATE SET {more}"
        self._file.write(upsert, grower, *favour)

    def favours(self, grower: str) -> list[Favour]:
        """The greatest first."""
        query = "SELECT friend, watered, harvested FROM favours WHERE grower = ? ORDER BY watered + harvested DESC"
        return [Favour(*row) for row in self._file.look_up(query, grower)]

    def forget_favours(self, grower: str) -> None:
        self._file.write("DELETE FROM favours WHERE grower = ?", grower)

    def tidy(self) -> None:
        self._file.write("DELETE FROM crops WHERE item NOT IN (SELECT id FROM items)")


def _planted(row: tuple[str, str, str | None, int, float, float, float, int]) -> Planted:
    return Planted(*row[:3], Crop(*row[3:]))


def _write(db: sqlite3.Connection, crops: Iterable[Planted]) -> None:
    # One statement for all, since each statement has to win the interpreter back from the tick.
    columns = ", ".join(f"json_extract(value, '$[{it}]')" for it in range(len(Crop._fields) + 1))
    rows = json.dumps([(*it.crop, it.grower) for it in crops])
    db.execute(f"INSERT OR REPLACE INTO crops SELECT {columns} FROM json_each(?)", (rows,))
