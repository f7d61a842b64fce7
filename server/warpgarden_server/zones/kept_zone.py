"""What the parts of one zone's keeper share."""

import asyncio

from ..config import ZoneConfig
from ..keeper_channel.changes import ZoneChange
from ..keeper_channel.channel import Built, KeeperChannel, Published
from .live_zone import LiveZone
from .registry import Zones


class KeptZone:
    """A keeper reads its zone from the same copy as everyone else, and alters that copy only by publishing."""

    def __init__(self, name: str, config: ZoneConfig, zones: Zones, channel: KeeperChannel) -> None:
        self.name = name
        self.config = config  # the defaults, for a player's zone
        self.atlas = zones
        self.channel = channel
        self.number = channel.first_number()  # of the latest change
        self.edit_lock = asyncio.Lock()

    @property
    def live(self) -> LiveZone | None:
        """A copy that has followed another keeper counts only once it has been loaded again."""
        return live if (live := self.atlas.find(self.name)) and not live.is_stale else None

    async def open(self) -> LiveZone:
        return await self.atlas.open_current(self.name)

    def publish(self, change: ZoneChange, built: Built | None = None) -> None:
        self.number += 1
        self.channel.publish(Published(self.name, self.number, change, built))
