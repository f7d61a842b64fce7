"""The parts that a server has only as a node of a cluster."""

from functools import partial
from typing import TYPE_CHECKING

from ..cluster.avatar_feeds import AvatarFeeds
from ..cluster.channel import ClusterChannel
from ..cluster.leases import Leases
from ..cluster.neighbours import hold_neighbours
from ..cluster.prop_custody import StoredCustody
from ..cluster.remote_avatars import RemoteAvatars
from ..cluster.watchers import Watchers
from ..players.roster import Roster
from ..replication.heads import TurnedHeads
from ..replication.sync import Replication
from ..store.props import PropStore
from ..workers import Workers
from ..zones.avatars import Avatars
from ..zones.entity_ids import EntityIds
from ..zones.registry import Zones

if TYPE_CHECKING:  # a lone server has no drivers for it
    from ..cluster.membership import Membership


class ClusterParts:
    def __init__(self, membership: "Membership", loading: Workers) -> None:
        nodes = self._nodes = membership.nodes
        self.watchers, self.leases = Watchers(nodes), Leases(nodes.id, membership.database)
        self.channel = ClusterChannel(nodes, membership.links, self.leases, self.watchers, loading)
        self.custody = StoredCustody(nodes, self.channel, PropStore(membership.database))

    def attach(self, zones: Zones, avatars: Avatars, ids: EntityIds, roster: Roster, replication: Replication) -> None:
        """Make the rest, once the parts that use the channel are there."""
        self.channel.attach(zones)
        self.channel.on_tick.append(partial(hold_neighbours, zones, self.channel, self.watchers, roster))
        feeds = AvatarFeeds(self._nodes, zones, avatars, self.watchers)
        remote = RemoteAvatars(self._nodes, zones, roster, ids)

        def share_heads(own: TurnedHeads) -> TurnedHeads:
            feeds.send_heads(own)
            return {**own, **remote.heads()}

        replication.share_heads = share_heads
