"""Who is playing in the whole world, on this node or on any other."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from warpgarden_shared.building.permissions import Builder
from warpgarden_shared.text import name_key

from ..messaging.nodes import Nodes
from .player import Player
from .registry import Players, not_playing

LATENCY_TICKS = 300  # between two reports of every player's latency


class Playing(NamedTuple):
    """A player with an avatar, on any node."""

    name: str
    node: int
    login: int  # the number of their latest connection's login
    zone: str
    admin: bool
    milliseconds: int  # their connection's round trip
    session: int  # the number of the login that began their session, which outlasts a reconnection

    @property
    def order(self) -> tuple[int, int, int]:
        """Of two with one name, the higher counts. So a session that resumes does not push out a later one."""
        return self.session, self.login, self.node

    @property
    def builder(self) -> Builder:
        """For asking what they may do. It does not say whether they pay."""
        return Builder(self.name, self.admin)


class RosterChanged(NamedTuple):
    playing: tuple[Playing, ...]
    left: tuple[str, ...] = ()  # name keys


class Roster:
    """It answers from memory. Each node tells the others of its own players, within a tick of any change."""

    def __init__(self, players: Players, nodes: Nodes) -> None:
        self.on_change: list[Callable[[str], None]] = []  # called with a name key that has come to or left any node
        self.on_lost: list[Callable[[Playing], None]] = []  # called with each player of a node that has gone
        self._players, self._nodes = players, nodes
        self._elsewhere: dict[str, dict[int, Playing]] = {}  # by name key and node
        self._crowds = Counter[str]()  # how many of those are in each zone
        self._left: dict[str, Playing] = {}  # by name key, the latest login to have ended, if that was on a peer
        self._told: dict[str, Playing] = {}  # by name key, what the peers last heard of this node's players
        self._changed: set[str] = set()  # the name keys of this node's players whom the others may have wrong
        self._reported_at = 0
        players.on_join.append(self._note_coming)
        players.on_leave.append(self._note_going)
        nodes.on(RosterChanged, self._follow)
        nodes.on_join.append(self._tell_all)
        nodes.on_gone.append(self._forget_node)
        nodes.on_sync.append(self._tell_changes)

    def __len__(self) -> int:
        return len(self._elsewhere) + sum(key not in self._elsewhere for key in self._players.playing)

    def find(self, name: str) -> Playing | None:
        return self._find(name_key(name))

    def named(self, name: str) -> Playing:
        if (playing := self.find(name)) is None:
            raise not_playing(name)
        return playing

    def all(self) -> list[Playing]:
        """In alphabetical order."""
        return list(filter(None, map(self._find, sorted(self._players.playing.keys() | self._elsewhere.keys()))))

    def in_zone(self, zone: str) -> list[Playing]:
        return [it for it in self.all() if it.zone == zone]

    def is_anyone_elsewhere_in(self, zone: str) -> bool:
        """Of the other nodes' players. Unlike `in_zone`, it is quick enough for each tick."""
        return zone in self._crowds

    def latest(self, name: str) -> Playing | None:
        """Like `find`, but also of one who has left another node, which may not have stored all about them yet."""
        return self.find(name) or self._left.get(name_key(name))

    def is_replaced(self, player: Player) -> bool:
        """Whether a later login on another node has their avatar."""
        others = self._elsewhere.get(name_key(player.name), {}).values()
        return any(it.order > self._own(player).order for it in others)

    def note(self, name: str) -> None:
        """One of this node's players may have changed their zone or their role."""
        if self._nodes.is_in_cluster:
            self._changed.add(name_key(name))

    def flush(self) -> None:
        """Tell the others now, and not at the tick's end."""
        if self._changed:
            self._tell_changes()

    def _find(self, key: str) -> Playing | None:
        found = [self._own(player)] if (player := self._players.playing.get(key)) else []
        return max([*found, *self._elsewhere.get(key, {}).values()], key=lambda it: it.order, default=None)

    def _own(self, player: Player) -> Playing:
        milliseconds = round(1000 * player.connection.latency)
        session = min(player.session, player.login)  # a client that resumes may name any number
        return Playing(player.name, self._nodes.id, player.login, player.zone, player.admin, milliseconds, session)

    def _note_coming(self, player: Player) -> None:
        if player.avatar:
            self.note(player.name)
            self._announce([name_key(player.name)])

    def _note_going(self, player: Player) -> None:
        if player.avatar:
            self.note(player.name)
            self._end(key := name_key(player.name), self._own(player))
            self._announce([key])

    def _end(self, key: str, ended: Playing) -> None:
        """Earlier logins end with it, though their node may be too dead to say so."""
        others = self._elsewhere.get(key, {}).items()
        self._set(key, {node: it for node, it in others if it.login > ended.login or it.order > ended.order})
        if key in self._elsewhere:
            return
        if ended.node == self._nodes.id:
            self._left.pop(key, None)
        else:
            self._left[key] = ended

    def _tell_all(self, node: int) -> None:
        self._nodes.send(node, RosterChanged(tuple(self._told.values())))

    def _set(self, key: str, by_node: dict[int, Playing]) -> None:
        for was in self._elsewhere.pop(key, {}).values():
            self._crowds[was.zone] -= 1
            if not self._crowds[was.zone]:
                del self._crowds[was.zone]
        if by_node:
            self._elsewhere[key] = by_node
            self._crowds.update(it.zone for it in by_node.values())

    def _tell_changes(self) -> None:
        keys, self._changed, playing, left = self._changed, set(), [], []
        if is_due := self._nodes.clock.ticks >= self._reported_at + LATENCY_TICKS:
            self._reported_at = self._nodes.clock.ticks
            keys.update(self._players.playing)
        for key in keys:
            told = self._told.get(key)
            if player := self._players.playing.get(key):
                now = self._own(player)
                if told is None or now != (told if is_due else told._replace(milliseconds=now.milliseconds)):
                    playing.append(now)
                    self._told[key] = now
            elif self._told.pop(key, None):
                left.append(key)
        if playing or left:
            self._nodes.send_to(self._nodes.peers, RosterChanged(tuple(playing), tuple(left)))

    def _follow(self, change: RosterChanged, sender: int) -> None:
        come = []
        for playing in change.playing:
            by_node = self._elsewhere.get(key := name_key(playing.name), {})
            if sender not in by_node or by_node[sender].login != playing.login:
                come.append(key)
            self._set(key, by_node | {sender: playing})
        for key in change.left:
            if ended := self._elsewhere.get(key, {}).get(sender):
                self._end(key, ended)
        self._announce([*come, *change.left])

    def _forget_node(self, node: int) -> None:
        keys = [key for key, nodes in self._elsewhere.items() if node in nodes]
        for key in keys:
            if (playing := self._elsewhere[key][node]) == self._find(key):
                for listener in self.on_lost:
                    listener(playing)
            self._set(key, {other: it for other, it in self._elsewhere[key].items() if other != node})
        self._left = {key: it for key, it in self._left.items() if it.node != node}
        self._announce(keys)

    def _announce(self, keys: Iterable[str]) -> None:
        for key in keys:
            for listener in self.on_change:
                listener(key)
