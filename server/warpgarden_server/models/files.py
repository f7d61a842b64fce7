"""The world's packed meshes, by their hashes, for code on the event loop. Clients can download any of them."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from warpgarden_shared.errors import Refused
from warpgarden_shared.models.mesh import Mesh, unpack

from ..players.player import Player
from ..store.meshes import MeshStore
from ..workers import Workers

T = TypeVar("T")

MAX_DRAFT_BYTES = 1_000_000_000  # of everyone's together, past which only admins can upload


class ModelFiles:
    """A mesh starts as a draft, which expires unless a model is made of it. One that is not here is refused."""

    def __init__(self, store: MeshStore, workers: Workers) -> None:
        self._store, self._workers = store, workers

    async def check_room(self, player: Player) -> None:
        if not player.admin and await asyncio.to_thread(self._store.draft_bytes) > MAX_DRAFT_BYTES:
            raise Refused("limit", "Too many models are being added to this world just now.", "Try again in an hour.")

    async def add_draft(self, packed: bytes, uploader: str) -> str:
        """Store a mesh that has been checked, and return its hash."""
        return await asyncio.to_thread(self._store.put, packed, uploader)

    async def size(self, hash: str) -> int | None:
        return await asyncio.to_thread(self._store.size, hash)

    async def piece(self, hash: str, number: int) -> bytes:
        return await asyncio.to_thread(self._store.piece, hash, number)

    async def examine(self, hash: str, job: Callable[[Mesh], T]) -> T:
        """Run a job on a mesh. Unpacking a large one is slow, so that too counts against whoever has asked."""
        return await self._workers.run(lambda: job(unpack(self._store.read(hash))))
