"""Crops, and what friends have done for them. Each method is one transaction, for any thread."""

from collections.abc import Iterable
from typing import NamedTuple

from warpgarden_shared.gameplay.gardening import Sales
from warpgarden_shared.text import name_key
from warpgarden_shared.zones.climate import Pace
from warpgarden_shared.zones.crops import MAX_CROPS, Crop

from . import journal
from .database import Database, Transaction, insert_rows, player_lock, replacing, zone_lock
from .journal import Receipt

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
    def __init__(self, database: Database) -> None:
        self._database = database

    def in_zone(self, zone: str) -> list[Planted]:
        return list(map(_planted, self._database.read(f"{_PLANTED} WHERE zone = ?", zone)))

    def of_grower(self, name: str) -> list[Planted]:
        """For a login, so it waits for no edit, and stops at a zone's worth."""
        return list(
            map(_planted, self._database.look_up(f"{_PLANTED} WHERE grower = ? ORDER BY item LIMIT ?", name, MAX_CROPS))
        )

    def save(self, crops: Iterable[Planted]) -> None:
        crops = list(crops)
        with self._database.transaction(*{zone_lock(it.zone) for it in crops}) as db:
            _write(db, crops)

    def harvest(self, planted: Planted, payee: str, coins: int, pace: Pace) -> Receipt | None:
        """Store the harvested crop together with its pay, so that no crash leaves one without the other."""
        with self._database.transaction(zone_lock(planted.zone), player_lock(payee)) as db:
            _write(db, [planted])
            query = "SELECT sold, sold_at FROM players WHERE key = ? AND coins IS NOT NULL"
            if not (coins and (row := db.execute(query, (name_key(payee),)).fetchone())):
                return None
            sales = Sales(*row).plus(coins, payee, planted.crop.time, pace)
            db.execute("UPDATE players SET sold = ?, sold_at = ? WHERE key = ?", (*sales, name_key(payee)))
            return journal.pay(db, {payee: coins})

    def add_favour(self, grower: str, favour: Favour) -> None:
        more = "watered = favours.watered + excluded.watered, harvested = favours.harvested + excluded.harvested"
        upsert = f"""INSERT INTO favours (grower, friend, watered, harvested) VALUES (?, ?, ?, ?)
            ON CONFLICT (grower, friend) DO UPDATE SET {more}"""
        self._database.write(upsert, grower, *favour)

    def favours(self, grower: str) -> list[Favour]:
        """The greatest first."""
        query = """SELECT friend, watered, harvested FROM favours WHERE grower = ?
            ORDER BY watered + harvested DESC, friend"""
        return [Favour(*row) for row in self._database.look_up(query, grower)]

    def forget_favours(self, grower: str) -> None:
        self._database.write("DELETE FROM favours WHERE grower = ?", grower)

    def tidy(self) -> None:
        self._database.write("DELETE FROM crops WHERE NOT EXISTS (SELECT 1 FROM items WHERE id = item)")


def _planted(row: tuple[str, str, str | None, int, float, float, float, int]) -> Planted:
    return Planted(*row[:3], Crop(*row[3:]))


def _write(db: Transaction, crops: Iterable[Planted]) -> None:
    state = "time, growth, wet_until, tended, grower"
    insert_rows(db, f"crops (item, {state})", [(*it.crop, it.grower) for it in crops], replacing("item", state))
