"""One WebSocket to the server: calls that wait for their answers, and the notifications between them."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any, cast

from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol import codec
from warpgarden_shared.protocol.notifications import Closing, Hold, Items, Notification, WorldId
from warpgarden_shared.protocol.requests import MAX_CLIENT_MESSAGE_BYTES, Hello
from warpgarden_shared.protocol.results import Welcome
from warpgarden_shared.protocol.server_text import clean_line

from .websocket import WebSocket

logger = logging.getLogger(__name__)

SILENCE_SECONDS = 11  # after this long with no byte at all, the connection counts as cut
# How long a server that still sends bytes may make no progress: while joining, and while a call waits.
JOIN_SECONDS, ANSWER_SECONDS = 15, 120
LOST = "The connection to the server was lost."
# With these, the library hangs up on a server that breaks the rules of WebSocket.
_BROKEN_FRAMES = (CloseCode.PROTOCOL_ERROR, CloseCode.INVALID_DATA, CloseCode.MESSAGE_TOO_BIG)


class Disconnected(ConnectionError):
    """The server could not be reached, or the connection has ended. The message says why."""

    def __init__(self, reason: str, *, for_good: bool = False) -> None:
        super().__init__(reason)
        self.for_good = for_good  # whether there is no point in trying again


class Connection:
    def __init__(self, websocket: WebSocket) -> None:
        self.websocket = websocket
        self.ended: str | None = None  # why, once it has
        self.for_good = False  # whether there is no point in coming back
        self.is_joining = True  # until its owner has the first zone
        self._progress = 0  # how many answers and parts of zones have come
        self._refusal: Refused | None = None  # the server's reason for closing
        self._ids = count(1)
        self._answers: dict[int, asyncio.Future[codec.Response | None]] = {}

    @property
    def latency(self) -> float:
        return self.websocket.latency

    async def world_id(self) -> str:
        """Read the server's first message. It refuses here if it will not even hear a hello."""
        while not isinstance(message := await self._receive(), WorldId):
            if self._refusal:
                raise self._refusal
        return message.id

    async def greet(self, hello: Hello) -> Welcome:
        """Make the first call. It precedes `listen`, since notifications cannot be applied without its result."""
        watching = asyncio.create_task(self._watch(may_retry=True))
        try:
            await self._send(_encoded(codec.Call(0, "hello", hello)))
            while not isinstance(answer := await self._receive(), codec.Response):
                if self._refusal:
                    raise self._refusal
        finally:
            watching.cancel()
        welcome = cast(Welcome, self._result("hello", answer))
        if hello.avatar != (welcome.colours is not None):
            raise self._nonsense("hello: a session has portal colours exactly if it has an avatar")
        return welcome

    async def listen(self, apply: Callable[[Notification], None]) -> None:
        """Read until the connection ends."""
        watching = asyncio.create_task(self._watch())
        try:
            with suppress(ConnectionClosed):
                await self.websocket.ping()  # so that the latency is known at once
            with suppress(Disconnected):
                while True:
                    message = await self._receive()
                    if isinstance(message, codec.Response):
                        if (answer := self._answers.get(message.id)) and not answer.done():
                            answer.set_result(message)
                    elif message is not None:
                        apply(message)
        except codec.Malformed as error:
            self._nonsense(error)
        except Exception as error:
            self.give_up(fault(error))
        finally:
            watching.cancel()
            self._end("The session has ended.")

    async def call(self, method: str, params: tuple[Any, ...]) -> Any:
        request = next(self._ids)
        answer = self._answers[request] = asyncio.get_running_loop().create_future()
        try:
            await self._send(_encoded(codec.Call(request, method, params)))
            response = await answer
        finally:
            del self._answers[request]
        if response is None:
            raise self._end(LOST)
        return self._result(method, response)

    async def close(self) -> None:
        await self.websocket.close()

    async def notify(self, message: tuple[Any, ...]) -> None:
        await self._send(codec.notification(message))

    def give_up(self, reason: str, *, for_good: bool = True) -> Disconnected:
        """Hang up at once. A server that has gone wrong might never answer a farewell."""
        self.for_good |= for_good
        self.websocket.transport.abort()
        return self._end(reason)

    async def _watch(self, *, may_retry: bool = False) -> None:
        """Keep the deadlines. They run from the last sign of life, so a slow line may take as long as it needs."""
        websocket, silent, stalled = self.websocket, 0, 0
        reads, progress = websocket.reads, self._progress + websocket.partial_reads
        async for _ in websocket.each_second():
            earlier_reads, earlier_progress = reads, progress
            reads, progress = websocket.reads, self._progress + websocket.partial_reads
            is_waiting = self.is_joining or self._answers or websocket.transport.get_write_buffer_size()
            silent = silent + 1 if reads == earlier_reads else 0
            stalled = stalled + 1 if is_waiting and progress == earlier_progress else 0
            if silent >= SILENCE_SECONDS:
                self.give_up(LOST, for_good=False)
            # After a cut, silence must be what ends it, so that the session comes back.
            elif stalled >= (JOIN_SECONDS if self.is_joining else ANSWER_SECONDS) and silent < SILENCE_SECONDS // 2:
                self.give_up(f"The server did not answer for {stalled} s. Try again later.", for_good=not may_retry)

    def _result(self, method: str, response: codec.Response) -> Any:
        if response.error:
            raise response.error
        try:
            return codec.as_result(method, response.result)
        except codec.Malformed as error:
            raise self._nonsense(error) from None

    async def _send(self, data: bytes) -> None:
        if self.ended:
            raise self._end(self.ended)
        try:
            await self.websocket.send(data)
        except ConnectionClosed as closed:
            raise self._closed(closed) from None

    async def _receive(self) -> codec.Response | Notification | None:
        """None stands for a notification that only a later version knows."""
        if self.ended and self.for_good:
            raise self._end(self.ended)
        try:
            frame = codec.decode(await self.websocket.recv())
            message = frame if isinstance(frame, codec.Response) else codec.as_notification(frame)
        except ConnectionClosed as closed:
            raise self._closed(closed) from None
        except codec.Malformed as error:
            raise self._nonsense(error) from None
        if isinstance(message, Closing):
            self._refusal = codec.as_refusal(*message)
        elif isinstance(message, Hold | Items) or (isinstance(message, codec.Response) and message.id in self._answers):
            self._progress += 1
        return message

    def _nonsense(self, error: object) -> Disconnected:
        return self.give_up(nonsense(error))

    def _closed(self, closed: ConnectionClosed) -> Disconnected:
        if closed.sent and closed.sent.code in _BROKEN_FRAMES and not closed.rcvd_then_sent:
            return self._nonsense(clean_line(str(closed.sent)))
        self.for_good |= closed.rcvd is not None and closed.rcvd.code == CloseCode.POLICY_VIOLATION
        reason = self._refusal.message if self._refusal else clean_line(closed.rcvd.reason if closed.rcvd else "")
        return self._end(reason.strip() or LOST)

    def _end(self, reason: str) -> Disconnected:
        self.ended = self.ended or reason
        for answer in self._answers.values():
            if not answer.done():
                answer.set_result(None)
        return Disconnected(self.ended, for_good=self.for_good)


def nonsense(error: object) -> str:
    """Why a connection ends after the server has broken the protocol."""
    return f"The server sent nonsense: {error}. Tell its host."


def fault(error: Exception) -> str:
    """Why a session ends after a fault in the client itself."""
    logger.debug("The client failed.", exc_info=error)
    return clean_line(f"The client failed: {type(error).__name__}: {error}. Join again, and report it if it recurs.")


def _encoded(call: codec.Call) -> bytes:
    try:
        data = codec.encode(call)
    except (TypeError, ValueError, OverflowError) as error:
        raise Refused("invalid", f"{call.method}: that cannot be sent: {error}.") from None
    if len(data) > MAX_CLIENT_MESSAGE_BYTES:  # the server would hang up
        raise Refused("limit", f"A message may take {MAX_CLIENT_MESSAGE_BYTES:,} bytes at most.")
    return data
