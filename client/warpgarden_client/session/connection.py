"""The client's end of the RPC: calls that wait for their answers, and the notices between them."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any

from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol import codec
from warpgarden_shared.protocol.notifications import NOTIFICATIONS, Welcome
from warpgarden_shared.protocol.requests import MAX_CLIENT_MESSAGE_BYTES
from warpgarden_shared.text import plain


class Disconnected(ConnectionError):
    """The server could not be reached, or the connection has ended. The message says why."""


class Connection:
    def __init__(self, websocket: ClientConnection) -> None:
        self.ended: str | None = None  # why, once it has
        self.for_good = False  # whether the server has said not to come back
        self._websocket = websocket
        self._ids = count(1)
        self._answers: dict[int, asyncio.Future[codec.Response | None]] = {}

    @property
    def latency(self) -> float:
        return self._websocket.latency

    async def greet(self, hello: tuple[Any, ...]) -> Welcome:
        """Make the first call. It precedes `listen`, since notices cannot be read without its result."""
        await self._send(_encoded(codec.Call(0, "hello", hello)))
        answer = await self._receive()
        if not isinstance(answer, codec.Response):
            raise self._end("The server did not answer hello.")
        if answer.error:
            raise answer.error
        return Welcome.model_validate(answer.result)

    async def listen(self, on_notice: Callable[[Any], None]) -> None:
        """Read until the connection ends."""
        try:
            with suppress(ConnectionClosed):
                await self._websocket.ping()  # so that the latency is known at once
            with suppress(Disconnected):
                while True:
                    message = await self._receive()
                    if isinstance(message, codec.Response):
                        if (answer := self._answers.get(message.id)) and not answer.done():
                            answer.set_result(message)
                    elif notice := NOTIFICATIONS.get(message.method):
                        on_notice(notice(*message.params))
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
        if response.error:
            raise response.error
        return response.result

    async def close(self) -> None:
        await self._websocket.close()

    async def notify(self, message: tuple[Any, ...]) -> None:
        await self._send(codec.notification(message))

    async def _send(self, data: bytes) -> None:
        if self.ended:
            raise Disconnected(self.ended)
        try:
            await self._websocket.send(data)
        except ConnectionClosed as closed:
            raise self._closed(closed) from None

    async def _receive(self) -> codec.Call | codec.Response:
        try:
            return codec.decode(await self._websocket.recv())
        except ConnectionClosed as closed:
            raise self._closed(closed) from None
        except codec.Malformed as error:
            raise self._end(f"The server sent nonsense: {error}.") from None

    def _closed(self, closed: ConnectionClosed) -> Disconnected:
        self.for_good = closed.rcvd is not None and closed.rcvd.code == CloseCode.POLICY_VIOLATION
        return self._end(plain(closed.rcvd.reason if closed.rcvd else "") or "The connection to the server was lost.")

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
