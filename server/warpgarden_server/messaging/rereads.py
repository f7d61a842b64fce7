"""Bringing what nodes hold in memory up to date with the store, also if the store or a node is away for a while."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from types import NoneType
from typing import NamedTuple

from warpgarden_shared.errors import Refused

from ..faults import report
from .nodes import Nodes

RETRY_SECONDS = 0.5


class Reread(NamedTuple):
    topic: str
    key: str


class Rereads:
    """A topic names a job that is safe to repeat, and that acts on whatever is true when it runs."""

    def __init__(self, nodes: Nodes) -> None:
        self._nodes = nodes
        self._readers: dict[str, Callable[[str], Awaitable[None]]] = {}
        self._due: set[Reread] = set()
        self._tasks: dict[Reread, asyncio.Task[None]] = {}
        nodes.on(Reread, lambda reread, sender: self.soon(*reread))
        nodes.serve(Reread, lambda reread, sender: self._readers[reread.topic](reread.key))

    def add(self, topic: str, read: Callable[[str], Awaitable[None]]) -> None:
        """`read` is given a key, such as a name. If it is refused, it is called again later."""
        self._readers[topic] = read

    def soon(self, topic: str, key: str = "") -> None:
        """Have this node read it, without waiting for that."""
        self._due.add(reread := Reread(topic, key))
        if reread not in self._tasks:
            self._tasks[reread] = asyncio.create_task(self._keep_trying(reread))

    async def now(self, topic: str, key: str, nodes: Iterable[int] | None = None) -> None:
        """Have those nodes read it, or all. It is never refused: a node that cannot do it now does it when it can."""

        async def read_on(node: int) -> None:
            try:
                await self._nodes.call(node, Reread(topic, key), NoneType)
            except Refused:
                self._nodes.send(node, Reread(topic, key))

        await asyncio.gather(*map(read_on, self._nodes.all if nodes is None else nodes))

    def close(self) -> None:
        for task in self._tasks.values():
            task.cancel()

    async def _keep_trying(self, reread: Reread) -> None:
        while reread in self._due:
            self._due.remove(reread)
            try:
                await self._readers[reread.topic](reread.key)
            except Refused:  # the store has logged why
                self._due.add(reread)
                await asyncio.sleep(RETRY_SECONDS)
            except Exception as failure:
                report(f"rereading {reread.topic}", failure, reread.key)
        del self._tasks[reread]
