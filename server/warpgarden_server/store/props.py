"""A cluster's table of props, which says which zone has each. A row with no zone is an id that a node has taken."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from .database import marks, refusal

if TYPE_CHECKING:  # a lone server has no drivers for it
    from .postgres.node import NodeDatabase


class StoredProp(NamedTuple):
    id: int
    zone: str
    home: str  # it counts, and not the one in `value`
    value: bytes
    node: int | None = None  # with which it goes
    number: int | None = None  # among those of that node


@dataclass
class PropWrites:
    changed: dict[int, StoredProp] = field(default_factory=dict)
    deleted: set[int] = field(default_factory=set)
    deleted_owners: set[tuple[int, int]] = field(default_factory=set)  # by `node` and `number`
    renamed: list[tuple[str, str]] = field(default_factory=list)  # zones, each from and to

    def __bool__(self) -> bool:
        return bool(self.changed or self.deleted or self.deleted_owners or self.renamed)

    def then(self, later: "PropWrites") -> "PropWrites":
        return PropWrites(
            self.changed | later.changed,
            self.deleted | later.deleted,
            self.deleted_owners | later.deleted_owners,
            self.renamed + later.renamed,
        )


class PropStore:
    def __init__(self, database: "NodeDatabase") -> None:
        self._database = database

    def reserve(self, node: int, ids: range, tries: int) -> list[int]:
        """They come in a ring, so that none is used again while clients still know it. Those in use are left out."""
        take = """INSERT INTO props (id, node) SELECT ? + nextval('prop_ids') % ?, ? FROM generate_series(1, ?)
            ON CONFLICT DO NOTHING RETURNING id"""
        with self._database.transaction() as db:
            return [id for (id,) in db.execute(take, [ids.start, len(ids), node, tries])]

    def write(self, writes: PropWrites) -> list[int]:
        """It adds no row, so a prop that was deleted stays so. Returns the ids of those deleted by their owner."""
        if self._database.is_in_doubt:  # a hand-over that was stored after all must not be stored again
            raise refusal("may have taken a change that this server does not know of")
        change = """UPDATE props SET zone = ?2, home = coalesce(home, ?3), value = ?4, node = ?5, number = ?6
            WHERE id = ?1"""
        with self._database.transaction() as db:
            db.executemany(change, sorted(writes.changed.values()))
            if ids := sorted(writes.deleted):
                db.execute(f"DELETE FROM props WHERE id IN {marks(ids)}", ids)
            for old, new in writes.renamed:
                db.execute("UPDATE props SET home = ? WHERE home = ?", [new, old])
                db.execute("UPDATE props SET zone = ? WHERE zone = ?", [new, old])
            delete = "DELETE FROM props WHERE node = ? AND number = ? RETURNING id"
            return [id for owner in writes.deleted_owners for (id,) in db.execute(delete, owner)]

    def sweep(self) -> None:
        """Free the ids of the nodes that have gone, and delete their players' balls."""
        orphans = "SELECT id FROM props WHERE node NOT IN (SELECT id FROM nodes) AND node IS NOT NULL"
        self._database.read(f"DELETE FROM props WHERE id IN ({orphans} FOR UPDATE SKIP LOCKED) RETURNING id")

    def of(self, zones: Collection[str]) -> list[StoredProp]:
        """Those that are in these zones, or started there."""
        query = "SELECT id, zone, home, value FROM props WHERE zone = ANY(?1) OR home = ANY(?1) ORDER BY id"
        return [StoredProp(*row) for row in self._database.read(query, list(zones))]
