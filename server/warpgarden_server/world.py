"""The tick: thirty times a second, the world runs its phases in order."""

import asyncio
import time

from warpgarden_shared.movement.step import TICK

from .courses.runs import Runs
from .faults import contained
from .keeper_channel.channel import KeeperChannel
from .keepers import Keepers
from .mechanisms.state_lag import StateLag
from .mechanisms.touches import Touches
from .messaging.nodes import Nodes
from .metrics import Metrics
from .portals.guns import Guns
from .props.carrying import Carriers
from .replication.sync import Replication
from .zones.avatars import Avatars
from .zones.registry import Zones

MAX_CATCH_UP_SECONDS = 1.0  # ticks that were missed for longer than this are skipped
STALLED_SECONDS = 5.0


class World:
    def __init__(
        self,
        nodes: Nodes,
        channel: KeeperChannel,
        avatars: Avatars,
        state_lag: StateLag,
        touches: Touches,
        runs: Runs,
        guns: Guns,
        carriers: Carriers,
        keepers: Keepers,
        zones: Zones,
        replication: Replication,
    ) -> None:
        self._clock = nodes.clock
        self._phases = (
            state_lag.tick,
            avatars.tick,  # run the movement commands that have come in
            touches.tick,
            runs.tick,
            guns.tick,
            carriers.tick,
            avatars.report_to_keepers,
            keepers.tick_props,
            keepers.tick_mechanisms,
            keepers.tick_games,
            zones.unload_unused,
            keepers.drop_idle,
            channel.tick,
            nodes.tick,  # tell the other nodes of a cluster
            replication.sync,  # the only phase that tells clients anything
        )
        self._ticked_at = time.perf_counter()

    @property
    def is_ticking(self) -> bool:
        return time.perf_counter() - self._ticked_at < STALLED_SECONDS

    def tick(self) -> None:
        for phase in self._phases:
            contained(phase)
        self._clock.end_tick()

    async def run(self, metrics: Metrics) -> None:
        loop = asyncio.get_running_loop()
        due = loop.time()
        while True:
            self._ticked_at = time.perf_counter()
            self.tick()
            await asyncio.sleep(0)  # what it wrote goes out now, and counts as its time
            metrics.ticks.observe(time.perf_counter() - self._ticked_at)
            due = max(due + TICK, loop.time() - MAX_CATCH_UP_SECONDS)
            await asyncio.sleep(due - loop.time())
