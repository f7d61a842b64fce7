"""A zone's shape in SQLite: one row for all but its terrain, and one for each patch of that."""

import sqlite3

from warpgarden_shared.zones.reshaping import Reshaping
from warpgarden_shared.zones.shape import SHAPE, AnyShape, Planet

# One statement, so that the two tables are read as of one moment.
READ = """
    SELECT -1, shell FROM zones WHERE name = ?1 UNION ALL SELECT patch, corners FROM terrain WHERE zone = ?1 ORDER BY 1
"""


def shape_of(rows: list[tuple[int, bytes]]) -> AnyShape | None:
    """From what `READ` gives."""
    return Reshaping(SHAPE.validate_json(rows[0][1]), tuple(rows[1:])).applied(None) if rows else None


def write(db: sqlite3.Connection, zone: str, reshaping: Reshaping, old: AnyShape | None) -> None:
    """With no `old` shape, the zone is made or replaced."""
    shape, patches = reshaping
    upsert = "INSERT INTO zones VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET shell = excluded.shell"
    db.execute(upsert, (zone, shape.model_dump_json()))
    if not (isinstance(old, Planet) and isinstance(shape, Planet) and old.across == shape.across):
        db.execute("DELETE FROM terrain WHERE zone = ?", (zone,))
    db.executemany("DELETE FROM terrain WHERE zone = ? AND patch = ?", [(zone, it) for it, data in patches if not data])
    db.executemany("INSERT OR REPLACE INTO terrain VALUES (?, ?, ?)", [(zone, *it) for it in patches if it[1]])
