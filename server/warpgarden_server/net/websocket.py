"""A WebSocket that hands over each message as it arrives, and sends without waiting.

This is the one module that leans on the library's internals. Going through `recv` and `send` instead would wake a
task for every step of every player.
"""

import asyncio
import socket
import struct
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from time import monotonic
from typing import Any

from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode, Frame, Opcode, apply_mask  # type: ignore[attr-defined]
from websockets.protocol import Event, State

from warpgarden_shared.core.step_message import StepReader
from warpgarden_shared.core.step_validation import StepQueue
from warpgarden_shared.core.token_bucket import TokenBucket
from warpgarden_shared.errors import Refused

from ..faults import contained_for_each
from ..metrics import Traffic
from ..players.player import GuestPass
from .connection_limits import ConnectionLimits

CLOSE_SECONDS = 2.0
FIRST_PING_SECONDS, PING_SECONDS = 0.25, 4.0
PONG_SECONDS = 9.0
SLOWEST_LINE = 16_000  # bytes a second, at which a client still has time to read its welcome
MAX_UNREAD_BYTES = 16 * 1024 * 1024
SEND_BUFFER_BYTES = 128 * 1024  # or the kernel would take megabytes for a client that does not read

_BINARY = 0x82  # the first byte of a frame that is a whole binary message
_PING_HEADER = bytes((0x89, 8))

Receiver = Callable[[bytes | str | None], None]  # None stands for a frame that completes no message


class WriteBatch:
    """The sockets that have been written to in this turn of the event loop. One callback flushes them all."""

    def __init__(self) -> None:
        self.waiting: list[WebSocket] = []

    def flush(self) -> None:
        waiting, self.waiting = self.waiting, []
        contained_for_each(WebSocket.flush, waiting)


