"""What both ends of a tunnel do with iroh: open an endpoint, and carry a socket's bytes over a stream."""

import asyncio
import ctypes
import socket
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import iroh

ALPN = b"warpgarden/1"
CHUNK_BYTES = 32 * 1024
LINGER_SECONDS = 2.0  # for which the last bytes may take to arrive, once the socket has closed


def _write_at_once(builder: Any, data: bytes) -> None:
    with builder._reserve(len(data)):
        ctypes.memmove(ctypes.addressof(builder.rbuf.data.contents) + builder.rbuf.len, data, len(data))


# iroh's bindings copy what is sent byte by byte in Python, so one guest's zone would hold up all the others.
iroh.iroh_ffi._UniffiRustBufferBuilder.write = _write_at_once  # type: ignore[method-assign]


async def open_endpoint(relays: Sequence[str] | None, secret_key: bytes | None = None, port: int = 0) -> iroh.Endpoint:
    """With a `secret_key` it takes connections. `relays` are URLs, or None for iroh's public relays and lookup."""
    builder = iroh.EndpointBuilder()  # type: ignore[no-untyped-call]
    if relays is None:
        builder.apply_n0()
    else:
        builder.apply_minimal()
        builder.relay_mode(iroh.RelayMode.custom_from_urls(list(relays)) if relays else iroh.RelayMode.disabled())
    if secret_key:
        builder.secret_key(secret_key)
        builder.alpns([ALPN])
    if port:
        builder.bind_addr(f"0.0.0.0:{port}")
        if socket.has_dualstack_ipv6():
            builder.bind_addr(f"[::]:{port}")
    return await builder.bind()


async def carry(stream: iroh.BiStream, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    """Copy both ways until either side ends, and then close the socket."""
    sending, receiving = stream.send(), stream.recv()

    async def send() -> None:
        with suppress(iroh.IrohError, OSError):
            while data := await reader.read(CHUNK_BYTES):
                await sending.write_all(data)
            await sending.finish()
            await asyncio.wait_for(sending.stopped(), LINGER_SECONDS)

    async def receive() -> None:
        with suppress(iroh.IrohError):
            while data := await receiving.read(CHUNK_BYTES):
                # A socket that takes no more may still have its last words to send, such as the reason for a kick.
                with suppress(OSError):
                    if not writer.is_closing():
                        writer.write(data)
                        await writer.drain()

    tasks = [asyncio.create_task(send()), asyncio.create_task(receive())]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        writer.close()
