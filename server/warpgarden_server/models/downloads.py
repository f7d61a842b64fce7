"""Sending meshes to the clients that ask for them, no faster than each one's line carries them."""

import asyncio
from itertools import count
from time import perf_counter

from warpgarden_shared.protocol.transfer import Download, Window

from ..players.player import Player
from ..sides.side import Side
from ..store.meshes import missing_mesh
from .files import ModelFiles
from .transfers import ChunkRates, answer, read_record, refuse


class Downloads:
    def __init__(self, files: ModelFiles) -> None:
        self._files, self._rates = files, ChunkRates()

    async def serve(self, player: Player, side: Side) -> None:
        sender = _Sender(side, self._rates, player.name)
        while True:
            for hash in await read_record(side, Download):
                if left := await self._files.size(hash):
                    answer(side, left)
                    numbers = count()
                    while left > 0:
                        await sender.send(piece := await self._files.piece(hash, next(numbers)))
                        left -= len(piece)
                else:
                    await sender.wait_for_turn()
                    refuse(side, missing_mesh())


class _Sender:
    """Each chunk is followed by a ping, whose answer says that it has arrived."""

    def __init__(self, side: Side, rates: ChunkRates, name: str) -> None:
        self._side, self._rates, self._name = side, rates, name
        self._window, self._arrival = Window(), asyncio.Event()

    async def wait_for_turn(self) -> None:
        await self._rates.take(self._name)
        while not self._window.has_room:
            self._arrival.clear()
            await self._arrival.wait()

    async def send(self, data: bytes) -> None:
        at = 0
        while at < len(data):
            await self.wait_for_turn()
            self._write(chunk := data[at : at + self._window.chunk_bytes])
            at += len(chunk)

    def _write(self, chunk: bytes) -> None:
        size, sent_at, is_test = len(chunk), perf_counter(), self._window.sent(len(chunk))

        def arrived() -> None:
            self._window.arrived(size, perf_counter() - sent_at, is_test)
            self._arrival.set()

        self._side.write(chunk)
        self._side.on_arrival(arrived)
