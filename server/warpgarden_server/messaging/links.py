"""This node's links to all its peers: batching what goes out, and knowing who can be reached."""

import asyncio
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from time import monotonic
from typing import Protocol

from warpgarden_shared.protocol import records

from .link import Frame, Link

# As shares of a lease: how often an idle link sends a frame, and after how long without one a peer counts as silent.
HEARTBEAT_SHARE, SILENCE_SHARE = 0.1, 0.4
ACK_SECONDS = 0.25  # for which an answer to a player waits for other nodes
MAX_UNACKED_BYTES = 64 * 2**20  # for one peer, past which it must start anew


class Bus(Protocol):
    @property
    def is_connected(self) -> bool: ...

    def publish(self, node: int, data: bytes) -> None:
        """It never waits, and the data may be lost."""

    async def flush(self) -> None:
        """Wait, for a short while at most, until what was published has left."""


class Links:
    def __init__(self, own: int, bus: Bus, lease_seconds: float) -> None:
        self.own, self.bus, self.lease_seconds = own, bus, lease_seconds
        self.all: dict[int, Link] = {}
        self.on_message: Callable[[bytes, int], None] = lambda message, sender: None
        self.on_join: Callable[[int], None] = lambda node: None
        self.on_gone: Callable[[int], None] = lambda node: None
        self.on_dismissal: Callable[[str], None] = lambda why: None
        self.sent_bytes = self.received_bytes = 0
        self._latest = 0  # any node up to this one that has no link is gone
        self._dismissed: set[int] = set()  # later ones that are gone
        self._lingering: set[int] = set()  # those that are gone here, and still on the database's list
        self._due: set[int] = set()
        self._acks = asyncio.Event()
        self._late: dict[int, int] = {}  # by peer, a piece that it did not acknowledge in time
        self._pack = records.packer()

    def reaches(self, node: int) -> bool:
        link = self.all.get(node)
        return link is not None and self.bus.is_connected and monotonic() < link.heard_at + self._silence_seconds

    def follow(self, members: Collection[int], latest: int) -> None:
        """Take up the database's list of nodes, which knows of none after the `latest`."""
        for node in [it for it in self.all if it <= latest and it not in members]:
            self.remove(node)
        for node in [it for it in members if it != self.own and it not in self.all and not self._is_gone(it)]:
            self._add(node)
        self._latest = max(self._latest, latest)
        self._dismissed = {it for it in self._dismissed if it > self._latest}
        self._lingering = {it for it in members if it != self.own and it not in self.all}
        for node in self._lingering:
            self._dismiss(node)

    def remove(self, node: int) -> None:
        if self.all.pop(node, None):
            self._dismiss(node)
            self._dismissed.add(node)
            self._late.pop(node, None)
            self.on_gone(node)

    def send(self, node: int, message: bytes) -> None:
        if link := self.all.get(node):
            link.send(message)
            self._flush_soon(node)

    def tick(self) -> None:
        due = monotonic() - HEARTBEAT_SHARE * self.lease_seconds
        for node, link in list(self.all.items()):
            if link.unacked_bytes > MAX_UNACKED_BYTES:
                self.remove(node)
            elif link.sent_at < due:
                self._flush_soon(node)

    async def acknowledged(self, nodes: Iterable[int]) -> None:
        """Wait until those peers have acted on all that they have been sent. One that was late is not waited for."""
        links = {it: self.all[it] for it in nodes if self.reaches(it) and self.all[it].acked >= self._late.get(it, 0)}
        marks = {node: link.queued for node, link in links.items() if link.acked < link.queued}
        for node in marks:
            links[node].wants_ack = True
            self._flush_soon(node)
        with suppress(TimeoutError):
            async with asyncio.timeout(ACK_SECONDS):
                while marks := {node: mark for node, mark in marks.items() if links[node].acked < mark}:
                    await self._acks.wait()
        self._late |= {node: mark for node, mark in marks.items() if node in self.all}

    async def flush(self) -> None:
        self._flush()
        await self.bus.flush()

    def receive(self, data: bytes) -> None:
        self.received_bytes += len(data)
        frame = Frame(*records.unpack(data)[: len(Frame._fields)])
        node = frame.sender
        if node not in self.all and self._is_gone(node):
            if not frame.dismissal:
                self._dismiss(node)
            elif node in self._lingering and node < self.own:  # each has given the other up, and one must go
                self.on_dismissal(frame.dismissal)
            return
        if frame.dismissal:
            self.on_dismissal(frame.dismissal)
            return
        link = self.all.get(node) or self._add(node)
        for message in link.receive(frame, monotonic()):
            self.on_message(message, node)
        self._acks.set()
        self._acks.clear()
        if link.has_news:
            self._flush_soon(node)

    @property
    def _silence_seconds(self) -> float:
        return SILENCE_SHARE * self.lease_seconds

    def _is_gone(self, node: int) -> bool:
        return node <= self._latest or node in self._dismissed

    def _add(self, node: int) -> Link:
        link = self.all[node] = Link(self.own, monotonic())
        self._flush_soon(node)
        self.on_join(node)
        return link

    def _dismiss(self, node: int) -> None:
        self._publish(node, Frame(self.own, dismissal=f"node {self.own} has given it up"))

    def _flush_soon(self, node: int) -> None:
        """All that is sent to a peer in one turn of the event loop, such as a tick, leaves in one frame."""
        if not self._due:
            asyncio.get_running_loop().call_soon(self._flush)
        self._due.add(node)

    def _flush(self) -> None:
        due, self._due, now = self._due, set(), monotonic()
        for node in due if self.bus.is_connected else ():
            if link := self.all.get(node):
                self._publish(node, link.next_frame(now))
                while link.has_news:
                    self._publish(node, link.next_frame(now))

    def _publish(self, node: int, frame: Frame) -> None:
        self.sent_bytes += len(data := self._pack(frame))
        self.bus.publish(node, data)
