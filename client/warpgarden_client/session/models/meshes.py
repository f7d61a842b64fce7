"""The meshes of models, by their hashes: from memory, or else from the disk, or else from the server."""

import asyncio
import logging
import math
import re
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic
from typing import NamedTuple

from warpgarden_shared.errors import Refused
from warpgarden_shared.models.mesh import Mesh, hash_of, pack, unpack
from warpgarden_shared.protocol.transfer import HASH_PATTERN, HASHES_AT_ONCE

from ..net.connection import Disconnected
from ..net.reconnect import Reconnector
from ..net.side_connection import SideConnection
from .mesh_cache import MeshCache
from .transfers import download

logger = logging.getLogger(__name__)

MAX_MEMORY_BYTES = 256_000_000
IN_USE_SECONDS = 2.0  # a mesh that was asked for this recently is never evicted
RETRY_SECONDS = (2.0, 10.0, 60.0, 300.0)  # after each failure in turn. After the last, `get` gives up
NO_ROOM_SECONDS = 10.0
MAX_FAILURES = 10_000  # how many failed hashes are remembered
CUTS, CUT_SECONDS = 3, 0.25  # how many cuts in a row a download survives, and the pause after each

Outcome = Mesh | Refused | Disconnected


@dataclass
class _Held:
    mesh: Mesh
    size: int
    used_at: float


class _Failure(NamedTuple):
    tries: int
    retry_at: float


