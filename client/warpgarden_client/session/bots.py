"""A crowd that walks, to load a server. Each is dressed by its name, so no two look alike.

A bot speaks the protocol, but only counts what it is sent: hundreds of sessions that predict and
interpolate would measure the bots' machine, and not the server.
"""

import asyncio
import hashlib
import math
import random
import time
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

from websockets.asyncio.client import ClientConnection
from websockets.frames import Frame, Opcode, apply_mask  # type: ignore[attr-defined]

from warpgarden_shared.geometry import wrapped
from warpgarden_shared.movement.step import BURST_STEPS, TICK
from warpgarden_shared.protocol import codec, records
from warpgarden_shared.protocol.notifications import Items, Snapshot
from warpgarden_shared.protocol.requests import VERSION, Hello, Step

from .login import MAX_SERVER_MESSAGE_BYTES, open_connection, world_at
from .net.address import read_address
from .net.connection import JOIN_SECONDS, Disconnected, nonsense
from .net.secrets import Secrets

JOINING_AT_ONCE = 10
GOLDEN_ANGLE = 137.5  # degrees between the headings of one bot and the next, which spreads them evenly

_SNAPSHOT, _ITEMS, _STEP = map(codec.prefix, (Snapshot, Items, Step))
_pack = records.packer()


class Means(NamedTuple):
    bots: int
    snapshots_per_second: float
    bytes_per_second: float


class Bot(asyncio.Protocol):
    """It takes a connection over from the library, which has done the handshake."""

    def __init__(self, websocket: ClientConnection, heading: float) -> None:
        self.snapshots = self.bytes = self.steps = 0
        self.is_lost = False
        self._websocket, self._transport, self._heading = websocket, websocket.transport, heading
        self._unread = b""
        self._bulk = 0  # how often items or part of a long message have come, which on a slow line is progress
        self._answer: asyncio.Future[codec.Response] | None = None
        self._transport.set_protocol(self)

    async def ask(self, method: str, *params: object) -> object:
        self._answer = asyncio.get_running_loop().create_future()
        self._write(Opcode.BINARY, codec.encode(codec.Call(1, method, params)))
        answer, received = self._answer, -1
        try:
            while not answer.done():
                if self.is_lost or received == self._bulk:
                    raise Disconnected("The server did not answer a bot. Try again later.")
                received = self._bulk
                await asyncio.wait([answer], timeout=JOIN_SECONDS)
        finally:
            self._answer = None
            answer.cancel()  # or asyncio would log an error that nobody waits for any more
        _, error, result = answer.result()
        if error:
            raise error
        return result

    def step(self) -> None:
        """It weaves, so that it gets round what it walks into."""
        self.steps += 1
        yaw = wrapped(self._heading + 30 * math.sin(self.steps / 10) + 80 * math.sin(self.steps / 70 + self._heading))
        self._write(Opcode.BINARY, _STEP + _pack((self.steps, (1.0, 0.0, yaw, 0.0, False, False, False))))

    def leave(self) -> None:
        self._transport.close()

    def data_received(self, data: bytes) -> None:
        self.bytes += len(data)
        data, at = self._unread + data, 0
        while len(data) >= at + 2:
            start, size = at + 2, data[at + 1]
            if size >= 126:
                start += 2 if size == 126 else 8
                size = int.from_bytes(data[at + 2 : start])
            if size > MAX_SERVER_MESSAGE_BYTES:
                self._transport.abort()
                return
            if len(data) < start + size:
                self._bulk += 1
                break
            if data.startswith(_SNAPSHOT, start):
                self.snapshots += 1
            elif data[at] & 0xF == Opcode.PING:
                self._write(Opcode.PONG, data[start : start + min(size, 125)])
            elif data.startswith(_ITEMS, start):
                self._bulk += 1
            elif self._answer and not self._answer.done() and data[at] & 0xF == Opcode.BINARY:
                self._read(data[start : start + size], self._answer)
            at = start + size
        self._unread = data[at:]

    def connection_lost(self, exc: Exception | None) -> None:
        self.is_lost = True
        self._websocket.connection_lost(exc)
        if self._answer and not self._answer.done():
            self._answer.set_exception(Disconnected("The server hung up on a bot."))

    def _read(self, data: bytes, answer: asyncio.Future[codec.Response]) -> None:
        try:
            if not isinstance(message := codec.decode(data), codec.Response):
                return
            answer.set_result(message)
        except codec.Malformed as error:
            answer.set_exception(Disconnected(nonsense(error)))
        self._answer = None

    def _write(self, opcode: Opcode, data: bytes) -> None:
        if self._transport.is_closing():
            return
        if len(data) < 126:  # framed here, since the library would make the bots slower than the server
            mask = random.randbytes(4)
            self._transport.write(bytes((0x80 | opcode, 0x80 | len(data))) + mask + apply_mask(data, mask))
        else:
            self._transport.write(Frame(opcode, data).serialize(mask=True))


async def run_bots(
    address: str,
    count: int,
    seconds: float,
    zones: Sequence[str] = (),
    *,
    still: bool = False,
    joined: Callable[[], None] = lambda: None,
) -> tuple[Means, float]:
    """Join, and then count for that long. `joined` is called in between. Also gives the slowest bot's snapshot rate."""
    where, bots, joining = read_address(address), list[Bot](), asyncio.Semaphore(JOINING_AT_ONCE)
    world_id = await world_at(where)
    secret = await asyncio.to_thread(Secrets().for_world, world_id, f"bots at {where.place}", where, moved=False)
    family = hashlib.sha256(secret.encode()).hexdigest()[:4]  # so that two machines' bots take no names from each other

    async def join(number: int) -> None:
        async with joining:
            connection, _ = await open_connection(where, pings=False)
            bots.append(bot := Bot(connection.websocket, number * GOLDEN_ANGLE))
            await bot.ask("hello", *Hello(VERSION, f"bot{number + 1}-{family}", secret))
            if zones:
                await bot.ask("slash", f"/visit {zones[number % len(zones)]}")
            await bot.ask("ping")

    try:
        async with asyncio.TaskGroup() as group:
            for number in range(count):
                group.create_task(join(number))
        joined()
        return await _count(bots, seconds, still)
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    finally:
        for bot in bots:
            bot.leave()


async def _count(bots: list[Bot], seconds: float, still: bool) -> tuple[Means, float]:
    for bot in bots:
        bot.snapshots = bot.bytes = 0
    start, turns = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < seconds:
        due = 0 if still else int(elapsed / TICK * len(bots))  # their phases are spread over the tick, as people's are
        for turn in range(max(turns, due - BURST_STEPS * len(bots)), due):
            bots[turn % len(bots)].step()
        turns = due
        await asyncio.sleep(0.1 if still else 0.001)
    if lost := sum(bot.is_lost for bot in bots):
        raise Disconnected(f"The server hung up on {lost} of the bots. Its log may say why.")
    snapshots, received = [it.snapshots / elapsed for it in bots], [it.bytes / elapsed for it in bots]
    return Means(len(bots), round(fmean(snapshots), 1), round(fmean(received), 1)), round(min(snapshots), 1)
