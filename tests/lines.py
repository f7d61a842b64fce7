"""Proxies on loopback that make a connection behave like a real line."""

import asyncio
from contextlib import asynccontextmanager, closing, suppress
from random import Random


@asynccontextmanager
async def _proxy(address, up, down, port=0):
    """`address` may be a function that gives one for each connection."""

    async def relay(reader, writer):
        far = address() if callable(address) else address
        try:
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", far.rpartition(":")[2])
        except ConnectionError:
            writer.close()
            return
        with suppress(ConnectionError):
            await asyncio.gather(up(reader, far_writer), down(far_reader, writer))

    async with await asyncio.start_server(relay, "127.0.0.1", port) as server:
        yield f"127.0.0.1:{server.sockets[0].getsockname()[1]}"


def balancer(next_address, port):
    async def carry(reader, writer):
        with closing(writer):
            while data := await reader.read(65536):
                writer.write(data)

    return _proxy(next_address, carry, carry, port)


def slow_line(address):
    """It adds 200 ms of round trip, give or take 60."""
    random, loop = Random(1), asyncio.get_running_loop()

    async def carry(reader, writer):
        due = 0
        while data := await reader.read(65536):
            due = max(due + 1e-6, loop.time() + random.uniform(0.07, 0.13))
            loop.call_at(due, writer.write, data)
        loop.call_at(due + 1e-6, writer.close)

    return _proxy(address, carry, carry)


def narrow_line(address, bytes_per_second):
    """It lets so many bytes through to the client, and its buffers take in far more than that."""

    async def carry(reader, writer, rate=10**9):
        while data := await reader.read(1024):
            writer.write(data)
            await asyncio.sleep(len(data) / rate)
        writer.close()

    return _proxy(address, carry, lambda reader, writer: carry(reader, writer, bytes_per_second))


def shared_line(address, bytes_per_second):
    """All its connections wait in one queue each way, as they do at a home's router."""
    loop = asyncio.get_running_loop()

    def one_way():
        due = 0

        async def carry(reader, writer):
            nonlocal due
            while data := await reader.read(4096):
                due = max(due, loop.time()) + len(data) / bytes_per_second
                loop.call_at(due, writer.write, data)
            loop.call_at(due + 1e-6, writer.close)

        return carry

    return _proxy(address, one_way(), one_way())


class Wire:
    """A node's way to a service. While it is cut, it holds all up, and then it either goes on or breaks."""

    def __init__(self, dial):
        self._dial, self._writers, self._is_whole = dial, set(), asyncio.Event()
        self._is_whole.set()

    async def relay(self, reader, writer):
        with closing(writer), suppress(OSError, asyncio.CancelledError):  # which asyncio would log at the end
            await self._is_whole.wait()
            far_reader, far_writer = await self._dial()
            await asyncio.gather(self._carry(reader, far_writer), self._carry(far_reader, writer))

    async def cut(self, seconds, *, breaks):
        self._is_whole.clear()
        await asyncio.sleep(seconds)
        for writer in self._writers if breaks else ():
            writer.transport.abort()
        self._is_whole.set()

    async def _carry(self, reader, writer):
        self._writers.add(writer)
        with closing(writer), suppress(OSError, RuntimeError):
            while data := await reader.read(65536):
                await self._is_whole.wait()
                if not writer.is_closing():
                    writer.write(data)
        self._writers.remove(writer)
