"""The titles that zones have been given. Each method may be called from any thread."""

from collections.abc import Collection

from warpgarden_shared.building.rooms import no_room
from warpgarden_shared.text import name_key
from warpgarden_shared.zones.player_zones import room_name

from .database import Database, marks, zone_lock


class TitleStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def chosen(self, zones: Collection[str]) -> dict[str, str]:
        """Those of the zones that their owner or an admin has given a title."""
        return self._from("titles", zones)

    def published(self, zones: Collection[str]) -> dict[str, str]:
        """The titles under which any of the zones have been published as courses."""
        return self._from("courses", zones)

    def set(self, zone: str, title: str) -> None:
        """An empty title takes it away."""
        with self._database.transaction(zone_lock(zone)) as db:
            if room_name(zone) and not db.execute("SELECT 1 FROM zones WHERE name = ?", (zone,)).fetchone():
                raise no_room(zone)
            db.execute("DELETE FROM titles WHERE zone = ?", (zone,))
            if title:
                db.execute("INSERT INTO titles (zone, title, key) VALUES (?, ?, ?)", (zone, title, name_key(title)))

    def _from(self, table: str, zones: Collection[str]) -> dict[str, str]:
        query = f"SELECT zone, title FROM {table} WHERE zone IN {marks([*zones])}"
        return dict(self._database.look_up(query, *zones)) if zones else {}
