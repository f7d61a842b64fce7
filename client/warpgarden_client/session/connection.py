"""One WebSocket to the server: calls that wait for their answers, and the notifications between them."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any, cast

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from warpgarden_shared.errors import Code, Refused
from warpgarden_shared.protocol import codec
from warpgarden_shared.protocol.notifications import Closing, Notification, WorldId
from warpgarden_shared.protocol.requests import MAX_CLIENT_MESSAGE_BYTES, Hello
from warpgarden_shared.protocol.results import Welcome
from warpgarden_shared.text import plain


class Disconnected(ConnectionError):
    """The server could not be reached, or the connection has ended. The message says why."""


class Connection:
    def __init__(self, websocket: ClientConnection) -> None:
        self.websocket = websocket
        self.ended: str | None = None  # why, once it has
        self.for_good = False  # whether there is no point in coming back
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
        await self._send(_encoded(codec.Call(0, "hello", hello)))
        while not isinstance(answer := await self._receive(), codec.Response):
            if self._refusal:
                raise self._refusal
        return cast(Welcome, self._result("hello", answer))

    async def listen(self, apply: Callable[[Notification], None]) -> None:
        """Read until the connection ends."""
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
        finally:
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
            raise Disconnected(self.ended)
        return self._result(method, response)

    async def close(self) -> None:
        await self.websocket.close()

    async def notify(self, message: tuple[Any, ...]) -> None:
        await self._send(codec.notification(message))

    def _result(self, method: str, response: codec.Response) -> Any:
        if response.error:
            raise response.error
        try:
            return codec.as_result(method, response.result)
        except codec.Malformed as error:
            raise self._nonsense(error) from None

    async def _send(self, data: bytes) -> None:
        if self.ended:
            raise Disconnected(self.ended)
        try:
            await self.websocket.send(data)
        except ConnectionClosed as closed:
            raise self._closed(closed) from None

    async def _receive(self) -> codec.Response | Notification | None:
        """None stands for a notification that only a later version knows."""
        try:
            frame = codec.decode(await self.websocket.recv())
            message = frame if isinstance(frame, codec.Response) else codec.as_notification(frame)
        except ConnectionClosed as closed:
            raise self._closed(closed) from None
        except codec.Malformed as error:
            raise self._nonsense(error) from None
        if isinstance(message, Closing):
            self._refusal = Refused(cast(Code, message.code), message.cause, message.remedy)
        return message

    def _nonsense(self, error: object) -> Disconnected:
        return self._end(f"The server sent nonsense: {error}.")

    def _closed(self, closed: ConnectionClosed) -> Disconnected:
        self.for_good = closed.rcvd is not None and closed.rcvd.code == CloseCode.POLICY_VIOLATION
        reason = self._refusal.message if self._refusal else plain(closed.rcvd.reason if closed.rcvd else "")
        return self._end(reason or "The connection to the server was lost.")

    def _end(self, reason: str) -> Disconnected:
        self.ended = self.ended or reason
        for answer in self._answers.values():
            if not answer.done():
                answer.set_result(None)
        return Disconnected(self.ended)


def _encoded(call: codec.Call) -> bytes:
    try:
        data = codec.encode(call)
    except (TypeError, ValueError, OverflowError) as error:
        raise Refused("invalid", f"{call.method}: that cannot be sent: {error}.") from None
    if len(data) > MAX_CLIENT_MESSAGE_BYTES:  # the server would hang up
        raise Refused("limit", f"A message may take {MAX_CLIENT_MESSAGE_BYTES:,} bytes at most.")
    return data
