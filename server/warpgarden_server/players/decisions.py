"""What admins decide about players, and owners about their places. Every node ends with the same latest decision."""

import asyncio
from collections.abc import Callable

from warpgarden_shared.errors import Refused

from ..faults import contained
from ..messaging.nodes import Nodes
from ..messaging.rereads import Rereads
from ..store.decisions import Decision, DecisionStore, Subject

_About = tuple[Subject, str]


class Decisions:
    """It must be made before the parts that read the outcome of earlier decisions from the store."""

    def __init__(self, store: DecisionStore, nodes: Nodes, rereads: Rereads) -> None:
        self.listeners: list[Callable[[Decision], None]] = []
        self._store, self._nodes = store, nodes
        self._orders = {it.about: it.order for it in store.latest()} if nodes.is_in_cluster else {}
        self._latest: dict[_About, Decision] = {}  # since the start
        self._unsaved: dict[_About, Decision] = {}
        self._saving = asyncio.Lock()  # so that they reach the store in the order in which they were made
        nodes.on(Decision, lambda decision, sender: self._follow(decision))
        nodes.on_join.append(self._tell_unsaved)
        nodes.on_gone.append(lambda node: rereads.soon("decisions", str(node)))
        rereads.add("decisions", self._take_over)

    def find(self, subject: Subject, who: str) -> Decision | None:
        """The latest since this node started. It overrides what a login has read from the store, which may be older."""
        return self._latest.get((subject, who))

    async def enforce(self, decision: Decision) -> str:
        """It holds at once, so that order can be kept on a full disk too. Returns a warning if it is not stored yet."""
        decision = self._unsaved[decision.about] = self._numbered(decision)
        self._nodes.broadcast(decision)
        await self.save()
        warning = " That holds now, but the database cannot store it yet: a restart before then would undo it."
        return warning if decision.about in self._unsaved else ""

    async def make(self, decision: Decision) -> None:
        """It holds only if it can be stored."""
        async with self._saving:
            await asyncio.to_thread(self._store.save, decision := self._numbered(decision))
            self._nodes.broadcast(decision)

    async def save(self) -> None:
        async with self._saving:
            for about, decision in list(self._unsaved.items()):
                try:
                    await asyncio.to_thread(self._store.save, decision)
                except Refused:  # the store has logged why
                    return
                if self._unsaved.get(about) is decision:
                    del self._unsaved[about]

    def _numbered(self, decision: Decision) -> Decision:
        """Its number comes from the clock, but is above that of any known decision about the same thing."""
        known, _ = self._orders.get(decision.about, (0, 0))
        return decision._replace(number=max(known + 1, int(self._nodes.clock.now() * 1_000_000)), node=self._nodes.id)

    def _follow(self, decision: Decision) -> None:
        if decision.order > self._orders.get(decision.about, (0, 0)):
            self._orders[decision.about], self._latest[decision.about] = decision.order, decision
            for listener in self.listeners:
                contained(listener, decision)

    def _tell_unsaved(self, node: int) -> None:
        for decision in self._unsaved.values():
            self._nodes.send(node, decision)

    async def _take_over(self, node: str) -> None:
        """A node that has gone may have stored a decision and not told of it, or the other way round."""
        gone = int(node)
        stored = set(await asyncio.to_thread(self._store.latest, gone))
        for decision in stored:
            self._follow(decision)
        self._unsaved |= {about: it for about, it in self._latest.items() if it.node == gone and it not in stored}
        await self.save()
