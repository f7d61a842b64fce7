"""Which nodes have each zone loaded. They get its changes, and the avatars that are in it."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from ..messaging.nodes import Nodes


class Watching(NamedTuple):
    zones: tuple[str, ...]
    is_watching: bool


class Watchers:
    def __init__(self, nodes: Nodes) -> None:
        self.own: set[str] = set()  # the zones that this node watches
        self.on_change: list[Callable[[str, int], None]] = []  # called with a zone, and the peer that began or ceased
        self._nodes = nodes
        self._peers: dict[str, set[int]] = {}
        nodes.on(Watching, self._note)
        nodes.on_join.append(lambda node: nodes.send(node, Watching(tuple(self.own), True)))
        nodes.on_gone.append(lambda node: self._note(Watching(tuple(self._peers), False), node))

    def of(self, zone: str) -> Collection[int]:
        """The peers that watch a zone."""
        return self._peers.get(zone, ())

    def watch(self, zone: str) -> None:
        if zone not in self.own:
            self.own.add(zone)
            self._nodes.send_to(self._nodes.peers, Watching((zone,), True))

    def stop(self, zones: Collection[str]) -> None:
        if zones:
            self.own.difference_update(zones)
            self._nodes.send_to(self._nodes.peers, Watching(tuple(zones), False))

    def _note(self, message: Watching, sender: int) -> None:
        for zone in (it for it in message.zones if (sender in self.of(it)) != message.is_watching):
            if peers := set(self.of(zone)) ^ {sender}:
                self._peers[zone] = peers
            else:
                del self._peers[zone]
            for listener in self.on_change:
                listener(zone, sender)
