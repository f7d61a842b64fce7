"""The custody of props in a cluster, where a table says which zone each is in.

Only that zone's keeper changes a prop's row. It hands the prop over by writing another zone there, and the other keeper
takes it from the row alone. So whichever node dies, and whenever, the prop is in exactly one zone.
"""

import asyncio
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple, cast

from warpgarden_shared.errors import Refused
from warpgarden_shared.gameplay.courses import is_copy
from warpgarden_shared.movement.step import TICK_RATE
from warpgarden_shared.protocol import records

from ..faults import contained, shared_task
from ..keeper_channel.channel import KeeperChannel
from ..keeper_channel.prop_requests import Owner, Prop, ReceiveProp, RemoveProps
from ..messaging.nodes import Nodes
from ..props.custody import Custodian, PropCustody
from ..store.props import PropStore, PropWrites, StoredProp
from ..zones.entity_ids import PROP_IDS, EntityIds

SPARE_IDS = 16  # that a node keeps at hand, since a dispenser cannot wait for the database
RETRY_TICKS = TICK_RATE // 2
# Between two readings of all rows. A node's last commit may come a moment after the news that it has gone.
RECHECK_TICKS = 5 * TICK_RATE


class PropsHandedOver(NamedTuple):
    zones: tuple[str, ...]


