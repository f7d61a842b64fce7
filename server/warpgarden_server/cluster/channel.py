"""The channel to the keepers in a cluster, where each zone's keeper is on whichever node has its lease."""

import asyncio
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import TypeVar, cast

from warpgarden_shared.errors import Refused

from ..faults import contained
from ..keeper_channel.changes import CoinsChanged, RoomGone, ShotsChanged, ZoneChange
from ..keeper_channel.channel import KeeperChannel, Published
from ..keeper_channel.edit_requests import LoadLayout, RollBack, StampLayout, TakeBack
from ..keeper_channel.keeper_requests import Follow, Order, Question, ReportAvatars
from ..keeper_channel.prop_requests import HoldProp
from ..messaging.links import Links
from ..messaging.nodes import Nodes, Unreachable, cut_off
from ..usage import Usage, current_usage
from ..workers import Workers
from ..zones.registry import Zones
from .incoming_changes import IncomingChanges
from .keeper_messages import Answer, Ask, Changed, Packed, Tell
from .leases import Leases
from .watchers import Watchers

T = TypeVar("T")

RETRY_SECONDS = 0.05  # doubled each time, up to a twentieth of a lease
HANDOVER_SECONDS = 2.0  # for which a question waits while its zone changes keepers
MAX_WAITING_ORDERS = 1_000  # for one zone whose keeper cannot be reached
TIDY_TICKS = 15

_LargeQuestion = LoadLayout | StampLayout | TakeBack | RollBack


