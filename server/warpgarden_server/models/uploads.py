"""Taking a model's files, or a packed mesh, from a client, and keeping the mesh as a draft."""

import asyncio
import math
from tempfile import TemporaryFile
from time import monotonic
from typing import IO
from weakref import WeakValueDictionary

from warpgarden_shared.core.token_bucket import TokenBucket
from warpgarden_shared.errors import Refused
from warpgarden_shared.models.mesh import unpack
from warpgarden_shared.protocol.transfer import Draft, Upload

from ..players.player import Player
from ..sides.side import Side
from .files import ModelFiles
from .importing import import_model
from .rights import ModelRights
from .transfers import ChunkRates, answer, read_record, refuse

SILENCE_SECONDS = 30.0  # between two chunks
IN_MEMORY = 2  # uploads at a time. The others wait on the disk
MAX_WAITING_BYTES = 1_000_000_000  # there, past which only admins can upload
SHARE, BURST_SECONDS = 0.25, 120.0  # of one of those turns, that a player may take


class Uploads:
    def __init__(self, files: ModelFiles, rights: ModelRights) -> None:
        self._files, self._rights, self._rates = files, rights, ChunkRates()
        self._turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()  # one upload at a time for a name
        self._memory = asyncio.Semaphore(IN_MEMORY)
        self._waiting_bytes = 0
        self._shares: dict[str, TokenBucket] = {}

    async def serve(self, player: Player, side: Side) -> None:
        while True:
            upload: Upload = await read_record(side, Upload)
            async with self._turns.setdefault(player.name, asyncio.Lock()):
                await self._rates.take(player.name)
                try:
                    answer(side, await self._take(player, side, upload))
                except Refused as refusal:
                    refuse(side, refusal)

    async def _take(self, player: Player, side: Side, upload: Upload) -> Draft | str:
        await self._rights.check_upload(player)
        upload.check_size()
        await self._files.check_room(player)
        share = self._share_of(player)
        if self._waiting_bytes + upload.size > MAX_WAITING_BYTES and not player.admin:
            raise Refused("limit", "Too many models are on their way to this world just now.", "Try again soon.")
        self._waiting_bytes += upload.size
        try:
            with await asyncio.to_thread(TemporaryFile) as file:
                answer(side, None)
                await self._receive(player, side, upload.size, file)
                async with self._memory:
                    await self._rights.check_upload(player)
                    start = monotonic()
                    try:
                        return await self._keep(player, upload, await asyncio.to_thread(_read, file))
                    finally:
                        share.borrow(monotonic(), monotonic() - start)
        except TimeoutError:
            raise Refused("invalid", f"The upload stood still for {SILENCE_SECONDS:g} s.", "Try again.") from None
        except OSError as error:
            raise Refused("storage", f"The server cannot take the file: {error.strerror}.", "Tell the host.") from None
        finally:
            self._waiting_bytes -= upload.size

    def _share_of(self, player: Player) -> TokenBucket:
        """Of the time that reading uploads takes. Without it, two players with slow files would hold up everyone's."""
        now = monotonic()
        self._shares = {name: it for name, it in self._shares.items() if name in self._turns or not it.is_full(now)}
        share = self._shares.setdefault(player.name, TokenBucket(SHARE, BURST_SECONDS, now))
        if not player.admin and (seconds := share.seconds_until(now, 0)):
            cause = "Reading your models has taken your share of the server's time."
            raise Refused("limit", cause, f"Try again in {math.ceil(seconds)} s.")
        return share

    async def _receive(self, player: Player, side: Side, left: int, file: IO[bytes]) -> None:
        while left:
            await self._rates.take(player.name)
            async with asyncio.timeout(SILENCE_SECONDS):
                chunk = await side.receive()
            if not 0 < len(chunk) <= left:
                raise Refused("invalid", "The upload's chunks do not add up to its size.")
            await asyncio.to_thread(file.write, chunk)
            left -= len(chunk)

    async def _keep(self, player: Player, upload: Upload, data: bytes) -> Draft | str:
        if upload.form == "mesh":
            await asyncio.to_thread(unpack, data)
            return await self._files.add_draft(data, player.name)
        imported = await import_model(data)
        hash = await self._files.add_draft(imported.packed, player.name)
        return Draft(hash, imported.metres, imported.triangles, imported.credit)


def _read(file: IO[bytes]) -> bytes:
    file.seek(0)
    return file.read()
