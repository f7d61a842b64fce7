"""Packed meshes, by their hashes. Each method is one transaction and may be called from any thread.

A mesh that no model has is a draft, and is dropped after a while.
"""

import time

from warpgarden_shared.errors import Refused
from warpgarden_shared.models.mesh import hash_of

from .database import Database, Transaction

PIECE_BYTES = 256 * 1024  # a mesh is stored in pieces, so that sending one never holds all of it in memory
DRAFT_SECONDS = 3600.0
MAX_OWN_DRAFTS, MAX_OWN_DRAFT_BYTES = 1000, 200_000_000
MODELS_LOCK = "models"  # for all meshes and models

_IS_DRAFT = "hash NOT IN (SELECT hash FROM models)"


def missing_mesh() -> Refused:
    return Refused("not_found", "This world does not have that model, or no longer has it.", "Add its file again.")


class MeshStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def size(self, hash: str) -> int | None:
        return next((it for (it,) in self._database.look_up("SELECT size FROM meshes WHERE hash = ?", hash)), None)

    def piece(self, hash: str, number: int) -> bytes:
        if not (
            rows := self._database.look_up("SELECT data FROM mesh_pieces WHERE hash = ? AND number = ?", hash, number)
        ):
            raise missing_mesh()
        return bytes(rows[0][0])

    def read(self, hash: str) -> bytes:
        if not (rows := self._database.read("SELECT data FROM mesh_pieces WHERE hash = ? ORDER BY number", hash)):
            raise missing_mesh()
        return b"".join(data for (data,) in rows)

    def draft_bytes(self) -> int:
        return int(self._database.read(f"SELECT coalesce(sum(size), 0) FROM meshes WHERE {_IS_DRAFT}")[0][0])

    def put(self, packed: bytes, uploader: str) -> str:
        """Store a checked mesh, and return its hash. The uploader's oldest drafts make room for it."""
        hash, whole = hash_of(packed), memoryview(packed)
        with self._database.transaction(MODELS_LOCK) as db:
            if not db.execute("UPDATE meshes SET touched_at = ? WHERE hash = ?", (time.time(), hash)).rowcount:
                _make_room(db, uploader, len(packed))
                insert = "INSERT INTO meshes (hash, size, uploader, touched_at) VALUES (?, ?, ?, ?)"
                db.execute(insert, (hash, len(packed), uploader, time.time()))
                starts = range(0, len(packed), PIECE_BYTES)
                pieces = ((hash, number, whole[at : at + PIECE_BYTES]) for number, at in enumerate(starts))
                db.executemany("INSERT INTO mesh_pieces (hash, number, data) VALUES (?, ?, ?)", pieces)
        return hash

    def tidy(self) -> None:
        with self._database.transaction(MODELS_LOCK) as db:
            db.execute(f"DELETE FROM meshes WHERE touched_at < ? AND {_IS_DRAFT}", (time.time() - DRAFT_SECONDS,))


def _make_room(db: Transaction, uploader: str, size: int) -> None:
    query = f"SELECT hash, size FROM meshes WHERE uploader = ? AND {_IS_DRAFT} ORDER BY touched_at DESC"
    for count, (hash, own_size) in enumerate(db.execute(query, (uploader,)).fetchall(), start=2):
        size += own_size
        if count > MAX_OWN_DRAFTS or size > MAX_OWN_DRAFT_BYTES:
            db.execute("DELETE FROM meshes WHERE hash = ?", (hash,))
