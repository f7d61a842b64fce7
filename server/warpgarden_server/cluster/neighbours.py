"""Loading the zones beyond a keeper's portals, since a portal is shut to props while its far zone is not loaded."""

from ..keeper_channel.channel import KeeperChannel
from ..players.roster import Roster
from ..zones.registry import Zones
from .watchers import Watchers


def hold_neighbours(zones: Zones, channel: KeeperChannel, watchers: Watchers, roster: Roster) -> None:
    """It does so only while somebody is on either side, or two keepers would hold each other's zones for ever."""
    for live in [it for it in zones.all() if it.routes and it.props and channel.keeps(it.name)]:
        for name in (route.zone for route in live.routes if watchers.of(route.zone)):
            if far := zones.find(name):
                if live.avatars or far.avatars:
                    far.unused_ticks = 0
            elif live.avatars or roster.is_anyone_elsewhere_in(name):
                zones.prefetch(name)