class WebSocket(ServerConnection):
    # These are used for every message, and a slot is quicker to reach than an entry in the library's large dict.
    __slots__ = (
        "_batch", "_is_in_parts", "_is_open", "_steps", "_traffic", "_unparsed", "_unsent", "buffered", "transport",
    )  # fmt: skip

    def __init__(
        self,
        *arguments: Any,
        limits: ConnectionLimits,
        traffic: Traffic,
        batch: WriteBatch,
        tunnel: bool,
        **options: Any,
    ) -> None:
        super().__init__(*arguments, **options)
        self.address = ""  # the client's own, once the handshake has told it
        self.peer, self.peer_port = "", 0
        self.guest: GuestPass | None = None
        self.ticket: str | None = None  # of a side connection
        self.refusal: Refused | None = None  # for a client that is let in only to be told why it cannot stay
        self._arrivals: deque[tuple[bytes, Callable[[], None]]] = deque()  # the pings that `on_arrival` has sent
        self._pings = 0
        self._patience: asyncio.Timeout | None = None  # while a keepalive waits for its answer
        self._grace = 0.0  # seconds that it waits longer, while a long message is on its way
        self.buffered = 0  # bytes that the socket had not taken, just after the latest write
        self._unsent: list[bytes] | None = None
        self._limits, self._traffic, self._batch, self._is_from_tunnel = limits, traffic, batch, tunnel
        self._early: list[bytes | str | None] = []
        self._receiver: Receiver = self._early.append
        self._steps: StepReader | None = None
        self._unparsed = 0  # bytes of frames that the library has been given, and has not handed back
        self._parts: list[bytes] = []
        self._is_open = self._is_text = self._is_in_parts = False
        self._closing: asyncio.Task[None] | None = None

    def deliver_to(self, receiver: Receiver) -> None:
        self._receiver = receiver
        for message in self._early:
            self._receiver(message)
        self._early.clear()

    def take_steps(self, queue: StepQueue, messages: TokenBucket) -> None:
        """From now on, steps pass by the library's parser and the receiver, which would take ten times as long."""
        self._steps = StepReader(queue, messages, apply_mask)

    def allow(self, message_bytes: int) -> None:
        self.protocol.max_message_size = message_bytes

    def write(self, message: bytes, header: bytes = b"") -> None:
        """All that one turn of the loop writes goes out after it, in one system call. It is binary by default."""
        self._traffic.sent += len(message)
        if self._unsent is not None:
            self._unsent += (header or _header(len(message)), message)
            return
        self._unsent = [header or _header(len(message)), message]
        if not (waiting := self._batch.waiting):
            self.loop.call_soon(self._batch.flush)
        waiting.append(self)

    def on_arrival(self, callback: Callable[[], None]) -> None:
        """Call back once the client has read all that has been written so far."""
        self._pings += 1
        payload = self._pings.to_bytes(8)  # the library's own pings have four bytes
        self._arrivals.append((payload, callback))
        self.write(payload, _PING_HEADER)

    def wait_for_reader(self) -> None:
        """Give the client the time to read what this turn has written, since a ping cannot overtake that."""
        self._grace = sum(map(len, self._unsent or ())) / SLOWEST_LINE
        self._renew_patience()
        self.on_arrival(self._end_grace)

    def end(self, reason: str, *, deaf: bool = False) -> None:
        """Close for good: the code tells the client not to come back by itself."""
        self._receiver, self._steps = lambda message: None, None
        self._closing = self._closing or asyncio.create_task(self._end(reason))
        if deaf:
            self.transport.pause_reading()

    async def watch(self) -> None:
        """Drop a client that has stopped reading. The library's own keepalive waits for ever to write its ping."""
        try:
            with suppress(ConnectionClosed):
                await asyncio.sleep(FIRST_PING_SECONDS)
                while True:
                    async with asyncio.timeout(PONG_SECONDS + self._grace) as self._patience:
                        await (await self.ping())
                    self._patience = None
                    await asyncio.sleep(PING_SECONDS)
        except TimeoutError:
            self.transport.abort()
        finally:
            self._patience = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.peer, self.peer_port = (self.remote_address or ("0.0.0.0", 0))[:2]
        # The tunnel bounds its own connections, and they must not use up the handshakes of the host's own address.
        if self._is_from_tunnel or self._limits.accepts(self, self.peer):
            with suppress(OSError):  # it may be gone already
                transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
        else:
            self.transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._limits.forget(self)

    def data_received(self, data: bytes) -> None:
        if self._steps is not None and not (self._unparsed or self._is_in_parts):
            taken = self._steps.read(data, monotonic())
            self._traffic.received += self._steps.payload_bytes
            if taken == len(data):
                return
            data = data[taken:]
        self._unparsed += len(data)
        super().data_received(data)

    def send_data(self) -> None:
        """The library calls this after each step of opening or closing."""
        super().send_data()
        self._is_open = self.protocol.state is State.OPEN

    def process_event(self, event: Event) -> None:
        if not isinstance(event, Frame):
            self._unparsed = 0
            super().process_event(event)
            return
        size = len(event.data)
        self._traffic.received += size
        if event.opcode is not Opcode.CLOSE:  # after which the library must have all that comes
            self._unparsed -= size + (6 if size < 126 else 8 if size < 2**16 else 14)
        if event.opcode is Opcode.BINARY and event.fin:
            self._receiver(bytes(event.data))
        elif event.opcode > Opcode.BINARY:
            super().process_event(event)
            if not (event.opcode is Opcode.PONG and self._note_arrivals(bytes(event.data))):
                self._receiver(None)
        else:
            self._parts.append(bytes(event.data))
            self._is_in_parts = not event.fin
            self._is_text = self._is_text or event.opcode is Opcode.TEXT
            if event.fin:
                message, self._parts = b"".join(self._parts), []
                self._receiver(message.decode(errors="replace") if self._is_text else message)
            else:
                self._receiver(None)
        if len(self._early) > 8:  # an honest client waits for the handshake's answer
            self.transport.abort()

    def _note_arrivals(self, pong: bytes) -> bool:
        """A client may answer only the latest of several pings."""
        if not any(payload == pong for payload, _ in self._arrivals):
            return False
        while self._arrivals and self._arrivals[0][0] <= pong:
            self._arrivals.popleft()[1]()
        self._renew_patience()  # progress is life
        return True

    def _renew_patience(self) -> None:
        if self._patience and not self._patience.expired():
            self._patience.reschedule(self.loop.time() + PONG_SECONDS + self._grace)

    def _end_grace(self) -> None:
        self._grace = 0.0

    def flush(self) -> None:
        data, self._unsent, transport = b"".join(self._unsent or ()), None, self.transport
        if self._is_open and not transport.is_closing():
            transport.write(data)
            self.buffered = transport.get_write_buffer_size()
            if self.buffered > MAX_UNREAD_BYTES:
                transport.abort()

    async def _end(self, reason: str) -> None:
        fitting = reason.encode()[:123].decode(errors="ignore")  # all that a close frame holds
        try:
            await asyncio.wait_for(self.close(CloseCode.POLICY_VIOLATION, fitting), CLOSE_SECONDS)
        except TimeoutError:
            self.transport.abort()


@lru_cache(2048)
def _header(size: int) -> bytes:
    if size < 126:
        return bytes((_BINARY, size))
    return struct.pack("!BBH", _BINARY, 126, size) if size < 2**16 else struct.pack("!BBQ", _BINARY, 127, size)
