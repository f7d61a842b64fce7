"""A zone's shape: one row for all but its terrain, and one for each patch of that."""

from warpgarden_shared.zones.reshaping import Reshaping
from warpgarden_shared.zones.shape import SHAPE, AnyShape, Planet

from .database import Transaction, insert_rows, replacing

# One statement, so that the two tables are read as of one moment.
READ = """
    SELECT -1, shell, NULL FROM zones WHERE name = ?1
    UNION ALL SELECT patch, NULL, corners FROM terrain WHERE zone = ?1 ORDER BY 1
"""


def shape_of(rows: list[tuple[int, str, bytes]]) -> AnyShape | None:
    """From what `READ` gives."""
    patches = tuple((patch, corners) for patch, _, corners in rows[1:])
    return Reshaping(SHAPE.validate_json(rows[0][1]), patches).applied(None) if rows else None


def write(db: Transaction, zone: str, reshaping: Reshaping, old: AnyShape | None) -> None:
    """With no `old` shape, the zone is made or replaced."""
    shape, patches = reshaping
    upsert = f"INSERT INTO zones (name, shell) VALUES (?, ?) {replacing('name', 'shell')}"
    db.execute(upsert, (zone, shape.model_dump_json()))
    if not (isinstance(old, Planet) and isinstance(shape, Planet) and old.across == shape.across):
        db.execute("DELETE FROM terrain WHERE zone = ?", (zone,))
    db.executemany("DELETE FROM terrain WHERE zone = ? AND patch = ?", [(zone, it) for it, data in patches if not data])
    rows = [(zone, *it) for it in patches if it[1]]
    insert_rows(db, "terrain (zone, patch, corners)", rows, replacing("zone, patch", "corners"))
