"""A world's zones. Each method is one transaction and may be called from any thread."""

import json
import secrets
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from warpgarden_shared.building.gates import GateLink
from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.building.undo import EditRecord
from warpgarden_shared.protocol import records
from warpgarden_shared.zones.climate import Schedule
from warpgarden_shared.zones.reshaping import Reshaping
from warpgarden_shared.zones.shape import AnyShape, Shape
from warpgarden_shared.zones.zone import Edit, Item, Zone

from . import journal, shapes
from .courses import CourseStore
from .database import EVERYTHING, Database, Transaction, marks, player_lock, replacing, zone_lock
from .gallery import GalleryStore
from .gardens import GardenStore
from .journal import ITEM_COLUMNS, JournalEntry, Receipt, Stack, item_of, write_items
from .mail import MailStore
from .meshes import MeshStore
from .models import ModelStore
from .places import PlaceStore
from .rooms import RoomStore
from .titles import TitleStore

# Each item, with the gate that it is linked to as `far`.
_LINKED = """
    items LEFT JOIN links ON links.gate = items.id
    LEFT JOIN links AS back ON back.gate = links.other AND back.other = links.gate
    LEFT JOIN items AS far ON far.id = back.gate
"""


class ZoneSetup(NamedTuple):
    name: str
    shape: Shape
    edit: Edit  # of its items only

    @classmethod
    def after(cls, zone: Zone, edit: Edit) -> "ZoneSetup":
        """A zone as an edit, which may reshape it, leaves it."""
        shape = edit.reshaping.applied(zone.shape) if edit.reshaping else zone.shape
        return cls(zone.name, shape, edit._replace(reshaping=None))


class ZoneStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        while not (rows := database.read("SELECT id FROM world")):
            with database.transaction(EVERYTHING) as db:
                first = "INSERT INTO world (id) SELECT ? WHERE NOT EXISTS (SELECT 1 FROM world)"
                db.execute(first, (secrets.token_hex(16),))
        self.world_id: str = rows[0][0]
        self.give_way = database.give_way
        self.courses = CourseStore(database)
        self.gallery = GalleryStore(database)
        self.places = PlaceStore(database)
        self.rooms = RoomStore(database)
        self.gardens = GardenStore(database)
        self.mail = MailStore(database)
        self.meshes = MeshStore(database)
        self.models = ModelStore(database)
        self.titles = TitleStore(database)

    @contextmanager
    def numbered(self, edit: Edit) -> Iterator[Edit]:
        """The edit with ids for its new items, for the block to commit."""
        with self._database.new_item_ids(sum(not item.id for item in edit.added)) as ids:
            yield edit.numbered(iter(ids))

    def is_empty(self) -> bool:
        return not self._database.read("SELECT 1 FROM zones LIMIT 1")

    def shape(self, zone: str) -> AnyShape | None:
        return shapes.shape_of(self._database.read(shapes.READ, zone))

    def revision(self, zone: str) -> int:
        """A number that changes with each edit of a zone, and as a room is resized. It is 0 before the first edit."""
        query = """SELECT shell, coalesce(
            (SELECT max(id) FROM journal WHERE zone = name), (SELECT max(changed_at) FROM items WHERE zone = name)
        ) FROM zones WHERE name = ?"""
        rows = self._database.read(query, zone)
        return next((zlib.crc32(f"{edit} {shape}".encode()) + 1 for shape, edit in rows if edit), 0)

    def schedule(self, zone: str) -> Schedule | None:
        """It waits for no edit, since a login may ask."""
        rows = self._database.look_up("SELECT schedule FROM climates WHERE zone = ?", zone)
        return next((records.decode(Schedule, json.loads(row)) for (row,) in rows), None)

    def set_schedule(self, zone: str, schedule: Schedule) -> None:
        upsert = f"INSERT INTO climates (zone, schedule) VALUES (?, ?) {replacing('zone', 'schedule')}"
        self._database.write(upsert, zone, json.dumps(schedule))

    def latched(self, zone: str) -> frozenset[int]:
        return frozenset(
            id
            for (ids,) in self._database.read("SELECT items FROM latches WHERE zone = ?", zone)
            for id in json.loads(ids)
        )

    def set_latched(self, zone: str, ids: Iterable[int]) -> None:
        upsert = f"INSERT INTO latches (zone, items) VALUES (?, ?) {replacing('zone', 'items')}"
        self._database.write(upsert, zone, json.dumps(sorted(ids)))

    def items(self, zone: str) -> tuple[Item, ...]:
        return tuple(
            map(item_of, self._database.read(f"SELECT {ITEM_COLUMNS} FROM items WHERE zone = ? ORDER BY id", zone))
        )

    def item(self, id: int) -> Item | None:
        return next(map(item_of, self._database.read(f"SELECT {ITEM_COLUMNS} FROM items WHERE id = ?", id)), None)

    def set_up(self, zones: Iterable[ZoneSetup]) -> None:
        """Make or reshape some zones: all of them, or none."""
        with self._setting_up(list(zones)) as (db, numbered):
            for zone in numbered:
                _set_up(db, zone)

    def create_linked_pair(self, pair: tuple[ZoneSetup, ZoneSetup]) -> None:
        """Make two zones whose first items are gates that lead to each other, unless they are there already."""
        with self._setting_up(pair) as (db, numbered):
            if not db.execute("SELECT 1 FROM zones WHERE name = ?", (pair[0].name,)).fetchone():
                for zone in numbered:
                    _set_up(db, zone)
                _link(db, *(zone.edit.added[0].id for zone in numbered))

    def links(self, zone: str) -> list[GateLink]:
        query = f"""SELECT items.id, far.id, far.zone, far.x, far.y, far.z FROM {_LINKED}
            WHERE items.zone = ? AND far.id IS NOT NULL ORDER BY items.id"""
        return [
            GateLink(gate, other, there, (x, y, z)) for gate, other, there, x, y, z in self._database.read(query, zone)
        ]

    def gates(self, zone: str, kinds: list[str]) -> list[tuple[int, str | None, str | None]]:
        """A zone's items of those kinds: the id and owner of each, and the zone that it leads to."""
        query = f"""SELECT items.id, items.owner, far.zone FROM {_LINKED}
            WHERE items.zone = ? AND items.kind IN {marks(kinds)} ORDER BY items.id"""
        return self._database.read(query, zone, *kinds)

    def link(self, gate: int, other: int, author: str | None = None) -> None:
        zones = self._database.look_up("SELECT zone FROM items WHERE id IN (?, ?)", gate, other)
        with self._database.transaction(*(zone_lock(zone) for (zone,) in zones)) as db:
            _link(db, gate, other)
            mark = "UPDATE items SET changed_at = ?, changed_by = ? WHERE id IN (?, ?)"
            db.execute(mark, (journal.next_id(db), author, gate, other))

    def last_linked_to(self, gate: int) -> Item | None:
        """The other end of a gate's link, also once the gate has been removed."""
        query = f"SELECT {ITEM_COLUMNS} FROM items JOIN links ON id = other WHERE gate = ?"
        return next(map(item_of, self._database.read(query, gate)), None)

    def unlink(self, gate: int) -> None:
        self._database.write("DELETE FROM links WHERE gate = ?", gate)

    def commit(
        self,
        zone: str,
        builder: Builder,
        record: EditRecord,
        reversing: JournalEntry | None = None,
        erasing: Sequence[JournalEntry] = (),
        stroke: JournalEntry | None = None,
    ) -> Receipt:
        """Store an edit for good, if everyone whom it charges can pay."""
        owed = journal.charges(zone, record)
        with self._database.transaction(zone_lock(zone), *map(player_lock, (builder.name, *owed))) as db:
            return journal.commit(db, zone, builder, record, owed, reversing, erasing, stroke)

    def latest_edit(self, player: str | None, stack: Stack) -> JournalEntry | None:
        query = "SELECT id, stack, zone, done FROM journal WHERE player = ? AND stack = ? ORDER BY id DESC LIMIT 1"
        return next(map(journal.entry_of, self._database.read(query, player or "", stack)), None)

    def edits_since(self, player: str, moment: float) -> list[JournalEntry]:
        """A player's edits that have not been undone, oldest first."""
        query = (
            "SELECT id, 'undo', zone, done FROM journal WHERE player = ? AND stack != 'redo' AND time >= ? ORDER BY id"
        )
        return list(map(journal.entry_of, self._database.read(query, player, moment)))

    def skip_edit(self, entry: JournalEntry) -> None:
        with self._database.transaction() as db:
            journal.skip(db, entry)

    def tidy(self) -> None:
        with self._database.transaction(EVERYTHING) as db:
            journal.tidy(db)
        self.gardens.tidy()
        self.meshes.tidy()

    def changed_by_others(self, entry: JournalEntry, player: str | None) -> list[int]:
        """The items of an entry's zone that have been written since, by anyone but that player or for them."""
        query = """SELECT id FROM items WHERE zone = ? AND changed_at > ?
            AND (coalesce(changed_by, '') != ? OR owner != ?)"""
        return [id for (id,) in self._database.read(query, entry.zone, entry.id, player or "", player)]

    @contextmanager
    def _setting_up(self, zones: Sequence[ZoneSetup]) -> Iterator[tuple[Transaction, list[ZoneSetup]]]:
        """A transaction on the zones, and the same zones with ids for their new items."""
        with ExitStack() as stack:
            numbered = [zone._replace(edit=stack.enter_context(self.numbered(zone.edit))) for zone in zones]
            with self._database.transaction(*(zone_lock(zone.name) for zone in zones)) as db:
                yield db, numbered


def _set_up(db: Transaction, zone: ZoneSetup) -> None:
    shapes.write(db, zone.name, Reshaping.between(None, zone.shape), None)
    db.execute("DELETE FROM journal WHERE zone = ?", (zone.name,))  # its poses are those of the old shape
    write_items(db, zone.edit)


def _link(db: Transaction, gate: int, other: int) -> None:
    upsert = f"INSERT INTO links (gate, other) VALUES (?, ?) {replacing('gate', 'other, removed_by')}"
    db.executemany(upsert, [(gate, other), (other, gate)])
