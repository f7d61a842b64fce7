"""Carrying a side connection from the node that a load balancer gave it to, to the node that has its session."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import count
from typing import NamedTuple

from warpgarden_shared.errors import Code, Refused

from ..messaging.nodes import Nodes
from .side import Side

WINDOW = 16  # of a client's messages that may be on their way to the service, past which its socket is left unread


# These three go from the node that has the socket to the node that has the session.
class SideOpened(NamedTuple):
    number: int  # among those of the node that has the socket
    ticket: str


class SideReceived(NamedTuple):
    number: int
    message: bytes | None  # None says that the oldest of the pings has been answered


class SideLost(NamedTuple):
    number: int


# These three go the other way.
class SideWritten(NamedTuple):
    number: int
    message: bytes | None  # None asks for a ping


class SideRead(NamedTuple):
    """The service has read another half of a window."""

    number: int


class SideEnded(NamedTuple):
    number: int
    is_aborted: bool
    refusal: tuple[Code, str, str] | None = None


class _Socket:
    """The end at the node that has the socket."""

    def __init__(self, side: Side) -> None:
        self.side = side
        self.room = asyncio.Semaphore(WINDOW)
        self.ending = asyncio.Future[SideEnded]()


class _Relayed:
    """The end at the session's node. It is a `Side`."""

    def __init__(self, nodes: Nodes, node: int, number: int) -> None:
        self.unread = asyncio.Queue[bytes]()
        self.arrivals = deque[Callable[[], None]]()
        self._send, self._number, self._read = partial(nodes.send, node), number, 0

    async def receive(self) -> bytes:
        message = await self.unread.get()
        self._read += 1
        if self._read % (WINDOW // 2) == 0:
            self._send(SideRead(self._number))
        return message

    def write(self, message: bytes) -> None:
        self._send(SideWritten(self._number, message))

    def on_arrival(self, callback: Callable[[], None]) -> None:
        self.arrivals.append(callback)
        self._send(SideWritten(self._number, None))

    def abort(self) -> None:
        self._send(SideEnded(self._number, True))


class SideRelay:
    """Each end lets go as soon as the other's node is silent, so nothing piles up for it. The client opens another."""

    def __init__(self, nodes: Nodes, serve: Callable[[str, Side], Awaitable[None]]) -> None:
        self._nodes, self._serve, self._numbers = nodes, serve, count()
        # Both are by the other node, and then by number.
        self._sockets = defaultdict[int, dict[int, _Socket]](dict)
        self._relayed = defaultdict[int, dict[int, tuple[_Relayed, asyncio.Task[None]]]](dict)
        nodes.on(SideOpened, self._open)
        nodes.on(SideReceived, self._take)
        nodes.on(SideLost, self._lose)
        nodes.on(SideWritten, self._write)
        nodes.on(SideRead, self._make_room)
        nodes.on(SideEnded, self._end)
        nodes.on_sync.append(self._drop_unreachable)

    async def carry(self, node: int, ticket: str, side: Side) -> None:
        """It ends as the service at that node does."""
        number = next(self._numbers)
        socket = self._sockets[node][number] = _Socket(side)
        self._nodes.send(node, SideOpened(number, ticket))
        forwarding = asyncio.create_task(self._forward(node, number, socket))
        try:
            if refusal := (await socket.ending).refusal:
                raise Refused(*refusal)
        finally:
            forwarding.cancel()
            self._sockets[node].pop(number, None)
            self._nodes.send(node, SideLost(number))

    def close(self) -> None:
        for node in list(self._relayed):
            self._drop(node)

    async def _forward(self, node: int, number: int, socket: _Socket) -> None:
        while await socket.room.acquire():
            self._nodes.send(node, SideReceived(number, await socket.side.receive()))

    def _write(self, written: SideWritten, sender: int) -> None:
        if socket := self._sockets[sender].get(written.number):
            if written.message is None:
                socket.side.on_arrival(partial(self._nodes.send, sender, SideReceived(written.number, None)))
            else:
                socket.side.write(written.message)

    def _make_room(self, read: SideRead, sender: int) -> None:
        if socket := self._sockets[sender].get(read.number):
            for _ in range(WINDOW // 2):
                socket.room.release()

    def _end(self, ended: SideEnded, sender: int) -> None:
        if (socket := self._sockets[sender].get(ended.number)) and not socket.ending.done():
            if ended.is_aborted:
                socket.side.abort()
            else:
                socket.ending.set_result(ended)

    def _open(self, opened: SideOpened, sender: int) -> None:
        number, side = opened.number, _Relayed(self._nodes, sender, opened.number)

        async def serve() -> None:
            refusal = None
            try:
                await self._serve(opened.ticket, side)
            except Refused as it:
                refusal = it.code, it.cause, it.remedy
            self._nodes.send(sender, SideEnded(number, False, refusal))

        self._relayed[sender][number] = side, asyncio.create_task(serve())

    def _take(self, received: SideReceived, sender: int) -> None:
        if relayed := self._relayed[sender].get(received.number):
            if received.message is None:
                relayed[0].arrivals.popleft()()
            else:
                relayed[0].unread.put_nowait(received.message)

    def _lose(self, lost: SideLost, sender: int) -> None:
        if relayed := self._relayed[sender].pop(lost.number, None):
            relayed[1].cancel()

    def _drop_unreachable(self) -> None:
        for node in self._sockets.keys() | self._relayed.keys():
            if not self._nodes.reaches(node):
                self._drop(node)

    def _drop(self, node: int) -> None:
        for socket in self._sockets.pop(node, {}).values():
            socket.side.abort()
        for side, serving in self._relayed.pop(node, {}).values():
            side.abort()
            serving.cancel()