class StoredCustody(PropCustody):
    """Writes and reads take turns in one queue. So a row is true, unless a write of it is waiting."""

    def __init__(self, nodes: Nodes, channel: KeeperChannel, store: PropStore) -> None:
        super().__init__(EntityIds(PROP_IDS), channel)
        self._nodes, self._store = nodes, store
        self._spare: deque[int] = deque()
        self._keepers: dict[str, Custodian] = {}
        self._writes = PropWrites()
        self._unsaved: set[str] = set()  # the zones that have a part in `_writes`, whose keepers must stay
        self._saving: set[str] = set()  # the same for the write that is under way
        self._receivers: set[str] = set()  # the zones to which `_writes` hands a prop over
        self._unread: set[str] = set()  # the zones whose rows are to be read again
        self._recheck_at = self._retry_at = 0
        self._turn = asyncio.Lock()
        self._task: asyncio.Task[None] | None = None
        nodes.on(PropsHandedOver, self._collect)
        nodes.on_gone.append(self._recheck)
        nodes.on_sync.append(self._sync)

    @property
    def has_id(self) -> bool:
        return bool(self._spare)

    async def reserve_id(self) -> None:
        async with self._turn:
            for _ in range(len(PROP_IDS) // SPARE_IDS):
                if self._spare:
                    return
                await self._reserve()
        raise Refused("limit", f"A cluster holds at most {len(PROP_IDS):,} props.")

    def take_id(self) -> int:
        return self._spare.popleft()

    def give_back(self, zone: str, id: int) -> None:
        self._writes.deleted.add(id)
        self._unsaved.add(zone)

    def hand_over(self, zone: str, prop: Prop, to: str) -> None:
        self.note(to, [prop])
        self._unsaved.add(zone)
        if self._channel.keeps(to):
            self._channel.keepers.obey(to, ReceiveProp(prop))
        else:
            self._receivers.add(to)
            self._start()

    def may_drop(self, keeper: Custodian) -> bool:
        return keeper.name not in self._unsaved and keeper.name not in self._saving

    def forget(self, keeper: Custodian) -> None:
        self._keepers.pop(keeper.name, None)

    async def read(self, keeper: Custodian) -> None:
        if not is_copy(keeper.name):
            self._keepers[keeper.name] = keeper
            self._unread.add(keeper.name)
            await self.flush()

    def note(self, zone: str, props: Iterable[Prop]) -> None:
        for prop in () if is_copy(zone) else props:
            node, number = prop.owner or (None, None)
            self._writes.changed[prop.id] = StoredProp(prop.id, zone, prop.home, records.pack(prop), node, number)
            self._unsaved.add(zone)

    def delete(self, ids: Iterable[int]) -> None:
        self._writes.deleted.update(ids)

    def delete_that_of(self, owner: Owner) -> None:
        if owner.node == self._nodes.id:
            self._writes.deleted_owners.add(owner)

    def rehome(self, room: str, successor: str) -> None:
        self._writes.renamed.append((room, successor))
        self._unsaved.add(room)
        self._receivers.add(successor)

    async def flush(self) -> None:
        await asyncio.shield(shared_task(self._take_turn()))  # a write goes on in its thread, if its asker gives up

    def close(self) -> None:
        if self._task:
            self._task.cancel()

    def _sync(self) -> None:
        if self._writes or self._unread or not self._spare or self._nodes.clock.ticks >= self._recheck_at:
            self._start()

    def _collect(self, message: PropsHandedOver, sender: int) -> None:
        if zones := self._keepers.keys() & message.zones:
            self._unread |= zones
            self._start()

    def _recheck(self, node: int) -> None:
        """A node that has gone may have handed a prop over without saying so."""
        self._recheck_at = 0

    def _start(self) -> None:
        if (self._task is None or self._task.done()) and self._nodes.clock.ticks >= self._retry_at:
            self._task = asyncio.create_task(self._catch_up())

    async def _catch_up(self) -> None:
        ticks = self._nodes.clock.ticks
        try:
            if ticks >= self._recheck_at:
                self._recheck_at = ticks + RECHECK_TICKS
                self._unread.update(self._keepers)
                await asyncio.to_thread(self._store.sweep)
            await self._take_turn()
            if len(self._spare) < SPARE_IDS:
                await self._reserve()
        except Refused:  # the store has logged why
            self._retry_at = self._nodes.clock.ticks + RETRY_TICKS

    async def _take_turn(self) -> None:
        async with self._turn:
            await self._write()
            await self._read()

    async def _reserve(self) -> None:
        self._spare += await asyncio.to_thread(self._store.reserve, self._nodes.id, PROP_IDS, SPARE_IDS)

    async def _write(self) -> None:
        writes, self._writes, receivers, self._receivers = self._writes, PropWrites(), self._receivers, set()
        self._saving, self._unsaved = self._unsaved, set()
        try:
            deleted = await asyncio.to_thread(self._store.write, writes) if writes else []
        except Refused:
            self._writes = writes.then(self._writes)
            self._unsaved |= self._saving
            self._receivers |= receivers
            raise
        finally:
            self._saving = set()
        if deleted:
            self._channel.tell(None, RemoveProps(tuple(deleted)))
        if receivers:
            self._nodes.broadcast(PropsHandedOver(tuple(receivers)))

    async def _read(self) -> None:
        zones, self._unread = self._unread, set()
        keepers = [self._keepers[zone] for zone in zones & self._keepers.keys()]
        try:
            rows = await asyncio.to_thread(self._store.of, zones) if zones else []
        except Refused:
            self._unread |= zones
            raise
        inside, started = ({zone: dict[int, StoredProp]() for zone in zones} for _ in range(2))
        for row in rows:
            inside.get(row.zone, {})[row.id] = started.get(row.home, {})[row.id] = row
        renamed = {old for old, _ in self._writes.renamed}  # whose rows are about to be another zone's
        for keeper in keepers:
            # One that was dropped during the read may have had a successor on another node since.
            if keeper is self._keepers.get(keeper.name) and keeper.name not in renamed:
                contained(self._follow_rows, keeper, inside[keeper.name], started[keeper.name])

    def _follow_rows(self, keeper: Custodian, inside: dict[int, StoredProp], started: dict[int, StoredProp]) -> None:
        waiting = self._writes.changed.keys() | self._writes.deleted
        for id in keeper.started_here.keys() - started.keys() - waiting:
            del keeper.started_here[id]
        for id in started.keys() - keeper.started_here.keys() - self._writes.deleted:
            keeper.started_here[id] = _decoded(started[id])
        for id in keeper.props.keys() - inside.keys() - waiting:
            keeper.give_up(id)
        keeper.take_up([_decoded(row) for id, row in inside.items() if id not in keeper.props and id not in waiting])


def _decoded(row: StoredProp) -> Prop:
    return cast(Prop, records.decode(Prop, records.unpack(row.value)))._replace(home=row.home)
