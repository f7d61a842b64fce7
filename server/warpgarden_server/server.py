"""A whole server: its parts, its handlers, and the jobs that run for as long as it does."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING

from warpgarden_shared.protocol.results import Welcome
from warpgarden_shared.zones.catalogue import Catalogue

from . import housekeeping
from .audit import AuditLog
from .cluster.metrics import ClusterMetrics
from .config import WorldConfig
from .faults import Supervisor
from .handlers.dispatch import Dispatcher
from .store.invitations import InvitationStore
from .store.players import PlayerStore
from .store.zones import ZoneStore
from .wiring.handlers import Handlers
from .wiring.parts import Parts

if TYPE_CHECKING:  # a lone server has no drivers for it
    from .cluster.membership import Membership

FINISH_SECONDS = 0.5  # for which players wait, when a node stops, for each thing that is still under way
DRAIN_SECONDS_EACH, DRAIN_SECONDS = 0.04, 8.0  # between two players who are sent away, and for all of them


class Server(Parts):
    """Only the host and the connections are given the whole server. Everything else gets the parts that it uses."""

    def __init__(
        self,
        config: WorldConfig,
        catalogue: Catalogue,
        zone_store: ZoneStore,
        player_store: PlayerStore,
        invitation_store: InvitationStore,
        audit: AuditLog,
        console_secret: str,
        membership: "Membership | None" = None,
    ) -> None:
        super().__init__(config, catalogue, zone_store, player_store, invitation_store, console_secret, membership)
        self.id = zone_store.world_id
        welcome = cache(self._welcome)
        self.zones.on_catalogue.append(lambda changes: welcome.cache_clear())
        handlers = Handlers(self, audit, welcome)
        self.login, self.slash, self.inviting = handlers.login, handlers.slash, handlers.inviting
        self.dispatcher = Dispatcher(handlers.of_requests, self.replication, self.nodes, self.channel)
        if membership and self.cluster:
            self.metrics.add(ClusterMetrics(membership, self.cluster.leases, self.zones, self.roster))
        self.is_draining = False  # whether a load balancer is being told that it is about to stop
        self.jobs = Supervisor()
        self._jobs: dict[str, Callable[[], Awaitable[None]]] = {
            "ticking": partial(self.world.run, self.metrics),
            "saving positions": self.positions.keep_saving,
            "saving mechanisms and crops": partial(housekeeping.keep_saving, self.keepers.save),
            "counting plays": partial(housekeeping.keep_saving, self.publishing.save),
            "noting visitors": self.visits.keep_looking,
            "choosing voices": self.voice.keep_choosing,
            "retrying": partial(housekeeping.keep_retrying, self.decisions, self.link_updates),
            "tidying": partial(housekeeping.keep_tidying, zone_store),
        }

    def start(self) -> None:
        self.nodes.start()
        for name, job in self._jobs.items():
            self.jobs.start(name, job)

    async def drain(self) -> None:
        """Before a node stops, give the load balancer time to learn of that. Everything goes on meanwhile."""
        self.is_draining = True
        await asyncio.sleep(self.config.cluster.drain_seconds)
        # A few at a time, or their logins would queue on the other nodes.
        players = list(self.players.playing.values()) if self.nodes.peers else []
        leaving = []
        for player in players:
            leaving.append(asyncio.create_task(player.connection.send_away()))
            await asyncio.sleep(min(DRAIN_SECONDS_EACH, DRAIN_SECONDS / len(players)))
        if leaving:
            await asyncio.wait(leaving, timeout=FINISH_SECONDS)

    async def let_players_go(self) -> None:
        """Just before a node closes its connections, so that its players go on from here on another."""
        await self.dispatcher.finish(FINISH_SECONDS)
        with suppress(TimeoutError):
            await asyncio.wait_for(self.positions.save(), FINISH_SECONDS)

    def stop_editing(self) -> None:
        """Make the edits that are being checked give up, so that stopping need not wait for them."""
        for workers in (self.loading, self.editing):
            workers.stopping = True

    async def save(self) -> None:
        """Store what is still only in memory, before stopping."""
        self.channel.stop()
        while self.keepers.is_answering:
            await self.clock.next_tick()
        await self.decisions.save()
        await self.positions.save()
        await self.keepers.save()
        await self.runs.finish_recording()
        await self.publishing.save()

    def close(self) -> None:
        for part in (self.jobs, self.rereads, self.custody, self.channel, self.zones):
            part.close()
        for feature in (self.sides, self.vacating, self.attempts):
            feature.close()
        for workers in (self.loading, self.editing):
            workers.close()

    def _welcome(self) -> Welcome:
        """The part of the answer to `hello` that is the same for everyone."""
        config = self.config
        return Welcome(
            world=config.name,
            name="",
            session=0,
            speeds=config.movement,
            pace=config.climate,
            rates=config.limits,
            catalogue=tuple(self.zones.catalogue),
            colours=None,
            pays=False,
            zones=tuple(config.zones),
            commands=self.slash.listing(),
        )
