"""The client's half of downloading meshes and of uploading models, each on a side connection."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from time import perf_counter
from typing import Any

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol import codec, records
from warpgarden_shared.protocol.transfer import CHUNKS_PER_SECOND, MeshSize, Upload, Window

from ..net.connection import ANSWER_SECONDS, Disconnected
from ..net.side_connection import SideConnection
from ..net.websocket import WebSocket

Progress = Callable[[float], object]  # is told the share that has arrived, from 0 to 1, on the session's thread


async def download(
    side: SideConnection, hashes: Sequence[str], take: Callable[[str, bytearray | Refused], Awaitable[None]]
) -> None:
    """Hand each mesh's unchecked bytes to `take` as they are complete, or the reason why the server has none."""
    async with side.using() as websocket:
        await websocket.send(records.pack(hashes))
        for hash in hashes:
            try:
                size = await _answer(websocket, MeshSize)
            except Refused as refusal:
                await take(hash, refusal)
                continue
            data = bytearray()
            while len(data) < size:
                if not 0 < len(chunk := await _receive(websocket)) <= size - len(data):
                    raise codec.Malformed("a mesh's chunks do not add up to its size")
                data += chunk
            await take(hash, data)


async def upload(side: SideConnection, header: Upload, data: bytes, result: Any, progress: Progress | None) -> Any:
    """Returns the server's answer, as the type `result`."""
    header.check_size()
    async with side.using() as websocket:
        await websocket.send(records.pack(header))
        await _answer(websocket, None)
        await _Sender(websocket, data, progress).send()
        return await _answer(websocket, result)


class _Sender:
    """Each chunk is followed by a ping, whose answer says that it has arrived."""

    def __init__(self, websocket: WebSocket, data: bytes, progress: Progress | None) -> None:
        self._websocket, self._data, self._progress = websocket, data, progress
        self._window, self._under_way = Window(), set[asyncio.Future[float]]()

    async def send(self) -> None:
        at, due = 0, perf_counter()
        while at < len(self._data):
            while not self._window.has_room:
                await self._next_arrival()
            due = max(due + 1 / CHUNKS_PER_SECOND, perf_counter() - 0.25)
            await asyncio.sleep(due - perf_counter())
            chunk = self._data[at : at + self._window.chunk_bytes]
            at += len(chunk)
            await self._websocket.send(chunk)
            self._under_way.add(pong := asyncio.ensure_future(await self._websocket.ping()))
            pong.add_done_callback(partial(self._arrived, at, len(chunk), self._window.sent(len(chunk))))
        while self._under_way:
            await self._next_arrival()

    async def _next_arrival(self) -> None:
        done, _ = await asyncio.wait(self._under_way, timeout=ANSWER_SECONDS, return_when=asyncio.FIRST_COMPLETED)
        if not done:
            raise _no_answer()
        done.pop().result()  # raises if the connection has closed

    def _arrived(self, end: int, size: int, was_test: bool, pong: asyncio.Future[float]) -> None:
        if not pong.cancelled() and not pong.exception():
            self._under_way.remove(pong)
            self._window.arrived(size, pong.result(), was_test)
            if self._progress:
                self._progress(end / len(self._data))


async def _answer(websocket: WebSocket, hint: Any) -> Any:
    if not isinstance(response := codec.decode(await _receive(websocket)), codec.Response):
        raise codec.Malformed("a transfer takes only responses")
    if response.error:
        raise response.error
    try:
        return records.decode(hint, response.result, from_server=True)
    except ValueError:
        raise codec.Malformed("a transfer's answer is out of range") from None


async def _receive(websocket: WebSocket) -> bytes:
    try:
        async with asyncio.timeout(ANSWER_SECONDS):
            return await websocket.recv(decode=False)
    except TimeoutError:
        raise _no_answer() from None


def _no_answer() -> Disconnected:
    return Disconnected(f"The server did not answer for {ANSWER_SECONDS} s. Try again later.", for_good=True)
