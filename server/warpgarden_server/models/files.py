"""The world's packed meshes, by their hashes, for code on the event loop. Clients can download any of them."""

import asyncio

from warpgarden_shared.errors import Refused
from warpgarden_shared.models.mesh import Mesh, unpack

from ..players.player import Player
from ..store.meshes import MeshStore

MAX_DRAFT_BYTES = 1_000_000_000  # of everyone's together, past which only admins can upload


class ModelFiles:
    """A mesh starts as a draft, which expires unless something `use`s it. One that is not here is refused."""

    def __init__(self, store: MeshStore) -> None:
        self._store = store

    async def check_room(self, player: Player) -> None:
        if not player.admin and await asyncio.to_thread(self._store.draft_bytes) > MAX_DRAFT_BYTES:
            raise Refused("limit", "Too many models are being added to this world just now.", "Try again in an hour.")

    async def add_draft(self, packed: bytes, uploader: str) -> str:
        """Store a mesh that has been checked, and return its hash."""
        return await asyncio.to_thread(self._store.put, packed, uploader)

    async def use(self, holder: str, hash: str | None) -> None:
        """Keep a mesh for a holder, such as `kind:teapot` or `hat:ada`, in place of the one that it had."""
        await asyncio.to_thread(self._store.use, holder, hash)

    async def size(self, hash: str) -> int | None:
        return await asyncio.to_thread(self._store.size, hash)

    async def piece(self, hash: str, number: int) -> bytes:
        return await asyncio.to_thread(self._store.piece, hash, number)

    async def mesh(self, hash: str) -> Mesh:
        return await asyncio.to_thread(lambda: unpack(self._store.read(hash)))
