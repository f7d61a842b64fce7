"""Voice between nodes. Each tells the others what its listeners could hear, and is sent only that speech."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from time import monotonic
from typing import NamedTuple

from warpgarden_shared.geometry import Vec
from warpgarden_shared.zones.zone import Atlas

from ..messaging.nodes import Nodes
from ..players.roster import Roster
from .talker import RemoteSpeaker, Talker


class Listening(NamedTuple):
    zones: tuple[str, ...]  # those that the sender has listeners in, or one open portal away from
    welcomed: dict[str, tuple[str, ...]]  # the receiver's players, each with the listeners who want them in their party


class Utterance(NamedTuple):
    name: str
    zone: str
    eye: Vec
    packets: tuple[bytes, ...]


class Spoken(NamedTuple):
    utterances: tuple[Utterance, ...]


_DEAF = Listening((), {})


class VoicePeers:
    def __init__(
        self,
        nodes: Nodes,
        roster: Roster,
        atlas: Atlas,
        on_speech: Callable[[RemoteSpeaker], None],
        on_change: Callable[[], None],
    ) -> None:
        self.speakers: dict[str, RemoteSpeaker] = {}
        self._nodes, self._roster, self._atlas = nodes, roster, atlas
        self._on_speech, self._on_change = on_speech, on_change
        self._told: dict[int, Listening] = {}
        self._zones: dict[int, frozenset[str]] = {}  # from each peer's latest `Listening`, as is `_welcomed`
        self._welcomed: dict[int, dict[str, tuple[str, ...]]] = {}
        nodes.on(Listening, self._note)
        nodes.on(Spoken, self._take)
        nodes.on_join.append(lambda node: on_change())
        nodes.on_gone.append(self._forget_node)

    def welcomes(self, name: str, talker: Talker) -> bool:
        """Whether a player of another node wants one of this node's in their party."""
        return any(name in it.get(talker.name, ()) for it in self._welcomed.values())

    def tell_interests(self, listeners: Collection[Talker]) -> None:
        if not self._nodes.peers:
            return
        zones = {it.zone for it in listeners}
        zones |= {portal.exit.zone for zone in zones for portal in self._atlas[zone].open_portals}
        welcomed, in_order = defaultdict[int, dict[str, tuple[str, ...]]](dict), tuple(sorted(zones))
        for listener in listeners:
            for friend in filter(None, map(self._roster.find, filter(listener.welcomes, listener.friends))):
                welcomed[friend.node][friend.name] = (*welcomed[friend.node].get(friend.name, ()), listener.name)
        for node in filter(self._nodes.reaches, self._nodes.peers):
            if (listening := Listening(in_order, welcomed[node])) != self._told.get(node, _DEAF):
                self._told[node] = listening
                self._nodes.send(node, listening)

    def pass_on(self, said: Mapping[Talker, tuple[bytes, ...]]) -> None:
        """A silent node misses it, since late speech is of no use."""
        for node in filter(self._nodes.reaches, self._zones):
            zones, welcomed = self._zones[node], self._welcomed[node]
            wanted = (it for it in said if it.zone in zones or any(map(it.welcomes, welcomed.get(it.name, ()))))
            if utterances := tuple(Utterance(it.name, it.zone, it.eye, said[it]) for it in wanted):
                self._nodes.send(node, Spoken(utterances))

    def forget_quiet(self, since: float) -> None:
        self.speakers = {name: it for name, it in self.speakers.items() if it.has_spoken(since)}

    def _note(self, listening: Listening, sender: int) -> None:
        self._zones[sender], self._welcomed[sender] = frozenset(listening.zones), listening.welcomed
        self._on_change()

    def _take(self, spoken: Spoken, sender: int) -> None:
        for name, zone, eye, packets in spoken.utterances:
            speaker = self.speakers.get(name) or self.speakers.setdefault(name, RemoteSpeaker(name, zone, eye))
            speaker.place, speaker.spoke_at = (zone, eye), monotonic()
            speaker.packets += packets
            self._on_speech(speaker)

    def _forget_node(self, node: int) -> None:
        for table in (self._told, self._zones, self._welcomed):
            table.pop(node, None)