class Meshes:
    """Nothing is fetched until it is asked for. Reading, hashing and unpacking are done on other threads."""

    def __init__(self, server: Reconnector, side: SideConnection, cache: MeshCache) -> None:
        self.downloads = 0  # how many meshes have come from the server
        self._server, self._side, self._cache = server, side, cache
        self._loop = asyncio.get_running_loop()
        self._held: dict[str, _Held] = {}
        self._failures: dict[str, _Failure] = {}
        self._asked: set[str] = set()  # by `get`, and not yet settled
        self._coming: dict[str, asyncio.Future[Outcome]] = {}
        self._to_read: asyncio.Queue[str] = asyncio.Queue()
        self._to_download: asyncio.Queue[str] = asyncio.Queue()
        self._is_running = True

    def get(self, hash: str) -> Mesh | None:
        """The mesh if it is at hand. If not, it is sent for. Any thread may call this, and it never blocks."""
        if held := self._held.get(hash):
            held.used_at = monotonic()
            return held.mesh
        failure = self._failures.get(hash)
        if hash not in self._asked and not (failure and monotonic() < failure.retry_at):
            self._asked.add(hash)
            with suppress(RuntimeError):  # the session's loop has closed
                self._loop.call_soon_threadsafe(self._send_for, hash)
        return None

    async def fetch(self, hash: str) -> Mesh:
        """Wait for a mesh, also through a reconnection. Unlike `get`, it tries again whatever has failed before."""
        if held := self._held.get(hash):
            held.used_at = monotonic()
            return held.mesh
        if isinstance(outcome := await asyncio.shield(self._send_for(hash)), Exception):
            raise outcome
        return outcome

    async def settle(self) -> bool:
        """Wait until all that has been asked for has come or failed. Returns whether there was any."""
        coming = [self._send_for(it) for it in self._asked | self._coming.keys()]
        if coming:
            await asyncio.wait(coming)
        return bool(coming)

    async def packed(self, hash: str) -> bytes:
        """Its bytes, as another world would be sent them."""
        mesh = await self.fetch(hash)
        return await asyncio.to_thread(lambda: self._cache.read(hash) or pack(mesh))

    async def run(self) -> None:
        """Two stages, so that what is on the disk never waits for a download."""
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self._keep_reading())
                group.create_task(self._keep_downloading())
        except ExceptionGroup as errors:
            self._server.fail(errors.exceptions[0])
        finally:
            self._is_running = False
            self._side.close()
            for hash in list(self._coming):
                self._settle(hash, self._ended())

    def _ended(self) -> Disconnected:
        return Disconnected(self._server.ended or "The session has ended.")

    def _send_for(self, hash: str) -> asyncio.Future[Outcome]:
        if coming := self._coming.get(hash):
            return coming
        coming = self._coming[hash] = self._loop.create_future()
        if held := self._held.get(hash):  # it came just after another thread had asked
            self._settle(hash, held.mesh)
        elif not re.fullmatch(HASH_PATTERN, hash):  # it is about to be a file's name
            self._settle(hash, Refused("invalid", "A mesh's hash is 64 hexadecimal digits."))
        elif self._is_running:
            self._to_read.put_nowait(hash)
        else:
            self._settle(hash, self._ended())
        return coming

    async def _keep_reading(self) -> None:
        while True:
            hash = await self._to_read.get()
            if outcome := await asyncio.to_thread(self._read, hash):
                self._settle(hash, outcome)
            else:
                self._to_download.put_nowait(hash)

    async def _keep_downloading(self) -> None:
        while True:
            hashes = [await self._to_download.get()]
            while len(hashes) < HASHES_AT_ONCE and not self._to_download.empty():
                hashes.append(self._to_download.get_nowait())
            await self._download(hashes)

    async def _download(self, left: list[str]) -> None:
        cuts = 0

        async def take(hash: str, data: bytearray | Refused) -> None:
            nonlocal cuts
            cuts = 0
            self.downloads += not isinstance(data, Refused)
            self._settle(hash, data if isinstance(data, Refused) else await asyncio.to_thread(self._keep, hash, data))
            left.remove(hash)

        while left:
            try:
                await self._server.ready(patience=None)
                await download(self._side, tuple(left), take)
            except (Refused, Disconnected) as error:
                cuts += 1
                if isinstance(error, Refused) or error.for_good or self._server.ended or cuts > CUTS:
                    for hash in left:
                        self._settle(hash, error)
                    return
                await asyncio.sleep(CUT_SECONDS)

    def _read(self, hash: str) -> Mesh | Refused | None:
        packed = self._cache.read(hash)
        return None if packed is None else _unpacked(packed)

    def _keep(self, hash: str, data: bytearray) -> Mesh | Refused:
        if hash_of(packed := bytes(data)) != hash:
            return Refused("invalid", "The server sent another model than the one asked for.", "Tell its host.")
        if isinstance(outcome := _unpacked(packed), Mesh):
            self._cache.write(hash, packed)
        return outcome

    def _settle(self, hash: str, outcome: Outcome) -> None:
        tries = self._failures.pop(hash, _Failure(0, 0)).tries
        if not isinstance(outcome, Mesh):
            logger.info("The mesh %s could not be had: %s", hash[:12], outcome)
            is_hopeless = isinstance(outcome, Refused) and outcome.code in ("invalid", "version")
            wait = math.inf if is_hopeless or tries >= len(RETRY_SECONDS) else RETRY_SECONDS[tries]
            self._failures[hash] = _Failure(tries + 1, monotonic() + wait)
        elif not self._hold(hash, outcome):
            self._failures[hash] = _Failure(0, monotonic() + NO_ROOM_SECONDS)
        if len(self._failures) > MAX_FAILURES:
            del self._failures[next(iter(self._failures))]
        self._asked.discard(hash)
        self._coming.pop(hash).set_result(outcome)

    def _hold(self, hash: str, mesh: Mesh) -> bool:
        """Those that have been unused for longest make room. Those in use do not, or they would only take turns."""
        arrays = (mesh.vertices, mesh.opaque, mesh.blended, mesh.layers, mesh.influences)
        size, now = sum(it.nbytes for it in (*arrays, *(clip.poses for clip in mesh.clips.values()))), monotonic()
        self._held.pop(hash, None)
        excess = size + sum(it.size for it in self._held.values()) - MAX_MEMORY_BYTES
        while excess > 0:
            oldest = min(self._held, key=lambda it: self._held[it].used_at, default=None)
            if oldest is None or self._held[oldest].used_at > now - IN_USE_SECONDS:
                return False
            excess -= self._held.pop(oldest).size
        self._held[hash] = _Held(mesh, size, now)
        return True


def _unpacked(packed: bytes) -> Mesh | Refused:
    try:
        return unpack(packed)
    except Refused as refusal:
        return refusal.with_traceback(None)  # which holds all the bytes
