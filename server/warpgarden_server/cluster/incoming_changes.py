"""The changes that other nodes' keepers publish. Each zone's are applied in order, and the slow ones off the tick."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import get_args

from ..faults import report
from ..keeper_channel.changes import SlowChange
from ..keeper_channel.channel import Published
from ..workers import Workers
from ..zones.registry import Zones
from .keeper_messages import LARGE_BYTES, Changed

_SLOW = {it.__name__ for it in get_args(SlowChange)}


class IncomingChanges:
    def __init__(self, zones: Zones, workers: Workers, deliver: Callable[[Published], None]) -> None:
        self._zones, self._workers, self._deliver = zones, workers, deliver
        self._queues: dict[str, deque[Changed | asyncio.Event]] = {}  # an event is set when its turn comes
        self._tasks: set[asyncio.Task[None]] = set()

    def take(self, changed: Changed, sender: int) -> None:
        zone, number, change = changed
        if zone in self._queues:
            self._queues[zone].append(changed)
        elif change.kind in _SLOW or len(change.data) > LARGE_BYTES:
            self._queues[zone] = deque([changed])
            self._tasks.add(task := asyncio.create_task(self._work_through(zone)))
            task.add_done_callback(self._tasks.discard)
        else:
            self._deliver(Published(zone, number, change.decoded()))

    async def caught_up(self, zone: str | None) -> None:
        queues = [queue for name, queue in self._queues.items() if zone in (None, name)]
        events = [asyncio.Event() for _ in queues]
        for queue, event in zip(queues, events, strict=True):
            queue.append(event)
        for event in events:
            await event.wait()

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def _work_through(self, zone: str) -> None:
        queue = self._queues[zone]
        while queue:
            if isinstance(first := queue.popleft(), asyncio.Event):
                first.set()
                continue
            try:
                self._deliver(await self._prepared(first))
            except Exception as failure:
                report("IncomingChanges.take", failure, zone)
                self._zones.reload(zone)
        del self._queues[zone]

    async def _prepared(self, changed: Changed) -> Published:
        change, live = await changed.change.decoded_on(self._workers), self._zones.find(changed.zone)
        if isinstance(change, SlowChange) and live and not live.is_stale and live.number + 1 == changed.number:
            return Published(changed.zone, changed.number, change, await self._workers.run(live.built.after, change))
        return Published(changed.zone, changed.number, change)
