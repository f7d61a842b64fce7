"""Joining a cluster, keeping this node's lease, removing the nodes whose leases have run out, and leaving."""

import asyncio
import logging
import ssl
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from time import monotonic, perf_counter
from typing import NamedTuple

from warpgarden_shared.errors import Refused

from ..clock import Clock
from ..cluster_config import ClusterConfig
from ..faults import Supervisor
from ..messaging.links import SILENCE_SHARE, Links
from ..messaging.nats_bus import NatsBus
from ..messaging.nodes import Nodes
from ..store.database import Database
from ..store.postgres.node import Members, NodeDatabase

logger = logging.getLogger(__name__)

RENEWALS_PER_LEASE = 5
GREETING_SECONDS = 0.01


class NodesGone(NamedTuple):
    """These nodes have gone, and their zones are free. Without it, peers learn that at their next renewal."""

    ids: tuple[int, ...]


class Membership:
    def __init__(self, database: NodeDatabase, links: Links) -> None:
        self.database, self.links, self.nodes = database, links, Nodes(Clock(), links)
        self.lost = asyncio.Event()  # set once this node is out of the cluster, and must start anew
        self._thread = ThreadPoolExecutor(1, "lease")  # of its own, so that a renewal never waits for other work
        self._in_touch_since = -float("inf")  # when the database last failed to answer
        self._offset = self.nodes.clock.now() - perf_counter()  # of the database's clock from `perf_counter`
        self.renewed_at = self._on_bus_at = self._departure_at = monotonic()
        self.nodes.on(NodesGone, self._note_gone)
        self.nodes.on_gone.append(self._note_departure)
        links.on_dismissal = self._lose

    async def greet(self) -> None:
        """Wait until the others know of this node, so that they tell it of all that is stored from now on."""
        await self._renew()
        deadline = monotonic() + SILENCE_SHARE * self.links.lease_seconds
        while not all(it.has_heard for it in self.links.all.values()) and monotonic() < deadline:
            self.links.tick()
            await asyncio.sleep(GREETING_SECONDS)

    async def keep_lease(self) -> None:
        """It runs on the event loop, so a node whose loop is stuck loses its zones."""
        while not self.lost.is_set():
            await asyncio.sleep(self.links.lease_seconds / RENEWALS_PER_LEASE)
            try:
                await self._remove_expired(await self._renew())
            except Refused:  # the store has logged why
                self._in_touch_since = monotonic()

    async def holder_of(self, duty: str) -> int:
        """The one node that does something for the whole world. It is the first to ask, for as long as it lasts."""
        return (await asyncio.to_thread(self.database.lease, f" {duty}"))[0]  # no zone's name begins with a space

    async def leave(self) -> None:
        """Once all that its keepers hold is stored."""
        self.lost.set()
        with suppress(Refused):  # its lease then runs out
            await asyncio.to_thread(self.database.leave)
            self.nodes.send_to(self.nodes.peers, NodesGone((self.nodes.id,)))
        await self.links.flush()
        self._thread.shutdown(wait=False)

    async def _renew(self) -> Members:
        lease, is_on_bus = self.links.lease_seconds, self.links.bus.is_connected
        renew, asked_at = partial(self.database.renew, is_on_bus=is_on_bus), perf_counter()
        loop = asyncio.get_running_loop()
        if_late = loop.call_later(lease, self.database.note_outage)
        try:
            members, self.renewed_at = await loop.run_in_executor(self._thread, renew), monotonic()
        finally:
            if_late.cancel()
        self._set_clock(members.now, asked_at)
        if is_on_bus or not members.is_any_other_on_bus:
            self._on_bus_at = monotonic()
        if self.nodes.id not in members.ids:
            self._lose("its lease has run out")
        elif self.database.is_in_doubt:
            self._lose("it cannot tell whether an edit was stored")
        elif monotonic() > self._on_bus_at + lease:
            self._lose("the other nodes can reach NATS, and it cannot")
        else:
            self.links.follow(members.ids, members.latest)
        return members

    def _set_clock(self, read: float, asked_at: float) -> None:
        """By no more than the reading proves. Machines' clocks drift, and the database's may be set."""
        offset = min(max(self._offset, read - perf_counter()), read - asked_at)
        self.nodes.clock.shift(offset - self._offset)
        self._offset = offset

    async def _remove_expired(self, members: Members) -> None:
        """After an outage, the others first get a lease's time to come back too."""
        lease, now = self.links.lease_seconds, monotonic()
        is_due = members.has_any_expired or now < self._departure_at + lease
        if is_due and now > self._in_touch_since + lease and not self.lost.is_set():
            loop = asyncio.get_running_loop()
            if ids := await loop.run_in_executor(self._thread, self.database.remove_expired):
                logger.warning("The lease of node %s has run out.", " and of node ".join(map(str, ids)))
                self.nodes.broadcast(NodesGone(tuple(ids)))

    def _note_gone(self, message: NodesGone, sender: int) -> None:
        for node in message.ids:
            self.links.remove(node)

    def _note_departure(self, node: int) -> None:
        self._departure_at = monotonic()  # whoever removed it may have died before its zones were free

    def _lose(self, why: str) -> None:
        if not self.lost.is_set():
            logger.error("This node is out of the cluster, since %s. It starts anew.", why)
            self.lost.set()


@asynccontextmanager
async def joined(database: Database, config: ClusterConfig, folder: Path) -> AsyncIterator[Membership]:
    """Be a node while the block runs."""
    assert isinstance(database, NodeDatabase) and config.nats_url
    async with AsyncExitStack() as stack:
        bus = NatsBus(config.nats_url, _trusting(folder / config.nats_authority) if config.nats_authority else None)
        await bus.connect()
        stack.push_async_callback(bus.close)
        id, cluster = await asyncio.to_thread(database.join)
        membership, jobs = Membership(database, Links(id, bus, config.lease_seconds)), Supervisor()
        stack.callback(jobs.close)
        stack.push_async_callback(membership.leave)
        jobs.start("messaging", partial(bus.run, cluster, id, membership.links.receive))
        jobs.start("renewing the lease", membership.keep_lease)
        await membership.greet()
        yield membership


def _trusting(certificates: Path) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=certificates)
    except OSError as error:
        raise Refused("invalid", f"Cannot read the certificates in {certificates}: {error.strerror}.") from None
