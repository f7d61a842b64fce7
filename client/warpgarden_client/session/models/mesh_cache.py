"""Packed meshes on the player's disk, each named by its hash, for all worlds. Its methods block.

Several clients may share the folder with no lock: a file appears whole, and is checked whenever it is read. A cache
that cannot be read or written only makes for more downloads.
"""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from warpgarden_shared.models.mesh import MAX_PACKED_BYTES, hash_of

MAX_BYTES = 1_000_000_000
BLOCK_BYTES = 4096  # the room that even the smallest file takes


class MeshCache:
    def __init__(self, folder: Path, most: int = MAX_BYTES) -> None:
        self._folder, self._most = folder, most
        self._room = 0  # bytes that may be written before the folder is measured again

    def read(self, hash: str) -> bytes | None:
        path = self._folder / hash
        try:
            with path.open("rb") as file:
                packed = file.read(min(os.fstat(file.fileno()).st_size, MAX_PACKED_BYTES))
        except OSError:
            return None
        with suppress(OSError):
            os.utime(path)  # its time is that of its latest use
        return packed if hash_of(packed) == hash else None

    def write(self, hash: str, packed: bytes) -> None:
        draft, size = self._folder / f"{secrets.token_hex(8)}.tmp", max(len(packed), BLOCK_BYTES)
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            if size > self._room:
                self._room = max(size, self._most // 20)
                self._trim(self._most - self._room)
            self._room -= size
            try:
                draft.write_bytes(packed)
                draft.replace(self._folder / hash)
            finally:
                draft.unlink(missing_ok=True)

    def _trim(self, left: int) -> None:
        """Keep the latest used files that fit in that many bytes."""
        files = []
        for path in self._folder.iterdir():
            with suppress(OSError):  # another client has just removed it
                status = path.stat()
                files.append((status.st_mtime, max(status.st_size, BLOCK_BYTES), path))
        for _, size, path in sorted(files, reverse=True):
            left -= size
            if left < 0:
                with suppress(OSError):
                    path.unlink()
