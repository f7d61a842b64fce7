"""The hour and the weather of each loaded zone: booked ahead, stored, and told to whoever sees it."""

import asyncio
import logging
import time
from collections.abc import Callable, Mapping
from random import Random

from warpgarden_shared.errors import Refused
from warpgarden_shared.protocol import codec
from warpgarden_shared.protocol.notifications import Climate
from warpgarden_shared.zones.climate import NOON, Pace, Schedule, Weather
from warpgarden_shared.zones.player_zones import seed_of

from ..config import ZoneConfig
from ..store.zones import Database
from .live_zone import LiveZone

logger = logging.getLogger(__name__)

FIRST_HOURS = (0.3, 0.65)  # a zone is first seen by day


class Climates:
    def __init__(self, pace: Pace, configs: Mapping[str, ZoneConfig], database: Database) -> None:
        self._pace, self._configs, self._database = pace, configs, database
        # The calendar's time, so that it runs on across restarts, but steady if the system's clock is set meanwhile.
        self._started = time.time() - time.perf_counter()
        self._random = Random()
        self._changing = asyncio.Lock()
        self._booking: asyncio.Task[None] | None = None

    def now(self) -> float:
        return self._started + time.perf_counter()

    def read(self, zone: str) -> Schedule:
        """A zone's schedule as stored, with what world.toml fixes. Not for the tick's thread."""
        config, now, stored = self._config(zone), self.now(), self._database.schedule(zone)
        schedule = stored or Schedule.steady(Random(seed_of(zone)).uniform(*FIRST_HOURS), "clear")
        if config.hour is not None:
            schedule = schedule._replace(hour=config.hour, runs=False)
        elif not schedule.runs:
            schedule = schedule.with_hour(schedule.hour, now, self._pace)
        if config.weather:
            schedule = Schedule.steady(NOON, config.weather)._replace(hour=schedule.hour, runs=schedule.runs)
        else:
            schedule = schedule.booked(now, self._pace, self._random)
        if schedule != stored:
            self._keep(zone, schedule)
        return schedule

    def notice(self, live: LiveZone) -> bytes:
        return codec.notification(Climate(live.name, self.now(), live.schedule))

    def tick(self, loaded: Mapping[str, LiveZone]) -> None:
        """Book the next change wherever the last has passed its midpoint."""
        now = self.now()
        due = [it for it in loaded.values() if it.schedule.changes and it.schedule.changes[-1].time <= now]
        if due and (self._booking is None or self._booking.done()):
            self._booking = asyncio.create_task(self._book(due))

    async def set_hour(self, live: LiveZone, hour: float) -> None:
        await self._order(live, "hour", lambda: live.schedule.with_hour(hour, self.now(), self._pace))

    async def set_weather(self, live: LiveZone, weather: Weather) -> None:
        await self._order(live, "weather", lambda: live.schedule.ordered(weather, self.now(), self._pace))

    async def _order(self, live: LiveZone, what: str, change: Callable[[], Schedule]) -> None:
        if getattr(self._config(live.name), what) is not None:
            raise Refused("forbidden", f"world.toml fixes the {what} of {live.name}.", "The host can take that out.")
        async with self._changing:
            await asyncio.to_thread(self._database.set_schedule, live.name, change())
            self._become(live, change())  # anew, so that the time that the disk took is no jump

    async def _book(self, lives: list[LiveZone]) -> None:
        async with self._changing:
            for live in lives:
                self._become(live, live.schedule.booked(self.now(), self._pace, self._random))
                await asyncio.to_thread(self._keep, live.name, live.schedule)

    def _become(self, live: LiveZone, schedule: Schedule) -> None:
        live.schedule = schedule
        notice = self.notice(live)
        for viewer in live.viewers:
            viewer.send(notice)

    def _keep(self, zone: str, schedule: Schedule) -> None:
        """Store what nobody asked for. The weather goes on even if that fails."""
        try:
            self._database.set_schedule(zone, schedule)
        except Refused as refusal:
            logger.warning("Cannot store the weather of %s: %s", zone, refusal)

    def _config(self, zone: str) -> ZoneConfig:
        return self._configs.get(zone) or ZoneConfig()
