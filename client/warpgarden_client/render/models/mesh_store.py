"""The imported meshes that are on the GPU. Each is prepared on another thread, and uploaded as frames have time."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

from ..budget import Budget
from ..gl.textured_mesh import TexturedMesh
from ..meshes.prepared import PreparedMesh, prepared
from ..scene import MeshLookup, no_meshes

MAX_BYTES = 512_000_000
MAX_ARRIVING = 2  # at once, since preparing takes turns with the window's thread
IN_USE_SECONDS = 2.0  # a mesh that was drawn this recently is never freed to make room
KEEP_SECONDS = 120.0  # a mesh that has not been drawn for this long is freed
NO_ROOM_SECONDS = 10.0  # before a mesh that found no room is tried again


@dataclass
class _Held:
    mesh: TexturedMesh
    used_at: float
    steps: Iterator[None] | None  # what is left of its upload


class MeshStore:
    def __init__(self, budget: Budget, max_bytes: int = MAX_BYTES) -> None:
        self.version = 0  # it changes whenever a mesh comes or goes
        self.missing: set[str] = set()  # what has been asked for in this frame, and could not be drawn
        self._budget, self._max_bytes, self._clock = budget, max_bytes, 0.0
        self._lookup: MeshLookup = no_meshes
        self._thread = ThreadPoolExecutor(1, "meshes")
        self._held: dict[str, _Held] = {}
        self._arriving: dict[str, Future[PreparedMesh]] = {}
        self._retry_at: dict[str, float] = {}

    @property
    def size(self) -> int:
        """The bytes that its meshes take on the GPU."""
        return sum(it.mesh.size for it in self._held.values())

    def begin_frame(self, lookup: MeshLookup, clock: float) -> None:
        self._lookup, self._clock = lookup, clock
        if self._held or self._arriving or self.missing:
            self.missing = set()
            self._retry_at = {hash: then for hash, then in self._retry_at.items() if then > clock}
            for hash in [hash for hash, it in self._held.items() if it.used_at < clock - KEEP_SECONDS]:
                self._free(hash)
            self._upload()

    def get_loaded(self, hash: str) -> TexturedMesh | None:
        """The mesh, if it can be drawn now."""
        if (held := self._held.get(hash)) is None:
            return None
        held.used_at = self._clock
        return None if held.steps else held.mesh

    def get(self, hash: str) -> TexturedMesh | None:
        """As `get_loaded`, but a missing mesh is requested. A still picture waits for one that the lookup has."""
        if found := self.get_loaded(hash):
            return found
        if hash not in self._arriving and hash not in self._retry_at and (mesh := self._lookup(hash)):
            if len(self._arriving) < MAX_ARRIVING:
                self._arriving[hash] = self._thread.submit(prepared, mesh)
            if self._budget.is_unlimited:
                self._upload()
        if not (found := self.get_loaded(hash)):
            self.missing.add(hash)
        return found

    def _upload(self) -> None:
        for hash, future in list(self._arriving.items()):
            if not (future.done() or self._budget.is_unlimited) or not self._budget.has_time:
                return
            mesh = future.result()
            if hash not in self._held:
                if not self._make_room(mesh.size):
                    del self._arriving[hash]
                    self._retry_at[hash] = self._clock + NO_ROOM_SECONDS
                    continue
                self._held[hash] = _Held(made := TexturedMesh(mesh), self._clock, made.upload(mesh))
            held = self._held[hash]
            while held.steps and self._budget.has_time:
                with self._budget.spending():
                    if next(held.steps, True):
                        held.steps = None
                        del self._arriving[hash]
                        self.version += 1

    def _make_room(self, size: int) -> bool:
        """Free the least recently used meshes. Those in use stay, or they would keep evicting each other."""
        while self._held and self.size + size > self._max_bytes:
            oldest = min(self._held, key=lambda it: self._held[it].used_at)
            if self._held[oldest].used_at > self._clock - IN_USE_SECONDS:
                return False
            self._free(oldest)
        return size <= self._max_bytes

    def _free(self, hash: str) -> None:
        self._held.pop(hash).mesh.delete()
        self._arriving.pop(hash, None)
        self.version += 1
