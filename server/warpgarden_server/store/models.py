"""The kinds that have been made of models. Each method is one transaction and may be called from any thread."""

import json
import time
from collections.abc import Callable, Collection
from typing import NamedTuple

from warpgarden_shared.models.kinds import ModelSettings
from warpgarden_shared.protocol.results import ModelInfo
from warpgarden_shared.zones.catalogue import Kind

from .database import Database, Transaction
from .meshes import MODELS_LOCK, missing_mesh

_INFO = "SELECT settings, hash, adder, added_at, size, source IS NOT NULL FROM models JOIN meshes USING (hash)"
_SIZES = "SELECT name, size FROM models JOIN meshes USING (hash) WHERE adder = ?"

# Is given the model that has a name, if any, and how many models there are. It may refuse to let that name change.
NameCheck = Callable[[ModelInfo | None, int], None]


class StoredKind(NamedTuple):
    kind: Kind  # as it was fitted, so that a later version's way of fitting moves no wall
    source: str | None  # for one from the catalogue's folder, the digest of its files


class ModelStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def kinds(self, name: str = "") -> list[StoredKind]:
        """All of them, or any that has that name."""
        rows = self._database.read("SELECT kind, source FROM models WHERE ? IN ('', name) ORDER BY name", name)
        return [StoredKind(Kind.model_validate_json(kind), source) for kind, source in rows]

    def all(self) -> list[ModelInfo]:
        return [_info(*row) for row in self._database.read(f"{_INFO} ORDER BY name")]

    def find(self, name: str) -> ModelInfo | None:
        return next((_info(*row) for row in self._database.look_up(f"{_INFO} WHERE name = ?", name)), None)

    def sizes_added_by(self, adder: str) -> dict[str, int]:
        """The bytes of each of their models, by name."""
        return dict(self._database.read(_SIZES, adder))

    def placed(self, name: str) -> dict[str | None, int]:
        """How many items of a kind each owner has, in all zones."""
        return dict(self._database.read("SELECT owner, count(*) FROM items WHERE kind = ? GROUP BY owner", name))

    def put(
        self,
        stored: StoredKind,
        settings: ModelSettings,
        adder: str,
        added_at: float,
        check_quota: Callable[[dict[str, int]], None] | None = None,
        check_name: NameCheck | None = None,
    ) -> None:
        """It takes the place of any of its name, and keeps its mesh from expiring.

        `check_quota` is given what `sizes_added_by` would give afterwards, and may refuse.
        """
        kind, source = stored
        assert kind.mesh
        values = json.dumps(settings._asdict()), kind.model_dump_json(exclude_defaults=True), adder, added_at, source
        with self._database.transaction(MODELS_LOCK) as db:
            if not db.execute("SELECT 1 FROM meshes WHERE hash = ?", (kind.mesh.hash,)).fetchone():
                raise missing_mesh()
            _remove(db, kind.name, check_name)
            columns = "name, hash, settings, kind, adder, added_at, source"
            db.execute(
                f"INSERT INTO models ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?)", (kind.name, kind.mesh.hash, *values)
            )
            if check_quota:
                check_quota(dict(db.execute(_SIZES, (adder,)).fetchall()))

    def remove(self, names: Collection[str], check_name: NameCheck | None = None) -> None:
        with self._database.transaction(MODELS_LOCK) as db:
            for name in names:
                _remove(db, name, check_name)


def _remove(db: Transaction, name: str, check: NameCheck | None) -> None:
    if check:
        row = db.execute(f"{_INFO} WHERE name = ?", (name,)).fetchone()
        check(_info(*row) if row else None, db.execute("SELECT count(*) FROM models").fetchone()[0])
    touch = "UPDATE meshes SET touched_at = ? WHERE hash IN (SELECT hash FROM models WHERE name = ?)"
    db.execute(touch, (time.time(), name))  # clients may still be fetching it
    db.execute("DELETE FROM models WHERE name = ?", (name,))


def _info(settings: str, hash: str, adder: str, added_at: float, size: int, is_from_file: int) -> ModelInfo:
    return ModelInfo(ModelSettings(**json.loads(settings)), hash, adder, added_at, size, bool(is_from_file))
