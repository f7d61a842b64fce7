"""Typed messages and calls between nodes. Those to this node itself are direct calls, so a lone server needs no bus.

A message is a named tuple of plain values. Those from one node to another arrive once and in order, also across an
outage of the bus, unless one of the two has gone from the cluster. A node that comes back is a new one.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from itertools import count
from typing import Any, NamedTuple, TypeVar, cast

from warpgarden_shared.errors import Code, Refused
from warpgarden_shared.protocol import records

from ..clock import Clock
from ..faults import contained, report
from .links import Links

M = TypeVar("M", bound=tuple[Any, ...])
T = TypeVar("T")

LONE = 0  # the id of a server that is in no cluster

_told: ContextVar[set[int] | None] = ContextVar("told", default=None)  # the peers that a request has sent anything


class Unreachable(Refused):
    """Another node did not answer."""


def cut_off() -> Unreachable:
    return Unreachable("storage", "Nothing was changed: a part of this world cannot be reached just now.", "Try again.")


class Call(NamedTuple):
    number: int
    made_at: float
    name: str
    request: bytes


class Reply(NamedTuple):
    number: int
    answer: bytes
    refusal: tuple[Code, str, str] | None = None


class Nodes:
    def __init__(self, clock: Clock, links: Links | None = None) -> None:
        self.id = links.own if links else LONE
        self.is_in_cluster = links is not None
        self.clock, self._links = clock, links
        self.on_join: list[Callable[[int], None]] = []  # called with each peer, which knows nothing of this node yet
        self.on_gone: list[Callable[[int], None]] = []  # called with a peer that has left, or whose lease ran out
        self.on_sync: list[Callable[[], None]] = []  # send what has changed; called in each tick, and before an answer
        self.failed_calls = 0
        self._handlers: dict[str, tuple[type, Callable[[Any, int], None]]] = {}
        self._services: dict[str, tuple[type, Callable[[Any, int], Awaitable[object]]]] = {}
        self._calls: dict[int, tuple[int, asyncio.Future[Reply]]] = {}  # by number, with the node that was called
        self._numbers = count()
        self._serving: set[asyncio.Task[None]] = set()
        self._early: list[Callable[[], None]] | None = []  # what has happened before `start`
        self._pack = records.packer()
        self.on(Call, self._take_call)
        self.on(Reply, self._take_reply)
        if links:
            links.on_message, links.on_join, links.on_gone = self._receive, self._joined, self._gone

    @property
    def peers(self) -> Collection[int]:
        return self._links.all.keys() if self._links else ()

    @property
    def all(self) -> list[int]:
        return [self.id, *self.peers]

    def reaches(self, node: int) -> bool:
        """Whether that node has been heard from lately."""
        return node == self.id or bool(self._links and self._links.reaches(node))

    def on(self, message: type[M], handler: Callable[[M, int], None]) -> None:
        """The handler is also given the sender. A class's name is its name on the bus."""
        _register(self._handlers, message, handler)

    def serve(self, request: type[M], service: Callable[[M, int], Awaitable[object]]) -> None:
        """Like `on`, for a request that comes by `call`. The service's result or refusal goes back to the caller."""
        _register(self._services, request, service)

    def send(self, node: int, message: tuple[Any, ...]) -> None:
        if node == self.id:
            self._handlers[type(message).__name__][1](message, node)
        else:
            self.send_to((node,), message)

    def send_to(self, peers: Iterable[int], message: tuple[Any, ...]) -> None:
        if self._links and (peers := tuple(peers)):
            data = self._pack((type(message).__name__, message))
            for node in peers:
                self._links.send(node, data)
            if (told := _told.get()) is not None:
                told.update(peers)

    def broadcast(self, message: tuple[Any, ...]) -> None:
        """To every node. This one has acted on it by the time that this returns."""
        self.send_to(self.peers, message)
        self.send(self.id, message)

    async def call(self, node: int, request: tuple[Any, ...], answer: type[T]) -> T:
        """Raises the service's refusal, or `Unreachable`. Any message that the service sent here has arrived first."""
        name = type(request).__name__
        if node == self.id:
            return cast(T, await self._services[name][1](request, node))
        if not self.reaches(node):
            self.failed_calls += 1
            raise cut_off()
        number, future = next(self._numbers), asyncio.Future[Reply]()
        self._calls[number] = node, future
        try:
            self.send(node, Call(number, self.clock.now(), name, self._pack(request)))
            reply = await future
        except Unreachable:
            self.failed_calls += 1
            raise
        finally:
            del self._calls[number]
        if reply.refusal:
            raise Refused(*reply.refusal)
        return cast(T, records.decode(answer, records.unpack(reply.answer)))

    async def call_each(self, nodes: Iterable[int], request: tuple[Any, ...], answer: type[T]) -> list[T]:
        """Call several nodes at once. Returns the answers of those that can be reached."""

        async def answers_of(node: int) -> list[T]:
            try:
                return [await self.call(node, request, answer)]
            except Unreachable:
                return []

        return [it for some in await asyncio.gather(*map(answers_of, nodes)) for it in some]

    @asynccontextmanager
    async def settling(self, but: int | None = None) -> AsyncIterator[None]:
        """At the block's end, wait until the peers have acted on what it sent them, so that none hears of it late."""
        if self._links is None:
            yield
            return
        token = _told.set(told := set[int]())
        try:
            yield
            self._sync()
        finally:
            _told.reset(token)
        if peers := [it for it in told if it != but]:
            await self._links.acknowledged(peers)

    def start(self) -> None:
        """Call this once every handler is registered. Messages that have come earlier are delivered now."""
        early, self._early = self._early or [], None
        for event in early:
            event()

    def tick(self) -> None:
        if self._links:
            self._sync()
            self._links.tick()
            for node, future in self._calls.values():
                if not (future.done() or self.reaches(node)):
                    cause = "A part of this world stopped answering, so that may or may not have been done."
                    future.set_exception(Unreachable("storage", cause, "Look before you try again."))

    def close(self) -> None:
        self._early = []
        for task in self._serving:
            task.cancel()
        for _, future in self._calls.values():
            if not future.done():
                future.set_exception(
                    Unreachable("storage", "The server stopped, so that may or may not have been done.")
                )

    def _sync(self) -> None:
        for send_changes in self.on_sync:
            contained(send_changes)

    def _joined(self, node: int) -> None:
        self._when_started(self._announce, self.on_join, node)

    def _gone(self, node: int) -> None:
        self._when_started(self._announce, self.on_gone, node)

    def _receive(self, data: bytes, sender: int) -> None:
        self._when_started(self._deliver, data, sender)

    def _when_started(self, act: Callable[[T, int], None], what: T, node: int) -> None:
        if self._early is None:
            contained(act, what, node)
        else:
            self._early.append(lambda: contained(act, what, node))

    def _announce(self, listeners: list[Callable[[int], None]], node: int) -> None:
        for listener in listeners:
            contained(listener, node)

    def _deliver(self, data: bytes, sender: int) -> None:
        name, plain = records.unpack(data)
        if known := self._handlers.get(name):  # a later version may have more
            known[1](records.decode(known[0], plain), sender)

    def _take_call(self, call: Call, sender: int) -> None:
        self._serving.add(task := asyncio.create_task(self._answer(call, sender)))
        task.add_done_callback(self._serving.discard)

    def _take_reply(self, reply: Reply, sender: int) -> None:
        if (waiting := self._calls.get(reply.number)) and not waiting[1].done():
            waiting[1].set_result(reply)

    async def _answer(self, call: Call, sender: int) -> None:
        try:
            if self._links and self.clock.now() > call.made_at + self._links.lease_seconds:
                raise cut_off()  # it has waited out an outage, and its player has long been told that it failed
            request, service = self._services[call.name]
            async with self.settling(but=sender):
                answer = await service(records.decode(request, records.unpack(call.request)), sender)
            reply = Reply(call.number, self._pack(answer))
        except Refused as refusal:
            reply = Reply(call.number, b"", (refusal.code, refusal.cause, refusal.remedy))
        except (asyncio.CancelledError, GeneratorExit):
            raise
        except BaseException as failure:  # a panic in Rapier is no Exception
            report(call.name, failure)
            cause = "The server failed at that, and may have done part of it."
            reply = Reply(call.number, b"", ("internal", cause, "The host's log says why."))
        self.send(sender, reply)


def _register(table: dict[str, tuple[type, T]], message: type, handler: T) -> None:
    if message.__name__ in table:
        raise TypeError(f"{message.__name__} has two handlers")
    table[message.__name__] = message, handler
