"""Other nodes' avatars, as entities of this node's zones. Snapshots, darkness and the rules take them as any other."""

from collections import defaultdict
from dataclasses import dataclass

from warpgarden_shared.core.entity import Entity
from warpgarden_shared.core.remote_rows import RemoteRow, apply_rows
from warpgarden_shared.core.vectors import Vec3
from warpgarden_shared.gameplay.head_turns import PACKED
from warpgarden_shared.text import name_key
from warpgarden_shared.zones.zone import Zone

from ..messaging.nodes import Nodes
from ..players.roster import Roster
from ..replication.heads import TurnedHeads
from ..zones.entity_ids import EntityIds
from ..zones.live_zone import LiveZone
from ..zones.registry import Event, Loaded, Zones
from .avatar_feeds import AvatarsChanged, AvatarShown, AvatarsMoved, HeadsTurned


@dataclass(eq=False)
class _Remote:
    node: int
    zone: str
    row: RemoteRow


class RemoteAvatars:
    def __init__(self, nodes: Nodes, zones: Zones, roster: Roster, ids: EntityIds) -> None:
        self._zones, self._roster, self._ids = zones, roster, ids
        # By node, and by that node's ids.
        self._remotes: defaultdict[int, dict[int, _Remote]] = defaultdict(dict)
        self._rows: defaultdict[int, dict[int, RemoteRow]] = defaultdict(dict)
        self._heads: dict[int, bytes] = {}
        self._by_name: dict[str, set[_Remote]] = {}
        self._by_zone: dict[str, set[_Remote]] = {}
        nodes.on(AvatarsChanged, self._follow_changes)
        nodes.on(AvatarsMoved, lambda moved, sender: apply_rows(moved.rows, self._rows[sender]))
        nodes.on(HeadsTurned, lambda turned, sender: self._heads.update({sender: turned.heads}))
        nodes.on_gone.append(self._forget_node)
        roster.on_change.append(self._follow_name)
        zones.listeners.append(self._follow_zone)

    def heads(self) -> TurnedHeads:
        return {
            row.id: PACKED.pack(row.id, *turn)
            for node, heads in self._heads.items()
            for id, *turn in PACKED.iter_unpack(heads)
            if (row := self._rows[node].get(id))
        }

    def _follow_changes(self, changes: AvatarsChanged, sender: int) -> None:
        for id in changes.hidden:
            self._remove(sender, id)
        for shown in changes.shown:
            self._show(sender, shown)

    def _show(self, node: int, shown: AvatarShown) -> None:
        if remote := self._remotes[node].get(shown.id):
            self._leave_zone(remote)
            remote.zone = shown.zone
        else:
            row = self._rows[node][shown.id] = RemoteRow(
                self._ids.take(), Entity(shown.name, Vec3(0.0, 0.0, 0.0), shown.row)
            )
            remote = self._remotes[node][shown.id] = _Remote(node, shown.zone, row)
            self._by_name.setdefault(name_key(shown.name), set()).add(remote)
        self._by_zone.setdefault(shown.zone, set()).add(remote)
        remote.row.entity.appearance = shown.appearance
        remote.row.update(shown.row)
        self._place(remote)

    def _remove(self, node: int, id: int) -> None:
        del self._rows[node][id]
        self._leave_zone(remote := self._remotes[node].pop(id))
        _discard(self._by_name, name_key(remote.row.entity.name), remote)
        self._ids.give_back(remote.row.id)

    def _leave_zone(self, remote: _Remote) -> None:
        _discard(self._by_zone, remote.zone, remote)
        if live := self._zones.find(remote.zone):
            live.avatars.hide(remote.row.id)

    def _place(self, remote: _Remote) -> None:
        """An avatar whose player has come back on another node is hidden, though its own may be too dead to say so."""
        row, playing = remote.row, self._roster.find(remote.row.entity.name)
        if live := self._zones.find(remote.zone):
            row.extent = live.zone.shape.extent
            row.update(row.entity.row)
            if playing and playing.node == remote.node:
                live.avatars.add(row.id, row.entity)
            else:
                live.avatars.hide(row.id)

    def _follow_name(self, key: str) -> None:
        for remote in self._by_name.get(key, ()):
            self._place(remote)

    def _follow_zone(self, live: LiveZone, event: Event, was: Zone) -> None:
        is_resized = live.zone.shape is not was.shape and live.zone.shape.extent != was.shape.extent
        for remote in self._by_zone.get(live.name, ()) if is_resized or isinstance(event, Loaded) else ():
            self._place(remote)

    def _forget_node(self, node: int) -> None:
        for id in list(self._remotes[node]):
            self._remove(node, id)
        for table in (self._remotes, self._rows, self._heads):
            table.pop(node, None)


def _discard(index: dict[str, set[_Remote]], key: str, remote: _Remote) -> None:
    index[key].remove(remote)
    if not index[key]:
        del index[key]
