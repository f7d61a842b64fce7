"""Taking visitors who are no longer welcome to where players arrive."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from warpgarden_shared.zones.player_zones import owner_of
from warpgarden_shared.zones.zone import Zone

from ..keeper_channel.changes import BuildersChanged
from ..messaging.rereads import Rereads
from ..places.privacy import Privacy
from ..players.chat import ChatRoom
from ..players.decisions import Decisions
from ..players.player import Player
from ..players.registry import Players
from ..store.decisions import Decision
from ..zones.live_zone import LiveZone
from ..zones.registry import Event, Zones
from ..zones.spots import arrival
from .teleports import Teleports


class Evictions:
    """Each node evicts its own players, also when it hears of the change late."""

    def __init__(
        self,
        zones: Zones,
        privacy: Privacy,
        players: Players,
        teleports: Teleports,
        chat: ChatRoom,
        decisions: Decisions,
        rereads: Rereads,
        spawn: str,
    ) -> None:
        self._zones, self._privacy, self._players, self._rereads = zones, privacy, players, rereads
        self._teleports, self._chat, self._spawn = teleports, chat, spawn
        rereads.add("visitors", self._evict)
        decisions.listeners.append(self._follow_decision)
        zones.listeners.append(self._follow_zone)

    @asynccontextmanager
    async def after_changing(self, owner: str) -> AsyncIterator[None]:
        """Around a change of who is welcome. What could fail comes first, so that a refusal has changed nothing."""
        with (await self._zones.open(self._spawn)).kept_loaded():
            yield
            await self._rereads.now("visitors", owner)

    def _follow_decision(self, decision: Decision) -> None:
        if decision.subject == "closed" and decision.holds:
            self._rereads.soon("visitors", decision.who)

    def _follow_zone(self, live: LiveZone, event: Event, was: Zone) -> None:
        if isinstance(event, BuildersChanged) and (owner := owner_of(live.name)) and owner in self._privacy.closed:
            self._rereads.soon("visitors", owner)

    async def _evict(self, owner: str) -> None:
        for player in [player for player in self._players.connected if owner_of(player.zone) == owner]:
            if self._is_unwelcome(player):
                body = await arrival(await self._zones.open(self._spawn))
                if self._is_unwelcome(player):
                    self._chat.tell(player, self._privacy.closed_message(self._zones[player.zone]))
                    self._teleports.send(player, body)

    def _is_unwelcome(self, player: Player) -> bool:
        live = self._zones.find(player.zone)
        return player.present and live is not None and not self._privacy.admits(live.zone, player.builder)
