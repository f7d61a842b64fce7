"""Players' rooms. Each method is one transaction and may be called from any thread."""

import json
import sys
from collections.abc import Callable, Iterable

from warpgarden_shared.building.rooms import MAX_ROOMS, no_room
from warpgarden_shared.errors import Refused
from warpgarden_shared.text import name_key
from warpgarden_shared.zones.player_zones import ROOM, home_of, owner_of, planet_of, room_name, room_of
from warpgarden_shared.zones.shape import Room
from warpgarden_shared.zones.zone import Item

from . import journal
from .database import EVERYTHING, Database, Transaction, player_lock, zone_lock
from .journal import Receipt
from .players import LastPosition

# Every table that can name a room, with that column. Its rows follow a renamed room, and go with a deleted one.
ZONE_COLUMNS = (
    ("items", "zone"),
    ("journal", "zone"),
    ("climates", "zone"),
    ("latches", "zone"),
    ("terrain", "zone"),
    ("titles", "zone"),
    ("courses", "zone"),  # which `best_times` follows by its foreign key
    ("zones", "name"),  # last, since others refer to it
)

# The names that start with a prefix.
_OWNED = f"FROM zones WHERE name > ?1 AND name < ?1 || '{chr(sys.maxunicode)}' ORDER BY name"


class RoomStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, owner: str) -> list[str]:
        """The zones of a player's rooms."""
        return [zone for (zone,) in self._database.look_up(f"SELECT name {_OWNED}", room_of(owner, ""))]

    def all_places_of(self, owner: str) -> list[str]:
        """The zones of a player's planet, home and rooms."""
        return [planet_of(owner), home_of(owner), *self.of(owner)]

    def find(self, owner: str, name: str) -> str | None:
        """The zone of the room that has that name, in any case."""
        return _same_name(self.of(owner), room_of(owner, name))

    def summaries(self, owner: str) -> list[tuple[str, Room, int]]:
        """Each of a player's rooms, with its shape and its count of items."""
        query = f"SELECT name, shell, (SELECT count(*) FROM items WHERE zone = name) {_OWNED}"
        rows = sorted(self._database.read(query, room_of(owner, "")), key=lambda row: name_key(row[0]))
        return [(zone, Room.model_validate_json(shape), items) for zone, shape, items in rows]

    def create(self, zone: str, shape: Room) -> None:
        with self._database.transaction(player_lock(owner_of(zone))) as db:
            others = _siblings(db, zone)
            _check_is_free(zone, others)
            if len(others) >= MAX_ROOMS:
                raise Refused("limit", f"A player has at most {MAX_ROOMS} rooms.", "Delete one first.")
            db.execute("INSERT INTO zones (name, shell) VALUES (?, ?)", (zone, shape.model_dump_json()))

    def resize(self, zone: str, shape: Room, moved: Iterable[Item]) -> None:
        with self._database.transaction(zone_lock(zone)) as db:
            if not db.execute("UPDATE zones SET shell = ? WHERE name = ?", (shape.model_dump_json(), zone)).rowcount:
                raise no_room(zone)
            db.executemany("UPDATE items SET x = ?, y = ?, z = ? WHERE id = ?", [(*it.position, it.id) for it in moved])

    def rename(self, zone: str, new: str) -> None:
        """Links are between items' ids, so they hold."""
        with self._database.transaction(EVERYTHING) as db:
            _check_is_free(new, [other for other in _siblings(db, zone) if other != zone])
            if new == zone:
                return
            _delete_rows(db, new)
            # The room is under both names for a moment, so that each row refers to one that exists.
            db.execute("INSERT INTO zones (name, shell) SELECT ?, shell FROM zones WHERE name = ?", (new, zone))
            for table, column in ZONE_COLUMNS[:-1]:
                db.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", (new, zone))
            db.execute("DELETE FROM zones WHERE name = ?", (zone,))
            _relocate(db, zone, lambda position: position._replace(zone=new))

    def delete(self, zone: str, refuge: LastPosition) -> Receipt:
        """Pay back what its items cost. Those who left the world from there will come back at the `refuge`."""
        with self._database.transaction(EVERYTHING) as db:
            receipt = journal.pay_back(db, zone)
            inside = "(SELECT id FROM items WHERE zone = ?1)"
            db.execute(f"DELETE FROM links WHERE gate IN {inside} OR other IN {inside}", (zone,))
            _delete_rows(db, zone)
            _relocate(db, zone, lambda _: refuge)
        return receipt


def _delete_rows(db: Transaction, zone: str) -> None:
    for table, column in ZONE_COLUMNS:
        db.execute(f"DELETE FROM {table} WHERE {column} = ?", (zone,))


def _relocate(db: Transaction, room: str, moved: Callable[[LastPosition], LastPosition]) -> None:
    """Move those who left the world from a room."""
    rows = db.execute("SELECT key, place FROM players WHERE place LIKE ?", (f'["{ROOM}:%',))
    positions = [(key, LastPosition(*json.loads(place))) for key, place in rows]
    inside = [(json.dumps(moved(it)), key) for key, it in positions if it.zone == room]
    db.executemany("UPDATE players SET place = ? WHERE key = ?", inside)


def _siblings(db: Transaction, zone: str) -> list[str]:
    """All the rooms of that zone's owner."""
    prefix = room_of(owner_of(zone) or "", "")
    return [other for (other,) in db.execute(f"SELECT name {_OWNED}", (prefix,))]


def _same_name(zones: list[str], zone: str) -> str | None:
    return next((other for other in zones if name_key(other) == name_key(zone)), None)


def _check_is_free(zone: str, others: list[str]) -> None:
    if taken := _same_name(others, zone):
        cause = f"{owner_of(zone)} has a room called {room_name(taken)} already."
        raise Refused("name_taken", cause, "Choose another name.")