class ClusterChannel(KeeperChannel):
    def __init__(self, nodes: Nodes, links: Links, leases: Leases, watchers: Watchers, workers: Workers) -> None:
        super().__init__()
        self._nodes, self._links, self._leases, self._watchers, self._workers = nodes, links, leases, watchers, workers
        self.on_tick: list[Callable[[], None]] = []
        self._waiting: dict[str, deque[Order]] = {}  # by zone, the orders that wait for its keeper to be found
        self._sending: dict[str, asyncio.Task[None]] = {}
        self._is_stopping = False
        nodes.serve(Ask, self._answer)
        nodes.on(Tell, self._obey)
        nodes.on_gone.append(self._forget_node)

    def attach(self, zones: Zones) -> None:
        """The loaded zones are given late, since they use the channel and so are made after it."""
        self._zones, self._incoming = zones, IncomingChanges(zones, self._workers, super().publish)
        self._nodes.on(Changed, self._incoming.take)

    def stop(self) -> None:
        self._is_stopping = True

    def keeps(self, zone: str) -> bool:
        return self._leases.is_own(zone)

    def is_followed_elsewhere(self, zone: str) -> bool:
        return bool(self._watchers.of(zone)) and self.keeps(zone)

    def first_number(self) -> int:
        """It is above any number of the zone's last keeper, so a copy that followed that one sees a gap."""
        return int(self._nodes.clock.now() * 1_000_000)

    async def caught_up(self, zone: str | None) -> None:
        await self._incoming.caught_up(zone)

    async def ask(self, zone: str, question: Question, answer: type[T]) -> T:
        """A `Follow` waits out the lease of a keeper that has died. Any other question is refused at once."""
        follows, lease = isinstance(question, Follow), self._links.lease_seconds
        deadline, pause = monotonic() + (2 * lease if follows else HANDOVER_SECONDS), RETRY_SECONDS
        while follows or self._links.bus.is_connected:
            if follows:
                self._watchers.watch(zone)  # first, so that no change after the state is missed
            if (node := await self._leases.keeper_of(zone)) == self._nodes.id:
                return await super().ask(zone, question, answer)
            try:
                if node in self._nodes.peers and (value := await self._ask_peer(node, zone, question)):
                    result = await value.decoded_on(self._workers)
                    if not follows:
                        await self._wait_for_effects(zone)
                    return cast(T, result)
                self._forget(zone, node)
            except Unreachable:
                if not (follows and self._links.bus.is_connected):
                    raise
            if monotonic() > deadline:
                break
            await asyncio.sleep(pause)
            pause = min(2 * pause, lease / 20)
        raise cut_off()

    def tell(self, zone: str | None, order: Order) -> None:
        if zone is None:
            self._nodes.send_to(self._nodes.peers, Tell(None, Packed.of(order)))
            super().tell(None, order)
        elif zone in self._waiting or not self._hand_over(zone, order):
            if isinstance(order, ReportAvatars) or (isinstance(order, HoldProp) and order.velocity is None):
                return  # the next tick has a newer one
            if zone not in self._waiting:
                self._waiting[zone] = deque(maxlen=MAX_WAITING_ORDERS)
                self._sending[zone] = asyncio.create_task(self._send_waiting(zone))
            self._waiting[zone].append(order)

    def publish(self, published: Published) -> None:
        zone, number, change, _ = published
        # Peers are told first, since this node's own subscribers may publish the next change.
        if peers := self._nodes.peers if _concerns_all(change) else self._watchers.of(zone):
            self._nodes.send_to(peers, Changed(zone, number, Packed.of(change)))
        super().publish(published)

    def tick(self) -> None:
        for job in self.on_tick:
            contained(job)
        if self._nodes.clock.ticks % TIDY_TICKS == 0:
            watchers = self._watchers
            watchers.stop([zone for zone in watchers.own if not self._zones.is_followed(zone)])
            for zone in self._leases.known.keys() - watchers.own:
                if not (zone in self.keepers or zone in self._waiting or self.is_followed_elsewhere(zone)):
                    self._leases.forget(zone)

    def close(self) -> None:
        self._incoming.close()
        for task in self._sending.values():
            task.cancel()

    async def _ask_peer(self, node: int, zone: str, question: Question) -> Packed | None:
        is_large = isinstance(question, _LargeQuestion)
        packed = await self._workers.run(Packed.of, question) if is_large else Packed.of(question)
        value, refusal, spent = await self._nodes.call(node, Ask(zone, packed), Answer)
        if usage := current_usage.get():
            usage.spend(spent)
        if refusal:
            raise Refused(*refusal)
        return value

    async def _wait_for_effects(self, zone: str) -> None:
        await self.caught_up(zone)
        if (live := self._zones.find(zone)) and live.is_stale:
            with suppress(Refused):  # what was asked is done all the same
                await self._zones.open_current(zone)

    async def _answer(self, ask: Ask, sender: int) -> Answer:
        usage = Usage()
        try:
            return Answer(await usage.charge(self._answer_as_keeper(*ask)), None, usage.spent)
        except Refused as refusal:
            return Answer(None, (refusal.code, refusal.cause, refusal.remedy), usage.spent)

    async def _answer_as_keeper(self, zone: str, packed: Packed) -> Packed | None:
        question = await packed.decoded_on(self._workers)
        keeper = None if self._is_stopping else await self._leases.keeper_of(zone)  # which may take a free lease
        if keeper != self._nodes.id or self._is_stopping:
            return None
        if isinstance(question, Follow):
            live = await self._zones.open_current(zone)
            live.check_exists()
            return Packed.of(live.state())
        return Packed.of(await self.keepers.answer(zone, question))

    def _obey(self, tell: Tell, sender: int) -> None:
        zone, order = tell.zone, tell.order.decoded()
        if zone is None:
            super().tell(None, order)
            return
        if zone in self._leases.known and not (self.keeps(zone) or zone in self._watchers.own):
            self._leases.forget(zone)  # or two nodes that each took the other for the keeper would pass it to and fro
        self.tell(zone, order)

    def _hand_over(self, zone: str, order: Order) -> bool:
        """Returns whether the keeper is known, and can be reached."""
        if (lease := self._leases.known.get(zone)) is None or not self._nodes.reaches(lease.node):
            return False
        if lease.node == self._nodes.id:
            super().tell(zone, order)
        else:
            self._nodes.send(lease.node, Tell(zone, Packed.of(order)))
        return True

    async def _send_waiting(self, zone: str) -> None:
        orders = self._waiting[zone]
        while orders:
            try:
                node = await self._leases.keeper_of(zone)
            except Refused:  # the store has logged why
                node = None
            if node is not None and self._nodes.reaches(node):
                while orders:
                    contained(self._hand_over, zone, orders.popleft())
            else:
                if node is not None and node not in self._nodes.peers:
                    self._forget(zone, node)
                await asyncio.sleep(self._links.lease_seconds / 20)
        del self._waiting[zone], self._sending[zone]

    def _forget(self, zone: str, node: int) -> None:
        """That node has turned out not to be the zone's keeper."""
        if (lease := self._leases.known.get(zone)) and lease.node == node:
            self._leases.forget(zone)
            if (live := self._zones.find(zone)) and not live.is_stale:
                self._zones.reload(zone)

    def _forget_node(self, node: int) -> None:
        for zone in [zone for zone, lease in self._leases.known.items() if lease.node == node]:
            self._leases.forget(zone)
            self._zones.reload(zone)


def _concerns_all(change: ZoneChange) -> bool:
    """Whether it may be about a player who is nowhere near that zone."""
    if isinstance(change, ShotsChanged):
        return bool(change.closed)
    return isinstance(change, RoomGone) or (isinstance(change, CoinsChanged) and bool(change.balances))
