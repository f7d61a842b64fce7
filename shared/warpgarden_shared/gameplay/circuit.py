"""The live states of one zone's mechanisms, and the signals between them.

A signal moves one wire a tick, so a loop blinks and never hangs. Only what has changed is looked at.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice

from ..zones.zone import Edit, Item, Zone
from .reactions import REACTIONS, Event, State

MAX_REACTIONS = 300  # to signals in one tick, and as many to timers; the rest wait for the next


class _Node:
    """An item that has left its resting state, or may."""

    __slots__ = ("inverts", "needs_all", "react", "settings", "sources", "state", "traits")

    def __init__(self, zone: Zone, item: Item, state: State | None) -> None:
        kind = zone.catalogue[item.kind]
        self.traits, self.react = kind.traits, REACTIONS[kind.behaviour or ""]
        self.settings = zone.settings(item)
        self.needs_all, self.inverts = self.settings.get("needs") == "all", bool(self.settings.get("invert"))
        self.state = state or State(self.traits.rests_on, self.traits.rests_on)
        self.sources: list[_Node] | None = None  # found when first needed


class Circuit:
    def __init__(self, zone: Zone, latched: Iterable[int] = ()) -> None:
        """The `latched` items start as they were left by hand."""
        self.flipped: set[int] = set()
        self.latched: set[int] = set()
        self.dispensing: list[int] = []  # effects, for the caller to take
        self._zone = zone
        self._changed: set[int] = set()
        self._skipped: dict[int, int] = {}  # the jukeboxes whose `skips` have changed, and to what
        self._nodes: dict[int, _Node] = {}
        self._wires: dict[int, tuple[int, ...]] = {}  # by target
        self._targets: defaultdict[int, set[int]] = defaultdict(set)  # by source
        self._waiting: dict[int, None] = {}  # targets whose wires have changed, in order
        self._timers: list[tuple[int, int]] = []  # a heap of ticks and ids
        self.follow(zone, Edit(added=tuple(zone.mechanisms.items.values())))
        for id in latched:
            if self._has_state(id) and self._node(id).traits.latches and not zone.sources(zone.items[id]):
                self.use(id, 0)

    @property
    def is_at_rest(self) -> bool:
        return not (self._waiting or self._timers or self._changed or self._skipped)

    def follow(self, zone: Zone, edit: Edit) -> None:
        """An item that was only moved or changed keeps its state."""
        self._zone = zone
        had_wires = {id for id in edit.removed if id in self._wires}
        for id in had_wires:
            for source in self._wires.pop(id):
                self._targets[source].discard(id)
        for id in edit.removed:
            if (node := self._nodes.pop(id, None)) and self._has_state(id):
                self._nodes[id] = _Node(zone, zone.items[id], node.state)
                if node.state.skips and self._nodes[id].settings.get("tune") != node.settings["tune"]:
                    self._nodes[id].state, self._skipped[id] = node.state._replace(skips=0), 0
            elif node:
                if node.state.skips:
                    self._skipped[id] = 0
                self._set_flipped(id, False)
                self.latched.discard(id)
            self._rewire(self._targets.get(id, ()))
        for item in edit.added:
            if item.wires or item.id in had_wires or item.id in self._nodes or ("invert", True) in item.chosen:
                self._connect(item, item.id in had_wires)
            if item.id in self._targets:  # it has come back
                self._rewire(self._targets[item.id])

    def use(self, id: int, tick: int) -> None:
        node = self._node(id)
        self._deliver(id, node, Event("use", tick))
        if node.traits.latches:
            (self.latched.add if node.state.wanted != node.traits.rests_on else self.latched.discard)(id)

    def touch(self, id: int, occupied: bool, tick: int) -> None:
        if self._has_state(id):
            self._deliver(id, self._node(id), Event("touch", tick, occupied))

    def tick(self, tick: int) -> None:
        # All are read before any is changed, so the order of the items makes no difference.
        signals = []
        for id in list(islice(self._waiting, MAX_REACTIONS)):
            del self._waiting[id]
            if node := self._nodes.get(id) or (self._node(id) if self._has_state(id) else None):
                signals.append((id, node, self._signal(id, node)))
        events = Event("signal", tick, False), Event("signal", tick, True)
        for id, node, signal in signals:
            if signal != node.state.wanted:
                self._deliver(id, node, events[signal])
        due = Event("due", tick)
        for _ in range(MAX_REACTIONS):
            if not self._timers or self._timers[0][0] > tick:
                break
            _, id = heapq.heappop(self._timers)
            if (node := self._nodes.get(id)) and node.state.flips and node.state.flips[0] <= tick:
                self._deliver(id, node, due)

    def take_changes(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The items that have been flipped since this was last called, and those that have come to rest."""
        changed, self._changed = self._changed, set()
        return tuple(changed & self.flipped), tuple(changed - self.flipped)

    def take_skips(self) -> tuple[tuple[int, int], ...]:
        """The jukeboxes that have gone to another tune since this was last called, each with its `skips`."""
        skipped, self._skipped = self._skipped, {}
        return tuple(skipped.items())

    def _connect(self, item: Item, had_wires: bool) -> None:
        traits = self._zone.catalogue[item.kind].traits
        if not traits.takes_wires:
            return
        if item.wires:
            self._wires[item.id] = item.wires
            for source in item.wires:
                self._targets[source].add(item.id)
        if had_wires or self._zone.sources(item) or not traits.latches:
            self._rewire([item.id])

    def _rewire(self, targets: Iterable[int]) -> None:
        for id in targets:
            self._waiting[id] = None
            if node := self._nodes.get(id):
                node.sources = None

    def _signal(self, id: int, node: _Node) -> bool:
        if node.sources is None:
            node.sources = [self._node(it) for it in self._wires.get(id, ()) if self._has_state(it)]
            if node.sources:
                self.latched.discard(id)
        if not node.sources:
            return node.traits.rests_on != (id in self.latched if node.traits.latches else node.inverts)
        for source in node.sources:
            if source.state.on != node.needs_all:
                return node.needs_all == node.inverts
        return node.needs_all != node.inverts

    def _deliver(self, id: int, node: _Node, event: Event) -> None:
        before = node.state
        state, effects = node.react(node.settings, before, event)
        node.state = state
        if state.skips != before.skips:
            self._skipped[id] = state.skips
        if effects:
            self.dispensing.append(id)
        if state.flips and (event.kind == "due" or state.flips[:1] != before.flips[:1]):
            heapq.heappush(self._timers, (state.flips[0], id))
        if state.on != before.on:
            self._set_flipped(id, state.on != node.traits.rests_on)
            for target in self._targets.get(id, ()):
                self._waiting[target] = None

    def _set_flipped(self, id: int, flipped: bool) -> None:
        if flipped != (id in self.flipped):
            (self.flipped.add if flipped else self.flipped.remove)(id)
            self._changed.add(id)

    def _has_state(self, id: int) -> bool:
        item = self._zone.mechanisms.items.get(id)
        return item is not None and self._zone.catalogue[item.kind].traits.has_state

    def _node(self, id: int) -> _Node:
        if id not in self._nodes:
            self._nodes[id] = _Node(self._zone, self._zone.items[id], None)
        return self._nodes[id]
