"""Telling other nodes of this one's avatars in the zones that they watch."""

from collections.abc import Iterable
from typing import NamedTuple

from warpgarden_shared.core.remote_rows import SentRow, take_changed_rows
from warpgarden_shared.gameplay.appearance import Appearance

from ..messaging.nodes import Nodes
from ..players.avatar import Avatar
from ..replication.heads import TurnedHeads
from ..zones.avatars import Avatars
from ..zones.registry import Zones
from .watchers import Watchers


class AvatarShown(NamedTuple):
    id: int
    name: str
    zone: str
    appearance: Appearance
    row: bytes


class AvatarsChanged(NamedTuple):
    hidden: tuple[int, ...]
    shown: tuple[AvatarShown, ...]  # those that have come, or have another zone or appearance


class AvatarsMoved(NamedTuple):
    rows: bytes


class HeadsTurned(NamedTuple):
    heads: bytes  # all that are turned now


class _Feed:
    """What one peer has been told."""

    def __init__(self) -> None:
        self.rows: dict[int, SentRow] = {}
        self.shown: dict[int, tuple[str, Appearance]] = {}
        self.changed: set[Avatar] = set()
        self.heads = b""


class AvatarFeeds:
    """A peer gets one message of rows in a tick, however many zones the two nodes share."""

    def __init__(self, nodes: Nodes, zones: Zones, avatars: Avatars, watchers: Watchers) -> None:
        self._nodes, self._zones, self._avatars, self._watchers = nodes, zones, avatars, watchers
        self._feeds: dict[int, _Feed] = {}
        avatars.on_show.append(self._note)
        watchers.on_change.append(self._note_watcher)
        nodes.on_gone.append(self._forget_node)
        nodes.on_sync.append(self._send)

    def send_heads(self, heads: TurnedHeads) -> None:
        for node, feed in self._feeds.items():
            packed = b"".join([head for id, head in heads.items() if id in feed.rows])
            if packed != feed.heads and self._nodes.reaches(node):
                feed.heads = packed
                self._nodes.send(node, HeadsTurned(packed))

    def _note(self, avatar: Avatar) -> None:
        watching = self._watchers.of(avatar.mover.body.zone)
        self._mark({*watching, *(node for node, feed in self._feeds.items() if avatar.id in feed.rows)}, [avatar])

    def _note_watcher(self, zone: str, node: int) -> None:
        if self._zones.find(zone):
            self._mark([node], self._avatars.in_zone(zone))

    def _mark(self, peers: Iterable[int], avatars: list[Avatar]) -> None:
        for node in peers:
            (self._feeds.get(node) or self._feeds.setdefault(node, _Feed())).changed.update(avatars)

    def _forget_node(self, node: int) -> None:
        self._feeds.pop(node, None)

    def _send(self) -> None:
        for node, feed in self._feeds.items():
            if self._nodes.reaches(node):  # a silent peer gets the whole difference at once, when it is back
                if feed.changed and any(changes := self._take_changes(node, feed)):
                    self._nodes.send(node, changes)
                if rows := take_changed_rows(feed.rows):
                    self._nodes.send(node, AvatarsMoved(rows))

    def _take_changes(self, node: int, feed: _Feed) -> AvatarsChanged:
        changed, feed.changed, hidden, shown = feed.changed, set(), [], []
        for avatar in changed:
            id, entity, now = avatar.id, avatar.mover.entity, (avatar.mover.body.zone, avatar.appearance)
            if avatar in self._avatars and node in self._watchers.of(now[0]):
                if feed.shown.get(id) != now:
                    feed.shown[id], feed.rows[id] = now, SentRow(entity)
                    shown.append(AvatarShown(id, avatar.name, *now, entity.row))
            elif feed.shown.pop(id, None):
                del feed.rows[id]
                hidden.append(id)
        return AvatarsChanged(tuple(hidden), tuple(shown))
